//! The model as the Rust files of a crate.
//!
//! Each file is a module that holds one type with its builder, handle and enums, and re-exports
//! the anonymous types of its fields from `shapes/`, where identical ones are stored once.

pub(crate) mod build_module;
mod builder;
mod chart;
mod constants;
mod context;
mod docs;
mod enums;
mod fields;
mod functions;
mod markdown;
mod module_call;
mod modules;
pub(crate) mod package;
mod print;
mod role;
pub(crate) mod rule_features;
mod rule_words;
mod rules;
mod scope;
mod structs;
#[cfg(test)]
mod tests;
mod text;
mod type_file;
mod unions;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::model::{Composite, Model};
use crate::passes::name::{self, Layout};
use crate::passes::place_rules;
use crate::passes::share::{FeatureGate, SharedTypes};

use context::Crate;

pub(crate) use context::Options;
#[cfg(feature = "cli")]
pub(crate) use markdown::printable;

pub(crate) struct Emitted {
    /// Contents by path below the crate's folder, with `/` between the parts.
    pub files: BTreeMap<String, String>,
    /// The Cargo features that the files mention.
    pub features: BTreeSet<String>,
    /// Whether the files refer to the `ironform-k8s` crate.
    pub uses_k8s: bool,
    /// How many structs and unions there are, after sharing.
    pub types: usize,
}

pub(crate) fn emit(model: &Model, options: &Options) -> Result<Emitted> {
    let mut types = 0;
    for definition in model.definitions.values() {
        let body = definition.body.as_ref().map_err(Error::clone)?;
        types += usize::from(!matches!(body, Composite::Enum(_)));
    }
    let layout = Layout::new(model);
    let modules = modules::flatten(&layout, options);
    let signatures = functions::signature_types(model);

    let mut shared_types = SharedTypes::default();
    shared_types.add(&signatures, None, &FeatureGate::Always);
    for module in &modules {
        shared_types.add(&module.members, module.variant_resource(), &module.gate);
    }

    let is_taken = |name: &str| {
        layout
            .root
            .children
            .iter()
            .any(|child| child.name() == name)
            || modules[0]
                .members
                .nested()
                .any(|nested| nested.module == name)
    };
    let roots: Vec<_> = modules.iter().filter_map(modules::Planned::root).collect();
    let krate = Crate {
        model,
        options,
        layout: &layout,
        shared_types: &shared_types,
        rules: place_rules::place(&roots, &shared_types),
        shared_module: name::unused("shapes", is_taken),
        uses_k8s: AtomicBool::new(false),
    };

    let mut files: Vec<(String, String)> = (modules.par_iter())
        .map(|module| modules::module_file(&krate, module))
        .chain(
            (shared_types.files.par_iter())
                .map(|(file, shared)| modules::shared_file(&krate, file, shared)),
        )
        .collect::<Result<_>>()?;
    if !shared_types.files.is_empty() {
        files.push(modules::shared_index(&krate)?);
    }
    if !model.functions.is_empty() {
        files.push(functions::file(&krate, &signatures)?);
    }
    files.extend(chart::file(model));

    let mut by_path = BTreeMap::new();
    for (path, text) in files {
        if by_path.insert(path.clone(), text).is_some() {
            return Err(Error::new(format!(
                "two parts of the schema would both be written to {path}"
            )));
        }
    }
    Ok(Emitted {
        files: by_path,
        features: (model.definitions.values().filter(|_| options.features))
            .filter_map(|definition| definition.service.as_deref().map(name::feature))
            .collect(),
        uses_k8s: krate.uses_k8s.load(Ordering::Relaxed),
        types: types + shared_types.files.len(),
    })
}
