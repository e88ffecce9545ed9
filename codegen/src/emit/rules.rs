//! A definition's rules, as data in its file.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::type_file::{Subject, TypeFile};
use crate::model::Family;

/// The item of `CHOICES` that carries the type's rules, if it has any.
///
/// A project may pin a runtime that knows no rules, and a build script cannot tell which runtime it
/// has. So rules travel as a choice whose first group is empty, which every runtime accepts and an
/// older one finds satisfied. The second group is a heading and then a line for each rule.
pub(super) fn carrier(file: &TypeFile<'_, '_>) -> Option<TokenStream> {
    let Subject::Definition(placed, _) = file.subject else {
        return None;
    };
    let rules = &placed.definition.rules;
    // No tool confirms the rules of the other two, so breaking one is only a warning.
    let heading = match file.scope.krate.model.family {
        Family::Terraform(_) | Family::Kubernetes => "rules",
        Family::JsonSchema | Family::Azure => "advice",
    };
    let lines = rules.iter().map(|rule| readable(&rule.to_line()));
    let choice_type = file.scope.runtime("Choice");
    (!rules.is_empty()).then(|| quote!(#choice_type::any_of(&[&[], &[#heading, #(#lines),*]])))
}

/// A raw string, which spares JSON's quotes their backslashes, unless the text could break out of
/// one or hide something in it.
fn readable(text: &str) -> Literal {
    let is_plain = !text.contains("\"#") && text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let raw = is_plain.then(|| format!("r#\"{text}\"#").parse().ok());
    raw.flatten().unwrap_or_else(|| Literal::string(text))
}
