//! The three kinds of program: one stack, a file for each chart, and an app.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use heck::ToUpperCamelCase;

use super::catalog::{Catalog, Key};
use super::files::shared_files;
use super::inputs::{self, Estate, Inputs, Manifest, common_folder, parent};
use super::manifests::{Chart, Manifests};
use super::program::{ASSETS, Ending, MODULES, Program};
use super::rust::{
    Code, File, Formatter, Function, Statement, are_functions_short, in_parts, quoted, word,
};
use super::schemas::{Chosen, Request};
use super::terraform::{self, Link, Module, Site, Upstream};
use super::translate::{LONGEST, Names, Tally};
use crate::error::{Error, Place, Result};
use crate::paths;
use crate::project::pin::OnLearning;

/// The converted program, before it is decided where its runtime is.
#[derive(Default)]
pub(super) struct Translated {
    pub program: Program,
    pub chosen: Chosen,
    pub tally: Tally,
}

struct Translation<'a> {
    schemas: &'a [PathBuf],
    fetch: Option<OnLearning<'a>>,
    out: &'a Path,
    catalog: Catalog,
    formatter: Formatter,
    done: Translated,
}

/// `out` is the project's folder.
pub(super) fn translate(
    arguments: &[PathBuf],
    schemas: &[PathBuf],
    fetch: Option<OnLearning<'_>>,
    out: &Path,
) -> Result<Translated> {
    let mut translation = Translation {
        schemas,
        fetch,
        out,
        catalog: Catalog::new(),
        formatter: Formatter::new(out),
        done: Translated::default(),
    };
    match inputs::find(arguments)? {
        Inputs::Terraform(files) => translation.stack(&files)?,
        Inputs::Manifests(files) => translation.charts(&files)?,
        Inputs::Estate(estate) => translation.app(estate)?,
    }
    let mut done = translation.done;
    done.program.warnings.extend(translation.formatter.failure);
    Ok(done)
}

/// The name that the program writes a file under. `app.json` becomes `app.yaml`, or `app.json.yaml`
/// if that is taken.
fn written_name(name: &str, all: &[Chart]) -> String {
    let Some(stem) = name.strip_suffix(".json") else {
        return name.to_owned();
    };
    let own = format!("{stem}.yaml");
    match all.iter().any(|other| other.name == own) {
        true => format!("{name}.yaml"),
        false => own,
    }
}

impl Translation<'_> {
    fn choose(
        &mut self,
        stacks: &[Module],
        kinds: Vec<Key>,
        copies: &BTreeMap<PathBuf, PathBuf>,
    ) -> Result<()> {
        let wanted: Vec<Key> = stacks
            .iter()
            .flat_map(Module::wanted)
            .chain(kinds)
            .collect();
        let mut modules = copies.clone();
        modules.retain(|folder, _| wanted.contains(&Key::Module(folder.clone())));
        let request = Request {
            paths: self.schemas,
            wanted,
            needs: stacks.iter().flat_map(Module::needs).collect(),
            modules,
            fetch: self.fetch,
        };
        self.done.chosen = request.choose(self.out, &mut self.catalog)?;
        (self.done.program.warnings).append(&mut self.done.chosen.warnings);
        Ok(())
    }

    /// Adds the files of a stack. Gives what other stacks know of it, and the positions of those that
    /// its function takes.
    fn module(&mut self, module: &Module, mut site: Site<'_>) -> Result<(Upstream, Vec<usize>)> {
        let guesses = module.guess(&site, &self.catalog)?;
        let mut limits = LONGEST.into_iter().peekable();
        let (translated, files) = loop {
            site.longest = limits.next().unwrap_or_default();
            let (mut catalog, mut tally) = (self.catalog.clone(), self.done.tally.clone());
            let translated = module.translate(&site, &guesses, &mut catalog, &mut tally)?;
            let format = if translated.draft.needs_json {
                "json"
            } else {
                "hcl"
            };
            let ending = match &*site.home {
                "crate" => Ending::new(
                    Vec::new(),
                    word(format!("stack().write_{format}(out)")),
                    &tally,
                ),
                _ => Ending::default(),
            };
            let (files, is_short) = translated.draft.print(&ending, &mut self.formatter);
            if is_short || limits.peek().is_none() {
                (self.catalog, self.done.tally) = (catalog, tally);
                break (translated, files);
            }
        };
        let program = &mut self.done.program;
        let copy =
            |(file, name): &(PathBuf, String)| (file.clone(), format!("{}/{name}", site.assets));
        program.copies.extend(module.copies.iter().map(copy));
        program.warnings.extend(translated.warnings);
        program.files.extend(files);
        Ok((translated.upstream, translated.draft.upstream))
    }

    fn manifests(&mut self, mut manifests: Manifests, modules: &[String]) -> Result<Vec<Chart>> {
        let mut limits = LONGEST.into_iter().peekable();
        let (charts, files) = loop {
            let (mut catalog, mut tally) = (self.catalog.clone(), self.done.tally.clone());
            let (longest, warnings) = (limits.next().unwrap_or_default(), manifests.warnings.len());
            let (charts, mut files) =
                manifests.translate(modules, (&mut catalog, &mut tally), longest)?;
            self.formatter.format(&mut files);
            if limits.peek().is_none() || files.iter().all(|(_, text)| are_functions_short(text)) {
                (self.catalog, self.done.tally) = (catalog, tally);
                break (charts, files);
            }
            manifests.warnings.truncate(warnings);
        };
        self.done.program.files.extend(files);
        self.done.program.warnings.extend(manifests.warnings);
        Ok(charts)
    }

    fn main(
        &mut self,
        modules: Vec<String>,
        statements: Vec<Statement>,
        result: &str,
        functions: Vec<Function>,
    ) {
        let mut file = File {
            path: "crate".to_owned(),
            modules,
            functions,
            ..File::default()
        };
        Ending::new(statements, word(result), &self.done.tally).add_to(&mut file);
        let mut files = vec![("src/main.rs".to_owned(), file.print())];
        self.formatter.format(&mut files);
        self.done.program.files.extend(files);
    }

    fn stack(&mut self, files: &[PathBuf]) -> Result<()> {
        let modules = [Module::read(files, None)?];
        self.choose(&modules, Vec::new(), &BTreeMap::new())?;
        let site = Site {
            home: "crate".to_owned(),
            longest: LONGEST[0],
            assets: ASSETS.to_owned(),
            upstream: BTreeMap::new(),
            read: None,
        };
        self.module(&modules[0], site).map(drop)
    }

    fn charts(&mut self, files: &[Manifest]) -> Result<()> {
        let manifests = Manifests::read(files)?;
        if let (None, Some(first)) = (manifests.names().next(), files.first()) {
            let message = "there is no Kubernetes object in this file, or in any other";
            return Err(Error::at(Place::file(&first.path), message));
        }
        self.choose(&[], manifests.wanted(), &BTreeMap::new())?;
        let modules = manifests.module_names(&[]);
        let charts = self.manifests(manifests, &modules)?;
        let write = |chart: &Chart| {
            let path = word("out.join").call(vec![quoted(&written_name(&chart.name, &charts))]);
            let write = chart.call.clone().method("write", vec![path]);
            vec![Statement::effect(Code::Row(vec![write, word("?")]))]
        };
        let (writes, mut names) = (charts.iter().map(write).collect(), Names::new());
        let out = ("out", word("&std::path::Path"));
        let (mut statements, parts) =
            in_parts(writes, out, true, || names.function("write charts"));
        statements.insert(0, Statement::line("let out = std::path::Path::new(&out)"));
        self.main(modules, statements, "Ok(())", parts);
        Ok(())
    }

    /// Copies the local modules once, as they lie to each other. Gives the place of each one's copy.
    fn share(&mut self, stacks: &[Module]) -> BTreeMap<PathBuf, PathBuf> {
        let shared: BTreeSet<PathBuf> = stacks.iter().flat_map(|it| it.shared.clone()).collect();
        let base = common_folder(&Vec::from_iter(shared.iter().map(|it| parent(it))));
        let name = |path: &Path| format!("{MODULES}/{}", paths::relative(&base, path));
        let files = shared_files(&shared).into_iter();
        (self.done.program.copies).extend(files.map(|it| (it.clone(), name(&it))));
        let copy = |it: &PathBuf| (it.clone(), paths::join(self.out, Path::new(&name(it))));
        shared.iter().map(copy).collect()
    }

    fn app(&mut self, estate: Estate) -> Result<()> {
        self.done.program.warnings = estate.warnings;
        let read = |(name, files): &(String, Vec<PathBuf>)| {
            Module::read(files, Some((name, &estate.states)))
        };
        let stacks = estate.roots.iter().map(read).collect::<Result<Vec<_>>>()?;
        let manifests = Manifests::read(estate.manifests.iter().map(|(_, it)| it))?;
        let copies = self.share(&stacks);
        self.choose(&stacks, manifests.wanted(), &copies)?;
        let parts: Vec<&str> = estate.roots.iter().map(|(name, _)| &**name).collect();
        let modules = manifests.module_names(&parts);
        let (for_charts, for_stacks) = modules.split_at(modules.len() - parts.len());
        let mut statements = self.stacks(&stacks, &parts, for_stacks)?;
        let charts = self.manifests(manifests, for_charts)?;
        let add = |chart: &Chart| {
            let parts = estate.manifests.iter().filter(|it| it.1.name == chart.name);
            Vec::from_iter(parts.map(|(name, _)| added(name, chart.call.clone())))
        };
        let (additions, mut names) = (charts.iter().map(add).collect(), Names::new());
        let app = ("app", word("&mut ironform::App"));
        let (additions, parts) = in_parts(additions, app, true, || names.function("add charts"));
        statements.extend(additions);
        self.main(modules, statements, "app.write(out)", parts);
        Ok(())
    }

    /// The statements that make an app of the stacks. Each has the name of its part, and a Rust module.
    fn stacks(
        &mut self,
        stacks: &[Module],
        parts: &[&str],
        modules: &[String],
    ) -> Result<Vec<Statement>> {
        let (links, order) = terraform::links(stacks);
        let (mut lets, mut additions, mut names) = (Vec::new(), Vec::new(), Names::new());
        names.variable("app");
        // For each stack that others read: what they know of it, and the variable that holds it.
        let mut known: BTreeMap<usize, (Upstream, String)> = BTreeMap::new();
        for position in order {
            let (part, module) = (parts[position], &modules[position]);
            let readers: Vec<&Link> = (links.iter().flatten())
                .filter(|it| it.stack == position)
                .collect();
            let outputs = readers
                .iter()
                .flat_map(|it| &it.outputs)
                .map(String::as_str);
            let name = format!("{} stack", module.trim_start_matches("r#")).to_upper_camel_case();
            let name = if name.starts_with(char::is_alphabetic) {
                name
            } else {
                format!("N{name}")
            };
            let own = || links[position].iter();
            let site = Site {
                home: format!("crate::{module}"),
                longest: LONGEST[0],
                assets: format!("{ASSETS}/{part}"),
                upstream: own()
                    .map(|it| (&*it.address, (it.stack, &known[&it.stack].0)))
                    .collect(),
                read: (!readers.is_empty()).then(|| (name, outputs.collect())),
            };
            let (upstream, given) = self.module(&stacks[position], site)?;
            let argument = |it| Code::Local(known[&it].1.clone()).prefixed("&");
            let arguments = given.into_iter().map(argument).collect();
            let call = word(format!("{module}::stack")).call(arguments);
            if readers.is_empty() && links[position].is_empty() {
                additions.push(added(part, call));
                continue;
            }
            // An app takes a stack for good, so those that read it are made before.
            let variable = names.variable(part);
            lets.push(Statement {
                name: Some(variable.clone()),
                ..Statement::effect(call)
            });
            let field = if readers.is_empty() { "" } else { ".stack" };
            additions.push(added(
                part,
                Code::Row(vec![Code::Local(variable.clone()), word(field)]),
            ));
            known.insert(position, (upstream, variable));
        }
        lets.push(Statement::line("let mut app = ironform::App::new()"));
        Ok([lets, additions].concat())
    }
}

fn added(name: &str, part: Code) -> Statement {
    Statement::effect(word("app").method("add", vec![quoted(name), part]))
}
