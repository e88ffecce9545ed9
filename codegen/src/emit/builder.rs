//! A struct's builder, whose type parameters track the required fields.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::Documentation;
use super::fields::{ADDITIONAL_DOCS, NamedField, OtherKeys};
use super::text::{Lines, Method, quoted, separated};
use super::type_file::TypeFile;
use super::{docs, markdown};
use crate::model::{Composite, Object, Presence, Type};

/// The names that a builder adds to its file.
pub(super) struct Names {
    builder: Ident,
    /// The module of the markers that stand for fields not yet set.
    missing: Ident,
    /// A type parameter for each required field.
    states: Vec<Ident>,
    /// The type parameter for what a closure returns.
    built: Ident,
}

impl Names {
    pub fn declare(file: &mut TypeFile<'_, '_>, object: &Object) -> Self {
        let required = object
            .fields
            .iter()
            .filter(|field| field.presence == Presence::Required)
            .count();
        Self {
            builder: file.companion("Builder"),
            missing: file.scope.fresh("missing"),
            states: (1..=required)
                .map(|number| file.scope.fresh(format!("R{number}")))
                .collect(),
            built: file.scope.fresh("V"),
        }
    }
}

pub(super) fn emit<'m>(
    file: &TypeFile<'_, 'm>,
    names: &Names,
    fields: &[NamedField<'_, 'm>],
    other_keys: Option<&OtherKeys>,
) -> TokenStream {
    let Names {
        builder,
        missing,
        states,
        ..
    } = names;
    let is_required = |named: &&NamedField<'_, '_>| named.field.presence == Presence::Required;
    let required: Vec<&Ident> = fields
        .iter()
        .filter(is_required)
        .map(|named| &named.name)
        .collect();

    let mut setters = Lines::default();
    for named in fields.iter().filter(|named| named.has_setter()) {
        let state = required.iter().position(|&name| *name == named.name);
        add_setters(&mut setters, file, names, named, state);
    }
    if let Some(OtherKeys {
        name,
        item: Some(item),
    }) = other_keys
    {
        let [into, map] = ["IntoOptional", "Map"].map(|name| file.scope.runtime(name));
        setters.method(Method {
            docs: &Documentation::of_line(ADDITIONAL_DOCS),
            is_inline: false,
            name,
            parameters: &["self", &format!("value: impl {into}<{map}<{item}>>")],
            returns: "Self",
            body: format_args!("Self(self.0.additional(value))"),
        });
    }

    let (name, draft) = (&file.name, file.scope.runtime("Draft"));
    let (declaration, generics, markers) = if required.is_empty() {
        (quote!(#builder(#draft)), String::new(), None)
    } else {
        (
            quote!(#builder<#(#states),*>(#draft<(#(#states,)*)>)),
            format!("<{}>", separated(states)),
            Some(quote!(, #missing[#(#required),*])),
        )
    };
    let setters = (!setters.is_empty())
        .then(|| setters.in_braces(format_args!("impl{generics} {builder}{generics}")))
        .map(|text| file.items.add(text));
    let docs = docs::outer(&[format!("The builder of `{}`.", file.public_name)]);
    quote! {
        #docs
        #[must_use]
        pub struct #declaration;

        #setters
        impl_builder!(#name, #builder #markers);
    }
}

/// `x(value)`, and `x_with(|b| …)` where the field holds structs. `state` is the field's position
/// among the required ones.
fn add_setters<'m>(
    setters: &mut Lines,
    file: &TypeFile<'_, 'm>,
    names: &Names,
    named: &NamedField<'_, 'm>,
    state: Option<usize>,
) {
    let Names {
        builder,
        states,
        built,
        ..
    } = names;
    let NamedField {
        field,
        member,
        name,
        ty,
        docs,
        rules,
    } = named;
    let (scope, wire) = (&file.scope, quoted(&field.name));

    let (returns, constructor) = match state {
        None => ("Self".to_owned(), "Self".to_owned()),
        Some(provided) => {
            let state = |(index, state): (usize, &Ident)| match index == provided {
                true => scope.runtime("Provided").0,
                false => state.to_string(),
            };
            let states = separated(states.iter().enumerate().map(state));
            (format!("{builder}<{states}>"), builder.to_string())
        }
    };
    let into = scope.runtime(if state.is_some() && !field.nullable {
        "IntoValue"
    } else {
        "IntoOptional"
    });
    setters.method(Method {
        docs,
        is_inline: false,
        name,
        parameters: &["self", &format!("value: impl {into}<{ty}>")],
        returns: &returns,
        body: format_args!("{constructor}(self.0.set({wire}, value))"),
    });

    let (item, method, action) = match &field.ty {
        Type::List(item) => (&**item, "push", "Appends an item to"),
        Type::Set(item) => (&**item, "add", "Adds an item to"),
        Type::Map(item) => (&**item, "insert", "Sets a key of"),
        single => (single, "set", "Sets"),
    };
    if matches!(item, Type::ObjectMeta)
        || matches!(scope.composite(item), Some(Composite::Object(_)))
    {
        let summary = format!(
            "{action} {}, from its builder.",
            markdown::code(&field.name)
        );
        let (name, item) = (
            crate::passes::name::ident(&file.members.with_setter(member)),
            scope.type_of(item, member),
        );
        let [into, start] = ["IntoValue", "Builder"].map(|name| scope.runtime(name));
        let closure = scope.standard("ops", "FnOnce");
        let build = format!("build: impl {closure}({start}<{item}>) -> {built}");
        let (parameters, key) = match field.ty {
            Type::Map(_) => (vec!["self", "key: &str", &build], "key, "),
            _ => (vec!["self", &build], ""),
        };
        setters.method(Method {
            docs: &docs::brief(summary, rules, &field.docs),
            is_inline: false,
            name: &format_args!("{name}<{built}: {into}<{item}>>"),
            parameters: &parameters,
            returns: &returns,
            body: format_args!(
                "{constructor}(self.0.{method}({wire}, {key}build({item}::builder())))"
            ),
        });
    }
}
