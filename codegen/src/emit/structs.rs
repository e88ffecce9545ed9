//! A struct, its field table and its handle.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::Documentation;
use super::fields::{ADDITIONAL_DOCS, NamedField, OtherKeys};
use super::text::{self, Lines, Method, Spelling, quoted};
use super::type_file::{Subject, TypeFile};
use super::{builder, constants, docs, markdown, module_call, rules};
use crate::model::{Composite, Field, Object, Presence, Syntax, Type};
use crate::passes::name::{self, ident};

pub(super) fn emit<'m>(
    file: &mut TypeFile<'_, 'm>,
    type_docs: &TokenStream,
    object: &'m Object,
) -> TokenStream {
    let is_readable = !file.scope.krate.model.family.is_terraform();
    // A program only ever refers to a computed attribute, so its type needs no builder.
    let is_computed = matches!(file.subject, Subject::Shared(shared) if !shared.is_settable)
        || module_call::is_outputs(file);
    let handle = file.companion("Handle");
    let builder = (!is_computed).then(|| builder::Names::declare(file, object));

    let constants = constants::of_fields(file, object);
    let fields: Vec<NamedField<'_, '_>> = (object.fields.iter().zip(&file.members.list))
        .enumerate()
        .map(|(index, (field, member))| {
            let rules = rules::field_docs(file, index, field, &constants[index]);
            NamedField {
                field,
                member,
                name: ident(&member.name),
                ty: file.scope.type_of(&field.ty, member),
                docs: docs::field(field, &rules),
                rules,
            }
        })
        .collect();
    let other_keys = other_keys(file, object, is_readable);
    let (outputs, stored): (Vec<_>, Vec<_>) = fields
        .iter()
        .partition(|named| named.field.presence == Presence::Output);

    let name = &file.name;
    let declarations = declarations(file, &stored, other_keys.as_ref());
    let declaration = (file.items).add(declarations.in_braces(format_args!("pub struct {name}")));
    let builder = builder.map(|names| builder::emit(file, &names, &fields, other_keys.as_ref()));
    let accessors =
        module_call::handle(file, &handle).unwrap_or_else(|| accessors(file, &handle, &fields));

    let row_type = file.scope.runtime("Field");
    let other_keys_row = other_keys
        .as_ref()
        .map(|other_keys| match &other_keys.item {
            Some(item) => format!("{row_type}::additional::<{item}>()"),
            None => format!("{row_type}::unknown()"),
        });
    let row = |named: &&NamedField<'_, '_>| row(&row_type, named, is_readable);
    // Terraform's types are never deserialised, so their tables list an output only if it holds a
    // secret, which the runtime must know to hide.
    let outputs = (outputs.iter()).filter(|named| is_readable || holds_secret(named.field));
    let rows: Vec<_> = stored
        .iter()
        .map(row)
        .chain(other_keys_row)
        .chain(outputs.map(row))
        .collect();
    let table = text::list(format_args!("static FIELDS: &[{row_type}] = &"), &rows);
    let table = file.items.add(table);
    let stored_names = stored
        .iter()
        .map(|named| &named.name)
        .chain(other_keys.as_ref().map(|other_keys| &other_keys.name));
    let (choices, choices_argument) = choices(file, object).unzip();
    let (constants, rules) = (
        constants::emit(file, object, &constants),
        rules::table(file),
    );
    let serde = is_readable.then(|| quote!(impl_serde!(#name);));
    quote! {
        #type_docs
        #[non_exhaustive]
        #declaration

        #constants
        #builder
        #accessors

        #table
        #rules
        #choices
        impl_struct!(#name, #handle, [#(#stored_names),*] #choices_argument);
        #serde
    }
}

fn holds_secret(field: &Field) -> bool {
    field.sensitive
        || matches!(field.ty.element(), Type::Inline(Composite::Object(object))
            if object.fields.iter().any(holds_secret))
}

fn other_keys(file: &TypeFile<'_, '_>, object: &Object, is_readable: bool) -> Option<OtherKeys> {
    let members = &file.members.list;
    match (&object.additional, members.last()) {
        (Some(ty), Some(member)) => Some(OtherKeys {
            name: ident(&member.name),
            item: Some(file.scope.type_of(ty, member)),
        }),
        _ if is_readable => {
            let name = name::unused("unknown_fields", |name| {
                members.iter().any(|member| member.name == name)
            });
            Some(OtherKeys {
                name: ident(&name),
                item: None,
            })
        }
        _ => None,
    }
}

fn declarations(
    file: &TypeFile<'_, '_>,
    stored: &[&NamedField<'_, '_>],
    other_keys: Option<&OtherKeys>,
) -> Lines {
    let [value, map, dynamic] = ["Value", "Map", "Dynamic"].map(|name| file.scope.runtime(name));
    let mut lines = Lines::default();
    for named in stored {
        let NamedField { name, ty, docs, .. } = named;
        if named.has_setter() {
            lines.docs(docs);
            lines.line(format_args!("pub {name}: {value}<{ty}>,"));
        } else {
            lines.line(format_args!("{name}: {value}<{ty}>,"));
        }
    }
    match other_keys.map(|it| (&it.name, &it.item)) {
        Some((name, Some(item))) => {
            lines.docs(&Documentation::of_line(ADDITIONAL_DOCS));
            lines.line(format_args!("pub {name}: {value}<{map}<{item}>>,"));
        }
        Some((name, None)) => lines.line(format_args!("{name}: {value}<{map}<{dynamic}>>,")),
        None => {}
    }
    lines
}

fn row(row_type: &Spelling, named: &NamedField<'_, '_>, is_readable: bool) -> String {
    let NamedField { field, ty, .. } = named;
    let wire = quoted(&field.name);
    let constructor = match field.syntax {
        Syntax::Attribute if is_readable && named.has_setter() => "property",
        Syntax::Attribute => "attribute",
        Syntax::Block => "block",
        Syntax::OneItemListBlock => "one_item_list",
        Syntax::OneItemSetBlock => "one_item_set",
    };
    let presence = match &field.presence {
        Presence::Constant(value) => {
            return format!("{row_type}::constant({wire}, {})", quoted(value));
        }
        Presence::Optional => "",
        Presence::Required => ".required()",
        Presence::Output => ".output()",
    };
    let mut row = format!("{row_type}::{constructor}::<{ty}>({wire}){presence}");
    for (flag, is_set) in [
        // Every released runtime has this flag. A provider's optional field has no other use for it.
        (".nullable()", field.nullable || field.omissible),
        (".sensitive()", field.sensitive),
        (".write_only()", field.write_only),
    ] {
        row.extend(is_set.then_some(flag));
    }
    row.extend(field.min_items.map(|it| format!(".min_items({it})")));
    row.extend(field.max_items.map(|it| format!(".max_items({it})")));
    row
}

/// The `CHOICES` constant for a `oneOf` or `anyOf` of fields and for rules, and the argument of `impl_struct!` that
/// passes it.
fn choices(file: &TypeFile<'_, '_>, object: &Object) -> Option<(TokenStream, TokenStream)> {
    let choice_type = file.scope.runtime("Choice");
    let choices = object.choices.iter().map(|choice| {
        let constructor = if choice.exclusive {
            quote!(one_of)
        } else {
            quote!(any_of)
        };
        let groups = choice.groups.iter().map(|group| quote!(&[#(#group),*]));
        quote!(#choice_type::#constructor(&[#(#groups),*]))
    });
    let choices: Vec<_> = choices.chain(rules::carrier(file)).collect();
    (!choices.is_empty()).then(|| {
        (
            quote!(const CHOICES: &[#choice_type] = &[#(#choices),*];),
            quote!(, CHOICES),
        )
    })
}

fn accessors(
    file: &TypeFile<'_, '_>,
    handle: &Ident,
    fields: &[NamedField<'_, '_>],
) -> TokenStream {
    let expr = file.scope.runtime("Expr");
    let mut methods = Lines::default();
    // What is write-only cannot be read back.
    for named in fields.iter().filter(|named| !named.field.write_only) {
        let NamedField {
            field, name, ty, ..
        } = named;
        let summary = format!("Refers to {}.", markdown::code(&field.name));
        let brief = docs::brief(summary, &[], &field.docs);
        let is_output = field.presence == Presence::Output;
        methods.method(Method {
            docs: if is_output { &named.docs } else { &brief },
            is_inline: true,
            name,
            parameters: &["&self"],
            returns: &format!("{expr}<{ty}>"),
            body: format_args!("self.0.field({})", quoted(&field.name)),
        });
    }
    handle_type(file, handle, &methods)
}

pub(super) fn handle_type(file: &TypeFile<'_, '_>, handle: &Ident, methods: &Lines) -> TokenStream {
    let (name, path) = (&file.name, file.scope.runtime("Path"));
    let docs = docs::outer(&[format!("The accessors of a `Ref<{}>`.", file.public_name)]);
    if methods.is_empty() {
        return quote!(#docs #[allow(dead_code)] pub struct #handle(#path<#name>););
    }
    let methods = (file.items).add(methods.in_braces(format_args!("impl {handle}")));
    quote! {
        #docs
        pub struct #handle(#path<#name>);

        #methods
    }
}
