//! Files as text and as trees, with the place of everything in them: JSON, YAML, TOML, HCL and Rust.
//!
//! Nothing here knows what a schema is. That is for the readers in `read/`.

pub(crate) mod chart;
mod files;
#[cfg(feature = "cli")]
pub(crate) mod hcl;
pub(crate) mod locate;
#[cfg(feature = "cli")]
pub(crate) mod manifest;
pub(crate) mod rust;
mod source;
mod yaml;

pub(crate) use files::{Input, checksum, is_data, load};
#[cfg(feature = "cli")]
pub(crate) use files::{below, entries, is_hidden};
pub(crate) use source::{SourceFile, extension, with_lf};
