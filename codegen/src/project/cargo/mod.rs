//! The user's Cargo packages and workspaces, read as Cargo reads them, without running it.

mod manifest;
mod placement;
mod workspace;

pub(crate) use manifest::{Dependency, Manifest};
pub(crate) use placement::Placement;
pub(crate) use workspace::Workspace;
