//! Generates typed Rust from Terraform provider, Kubernetes, JSON and Azure schemas.
//!
//! [`Project`] generates the sources of an `ironform.toml`, as `ironform generate` does, and
//! [`Bindings`] generates one crate without such a file. Both give an [`Output`], which can be
//! compared with the disk or written.
//!
//! A build script needs neither default feature. `cli` builds the `ironform` command, and `bundle`
//! embeds the runtime, which is copied beside generated crates that are not told of another.

mod bindings;
#[cfg(feature = "bundle")]
mod bundle;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
#[cfg(feature = "cli")]
mod convert;
mod diff;
mod emit;
mod error;
mod input;
mod locate;
mod model;
mod module;
mod name;
mod output;
mod package;
mod patch;
mod paths;
#[cfg(feature = "cli")]
mod pin;
mod pipeline;
mod project;
mod read;
mod select;
mod share;
mod source;
mod write;
mod yaml;

pub use bindings::Bindings;
pub use diff::Diff;
pub use error::{Error, Result};
pub use output::{Output, Summary};
pub use project::Project;
pub use write::{FileState, StaleFile};
