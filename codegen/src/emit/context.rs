//! What is decided for the whole crate before any of its files is printed.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use crate::model::Model;
use crate::passes::name::Layout;
use crate::passes::place_rules::{Owner, TypeRules};
use crate::passes::share::SharedTypes;

pub(crate) struct Options {
    /// Put each service behind a Cargo feature.
    pub features: bool,
    /// The start of the crate's documentation, in Markdown.
    pub crate_docs: String,
}

/// What every file of a crate may need to know.
pub(super) struct Crate<'a, 'm> {
    pub model: &'m Model,
    pub options: &'a Options,
    pub layout: &'a Layout<'m>,
    pub shared_types: &'a SharedTypes<'m>,
    /// What each type's docs say of rules. It is empty if the model has none.
    pub rules: HashMap<Owner<'m>, TypeRules<'m>>,
    /// The private module of the shared types: `shapes`, unless the schema has taken that name.
    pub shared_module: String,
    pub uses_k8s: AtomicBool,
}
