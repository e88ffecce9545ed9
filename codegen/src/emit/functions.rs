//! The functions that a provider defines.

use proc_macro2::TokenStream;
use quote::quote;

use super::context::Crate;
use super::scope::Scope;
use super::text::Items;
use super::{docs, markdown, print, role};
use crate::error::Result;
use crate::model::{Function, Model, Parameter};
use crate::passes::name::{self, Member, Members, Namespace, ident};

fn parameters(function: &Function) -> impl Iterator<Item = &Parameter> {
    function.parameters.iter().chain(&function.variadic)
}

/// For each function in turn, its result and then its parameters.
pub(super) fn signature_types(model: &Model) -> Members<'_> {
    let mut parts = Vec::new();
    for (name, function) in &model.functions {
        parts.push((name.clone(), &function.returns));
        parts.extend(
            parameters(function)
                .map(|parameter| (format!("{name} {}", parameter.name), &parameter.ty)),
        );
    }
    Members::of_types(&parts)
}

pub(super) fn file(krate: &Crate<'_, '_>, signatures: &Members<'_>) -> Result<(String, String)> {
    let functions = &krate.model.functions;
    let names = name::distinct(Namespace::Functions, &functions.keys().collect::<Vec<_>>());
    let scope = Scope::new(krate, None, signatures);

    let mut rest = signatures.list.as_slice();
    let mut items = TokenStream::new();
    for ((wire, function), name) in functions.iter().zip(&names) {
        let (members, others) = rest.split_at(1 + parameters(function).count());
        items.extend(emit(&scope, name, wire, function, members));
        rest = others;
    }
    let head = docs::inner(&["The provider's functions.".to_owned()]);
    let imports = scope.imports(signatures, None);
    print::file(
        "src/functions.rs".to_owned(),
        quote!(#head #imports #items),
        Items::default(),
    )
}

fn emit(
    scope: &Scope<'_, '_>,
    name: &str,
    wire: &str,
    function: &Function,
    members: &[Member<'_>],
) -> TokenStream {
    let wire_names: Vec<&str> = parameters(function)
        .map(|parameter| parameter.name.as_str())
        .collect();
    let names = name::distinct(Namespace::Functions, &wire_names);
    let [value, expr] = ["Value", "Expr"].map(|name| scope.runtime(name));

    let mut lines = markdown::lines(&function.docs.description);
    let mut declarations = Vec::new();
    let (mut fixed, mut variadic) = (Vec::new(), None);
    for (index, ((parameter, name), member)) in parameters(function)
        .zip(&names)
        .zip(&members[1..])
        .enumerate()
    {
        if !parameter.description.is_empty() {
            docs::add_paragraph(
                &mut lines,
                format!("`{name}`: {}", markdown::inline(&parameter.description)),
            );
        }
        let (name, ty) = (ident(name), scope.type_of(&parameter.ty, member));
        let into = scope.runtime(if parameter.nullable {
            "IntoOptional"
        } else {
            "IntoValue"
        });
        if index < function.parameters.len() {
            declarations.push(quote!(#name: impl #into<#ty>));
            fixed.push(quote!(#value::new(#name).slot));
        } else {
            let iterable = scope.standard("iter", "IntoIterator");
            declarations.push(quote!(#name: impl #iterable<Item = impl #into<#ty>>));
            variadic = Some(
                quote!(.into_iter().chain(#name.into_iter().map(|item| #value::new(item).slot))),
            );
        }
    }
    let link = role::registry_link(
        &scope.krate.model.family,
        wire,
        &format!("/functions/{wire}"),
    );
    docs::add_paragraph(&mut lines, format!("The function {link}."));

    let (docs, deprecated) = (docs::outer(&lines), docs::deprecation(&function.docs));
    let (name, returns) = (ident(name), scope.type_of(&function.returns, &members[0]));
    quote! {
        #docs
        #deprecated
        #[inline]
        pub fn #name(#(#declarations),*) -> #expr<#returns> {
            ::ironform::generated::provider_function::<crate::Provider, _>(#wire, [#(#fixed),*] #variadic)
        }
    }
}
