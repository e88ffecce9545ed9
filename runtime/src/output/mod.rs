//! The one place that writes and removes files.
//!
//! A writer lists its [`Changes`], and nothing touches the disk until they are stored.

mod assets;
mod authors;
mod changes;
mod ownership;
mod record;

pub(crate) use assets::{Asset, copy_assets, is_inside};
pub(crate) use authors::Author;
pub(crate) use changes::Changes;
pub(crate) use ownership::{Owner, not_ours, owner};
