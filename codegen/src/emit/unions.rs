//! A union: an enum with a variant for each of its types, and its handle.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::Documentation;
use super::text::{Lines, Method};
use super::type_file::TypeFile;
use super::{docs, markdown, structs};
use crate::model::{Composite, Type, Union};
use crate::passes::name::{self, Namespace, ident};

pub(super) fn emit<'m>(
    file: &mut TypeFile<'_, 'm>,
    type_docs: &TokenStream,
    union: &'m Union,
) -> TokenStream {
    let handle = file.companion("Handle");
    let (name, members) = (&file.name, &file.members.list);
    let variants: Vec<Ident> = members.iter().map(|member| ident(&member.name)).collect();
    let types: Vec<_> = (union.variants.iter().zip(members))
        .map(|(variant, member)| file.scope.type_of(&variant.ty, member))
        .collect();
    let variant_docs =
        union
            .variants
            .iter()
            .map(|variant| match markdown::lines(&variant.description) {
                lines if lines.is_empty() => docs::outer(&[markdown::code(&variant.label)]),
                lines => docs::outer(&lines),
            });

    let [dynamic, expr] = ["Dynamic", "Expr"].map(|name| file.scope.runtime(name));
    let casts: Vec<String> = members
        .iter()
        .map(|member| format!("as {}", member.name))
        .collect();
    let casts = name::distinct(Namespace::Fields, &casts);
    let mut methods = Lines::default();
    for ((cast, variant), ty) in casts.iter().zip(&variants).zip(&types) {
        methods.method(Method {
            docs: &Documentation::of_line(format!("Takes this to be the variant `{variant}`.")),
            is_inline: true,
            name: &ident(cast),
            parameters: &["&self"],
            returns: &format!("{expr}<{ty}>"),
            body: format_args!("self.0.variant()"),
        });
    }
    let handle_type = structs::handle_type(file, &handle, &methods);
    let conversions = conversions(file, union, &variants);
    quote! {
        #type_docs
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum #name {
            #(#variant_docs #variants(#types),)*
            #[doc = " A value that fits no variant in this version of the schema."]
            Unlisted(#dynamic),
        }

        #handle_type
        impl_union!(#name, #handle, [#(#variants),*]);
        #conversions
    }
}

/// Lets setters take each variant's value as it is. Where two variants would take the same Rust
/// type, the one of exactly that type has it, and else the first: among `Quantity` and `String`, a
/// `&str` becomes the `String`.
fn conversions<'m>(file: &TypeFile<'_, 'm>, union: &'m Union, variants: &[Ident]) -> TokenStream {
    let (name, scope) = (&file.name, &file.scope);
    let exact = |ty: &Type| union.variants.iter().any(|variant| variant.ty == *ty);
    let mut taken = HashSet::new();
    let mut tokens = TokenStream::new();
    for ((variant, member), label) in union.variants.iter().zip(&file.members.list).zip(variants) {
        let (collection, item) = match &variant.ty {
            Type::List(item) | Type::Set(item) => ("list", item),
            Type::Map(item) => ("map", item),
            Type::Tuple(_) | Type::Dynamic => continue,
            ty => {
                let also: &[Type] = match (ty, scope.composite(ty)) {
                    (Type::Int64, _) => &[Type::Int32],
                    (Type::Number, _) => &[Type::Int32, Type::Int64],
                    (Type::IntOrString | Type::Quantity, _) => {
                        &[Type::Int32, Type::Int64, Type::String]
                    }
                    (Type::Time | Type::Bytes, _) => &[Type::String],
                    (_, Some(Composite::Enum(choice))) if choice.open => &[Type::String],
                    _ => &[],
                };
                let literals: Vec<_> =
                    ([ty].into_iter().chain(also.iter().filter(|ty| !exact(ty))))
                        .map(|ty| scope.type_of(ty, member))
                        .filter(|literal| taken.insert(literal.to_string()))
                        .collect();
                if !literals.is_empty() {
                    tokens.extend(quote!(impl_variant!(#name::#label, from #(#literals),*);));
                }
                continue;
            }
        };
        if taken.insert(collection.to_owned()) {
            let (collection, item) = (ident(collection), scope.type_of(item, member));
            tokens.extend(quote!(impl_variant!(#name::#label, #collection of #item);));
        }
    }
    tokens
}
