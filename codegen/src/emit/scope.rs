//! How one file spells types, given the names that the schema has taken in it.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::context::Crate;
use super::text::{Spelling, separated};
use crate::model::{AzureResource, Composite, Type};
use crate::passes::name::{self, Member, Members, Nested, ident};

pub(super) struct Scope<'a, 'm> {
    pub krate: &'a Crate<'a, 'm>,
    /// The module's path; `None` for a shared type, whose path is not public.
    path: Option<&'a [String]>,
    declared: HashSet<String>,
}

impl<'a, 'm> Scope<'a, 'm> {
    pub fn new(
        krate: &'a Crate<'a, 'm>,
        path: Option<&'a [String]>,
        members: &Members<'_>,
    ) -> Self {
        let declared = members
            .nested()
            .flat_map(|nested| [nested.name.clone(), nested.module.clone()]);
        Self {
            krate,
            path,
            declared: declared.collect(),
        }
    }

    pub fn declare(&mut self, name: &str) {
        self.declared.insert(name.to_owned());
    }

    /// Declares one of the generator's own names, which gives way to the schema's.
    pub fn fresh(&mut self, name: impl Into<String>) -> Ident {
        let name = name::unused(name, |name| self.declared.contains(name));
        self.declare(&name);
        ident(&name)
    }

    /// An item of the runtime: `List`, or `::ironform::generated::List` in a file where a type of
    /// the schema is called `List` too, and hides the one that the glob import brings.
    pub fn runtime(&self, name: &str) -> Spelling {
        self.item("::ironform::generated", name)
    }

    /// A trait of the standard prelude, which is defined in `module`.
    pub fn standard(&self, module: &str, name: &str) -> Spelling {
        self.item(&format!("::core::{module}"), name)
    }

    fn item(&self, home: &str, name: &str) -> Spelling {
        Spelling(match self.declared.contains(name) {
            true => format!("{home}::{name}"),
            false => name.to_owned(),
        })
    }

    /// The Rust for `ty`, which is the type of `member` or the type of its items: `List<Rule>`, `Rule`.
    pub fn type_of(&self, ty: &Type, member: &Member<'_>) -> Spelling {
        self.spell(ty, &mut member.nested.iter())
    }

    fn spell(&self, ty: &Type, nested: &mut std::slice::Iter<'_, Nested<'_>>) -> Spelling {
        let mut generic = |name, item| {
            let (name, item) = (self.runtime(name), self.spell(item, nested));
            Spelling(format!("{name}<{item}>"))
        };
        let plain = |text: &str| Spelling(text.to_owned());
        match ty {
            Type::Bool => plain("bool"),
            Type::Int32 => plain("i32"),
            Type::Int64 => plain("i64"),
            Type::String => self.runtime("String"),
            Type::Number => self.runtime("Number"),
            Type::IntOrString => self.runtime("IntOrString"),
            Type::Quantity => self.runtime("Quantity"),
            Type::Bytes => self.runtime("Bytes"),
            Type::Time => self.runtime("Time"),
            Type::List(item) => generic("List", item),
            Type::Set(item) => generic("Set", item),
            Type::Map(item) => generic("Map", item),
            Type::Tuple(items) if name::is_typed_tuple(items) => {
                let comma = if items.len() == 1 { "," } else { "" };
                let items = separated(items.iter().map(|item| self.spell(item, nested)));
                Spelling(format!("{}<({items}{comma})>", self.runtime("Tuple")))
            }
            Type::Dynamic | Type::Tuple(_) => self.runtime("Dynamic"),
            Type::ObjectMeta => {
                self.krate.uses_k8s.store(true, Ordering::Relaxed);
                plain("::ironform_k8s::meta::v1::ObjectMeta")
            }
            Type::Named(id) => self.definition(id),
            Type::Inline(_) => {
                let nested = nested.next().expect("`Members` names every anonymous type");
                Spelling(ident(&nested.name).to_string())
            }
        }
    }

    fn definition(&self, id: &str) -> Spelling {
        // Selection has warned about a reference that leads nowhere.
        let Some(placed) = self.krate.layout.get(id) else {
            return self.runtime("Dynamic");
        };
        let (home, name) = (placed.home(), ident(&placed.name));
        let path = self.path.unwrap_or_default();
        let shared = home.iter().zip(path).take_while(|(a, b)| a == b).count();
        let (start, rest) = match path.len() - shared {
            1 if shared > 0 => ("super", &home[shared..]),
            _ => ("crate", home),
        };
        let rest = String::from_iter(rest.iter().map(|module| format!("{}::", ident(module))));
        Spelling(format!("{start}::{rest}{name}"))
    }

    /// What a type is made of, if it is a generated one.
    pub fn composite(&self, ty: &'m Type) -> Option<&'m Composite> {
        match ty {
            Type::Inline(composite) => Some(composite),
            Type::Named(id) => self.krate.model.definitions.get(id)?.body.as_ref().ok(),
            _ => None,
        }
    }

    /// The imports of the file: the runtime, and the shared types among `members`.
    pub fn imports(&self, members: &Members<'_>, resource: Option<&AzureResource>) -> TokenStream {
        let shared_types = ident(&self.krate.shared_module);
        let exports = members.nested().filter_map(|nested| {
            let file = self.krate.shared_types.file(nested, resource)?;
            let local =
                name_in_own_file(&nested.name, &self.krate.shared_types.files[&file].members);
            let (file, module, import) = (
                ident(&file),
                ident(&nested.module),
                import(&local, &nested.name),
            );
            Some(quote!(pub use crate::#shared_types::#file::{self as #module, #import};))
        });
        quote!(use ::ironform::generated::*; #(#exports)*)
    }
}

/// What a type is called inside its own file. That file also holds its anonymous types, so a `Rule`
/// with a field `rule` is `Rule_` there, and is re-exported as `Rule`.
pub(super) fn name_in_own_file(name: &str, members: &Members<'_>) -> String {
    name::unused(name, |name| {
        members.nested().any(|nested| nested.name == name)
    })
}

/// `Name`, or `Name_ as Name`.
pub(super) fn import(local: &str, public: &str) -> TokenStream {
    let (local, public) = (ident(local), ident(public));
    if local == public {
        quote!(#public)
    } else {
        quote!(#local as #public)
    }
}
