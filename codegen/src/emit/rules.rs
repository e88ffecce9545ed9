//! Rules in a type's file: as data for the runtime, and in words for the docs.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::constants::{self, Constant};
use super::type_file::{Subject, TypeFile};
use super::{docs, markdown, rule_words};
use crate::model::{Family, Field, Presence, Rule, Test};
use crate::passes::place_rules::Statement;

/// The constant `RULES`, if the type has any: a heading, and then a line for each rule.
pub(super) fn table(file: &TypeFile<'_, '_>) -> Option<TokenStream> {
    // No tool confirms the rules of the others, so breaking one is only a warning.
    let heading = match file.scope.krate.model.family {
        Family::Terraform(_) | Family::Module(_) | Family::Kubernetes => "rules",
        Family::JsonSchema | Family::Azure | Family::Chart(_) => "advice",
    };
    let lines = own(file)?.iter().map(|rule| readable(&rule.to_line()));
    Some(quote! {
        /// What writing checks in this type: a heading, then one rule a line, at the path `at`.
        const RULES: &[&str] = &[#heading, #(#lines),*];
    })
}

/// The item of `CHOICES` that carries the type's rules, if it has any.
///
/// A project may pin a runtime that knows no rules, and a build script cannot tell which runtime it
/// has. So rules travel as a choice whose first group is empty, which every runtime accepts and an
/// older one finds satisfied. The second group is the [`table`].
pub(super) fn carrier(file: &TypeFile<'_, '_>) -> Option<TokenStream> {
    let choice_type = file.scope.runtime("Choice");
    own(file).map(|_| quote!(#choice_type::any_of(&[&[], RULES])))
}

fn own<'m>(file: &TypeFile<'_, 'm>) -> Option<&'m [Rule]> {
    match file.subject {
        Subject::Definition(placed, _) => Some(&placed.definition.rules[..]),
        Subject::Shared(_) => None,
    }
    .filter(|rules| !rules.is_empty())
}

/// The rules that are about no one field, as lines of Markdown.
pub(super) fn type_docs(file: &TypeFile<'_, '_>) -> Vec<String> {
    list(file.rules.map_or(&[], |rules| &rules.whole), false)
}

/// The rules of the field at `index`, as lines of Markdown.
pub(super) fn field_docs(
    file: &TypeFile<'_, '_>,
    index: usize,
    field: &Field,
    constants: &[Constant<'_>],
) -> Vec<String> {
    let Some(rules) = file.field_rules(index) else {
        return Vec::new();
    };
    // Its docs say "Required" already.
    let is_known = |Statement { rule, at }: &Statement<'_>| {
        let asks_for_it = at.is_empty() && matches!(rule.test, Test::Requires(_));
        asks_for_it && rule.when.is_none() && field.presence == Presence::Required
    };
    let mut statements = rules.statements.clone();
    statements.retain(|statement| !is_known(statement));
    let mut lines = list(&statements, true);
    if rules.varies {
        let note =
            "Some uses of this struct have further rules for it: see the fields that lead here.";
        docs::add_paragraph(&mut lines, note.to_owned());
    }
    docs::add_section(&mut lines, constants::pointer(file, constants).as_slice());
    lines
}

fn list(statements: &[Statement<'_>], is_on_field: bool) -> Vec<String> {
    let mut sentences: Vec<String> = (statements.iter())
        .map(|statement| rule_words::sentence(*statement, is_on_field))
        .collect();
    // The order then depends on no other definition. A field's own rules come before those inside it.
    sentences.sort_by(|a, b| (a.starts_with('`'), a).cmp(&(b.starts_with('`'), b)));
    sentences.dedup();
    let heading = (!sentences.is_empty()).then(|| "Rules:".to_owned());
    let items = sentences.iter().flat_map(|it| markdown::list_item(it));
    heading.into_iter().chain(items).collect()
}

/// A raw string, which spares JSON's quotes their backslashes, unless the text could break out of
/// one or hide something in it.
fn readable(text: &str) -> Literal {
    let is_plain = !text.contains("\"#") && text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let raw = is_plain.then(|| format!("r#\"{text}\"#").parse().ok());
    raw.flatten().unwrap_or_else(|| Literal::string(text))
}
