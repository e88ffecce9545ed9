//! Generates typed Rust from Terraform provider, Kubernetes, JSON and Azure schemas.
#![allow(dead_code)]

mod emit;
mod error;
mod model;
mod read;
mod source;

pub use error::{Error, Result};
