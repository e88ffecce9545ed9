//! A Terraform module, as a program that builds the same stack.

mod blocks;
mod keys;
mod lifecycle;
mod order;
mod overrides;
mod providers;
mod provisioners;
mod resource;
mod stack;
mod variable;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::catalog::{Catalog, Key};
use super::files::{self, Gathered, Sources};
use super::program::{ASSETS, Copies, OUT_ARGUMENT, Program};
use super::rust::{File, Function, Statement, quoted, word};
use super::translate::{Declared, Tally, Translator, Typed};
use crate::error::{Error, Place, Result, counted};
use crate::input::SourceFile;
use crate::input::hcl::requirements::Providers;
use crate::input::hcl::{self, Block, Outcome, place, placed};
use crate::paths;
use order::Entry;
use stack::{Call, Stack, call};

/// A module as it was read.
pub(super) struct Module {
    files: Vec<SourceFile>,
    header: Vec<String>,
    entries: Vec<Entry>,
    providers: Providers,
    /// The kinds and labels of the blocks that an override file adds to.
    overridden: HashSet<Vec<String>>,
    copies: Copies,
    warnings: Vec<Error>,
}

impl Module {
    /// `paths` are in one folder; at least one.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let (overrides, own): (Vec<_>, Vec<_>) = paths.iter().partition(|it| hcl::is_override(it));
        let (mut files, mut blocks, mut header) =
            (Vec::new(), Vec::new(), Vec::<Vec<String>>::new());
        let (mut lost, mut warnings) = (Vec::new(), Vec::new());
        for path in own {
            let mut file = SourceFile::load(path)?;
            let had_crlf = file.text.contains("\r\n");
            let parsed = hcl::parse(&mut file, files.len())?;
            if had_crlf && parsed.has_heredoc {
                let message = "lines end in CRLF here, and will end in LF in the text of heredocs";
                warnings.push(Error::at(file.place(), message));
            }
            if !parsed.header.is_empty() && !header.contains(&parsed.header) {
                header.push(parsed.header);
            }
            lost.extend(parsed.lost_comments);
            blocks.extend(parsed.blocks);
            files.push(file);
        }
        if blocks.is_empty() {
            return Err(Error::at(
                Place::file(&paths[0]),
                "there is nothing to convert here",
            ));
        }
        if let Some(first) = lost.first() {
            let message = format!(
                "{} will be lost, starting here",
                counted(lost.len(), "comment")
            );
            let help = "those at the top of a file, or directly above a top-level block, are kept";
            warnings.push(Error::at(place(&files, *first), message).help(help));
        }
        let converted = blocks.len();
        for path in overrides {
            let message = "an override file is copied, not converted, and goes on overriding";
            warnings.push(Error::at(Place::file(path), message));
            let mut file = SourceFile::load(path)?;
            blocks.extend(hcl::parse(&mut file, files.len())?.blocks);
            files.push(file);
        }
        let Gathered {
            copies,
            warnings: about_files,
        } = files::gather(Sources {
            root: &paths::join(&paths::absolute(&paths[0]), Path::new("..")),
            files: &files,
            blocks: &mut blocks,
        })?;
        warnings.extend(about_files);
        let overriding = blocks.split_off(converted);
        let overridden = overrides::lend(&overriding, &mut blocks);
        let arranged = Providers::of(&blocks).and_then(|it| Ok((order::entries(blocks, &it)?, it)));
        let (entries, providers) = arranged.map_err(|fault| placed(&files, fault))?;
        Ok(Self {
            header: header.join(&String::new()),
            files,
            entries,
            providers,
            overridden,
            copies,
            warnings,
        })
    }

    /// The types that it would use.
    pub fn wanted(&self) -> Vec<Key> {
        let blocks = || self.entries.iter().map(|entry| &entry.block);
        let types = blocks().flat_map(|block| block.body.blocks().chain([block]));
        (types.filter_map(|block| self.providers.key(block)))
            .chain(blocks().filter_map(resource::manifest_kind))
            .chain(self.providers.keys())
            .collect()
    }

    pub fn program(self, catalog: &mut Catalog, tally: &mut Tally) -> Result<Program> {
        let mut stack = Stack {
            translator: Translator::new(catalog, tally),
            providers: &self.providers,
            overridden: &self.overridden,
            objects: Vec::new(),
            needs_json: None,
        };
        (stack.fill(&self.entries, &self.copies)).map_err(|fault| placed(&self.files, fault))?;
        let mut translator = stack.translator;
        if let Some(at) = stack.needs_json {
            let message = "without a schema, blocks cannot be told from attributes here, \
                so the program writes JSON too";
            translator.warn(at, message);
        }
        let writer = if stack.needs_json.is_some() {
            "json"
        } else {
            "hcl"
        };
        let main = Function {
            signature: word("fn main() -> ironform::Result<()>"),
            statements: vec![Statement::line(OUT_ARGUMENT)],
            result: word(format!("stack().write_{writer}(out)")),
        };
        let mut statements = translator.statements;
        let binding = if statements.is_empty() {
            "stack"
        } else {
            "mut stack"
        };
        statements.insert(0, Statement::line(&format!("let {binding} = Stack::new()")));
        let function = Function {
            signature: word("fn stack() -> Stack"),
            statements,
            result: word("stack"),
        };
        let file = File {
            header: self.header,
            preamble: Vec::new(),
            uses_prelude: true,
            objects: stack
                .objects
                .into_iter()
                .map(|it| (it.name, it.spelled))
                .collect(),
            functions: vec![main, function],
            constants: translator.constants,
        };
        let found = translator.warnings.into_iter();
        Ok(Program {
            main: file,
            modules: Vec::new(),
            copies: self.copies,
            warnings: (self.warnings.into_iter())
                .chain(found.map(|fault| placed(&self.files, fault)))
                .collect(),
        })
    }
}

impl Stack<'_> {
    fn fill(&mut self, entries: &[Entry], copies: &[(PathBuf, String)]) -> Outcome<()> {
        let names = order::names(entries, &mut self.translator.names);
        for entry in entries.iter().filter(|entry| !entry.address.is_empty()) {
            (self.translator.declared).insert(entry.address.clone(), Declared::Address);
        }
        self.requirements(entries.iter().map(|entry| &entry.block));
        let tops = copies.iter().filter_map(|(_, path)| path.split('/').next());
        for top in tops.collect::<std::collections::BTreeSet<_>>() {
            let folder = word("env!(\"CARGO_MANIFEST_DIR\")");
            let source = word("concat!").call(vec![folder, quoted(&format!("/{ASSETS}/{top}"))]);
            self.push(call("asset", vec![source, quoted(top)], None).code);
        }
        for (entry, name) in entries.iter().zip(names) {
            let first = self.translator.statements.len();
            if let Some(Call { code, handle }) = self.entry(&entry.block)? {
                self.translator.statements.push(Statement {
                    name: handle.is_some().then(|| name.clone()),
                    ..Statement::effect(code)
                });
                let declared = handle.map(|ty| Declared::Handle(Typed::variable(&name, ty)));
                (self.translator.declared).extend(declared.map(|it| (entry.address.clone(), it)));
            }
            if let Some(first) = self.translator.statements.get_mut(first) {
                first.comment.clone_from(&entry.block.comment);
            }
        }
        Ok(())
    }

    fn entry(&mut self, block: &Block) -> Outcome<Option<Call>> {
        Ok(Some(match &*block.kind {
            "terraform" => return self.settings(&block.body).map(|()| None),
            "configuration_aliases" => self.expected_provider(block)?,
            "provider" => self.provider(block)?,
            "variable" => self.variable(block)?,
            "locals" => self.local(block)?,
            "resource" | "data" | "ephemeral" | "module" => self.resource(block)?,
            "output" => self.output(block)?,
            "import" => self.import(block)?,
            "moved" => self.moved(&block.body)?,
            "removed" => self.removed(block)?,
            "check" => self.check(block)?,
            _ => self.verbatim(block)?,
        }))
    }
}
