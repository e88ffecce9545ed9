//! How the object that the API server stores differs from the one that it was sent.
//!
//! A chart has no need of this. Terraform's provider does: it fails unless it reads back exactly
//! what it planned. All of it is about built-in kinds, and is true of the 1.34 server.

mod additions;
mod fields;
mod quantity;

pub(crate) use additions::extended_fields;
pub(crate) use fields::{Holds, omitted_value};
pub(crate) use quantity::canonical_quantity;
