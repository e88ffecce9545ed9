//! What converting gives: the Rust files of the new project, and the files that go along with them.

use std::path::PathBuf;

use super::rust::{Code, File, Function, Statement, word};
use super::translate::Tally;
use crate::error::Error;
use crate::passes::name::{Namespace, distinct, spell, unused};

/// The project's folder for what the stacks copy.
pub(super) const ASSETS: &str = "files";

/// The project's folder for the local modules that the stacks of an app share.
pub(super) const MODULES: &str = "modules";

/// Each file to copy, and the path of its copy.
pub(super) type Copies = Vec<(PathBuf, String)>;

/// Each file's path in the project, and its text.
pub(super) type Files = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct Program {
    pub files: Files,
    /// Their paths start in the project's folder.
    pub copies: Copies,
    pub warnings: Vec<Error>,
}

/// What only `src/main.rs` has.
#[derive(Default)]
pub(super) struct Ending {
    /// The statements and the result of `main`, which have the folder to write to in `out`.
    main: Option<(Vec<Statement>, Code)>,
    allows_deprecated: bool,
}

impl Ending {
    pub fn new(statements: Vec<Statement>, result: Code, tally: &Tally) -> Self {
        Self {
            main: Some((statements, result)),
            allows_deprecated: tally.uses_deprecated,
        }
    }

    pub fn add_to(&self, file: &mut File) {
        if self.allows_deprecated {
            let line =
                "// Remove this to see what the schema has deprecated.\n#![allow(deprecated)]";
            file.preamble.push(line.to_owned());
        }
        if let Some((mut statements, result)) = self.main.clone() {
            let out = "let out = std::env::args().nth(1).unwrap_or_else(|| \"out\".into())";
            statements.insert(0, Statement::line(out));
            let returns = Some(word("ironform::Result<()>"));
            (file.functions).insert(0, Function::new("main", returns, statements, result));
        }
    }
}

/// A Rust module for each of these, as source spells it. None hides a crate that the program uses.
pub(super) fn module_names(texts: &[impl AsRef<str>]) -> Vec<String> {
    let is_crate = |name: &str| {
        ["core", "std"].contains(&name) || name.starts_with("ironform") && !name.ends_with('_')
    };
    let names = distinct(Namespace::Files, texts).into_iter();
    names.map(|name| spell(&unused(name, is_crate))).collect()
}
