//! The one place that writes and removes files.
//!
//! A writer lists its [`Changes`], and nothing touches the disk until they are given to [`store`].

mod asset_list;
mod assets;
mod authors;
mod changes;
mod ownership;
mod paths;
pub(crate) mod record;
mod store;
mod temporary;
pub(crate) mod usage;

pub(crate) use asset_list::fingerprint;
pub(crate) use assets::{Asset, AssetSource, copy_assets, is_inside};
pub(crate) use authors::Author;
pub(crate) use changes::Changes;
pub(crate) use ownership::{Owner, not_ours, owner};
pub(crate) use paths::{absolute, relative, route};
pub(crate) use store::{Prepared, store};
pub(crate) use temporary::Temporary;
