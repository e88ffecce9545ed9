//! A struct, its field table and its handle.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::fields::{ADDITIONAL_DOCS, Named, Overflow};
use super::type_file::{Subject, Unit};
use super::{builder, docs, markdown};
use crate::model::{Composite, Family, Field, Object, Presence, Syntax, Type};
use crate::passes::name::{self, ident};

pub(super) fn emit<'m>(
    unit: &mut Unit<'_, 'm>,
    type_docs: &TokenStream,
    object: &'m Object,
) -> TokenStream {
    let is_readable = !matches!(unit.scope.krate.model.family, Family::Terraform(_));
    // Nothing can hold a value of a computed attribute's type, so a builder would be dead weight.
    let is_computed = matches!(unit.subject, Subject::Shape(shape) if !shape.is_settable);
    let handle = unit.companion("Handle");
    let builder = (!is_computed).then(|| builder::Names::declare(unit, object));

    let fields: Vec<Named<'_, '_>> = (object.fields.iter().zip(&unit.members.list))
        .map(|(field, member)| Named {
            field,
            member,
            name: ident(&member.name),
            ty: unit.scope.type_of(&field.ty, member),
            docs: docs::field(field),
        })
        .collect();
    let overflow = overflow(unit, object, is_readable);
    let (outputs, stored): (Vec<_>, Vec<_>) = fields
        .iter()
        .partition(|named| named.field.presence == Presence::Output);

    let name = &unit.name;
    let declarations = declarations(unit, &stored, overflow.as_ref());
    let builder = builder.map(|names| builder::emit(unit, &names, &fields, overflow.as_ref()));
    let accessors = accessors(unit, &handle, &fields);

    let row_type = unit.scope.runtime("Field");
    let overflow_row = overflow.as_ref().map(|overflow| match &overflow.item {
        Some(item) => quote!(#row_type::additional::<#item>()),
        None => quote!(#row_type::unknown()),
    });
    let row = |named: &&Named<'_, '_>| row(&row_type, named, is_readable);
    // Of a value that is never read, the runtime needs to know only where its outputs hide a secret.
    let outputs = (outputs.iter()).filter(|named| is_readable || holds_secret(named.field));
    let rows: Vec<_> = stored
        .iter()
        .map(row)
        .chain(overflow_row)
        .chain(outputs.map(row))
        .collect();
    let slots = stored
        .iter()
        .map(|named| &named.name)
        .chain(overflow.as_ref().map(|overflow| &overflow.name));
    let (choices, choices_argument) = choices(unit, object).unzip();
    let serde = is_readable.then(|| quote!(impl_serde!(#name);));
    quote! {
        #type_docs
        #[non_exhaustive]
        pub struct #name { #declarations }

        #builder
        #accessors

        static FIELDS: &[#row_type] = &[#(#rows),*];
        #choices
        impl_struct!(#name, #handle, [#(#slots),*] #choices_argument);
        #serde
    }
}

fn holds_secret(field: &Field) -> bool {
    field.sensitive
        || matches!(field.ty.element(), Type::Inline(Composite::Object(object))
            if object.fields.iter().any(holds_secret))
}

fn overflow(unit: &Unit<'_, '_>, object: &Object, is_readable: bool) -> Option<Overflow> {
    let members = &unit.members.list;
    match (&object.additional, members.last()) {
        (Some(ty), Some(member)) => Some(Overflow {
            name: ident(&member.name),
            item: Some(unit.scope.type_of(ty, member)),
        }),
        _ if is_readable => {
            let name = name::unused("unknown_fields", |name| {
                members.iter().any(|member| member.name == name)
            });
            Some(Overflow {
                name: ident(&name),
                item: None,
            })
        }
        _ => None,
    }
}

fn declarations(
    unit: &Unit<'_, '_>,
    stored: &[&Named<'_, '_>],
    overflow: Option<&Overflow>,
) -> TokenStream {
    let [value, map, dynamic] = ["Value", "Map", "Dynamic"].map(|name| unit.scope.runtime(name));
    let fields = stored.iter().map(|named| {
        let Named { name, ty, docs, .. } = named;
        if named.has_setter() {
            quote!(#docs pub #name: #value<#ty>)
        } else {
            quote!(#name: #value<#ty>)
        }
    });
    let overflow = overflow.map(|Overflow { name, item }| match item {
        Some(item) => quote!(#[doc = #ADDITIONAL_DOCS] pub #name: #value<#map<#item>>),
        None => quote!(#name: #value<#map<#dynamic>>),
    });
    quote!(#(#fields,)* #overflow)
}

fn row(row_type: &TokenStream, named: &Named<'_, '_>, is_readable: bool) -> TokenStream {
    let Named { field, ty, .. } = named;
    let wire = &field.name;
    let constructor = match field.syntax {
        Syntax::Attribute if is_readable && named.has_setter() => quote!(property),
        Syntax::Attribute => quote!(attribute),
        Syntax::Block => quote!(block),
        Syntax::OneItemListBlock => quote!(one_item_list),
        Syntax::OneItemSetBlock => quote!(one_item_set),
    };
    let mut row = match &field.presence {
        Presence::Constant(value) => return quote!(#row_type::constant(#wire, #value)),
        Presence::Optional => quote!(#row_type::#constructor::<#ty>(#wire)),
        Presence::Required => quote!(#row_type::#constructor::<#ty>(#wire).required()),
        Presence::Output => quote!(#row_type::#constructor::<#ty>(#wire).output()),
    };
    for (flag, is_set) in [
        ("nullable", field.nullable),
        ("sensitive", field.sensitive),
        ("write_only", field.write_only),
    ] {
        if is_set {
            let flag = ident(flag);
            row.extend(quote!(.#flag()));
        }
    }
    for (bound, limit) in [
        ("min_items", field.min_items),
        ("max_items", field.max_items),
    ] {
        if let Some(limit) = limit {
            let (bound, limit) = (ident(bound), Literal::u32_unsuffixed(limit));
            row.extend(quote!(.#bound(#limit)));
        }
    }
    row
}

/// The constant, and the argument that names it.
fn choices(unit: &Unit<'_, '_>, object: &Object) -> Option<(TokenStream, TokenStream)> {
    let choice_type = unit.scope.runtime("Choice");
    let choices = object.choices.iter().map(|choice| {
        let constructor = if choice.exclusive {
            quote!(one_of)
        } else {
            quote!(any_of)
        };
        let groups = choice.groups.iter().map(|group| quote!(&[#(#group),*]));
        quote!(#choice_type::#constructor(&[#(#groups),*]))
    });
    (!object.choices.is_empty()).then(|| {
        (
            quote!(const CHOICES: &[#choice_type] = &[#(#choices),*];),
            quote!(, CHOICES),
        )
    })
}

fn accessors(unit: &Unit<'_, '_>, handle: &Ident, fields: &[Named<'_, '_>]) -> TokenStream {
    let expr = unit.scope.runtime("Expr");
    // What is write-only cannot be read back.
    let methods: Vec<_> = (fields.iter().filter(|named| !named.field.write_only))
        .map(
            |Named {
                 field,
                 name,
                 ty,
                 docs,
                 ..
             }| {
                let wire = &field.name;
                let docs = match field.presence {
                    Presence::Output => docs.clone(),
                    _ => docs::brief(format!("Refers to {}.", markdown::code(wire)), &field.docs),
                };
                quote! {
                    #docs
                    #[inline]
                    pub fn #name(&self) -> #expr<#ty> { self.0.field(#wire) }
                }
            },
        )
        .collect();
    handle_type(unit, handle, &methods)
}

pub(super) fn handle_type(
    unit: &Unit<'_, '_>,
    handle: &Ident,
    methods: &[TokenStream],
) -> TokenStream {
    let (name, path) = (&unit.name, unit.scope.runtime("Path"));
    let docs = docs::outer(&[format!("The accessors of a `Ref<{}>`.", unit.public_name)]);
    if methods.is_empty() {
        return quote!(#docs #[allow(dead_code)] pub struct #handle(#path<#name>););
    }
    quote! {
        #docs
        pub struct #handle(#path<#name>);

        impl #handle { #(#methods)* }
    }
}
