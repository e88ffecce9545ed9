//! The paths that a project's own Rust names, found in its tokens with no compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::{DirEntry, WalkDir};

use super::{SourceFile, extension};
use crate::error::{Error, Place, Result};

#[derive(Default)]
pub(crate) struct Code {
    /// Each with the first file that has it.
    pub mentions: BTreeMap<Mention, PathBuf>,
    /// The package behind each dependency that a manifest gives another name.
    renamed: BTreeSet<(String, String)>,
    /// Files whose brackets or quotes do not pair up, so that they have no tokens.
    pub unreadable: Vec<SourceFile>,
}

/// A path such as `aws::vpc::Vpc`, or one leaf of a `use`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mention {
    /// Without `r#`.
    pub segments: Vec<String>,
    pub import: Option<Import>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Import {
    As(String),
    Glob,
}

impl Code {
    /// Reads every Rust file and manifest below `folder`, but not the crates that are `generated`.
    pub fn below(folder: &Path, is_generated: fn(&Path) -> bool) -> Result<Self> {
        let is_left_out = |entry: &DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            // Cargo and other tools put the tag in their folders of builds.
            let is_built = || path.join("CACHEDIR.TAG").exists() || name == "node_modules";
            entry.depth() > 0
                && (name.starts_with('.')
                    || entry.file_type().is_dir()
                        && (is_built() || is_generated(&path.join("Cargo.toml"))))
        };
        let mut code = Self::default();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        // What cannot be listed, such as a broken link, is not something that the compiler reads.
        for entry in walk
            .into_iter()
            .filter_entry(|it| !is_left_out(it))
            .flatten()
        {
            let path = entry.path();
            let is_manifest = entry.file_name() == "Cargo.toml";
            if !entry.file_type().is_file() || !is_manifest && extension(path) != "rs" {
                continue;
            }
            let file = SourceFile::load(path.strip_prefix(".").unwrap_or(path))?;
            match is_manifest {
                true => code.add_manifest(&file),
                false => code.add_rust(file),
            }
        }
        Ok(code)
    }

    /// The names under which the code can reach a package.
    pub fn names_of(&self, package: &str) -> Vec<String> {
        let renamed = self.renamed.iter().filter(|(it, _)| it == package);
        let names = renamed.map(|(_, name)| &**name).chain([package]);
        names.map(|name| name.replace('-', "_")).collect()
    }

    /// A manifest that does not parse is for Cargo to report.
    fn add_manifest(&mut self, file: &SourceFile) {
        let manifest = toml_edit::Document::parse(&*file.text).ok();
        let mut pending = Vec::from_iter(manifest.as_ref().map(|it| it.as_item()));
        while let Some(item) = pending.pop() {
            for (name, child) in item.as_table_like().into_iter().flat_map(|it| it.iter()) {
                let package = child.get("package").and_then(|it| it.as_str());
                (self.renamed).extend(package.map(|it| (it.to_owned(), name.to_owned())));
                pending.push(child);
            }
        }
    }

    pub fn add_rust(&mut self, file: SourceFile) {
        let Ok(tokens) = file.text.parse() else {
            return self.unreadable.push(file);
        };
        for mention in mentions(tokens) {
            (self.mentions.entry(mention)).or_insert_with(|| file.path.clone());
        }
    }
}

/// Tokens leave out comments and strings, and reach into the arguments of macros.
fn mentions(tokens: TokenStream) -> Vec<Mention> {
    let mut found = Vec::new();
    // Inside the braces of a `use`, the path that leads to them.
    let mut pending: Vec<(TokenStream, Option<Vec<String>>)> = vec![(tokens, None)];
    while let Some((tokens, prefix)) = pending.pop() {
        let tokens = Vec::from_iter(tokens);
        let (mut rest, mut is_import) = (&tokens[..], prefix.is_some());
        while let [first, after @ ..] = rest {
            match first {
                TokenTree::Ident(word) if word == "use" || word == "extern" => is_import = true,
                TokenTree::Punct(end) if ";<".contains(end.as_char()) => is_import = false,
                TokenTree::Group(group) if !is_import => pending.push((group.stream(), None)),
                TokenTree::Punct(it) if it.as_char() != '*' || prefix.is_none() => {}
                // The string of `extern "C"` shows that a function follows, and no crate.
                TokenTree::Literal(_) => is_import = false,
                _ => {
                    let mut segments = prefix.clone().unwrap_or_default();
                    let (import, after) = match path(rest, &mut segments) {
                        [TokenTree::Group(tree), after @ ..]
                            if is_import && tree.delimiter() == Delimiter::Brace =>
                        {
                            pending.push((tree.stream(), Some(segments)));
                            rest = after;
                            continue;
                        }
                        after if is_import => leaf(after, &segments),
                        after => (None, after),
                    };
                    found.push(Mention { segments, import });
                    if after.len() < rest.len() {
                        rest = after;
                        continue;
                    }
                }
            }
            rest = after;
        }
    }
    found
}

/// Adds the words that `::` joins at the start of `tokens`. Returns the tokens after them.
fn path<'t>(mut tokens: &'t [TokenTree], segments: &mut Vec<String>) -> &'t [TokenTree] {
    while let [TokenTree::Ident(word), after @ ..] = tokens {
        segments.extend((word != "self").then(|| unraw(word)));
        match after {
            [TokenTree::Punct(a), TokenTree::Punct(b), after @ ..]
                if a.as_char() == ':' && b.as_char() == ':' =>
            {
                tokens = after;
            }
            _ => return after,
        }
    }
    tokens
}

/// What a `use` declares, from the tokens that follow its path.
fn leaf<'t>(tokens: &'t [TokenTree], segments: &[String]) -> (Option<Import>, &'t [TokenTree]) {
    match tokens {
        [TokenTree::Punct(glob), after @ ..] if glob.as_char() == '*' => {
            (Some(Import::Glob), after)
        }
        [TokenTree::Ident(word), TokenTree::Ident(name), after @ ..] if word == "as" => {
            (Some(Import::As(unraw(name))), after)
        }
        _ => (segments.last().cloned().map(Import::As), tokens),
    }
}

fn unraw(word: &proc_macro2::Ident) -> String {
    let word = word.to_string();
    word.strip_prefix("r#").unwrap_or(&word).to_owned()
}

/// Where `word` first stands by itself in the file, outside a line of comment.
pub(crate) fn place_of(word: &str, file: &Path) -> Place {
    let text = SourceFile::load(file).map(|it| it.text).unwrap_or_default();
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let column = |line: &str| {
        let code = line.split("//").next()?;
        let (at, _) = code.match_indices(word).find(|(at, _)| {
            !code[..*at].ends_with(is_part) && !code[at + word.len()..].starts_with(is_part)
        })?;
        Some(code[..at].chars().count() + 1)
    };
    let position = (1..)
        .zip(text.lines())
        .find_map(|(number, it)| Some((number, column(it)?)));
    Place {
        position,
        ..Place::file(file)
    }
}

const UNREADABLE: &str = "a bracket, a quote or a character here is not valid Rust, so what this file uses cannot be told";

/// For one of [`Code::unreadable`] that may use a source.
pub(crate) fn unreadable(file: &SourceFile) -> Error {
    Error::at(file.place(), UNREADABLE).help("`cargo check` shows where")
}

#[cfg(feature = "cli")]
pub(crate) fn is_unreadable(error: &Error) -> bool {
    error.message() == UNREADABLE
}
