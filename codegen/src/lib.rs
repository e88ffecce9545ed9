//! Generates typed Rust from Terraform provider, Kubernetes, JSON and Azure schemas.
//!
//! [`Project`] generates the sources of an `ironform.toml`, as `ironform generate` does, and
//! [`Bindings`] generates one crate without such a file. Both give an [`Output`], which can be
//! compared with the disk or written.
//!
//! A build script needs neither default feature. `cli` builds the `ironform` command, and `bundle`
//! embeds the runtime, which is copied beside generated crates that are not told of another.

// From the highest layer to the lowest: each module uses only those that are listed after it.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
mod convert;

mod project;

#[cfg(feature = "cli")]
mod run;

mod diff;

mod emit;

mod write;

mod passes;

mod read;

mod config;

mod model;

mod input;

mod paths;

mod error;

#[cfg(feature = "cli")]
mod tree;

pub use diff::Diff;
pub use error::{Error, Result};
pub use project::{Bindings, Project};
pub use write::{FileState, Output, StaleFile, Summary};
