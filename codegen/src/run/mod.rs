//! Running the user's program and the user's own tools, and learning from what they say.

mod cargo;
pub(crate) mod estate;
mod learn;
mod mirror;
mod tool;
pub(crate) mod trial;
mod workspace;

pub(crate) use cargo::Folders;
pub(crate) use learn::{Progress, learn};
pub(crate) use tool::installed_terraform;
pub(crate) use workspace::Workspace;
