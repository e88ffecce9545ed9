//! The runtime's lowest layer, compiled from the runtime's own files: numbers and terms.

include!(concat!(env!("OUT_DIR"), "/tree.rs"));

pub(crate) use shared::*;
