//! The check stage that stacks, charts and templates share.
//!
//! A writer walks its terms into [`Findings`], adds what its own rules find, and has the program's
//! [`WarningPolicy`] say whether the result may be written.

mod duplicate;
mod findings;
mod nearest;
mod policy;
mod rules;
mod walk;

pub(crate) use duplicate::earlier_place;
pub(crate) use findings::Findings;
pub(crate) use nearest::nearest;
pub(crate) use policy::{WarningPolicy, warning_methods};
pub(crate) use rules::Application;
pub(crate) use walk::{Format, Walk};
