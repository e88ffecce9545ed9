//! Documentation and deprecation attributes.

use proc_macro2::TokenStream;
use quote::quote;

use super::markdown;
use crate::model::{Docs, Field, Presence};

/// What stands above a field or a method.
pub(super) struct Documentation {
    /// Markdown.
    pub lines: Vec<String>,
    /// The reason, which may be empty.
    pub deprecated: Option<String>,
}

impl Documentation {
    pub fn of_line(line: impl Into<String>) -> Self {
        Self {
            lines: vec![line.into()],
            deprecated: None,
        }
    }
}

/// `///` comments, from lines of Markdown.
pub(super) fn outer(lines: &[String]) -> TokenStream {
    let lines = lines.iter().map(|line| spaced(line));
    quote!(#(#[doc = #lines])*)
}

/// `//!` comments, from lines of Markdown.
pub(super) fn inner(lines: &[String]) -> TokenStream {
    let lines = lines.iter().map(|line| spaced(line));
    quote!(#(#![doc = #lines])*)
}

fn spaced(line: &str) -> String {
    if line.is_empty() {
        String::new()
    } else {
        format!(" {line}")
    }
}

pub(super) fn add_paragraph(lines: &mut Vec<String>, paragraph: String) {
    if !lines.is_empty() {
        lines.push(String::new());
    }
    lines.push(paragraph);
}

pub(super) fn add_section(lines: &mut Vec<String>, section: &[String]) {
    if let Some((first, rest)) = section.split_first() {
        add_paragraph(lines, first.clone());
        lines.extend_from_slice(rest);
    }
}

fn reason_to_avoid(docs: &Docs) -> Option<String> {
    // The compiler shows this as it is, but rustdoc reads it as Markdown.
    let words: Vec<&str> = docs.deprecated.as_deref()?.split_whitespace().collect();
    let reason = words.join(" ").replace(['[', '<'], "(");
    Some(reason.replace([']', '>'], ")"))
}

pub(super) fn deprecation(docs: &Docs) -> Option<TokenStream> {
    let reason = reason_to_avoid(docs)?;
    Some(if reason.is_empty() {
        quote!(#[deprecated])
    } else {
        quote!(#[deprecated = #reason])
    })
}

/// One line about a field that is described in full elsewhere, any `rules`, and its deprecation.
pub(super) fn brief(line: String, rules: &[String], docs: &Docs) -> Documentation {
    let mut lines = vec![line];
    add_section(&mut lines, rules);
    let deprecated = reason_to_avoid(docs);
    Documentation { lines, deprecated }
}

/// A field's description, what the schema's flags add to it, its `rules`, and its deprecation.
pub(super) fn field(field: &Field, rules: &[String]) -> Documentation {
    let mut lines = markdown::lines(&field.docs.description);
    let mut notes = Vec::new();
    if lines.is_empty() {
        notes.push(format!("{}.", markdown::code(&field.name)));
    }
    let flags = [
        (field.presence == Presence::Required, "Required."),
        (field.sensitive, "Sensitive."),
        (field.write_only, "Write-only."),
    ];
    notes.extend(
        flags
            .iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, note)| (*note).to_owned()),
    );
    notes.extend(
        field
            .min_items
            .filter(|&count| count > 1)
            .map(|count| format!("At least {count} items.")),
    );
    notes.extend(field.max_items.map(|count| format!("At most {count}.")));
    notes.extend(
        field
            .docs
            .default
            .iter()
            .map(|default| format!("Defaults to {}.", markdown::code(default))),
    );
    if !notes.is_empty() {
        add_paragraph(&mut lines, notes.join(" "));
    }
    add_section(&mut lines, rules);
    let deprecated = reason_to_avoid(&field.docs);
    Documentation { lines, deprecated }
}
