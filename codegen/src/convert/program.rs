//! What converting a module or some manifests gives, before it is printed.

use std::path::PathBuf;

use super::rust;
use crate::error::Error;

/// The project's folder for what the stack copies.
pub(super) const ASSETS: &str = "files";

/// The first line of a converted `main`: `cargo run -- FOLDER` names the output folder.
pub(super) const OUT_ARGUMENT: &str =
    "let out = std::env::args().nth(1).unwrap_or_else(|| \"out\".into())";

/// Each file to copy, and its path below [`ASSETS`], which is also that in the stack's folder.
pub(super) type Copies = Vec<(PathBuf, String)>;

/// The Rust files of the new project, and the files that go along with them.
pub(super) struct Program {
    pub main: rust::File,
    pub modules: Vec<(String, rust::File)>,
    pub copies: Copies,
    pub warnings: Vec<Error>,
}
