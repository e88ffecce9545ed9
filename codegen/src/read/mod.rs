//! Readers: schema files in, a [`Model`](crate::model::Model) out.

pub(crate) mod azure;
pub(crate) mod kubernetes;
mod openapi;
