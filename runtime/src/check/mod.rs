//! What checking has in common for stacks, charts and templates.

mod nearest;

pub(crate) use nearest::nearest;
