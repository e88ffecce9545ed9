//! The files of the module tree, with their feature gates and re-exports.

use proc_macro2::TokenStream;
use quote::quote;

use super::context::{Crate, Options};
use super::scope::{import, name_in_own_file};
use super::type_file::{Subject, Unit};
use super::{docs, enums, markdown, print, role, structs, unions};
use crate::error::Result;
use crate::model::{AzureResource, Composite, Family, Role};
use crate::passes::name::{self, Layout, Members, Module, Placed, ident};
use crate::passes::share::{Gate, Shape};

/// A public module, with what is worked out about it before any file is printed.
pub(super) struct Planned<'a, 'm> {
    module: &'a Module<'m>,
    pub members: Members<'m>,
    pub gate: Gate,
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
fn gate(module: &Module<'_>, options: &Options) -> Gate {
    if !options.features || module.path.is_empty() {
        return Gate::Always;
    }
    let mut own = match module.owner.as_ref().map(|owner| &owner.definition.service) {
        None => Gate::NEVER,
        Some(None) => Gate::Always,
        Some(Some(service)) => Gate::Any([name::feature(service)].into()),
    };
    for child in &module.children {
        own.widen(&gate(child, options));
    }
    own
}

fn cfg(gate: &Gate) -> TokenStream {
    match gate {
        Gate::Always => TokenStream::new(),
        Gate::Any(features) if features.len() == 1 => quote!(#[cfg(#(feature = #features)*)]),
        Gate::Any(features) => quote!(#[cfg(any(#(feature = #features),*))]),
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
    let body = match &module.owner {
        None => TokenStream::new(),
        Some(owner) => {
            let neighbours = module.children.iter().flat_map(|child| {
                [
                    Some(child.name()),
                    child.exported().map(|placed| placed.name.as_str()),
                ]
            });
            let subject = Subject::Definition(owner, planned.variant_resource());
            let composite = owner.definition.body.as_ref().map_err(Clone::clone)?;
            type_items(Unit::new(
                krate,
                subject,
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
    print::file(format!("src/{path}.rs"), quote!(#head #(#children)* #body))
}

/// Everything that the file of a struct, a union or an enum holds for it.
fn type_items(mut unit: Unit<'_, '_>) -> TokenStream {
    let variant_resource = match unit.subject {
        Subject::Definition(_, resource) => resource,
        Subject::Shape(_) => None,
    };
    let docs = role::docs(&unit);
    let definition = match unit.composite {
        Composite::Object(object) => structs::emit(&mut unit, &docs, object),
        Composite::Union(union) => unions::emit(&mut unit, &docs, union),
        Composite::Enum(choice) => enums::emit(&unit.scope, &unit.name, &docs, choice),
    };
    let imports = unit.scope.imports(unit.members, variant_resource);
    let role = role::emit(&unit);
    let enums = enums::emit_anonymous(&unit.scope, unit.members);
    quote!(#imports #definition #role #enums)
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
    let shapes = ident(&krate.shapes_module);
    let shapes = (!krate.shapes.files.is_empty()).then(|| quote!(mod #shapes;));
    let functions = (!krate.model.functions.is_empty()).then(|| {
        quote!(
            pub mod functions;
        )
    });
    // Generating code for a type that can be read walks all the types that it reaches.
    let limit = (!matches!(krate.model.family, Family::Terraform(_)))
        .then(|| quote!(#![recursion_limit = "4096"]));
    // Clippy would judge the schema's names and prose, which nobody here can change.
    quote! {
        #docs
        #![allow(deprecated, clippy::all)]
        #![forbid(unsafe_code)]
        #limit
        #shapes
        #functions
    }
}

fn module_summary(module: &Module<'_>) -> String {
    match &module.owner {
        Some(owner) if owner.is_inside => format!("{}.", markdown::code(owner.id)),
        Some(owner) => format!("The parts of [`super::{}`].", owner.name),
        None => format!("The types of {}.", markdown::code(module.word)),
    }
}

fn declare(krate: &Crate<'_, '_>, child: &Module<'_>, parent: &Gate) -> TokenStream {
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

pub(super) fn shape_file(
    krate: &Crate<'_, '_>,
    file: &str,
    shape: &Shape<'_>,
) -> Result<(String, String)> {
    let head = docs::inner(&[format!("The parts of `{}`.", shape.name)]);
    let body = type_items(Unit::new(
        krate,
        Subject::Shape(shape),
        shape.composite,
        &shape.members,
        [],
    ));
    print::file(
        format!("src/{}/{file}.rs", krate.shapes_module),
        quote!(#head #body),
    )
}

pub(super) fn shapes_index(krate: &Crate<'_, '_>) -> Result<(String, String)> {
    let modules = krate.shapes.files.iter().map(|(file, shape)| {
        let (cfg, module) = (cfg(&shape.gate), ident(file));
        quote!(#cfg pub mod #module;)
    });
    let head = docs::inner(&[
        "Each anonymous type once, named by its content. Their owners re-export them.".to_owned(),
    ]);
    print::file(
        format!("src/{}.rs", krate.shapes_module),
        quote!(#head #(#modules)*),
    )
}
