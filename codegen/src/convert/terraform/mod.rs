//! A Terraform module, as a program that builds the same stack.

mod aliases;
mod blocks;
mod calls;
mod draft;
mod guesses;
mod keys;
mod lifecycle;
mod links;
mod module;
mod order;
mod overrides;
mod providers;
mod provisioners;
mod resource;
mod schedule;
mod stack;
mod variable;
mod wiring;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::catalog::Catalog;
use super::comments::body_span;
use super::program::module_names;
use super::rust::{Code, Statement, prune, quoted, word};
use super::translate::{Declared, Tally, Translator, Typed};
use super::types::Ty;
use crate::error::{Error, Result};
use crate::input::hcl::{self, Block, Outcome, placed};
use draft::{Step, Unit};
use order::Entry;
use stack::{Call, Stack, call};

pub(super) use draft::Draft;
pub(super) use guesses::Guesses;
pub(super) use links::{Link, Upstream, links};
pub(super) use module::Module;

/// Where a stack is in its program.
pub(super) struct Site<'a> {
    /// Its Rust module.
    pub home: String,
    /// See [`Translator::longest`].
    pub longest: usize,
    /// The project's folder that has what it copies.
    pub assets: String,
    /// By the address of each data source that becomes a link, the stack that it reads, with its position.
    pub upstream: BTreeMap<&'a str, (usize, &'a Upstream)>,
    /// If other stacks read it: the name of the struct for them, and the outputs that they read.
    pub read: Option<(String, BTreeSet<&'a str>)>,
}

pub(super) struct Translated {
    pub draft: Draft,
    /// What other stacks know of it.
    pub upstream: Upstream,
    pub warnings: Vec<Error>,
    /// By the address of each handle that is cast: its own type, and those that it is cast to.
    casts: BTreeMap<String, (Ty, Vec<Ty>)>,
}

impl Module {
    pub fn translate(
        &self,
        site: &Site<'_>,
        guesses: &Guesses,
        catalog: &mut Catalog,
        tally: &mut Tally,
    ) -> Result<Translated> {
        let mut stack = Stack {
            translator: Translator::new(catalog, tally, &self.comments),
            module: self,
            providers: &self.providers,
            overridden: &self.overridden,
            site,
            guesses,
            units: self.units(),
            objects: Vec::new(),
            given: Vec::new(),
            has_requirements: false,
            needs_json: None,
        };
        stack.translator.longest = site.longest;
        let preface = stack.preface();
        let (steps, outputs) = stack.steps().map_err(|it| placed(&self.files, it))?;
        stack.place_last_comments(&steps);
        if let Some(at) = stack.needs_json {
            let message = "without a schema, blocks cannot be told from attributes here";
            if site.home != "crate" {
                let help =
                    "an app writes only HCL: give the schema, or convert this folder by itself";
                return Err(placed(&self.files, at.mistake(message).help(help)));
            }
            (stack.translator).warn(at, format!("{message}, so the program writes JSON too"));
        }
        let name = site.read.as_ref().map(|(name, _)| name.clone());
        let upstream = Upstream::new(&site.home, name.as_deref().unwrap_or_default(), &outputs);
        let handles = outputs
            .iter()
            .map(|it| (upstream.field(&it.0), it.1.clone()));
        let casts = stack.translator.casts_of_handles();
        let draft = Draft {
            home: site.home.clone(),
            units: stack.units,
            preface,
            steps,
            constants: stack.translator.constants,
            names: stack.translator.names,
            upstream: stack.given.iter().map(|(position, _)| *position).collect(),
            given: stack.given.into_iter().map(|(_, it)| it).collect(),
            exported: name.map(|name| (name, handles.collect())),
            needs_json: stack.needs_json.is_some(),
        };
        let found = stack.translator.warnings.into_iter();
        let found = found.map(|fault| placed(&self.files, fault));
        Ok(Translated {
            draft,
            upstream,
            casts,
            warnings: self.warnings.iter().cloned().chain(found).collect(),
        })
    }

    /// `main.tf`, or an only file, shares the Rust file of the stack's own function.
    fn units(&self) -> Vec<Unit> {
        let files = &self.files[..self.headers.len()];
        let stems = files.iter().map(|it| hcl::stem_and_extension(&it.path));
        let stems: Vec<&str> = stems.map(|it| it.unwrap_or_default().0).collect();
        let host = (stems.iter()).position(|it| *it == "main" || stems.len() == 1);
        let name = |(stem, file): (&&str, &crate::input::SourceFile)| match stems
            .iter()
            .filter(|it| *it == stem)
            .count()
        {
            1 => (*stem).to_owned(),
            _ => file
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        };
        let modules = module_names(&Vec::from_iter(stems.iter().zip(files).map(name)));
        let unit = |stem: &str, module, header| Unit {
            stem: stem.to_owned(),
            module,
            header,
            footer: Vec::new(),
            objects: Vec::new(),
        };
        let mut units = Vec::new();
        for (position, (stem, module)) in stems.iter().zip(modules).enumerate() {
            let module = (Some(position) != host).then_some(module);
            units.push(unit(stem, module, self.headers[position].clone()));
        }
        units.extend(host.is_none().then(|| unit("main", None, Vec::new())));
        units
    }
}

impl Stack<'_> {
    fn preface(&mut self) -> Vec<Statement> {
        if !self.module.blocks().any(|it| it.kind == "terraform") {
            self.requirements();
        }
        let copies = self.module.copies.iter();
        let tops = copies.filter_map(|(_, path)| path.split('/').next());
        for top in tops.collect::<BTreeSet<_>>() {
            let folder = word("env!(\"CARGO_MANIFEST_DIR\")");
            let path = quoted(&format!("/{}/{top}", self.site.assets));
            let source = word("concat!").call(vec![folder, path]);
            self.push(call("asset", vec![source, quoted(top)], None).code);
        }
        std::mem::take(&mut self.translator.statements)
    }

    /// Also gives the outputs that other stacks read.
    fn steps(&mut self) -> Outcome<(Vec<Step>, Vec<links::Output>)> {
        let entries = &self.module.entries;
        let names = order::names(entries, &mut self.translator.names);
        for entry in entries.iter().filter(|entry| !entry.address.is_empty()) {
            (self.translator.declared).insert(entry.address.clone(), Declared::Address);
        }
        let (mut steps, mut outputs) = (Vec::new(), Vec::new());
        for (entry, mut name) in entries.iter().zip(names) {
            let (block, mut handle) = (&entry.block, None);
            let label = block.labels.last().unwrap_or(&block.kind);
            let title = if name.is_empty() { label } else { &name }.clone();
            self.translator.owner.clone_from(&title);
            if let Some(Call {
                code,
                handle: ty,
                handle_type,
            }) = self.entry(entry, &name)?
            {
                let is_read = |it: &(_, BTreeSet<&str>)| it.1.contains(&**label);
                let ty = match ty {
                    Some(ty) if block.kind != "output" => {
                        let declared = Declared::Handle(Typed::variable(&name, ty.clone()));
                        (self.translator.declared).insert(entry.address.clone(), declared);
                        Some(ty)
                    }
                    Some(ty) if self.site.read.as_ref().is_some_and(is_read) => {
                        name = (self.translator.names).best(&[label, &format!("{label} output")]);
                        outputs.push((label.clone(), name.clone(), ty.clone()));
                        Some(ty)
                    }
                    _ => None,
                };
                let expression = |ty| word("Expr").of("<", self.translator.catalog.spell(&ty));
                handle = ty.map(|ty| (name, handle_type.unwrap_or_else(|| expression(ty))));
                self.translator.statements.push(Statement {
                    name: handle
                        .as_ref()
                        .map(|(name, _): &(String, Code)| name.clone()),
                    ..Statement::effect(code)
                });
            }
            let statements = self.statements_of(block);
            steps.extend((!statements.is_empty()).then(|| Step {
                unit: block.body.at.file,
                section: entry.section,
                title: match (&entry.heading, &*block.kind) {
                    (Some(heading), _) => heading.clone(),
                    // The first of these says nothing about those that follow it.
                    (None, "variable" | "output") => "general".to_owned(),
                    (None, "locals") => block.kind.clone(),
                    (None, _) => title,
                },
                statements,
                handle,
            }));
        }
        Ok((steps, outputs))
    }

    /// Takes the statements that were made for a block. The first gets the comments that no part has.
    fn statements_of(&mut self, block: &Block) -> Vec<Statement> {
        let mut statements = std::mem::take(&mut self.translator.statements);
        let own = statements.last().and_then(|it| it.name.clone());
        prune(&mut statements, &mut HashSet::from_iter(own));
        let remarks = self
            .module
            .comments
            .within(body_span(&block.body), |placed| {
                statements.iter().for_each(|it| it.remarks(placed));
                self.add_remarks_on_objects(placed);
            });
        if let Some(first) = statements.first_mut() {
            first.remarks.splice(..0, remarks);
        }
        statements
    }

    pub(super) fn add_remarks_on_objects(&self, placed: &mut HashSet<usize>) {
        let objects = self.units.iter().flat_map(|it| &it.objects);
        let remarks = objects
            .flat_map(|it| &it.members)
            .flat_map(|it| &it.remarks);
        placed.extend(remarks.map(|it| it.number));
    }

    /// What describes nothing that became a statement goes to the end of its file.
    fn place_last_comments(&mut self, steps: &[Step]) {
        let mut placed = HashSet::new();
        (steps.iter().flat_map(|it| &it.statements)).for_each(|it| it.remarks(&mut placed));
        self.add_remarks_on_objects(&mut placed);
        for (file, unit) in self.units.iter_mut().enumerate() {
            unit.footer = (self.module.comments).in_file(file, |all| all.clone_from(&placed));
        }
    }

    /// `name` is that of the variable which will hold its handle.
    fn entry(&mut self, Entry { address, block, .. }: &Entry, name: &str) -> Outcome<Option<Call>> {
        if let Some(upstream) = self.site.upstream.get(&**address) {
            return self.link(address, block, name, *upstream).map(Some);
        }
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
