//! The steps between reading a model and emitting it, in the order in which they run.

pub(crate) mod patch;

mod patch_rules;
pub(crate) mod place_rules;
pub(crate) mod select;
pub(crate) mod used;

pub(crate) mod corrections;
pub(crate) mod features;

pub(crate) mod name;

pub(crate) mod share;
pub(crate) mod variants;
