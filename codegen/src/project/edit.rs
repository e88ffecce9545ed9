//! Edits to a user's TOML files that keep their comments, order and line endings.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use toml_edit::{Array, DocumentMut, Item, RawString, Value};

use crate::error::{Error, Result};
use crate::input::{SourceFile, locate, with_lf};

pub(super) struct Document {
    pub path: PathBuf,
    pub toml: DocumentMut,
    has_crlf: bool,
}

impl Document {
    pub fn parse(file: &SourceFile) -> Result<Self> {
        let text = with_lf(&file.text);
        let toml = text.parse().map_err(|cause: toml_edit::TomlError| {
            let (line, column) = locate::position(&text, cause.span().map_or(0, |it| it.start));
            Error::at(file.place().at(line, column), cause.message())
        })?;
        Ok(Self {
            path: file.path.clone(),
            toml,
            has_crlf: file.text.contains("\r\n"),
        })
    }

    pub fn finish(&self) -> SourceFile {
        let text = self.toml.to_string();
        SourceFile {
            path: self.path.clone(),
            text: if self.has_crlf {
                text.replace('\n', "\r\n")
            } else {
                text
            },
        }
    }

    /// Takes out the item that `keys` lead to, such as `["source", "2"]`. Lines that hold only a
    /// comment stay, since nothing says which item they are about. So do the lines of its child
    /// `to_comment`, as comments.
    pub fn remove(&mut self, keys: &[&str], to_comment: Option<&str>) -> Result<()> {
        let text = self.toml.to_string();
        let spanned = toml_edit::Document::parse(&*text).expect("a document prints as valid TOML");
        let (last, parents) = keys.split_last().expect("there is a key to remove");
        let parent = parents
            .iter()
            .try_fold(spanned.as_item(), |item, key| child(item, key));
        let Some((parent, item)) = parent.and_then(|it| Some((it, child(it, last)?))) else {
            return Ok(());
        };
        let kept = to_comment.and_then(|key| item.get(key));
        if parent.is_value() {
            let kept = kept.and_then(|kept| text.get(kept.span()?));
            self.remove_inline(parents, last, kept);
            return Ok(());
        }

        let (gone, commented) = (lines_of(item, &text), kept.map(|it| lines_of(it, &text)));
        let mut edited = String::new();
        for (number, line) in text.split_inclusive('\n').enumerate() {
            if commented
                .as_ref()
                .is_some_and(|lines| lines.contains(&number))
            {
                edited += &format!("# {line}");
            } else if !gone.contains(&number) {
                edited += line;
            } else if line.starts_with('[') && edited.ends_with("\n\n") {
                // The empty line above a table's header goes with it.
                edited.pop();
            }
        }
        self.toml = Self::parse(&SourceFile {
            path: self.path.clone(),
            text: edited,
        })?
        .toml;
        Ok(())
    }

    /// An item of an inline table or an array has no lines of its own.
    fn remove_inline(&mut self, parents: &[&str], key: &str, to_comment: Option<&str>) {
        let parent = (parents.iter()).try_fold(self.toml.as_item_mut(), |it, key| it.get_mut(key));
        match (parent.and_then(Item::as_value_mut), key.parse()) {
            (Some(Value::Array(items)), Ok(index)) => drop(items.remove(index)),
            (Some(Value::InlineTable(table)), _) => drop(table.remove(key)),
            _ => unreachable!("the same keys led to an item a moment ago"),
        }
        let mut trailing = raw(Some(self.toml.trailing())).to_owned();
        trailing
            .extend((to_comment.into_iter().flat_map(str::lines)).map(|it| format!("# {it}\n")));
        self.toml.set_trailing(trailing);
    }
}

fn child<'a>(item: &'a Item, key: &str) -> Option<&'a Item> {
    item.get(key)
        .or_else(|| item.get(key.parse::<usize>().ok()?))
}

/// The numbers of the lines that hold the headers and the values of `item`, counted from 0.
fn lines_of(item: &Item, text: &str) -> BTreeSet<usize> {
    let line = |offset: usize| locate::position(text, offset).0 - 1;
    let children = |table: &toml_edit::Table| {
        let has_header = !table.is_implicit() && !table.is_dotted();
        let header = table.span().filter(|_| has_header).map(|it| line(it.start));
        let inside = table.iter().flat_map(|(_, item)| lines_of(item, text));
        inside.chain(header).collect::<BTreeSet<_>>()
    };
    match item {
        Item::Table(table) => children(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(children).collect(),
        value => (value.span().into_iter())
            .flat_map(|Range { start, end }| line(start)..=line(end))
            .collect(),
    }
}

/// Appends `text` in the array's own style: on a new line if each item has one.
pub(super) fn push(array: &mut Array, text: &str) {
    let trailing = raw(Some(array.trailing())).to_owned();
    let Some(last) = array.iter_mut().last() else {
        return array.push(text);
    };
    let decor = last.decor().clone();
    last.decor_mut().set_suffix("");
    let Some((_, indent)) = raw(decor.prefix()).rsplit_once('\n') else {
        return array.push_formatted(Value::from(text).decorated(" ", raw(decor.suffix())));
    };
    // A comment after the last item stays on that item's line.
    let after = format!("{}{trailing}", raw(decor.suffix()));
    let (comment, closing) = after.rsplit_once('\n').unwrap_or((&after, ""));
    array.push_formatted(Value::from(text).decorated(format!("{comment}\n{indent}"), ""));
    array.set_trailing(format!("\n{closing}"));
    array.set_trailing_comma(true);
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
