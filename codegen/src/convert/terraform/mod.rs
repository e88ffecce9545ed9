//! A Terraform module, as a program that builds the same stack.

mod assets;
mod blocks;
mod order;
mod providers;
mod resource;
mod variable;

use std::path::PathBuf;

use super::catalog::{Catalog, Key};
use super::rust::{Code, File, Function, Statement, quoted, word};
use super::syntax::{self, At, Block, Fault, Kind, Node, Outcome};
use super::translate::{Declared, Tally, Translator, Typed};
use super::types::Ty;
use super::{ASSETS, Copies, Program};
use crate::error::{Error, Place, Result};
use crate::output::counted;
use crate::source::SourceFile;
use order::Entry;
use providers::Providers;

pub(super) use assets::is_configuration;

/// A module as it was read.
pub(super) struct Module {
    files: Vec<SourceFile>,
    header: Vec<String>,
    entries: Vec<Entry>,
    providers: Providers,
    copies: Copies,
    warnings: Vec<Error>,
}

fn place(files: &[SourceFile], at: At) -> Place {
    let file = &files[at.file];
    let (line, column) = crate::locate::position(&file.text, at.offset);
    file.place().at(line, column)
}

fn placed(files: &[SourceFile], fault: Fault) -> Error {
    let place = place(files, fault.at);
    fault.placed(place)
}

/// Line ends become LF, as they are in a checkout on any other system.
fn parse(file: &mut SourceFile, index: usize) -> Result<syntax::hcl::File> {
    file.text = crate::write::with_lf(&file.text).into_owned();
    let parsed = if crate::source::extension(&file.path) == "json" {
        file.json::<serde::de::IgnoredAny>()?;
        syntax::json::file(&file.text, index)
    } else {
        syntax::hcl::file(&file.text, index)
    };
    parsed.map_err(|mut fault| {
        fault.at.file = 0;
        placed(std::slice::from_ref(file), fault)
    })
}

impl Module {
    /// `paths` are in one folder; at least one.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let (overrides, own): (Vec<_>, Vec<_>) =
            paths.iter().partition(|it| assets::is_override(it));
        let (mut files, mut blocks, mut header) =
            (Vec::new(), Vec::new(), Vec::<Vec<String>>::new());
        let (mut lost, mut warnings) = (Vec::new(), Vec::new());
        for path in own {
            let mut file = SourceFile::load(path)?;
            let had_crlf = file.text.contains("\r\n");
            let parsed = parse(&mut file, files.len())?;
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
        let copies = assets::gather(&paths[0], &overrides, &mut blocks, &mut warnings)?;
        let arranged = Providers::of(&blocks).and_then(|it| Ok((order::entries(blocks, &it)?, it)));
        let (entries, providers) = arranged.map_err(|fault| placed(&files, fault))?;
        Ok(Self {
            header: header.join(&String::new()),
            files,
            entries,
            providers,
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
            statements: vec![Statement::line(super::OUT_ARGUMENT)],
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

/// The function that builds the stack, while it is written.
struct Stack<'a> {
    translator: Translator<'a>,
    providers: &'a Providers,
    objects: Vec<variable::Object>,
    /// The first place that can be written only as JSON again.
    needs_json: Option<At>,
}

/// A call of one of the stack's methods, and what references to its result then mean.
struct Call {
    code: Code,
    handle: Option<Ty>,
    is_manifest: bool,
}

fn call(method: &str, arguments: Vec<Code>, handle: Option<Ty>) -> Call {
    Call {
        code: word("stack").method(method, arguments),
        handle,
        is_manifest: false,
    }
}

impl Stack<'_> {
    fn fill(&mut self, entries: &[Entry], copies: &[(PathBuf, String)]) -> Outcome<()> {
        let names = order::names(entries, &mut self.translator.names);
        for entry in entries.iter().filter(|entry| !entry.address.is_empty()) {
            (self.translator.declared).insert(entry.address.clone(), Declared::Address);
        }
        self.requirements(entries);
        let tops = copies.iter().filter_map(|(_, path)| path.split('/').next());
        for top in tops.collect::<std::collections::BTreeSet<_>>() {
            let folder = word("env!(\"CARGO_MANIFEST_DIR\")");
            let source = word("concat!").call(vec![folder, quoted(&format!("/{ASSETS}/{top}"))]);
            self.push(call("asset", vec![source, quoted(top)], None).code);
        }
        for (entry, name) in entries.iter().zip(names) {
            let first = self.translator.statements.len();
            if let Some(Call {
                code,
                handle,
                is_manifest,
            }) = self.entry(&entry.block)?
            {
                self.translator.statements.push(Statement {
                    name: handle.is_some().then(|| name.clone()),
                    ..Statement::effect(code)
                });
                let declare = if is_manifest {
                    Declared::Manifest
                } else {
                    Declared::Handle
                };
                let declared = handle.map(|ty| declare(Typed::variable(&name, ty)));
                (self.translator.declared).extend(declared.map(|it| (entry.address.clone(), it)));
            }
            if let Some(first) = self.translator.statements.get_mut(first) {
                first.comment.clone_from(&entry.block.comment);
            }
        }
        Ok(())
    }

    fn push(&mut self, code: Code) {
        self.translator.statements.push(Statement::effect(code));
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

/// A literal `true` or `false`.
fn flag(node: &Node) -> Outcome<bool> {
    match &node.kind {
        Kind::Bool(value) => Ok(*value),
        _ => (node.text().and_then(|text| text.parse().ok()))
            .ok_or_else(|| node.at.mistake("expected `true` or `false`")),
    }
}

fn literal_text(node: &Node) -> Outcome<&str> {
    (node.text()).ok_or_else(|| {
        node.at
            .mistake("expected a string with no expression in it")
    })
}

fn list(node: &Node) -> Outcome<&[Node]> {
    match &node.kind {
        Kind::List(items) => Ok(items),
        _ => Err(node.at.mistake("expected a list in `[` and `]`")),
    }
}

fn address(node: &Node) -> Outcome<String> {
    (node.address()).ok_or_else(|| {
        node.at
            .mistake("expected an address, such as `google_x.name`")
    })
}
