//! The text that a snapshot stores for a file: its schemas, in a form whose git diff can be read.
//!
//! A snapshot is committed, and an `install.yaml` may have a Secret among its CRDs.

use serde_json::Value;

use crate::error::Result;
use crate::input::{SourceFile, manifest, with_lf};
use crate::read::Kind;

/// GitHub warns about a larger file, and refuses one of twice the size. The AWS provider's dump
/// would be such a file, four fifths of it indentation.
const MAX_INDENTED_BYTES: usize = 50 << 20;

pub(super) struct Stored {
    pub text: String,
    /// The file has something in it that `text` does not.
    pub is_partial: bool,
}

/// For a file that was recognised as `kind`.
pub(super) fn of_schema(file: &SourceFile, kind: Kind) -> Result<Stored> {
    if file.is_json() {
        json(file, kind, |document| match kind {
            Kind::Crd => kind.schema_in(document),
            _ => None,
        })
    } else {
        yaml(file, &|_, document| kind.schema_in(document))
    }
}

/// For a file that a `$ref` leads to, which is always to its first document.
pub(super) fn of_referenced(file: &SourceFile, kind: Kind) -> Result<Stored> {
    if file.is_json() {
        json(file, kind, |_| None)
    } else {
        yaml(file, &|index, document| {
            (index == 0).then(|| document.clone())
        })
    }
}

/// Sorted keys and one value a line. Azure's files, if they are indented as published, keep the order
/// of their fields. `part` gives what to store instead of the whole document.
fn json(file: &SourceFile, kind: Kind, part: impl Fn(&Value) -> Option<Value>) -> Result<Stored> {
    if kind == Kind::Azure && file.text.trim().contains('\n') {
        return Ok(Stored {
            text: with_lf(&file.text).into_owned(),
            is_partial: false,
        });
    }
    let whole: Value = file.json()?;
    let part = part(&whole).filter(|part| *part != whole);
    let is_partial = part.is_some();
    let mut value = part.unwrap_or(whole);
    value.sort_all_objects();
    let mut text = format!("{value:#}\n");
    if text.len() > MAX_INDENTED_BYTES {
        text = text.split_inclusive('\n').map(str::trim_start).collect();
    }
    Ok(Stored { text, is_partial })
}

/// A document that is kept whole keeps its text, comments too. `part` gives what to keep of the
/// document at an index.
fn yaml(file: &SourceFile, part: &dyn Fn(usize, &Value) -> Option<Value>) -> Result<Stored> {
    let text = with_lf(&file.text);
    let documents = file.documents()?;
    let parts: Vec<_> = (documents.iter().enumerate())
        .map(|(index, it)| part(index, it))
        .collect();
    if parts
        .iter()
        .zip(&documents)
        .all(|(part, whole)| part.as_ref() == Some(whole))
    {
        return Ok(Stored {
            text: text.into_owned(),
            is_partial: false,
        });
    }

    let mut texts: Vec<(&str, Value)> = Vec::new();
    let mut stored = String::new();
    for (index, section) in sections(&text).into_iter().enumerate() {
        let alone = SourceFile {
            path: file.path.clone(),
            text: section.to_owned(),
        };
        match alone.documents().as_deref() {
            // The comment at the top, such as a licence.
            Ok([]) if index == 0 => stored += section,
            Ok([only]) => texts.push((section, only.clone())),
            _ => {}
        }
    }
    for part in parts.into_iter().flatten() {
        let text = match texts.iter().find(|(_, document)| *document == part) {
            Some((section, _)) => (*section).to_owned(),
            None => manifest::to_yaml(&part.into()),
        };
        if !stored.is_empty() && !is_marker(&text, "---") {
            stored += "---\n";
        }
        stored += &text;
        if !stored.ends_with('\n') {
            stored.push('\n');
        }
    }
    Ok(Stored {
        text: stored,
        is_partial: true,
    })
}

/// Cuts before each `---` and after each `...` at the start of a line, which no YAML value can hold.
fn sections(text: &str) -> Vec<&str> {
    let (mut cuts, mut offset) = (vec![0], 0);
    for line in text.split_inclusive('\n') {
        if is_marker(line, "---") {
            cuts.push(offset);
        }
        offset += line.len();
        if is_marker(line, "...") {
            cuts.push(offset);
        }
    }
    cuts.push(text.len());
    cuts.windows(2)
        .map(|ends| &text[ends[0]..ends[1]])
        .collect()
}

fn is_marker(text: &str, marker: &str) -> bool {
    (text.strip_prefix(marker))
        .is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}
