//! A configuration as blocks and attributes: the one model that both formats are printed from.

mod body;
mod lower;
mod patch;
mod repeats;

pub(crate) use body::{Attribute, Binding, Body, Item, NAME_RULE, Reading, Section, is_identifier};
pub(crate) use lower::Lowering;
pub(crate) use patch::{Change, Patch};
pub(crate) use repeats::{Repeats, is_repetitive};
