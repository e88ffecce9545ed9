//! An enum of strings.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::scope::Scope;
use super::{docs, markdown};
use crate::model::{Composite, Enum};
use crate::passes::name::{Members, ident, variant_names};

pub(super) fn emit(
    scope: &Scope<'_, '_>,
    name: &Ident,
    type_docs: &TokenStream,
    choice: &Enum,
) -> TokenStream {
    let variants: Vec<Ident> = variant_names(choice)
        .iter()
        .map(|name| ident(name))
        .collect();
    let values = choice.values.iter().map(|value| &value.value);
    let variant_docs = choice.values.iter().map(|value| {
        let mut lines = markdown::lines(&value.description);
        docs::add_paragraph(&mut lines, markdown::code(&format!("{:?}", value.value)));
        docs::outer(&lines)
    });
    let (open, unlisted_docs) = if choice.open {
        (
            Some(quote!(open)),
            " Any other value, which the schema allows. Setters take it as a string.",
        )
    } else {
        (
            None,
            " A value that this version of the schema does not list.",
        )
    };
    let string = scope.runtime("String");
    quote! {
        #type_docs
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum #name {
            #(#variant_docs #variants,)*
            #[doc = #unlisted_docs]
            Unlisted(#string),
        }

        impl_enum!(#open #name, [#(#variants = #values),*]);
    }
}

/// The anonymous enums among `members`, which are defined in their owner's file.
pub(super) fn emit_anonymous(scope: &Scope<'_, '_>, members: &Members<'_>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for member in &members.list {
        for nested in &member.nested {
            if let Composite::Enum(choice) = nested.composite {
                let docs = docs::outer(&[format!("The values of `{}`.", member.name)]);
                tokens.extend(emit(scope, &ident(&nested.name), &docs, choice));
            }
        }
    }
    tokens
}
