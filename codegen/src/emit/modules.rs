//! The files of the module tree, with their feature gates and re-exports.

use proc_macro2::TokenStream;
use quote::quote;

use super::context::{Crate, Options};
use super::scope::{import, name_in_own_file};
use super::text::Items;
use super::type_file::{Subject, TypeFile};
use super::{chart, docs, enums, markdown, print, role, structs, unions};
use crate::error::Result;
use crate::model::{AzureResource, Composite, Role};
use crate::passes::name::{self, Layout, Members, Module, Placed, ident};
use crate::passes::place_rules::{Owner, Root};
use crate::passes::share::{FeatureGate, SharedType};

/// A public module, with what is worked out about it before any file is printed.
pub(super) struct Planned<'a, 'm> {
    module: &'a Module<'m>,
    pub members: Members<'m>,
    pub gate: FeatureGate,
}

impl<'m> Planned<'_, 'm> {
    /// The resource type of this module's anonymous types, if they are its variants.
    pub fn variant_resource(&self) -> Option<&'m AzureResource> {
        let definition = self.module.owner.as_ref()?.definition;
        match (&definition.role, &definition.body) {
            (Some(Role::AzureResource(resource)), Ok(Composite::Union(_))) => Some(resource),
            _ => None,
        }
    }

    pub fn root(&self) -> Option<Root<'_, 'm>> {
        let owner = self.module.owner.as_ref()?;
        Some(Root {
            id: owner.id,
            definition: owner.definition,
            members: &self.members,
            variant_resource: self.variant_resource(),
        })
    }
}

/// Every public module; the root comes first.
pub(super) fn flatten<'a, 'm>(layout: &'a Layout<'m>, options: &Options) -> Vec<Planned<'a, 'm>> {
    let mut planned = Vec::new();
    let mut pending = vec![&layout.root];
    while let Some(module) = pending.pop() {
        planned.push(Planned {
            module,
            members: module
                .owner
                .as_ref()
                .map(|owner| layout.members(owner))
                .unwrap_or_default(),
            gate: gate(module, options),
        });
        pending.extend(&module.children);
    }
    planned
}

/// A module is compiled when anything in it is needed.
fn gate(module: &Module<'_>, options: &Options) -> FeatureGate {
    if !options.features || module.path.is_empty() {
        return FeatureGate::Always;
    }
    let mut own = match module.owner.as_ref().map(|owner| &owner.definition.service) {
        None => FeatureGate::NEVER,
        Some(None) => FeatureGate::Always,
        Some(Some(service)) => FeatureGate::Any([name::feature(service)].into()),
    };
    for child in &module.children {
        own.widen(&gate(child, options));
    }
    own
}

fn cfg(gate: &FeatureGate) -> TokenStream {
    match gate {
        FeatureGate::Always => TokenStream::new(),
        FeatureGate::Any(features) if features.len() == 1 => {
            quote!(#[cfg(#(feature = #features)*)])
        }
        FeatureGate::Any(features) => quote!(#[cfg(any(#(feature = #features),*))]),
    }
}

pub(super) fn module_file(
    krate: &Crate<'_, '_>,
    planned: &Planned<'_, '_>,
) -> Result<(String, String)> {
    let module = planned.module;
    let is_root = module.path.is_empty();
    let head = if is_root {
        crate_head(krate)
    } else {
        docs::inner(&[module_summary(module)])
    };
    let children = module
        .children
        .iter()
        .map(|child| declare(krate, child, &planned.gate));
    let (body, items) = match &module.owner {
        None => Default::default(),
        Some(owner) => {
            let neighbours = module.children.iter().flat_map(|child| {
                [
                    Some(child.name()),
                    child.exported().map(|placed| placed.name.as_str()),
                ]
            });
            let subject = Subject::Definition(owner, planned.variant_resource());
            let composite = owner.definition.body.as_ref().map_err(Clone::clone)?;
            type_items(TypeFile::new(
                krate,
                subject,
                krate.rules.get(&Owner::Definition(owner.id)),
                composite,
                &planned.members,
                neighbours.flatten(),
            ))
        }
    };
    let path = if is_root {
        "lib".to_owned()
    } else {
        module.path.join("/")
    };
    print::file(
        format!("src/{path}.rs"),
        quote!(#head #(#children)* #body),
        items,
    )
}

/// Everything that the file of a struct, a union or an enum holds for it.
fn type_items(mut file: TypeFile<'_, '_>) -> (TokenStream, Items) {
    let variant_resource = match file.subject {
        Subject::Definition(_, resource) => resource,
        Subject::Shared(_) => None,
    };
    let docs = role::docs(&file);
    let definition = match file.composite {
        Composite::Object(object) => structs::emit(&mut file, &docs, object),
        Composite::Union(union) => unions::emit(&mut file, &docs, union),
        Composite::Enum(choice) => enums::emit(&file.scope, &file.name, &docs, choice),
    };
    let imports = file.scope.imports(file.members, variant_resource);
    let role = role::emit(&file);
    let enums = enums::emit_anonymous(&file.scope, file.members);
    (quote!(#imports #definition #role #enums), file.items)
}

fn crate_head(krate: &Crate<'_, '_>) -> TokenStream {
    let lines: Vec<String> = krate
        .options
        .crate_docs
        .trim_end()
        .lines()
        .map(str::to_owned)
        .collect();
    let docs = docs::inner(&lines);
    let shared_types = ident(&krate.shared_module);
    let shared_types = (!krate.shared_types.files.is_empty()).then(|| quote!(mod #shared_types;));
    let functions = (!krate.model.functions.is_empty()).then(|| {
        quote!(
            pub mod functions;
        )
    });
    // Generating code for a type that can be read walks all the types that it reaches.
    let limit = (!krate.model.family.is_terraform()).then(|| quote!(#![recursion_limit = "4096"]));
    let chart = chart::root_items(krate.model);
    // Clippy would judge the schema's names and prose, which nobody here can change.
    quote! {
        #docs
        #![allow(deprecated, clippy::all)]
        #![forbid(unsafe_code)]
        #limit
        #shared_types
        #functions
        #chart
    }
}

fn module_summary(module: &Module<'_>) -> String {
    match &module.owner {
        Some(owner) if owner.is_inside => format!("{}.", markdown::code(owner.id)),
        Some(owner) => format!("The parts of [`super::{}`].", owner.name),
        None => format!("The types of {}.", markdown::code(module.word)),
    }
}

fn declare(krate: &Crate<'_, '_>, child: &Module<'_>, parent: &FeatureGate) -> TokenStream {
    let gate = gate(child, krate.options);
    let cfg = (gate != *parent).then(|| cfg(&gate));
    let module = ident(child.name());
    let export = child.exported().map(|placed| {
        let import = import(&local_name(krate, placed), &placed.name);
        quote!(#cfg pub use self::#module::#import;)
    });
    quote!(#cfg pub mod #module; #export)
}

fn local_name<'m>(krate: &Crate<'_, 'm>, placed: &Placed<'m>) -> String {
    name_in_own_file(&placed.name, &krate.layout.members(placed))
}

pub(super) fn shared_file(
    krate: &Crate<'_, '_>,
    file: &str,
    shared: &SharedType<'_>,
) -> Result<(String, String)> {
    let head = docs::inner(&[format!("The parts of `{}`.", shared.name)]);
    let (body, items) = type_items(TypeFile::new(
        krate,
        Subject::Shared(shared),
        krate.rules.get(&Owner::Shared(file.to_owned())),
        shared.composite,
        &shared.members,
        [],
    ));
    print::file(
        format!("src/{}/{file}.rs", krate.shared_module),
        quote!(#head #body),
        items,
    )
}

pub(super) fn shared_index(krate: &Crate<'_, '_>) -> Result<(String, String)> {
    let modules = krate.shared_types.files.iter().map(|(file, shared)| {
        let (cfg, module) = (cfg(&shared.gate), ident(file));
        quote!(#cfg pub mod #module;)
    });
    let head = docs::inner(&[
        "Each anonymous type once, named by its content. Their owners re-export them.".to_owned(),
    ]);
    print::file(
        format!("src/{}.rs", krate.shared_module),
        quote!(#head #(#modules)*),
        Items::default(),
    )
}
