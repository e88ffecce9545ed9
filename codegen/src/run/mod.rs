//! Running the user's program and the user's own tools, and learning from what they say.

pub(crate) mod estate;
mod learn;
mod tool;
mod workspace;

pub(crate) use learn::{Progress, learn};
pub(crate) use tool::installed_terraform;
pub(crate) use workspace::Workspace;
