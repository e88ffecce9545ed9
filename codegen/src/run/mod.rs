//! Running the user's own tools, and learning from what they say.

mod learn;
mod workspace;

pub(crate) use learn::{Progress, learn};
pub(crate) use workspace::Workspace;
