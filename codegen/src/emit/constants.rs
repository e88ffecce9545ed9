//! The strings that a provider allows for a struct's fields, as its associated constants.
//!
//! They add no name to a module, so they can hide nothing from a glob import, nor a schema's type.

use proc_macro2::TokenStream;
use quote::quote;

use super::type_file::TypeFile;
use super::{docs, markdown};
use crate::model::Object;
use crate::passes::name::{self, ident};

pub(super) struct Constant<'m> {
    pub name: String,
    pub value: &'m str,
}

/// Those of each field. The other families state their allowed values as enums.
pub(super) fn of_fields<'m>(file: &TypeFile<'_, 'm>, object: &Object) -> Vec<Vec<Constant<'m>>> {
    let is_provider = file.scope.krate.model.family.is_terraform();
    let fields: Vec<(&str, Vec<&'m str>)> = (0..object.fields.len())
        .map(|index| {
            let rules = file.field_rules(index).filter(|_| is_provider);
            let values = rules.into_iter().flat_map(|rules| &rules.allowed);
            (&*file.members.list[index].name, values.copied().collect())
        })
        .collect();
    let pair = |(name, &value)| Constant { name, value };
    (name::constant_names(&fields).into_iter().zip(&fields))
        .map(|(names, (_, values))| names.into_iter().zip(values).map(pair).collect())
        .collect()
}

pub(super) fn emit(
    file: &TypeFile<'_, '_>,
    object: &Object,
    constants: &[Vec<Constant<'_>>],
) -> Option<TokenStream> {
    let mut items = TokenStream::new();
    for (field, constants) in object.fields.iter().zip(constants) {
        for Constant { name, value } in constants {
            let docs = docs::outer(&[format!("A value of {}.", markdown::code(&field.name))]);
            let name = ident(name);
            items.extend(quote!(#docs pub const #name: &str = #value;));
        }
    }
    let name = &file.name;
    (!items.is_empty()).then(|| quote!(impl #name { #items }))
}

/// A sentence that leads from a field's docs to its constants.
pub(super) fn pointer(file: &TypeFile<'_, '_>, constants: &[Constant<'_>]) -> Option<String> {
    let example = (constants.iter().find(|it| !it.value.is_empty())).or(constants.first())?;
    let (public, local, name) = (file.public_name, &file.name, &example.name);
    let link = match local == public {
        true => format!("[`{public}::{name}`]"),
        false => format!("[`{public}::{name}`]({local}::{name})"),
    };
    Some(format!("Each allowed value is a constant, such as {link}."))
}
