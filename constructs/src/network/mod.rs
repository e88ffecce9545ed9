//! How traffic reaches pods.

mod ingress;
mod policy;
mod ports;
mod service;

pub use ingress::Ingress;
pub use policy::{NetworkPolicy, Peer, tcp, udp};
pub(crate) use ports::ContainerPorts;
pub use service::{Backend, Service};
