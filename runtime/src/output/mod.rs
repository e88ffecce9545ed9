//! The one place that writes files.

mod assets;
mod changes;

pub(crate) use assets::{Asset, Copies, is_inside};
pub(crate) use changes::write;
