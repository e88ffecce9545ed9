//! Kubernetes manifests, as a program with a chart for each file.

use std::path::Path;

use serde_json::Value;

use super::catalog::{Catalog, Key};
use super::inputs::Manifest;
use super::program::{OUT_ARGUMENT, Program};
use super::rust::{Code, File, Function, Statement, quoted, word};
use super::translate::{Names, Rules, Tally, Translator};
use crate::error::{Error, Place, Result};
use crate::input::hcl::{self, At, Fault, Kind, Node};
use crate::input::{SourceFile, manifest};
use crate::passes::name::{Namespace, distinct, spell, unused};
use crate::tree::Term;

pub(super) struct Manifests {
    files: Vec<Read>,
    warnings: Vec<Error>,
}

struct Read {
    source: SourceFile,
    name: String,
    /// Each object as the runtime read it, and as a tree. The tree's [`At::file`] is the object's index here.
    objects: Vec<(Term, Node)>,
}

fn key(object: &Node) -> Option<Key> {
    let text = |name| object.get(name)?.text().map(str::to_owned);
    Some(Key::Kubernetes(text("apiVersion")?, text("kind")?))
}

/// The keys that lead to what is at `at`.
fn pointer(node: &Node, at: At) -> Vec<String> {
    let inside = match &node.kind {
        Kind::Object(entries) => (entries.iter().rfind(|(key, _)| key.at <= at))
            .map(|(key, value)| (key.text().unwrap_or_default().to_owned(), value)),
        Kind::List(items) => (items.iter().enumerate().rfind(|(_, item)| item.at <= at))
            .map(|(index, item)| (index.to_string(), item)),
        _ => None,
    };
    inside.map_or(Vec::new(), |(key, value)| {
        [vec![key], pointer(value, at)].concat()
    })
}

/// The place of each object in `value`, which may be a list of them.
fn object_places(value: &Value, place: Place, found: &mut Vec<Place>) {
    let is_list = value["kind"]
        .as_str()
        .is_some_and(|it| it.ends_with("List"));
    match value["items"].as_array().filter(|_| is_list) {
        Some(items) => (items.iter().enumerate()).for_each(|(index, item)| {
            object_places(item, place.child("items").child(index), found)
        }),
        None => found.push(place),
    }
}

/// The place of each object in a file.
pub(super) fn places_of_objects(source: &SourceFile) -> Vec<Place> {
    let (documents, mut places) = (source.documents().unwrap_or_default(), Vec::new());
    for (index, document) in documents.iter().enumerate() {
        let place = match documents.len() {
            1 => source.place(),
            _ => source.place().child(index),
        };
        object_places(document, place, &mut places);
    }
    places
}

impl Read {
    /// Reads with the runtime's reader, which gives `yes` or `0644` the meaning that `kubectl` does.
    fn new(Manifest { path, name, .. }: &Manifest) -> Result<Self> {
        let source = SourceFile::load(path)?;
        let objects = manifest::objects(&source)?;
        let mut read = Self {
            source,
            name: name.clone(),
            objects: Vec::new(),
        };
        for (index, object) in objects.into_iter().enumerate() {
            let json =
                serde_json::to_string(&object).map_err(|cause| Error::io("read", path, cause))?;
            let node = hcl::json_data(&json, index).map_err(|fault| read.placed(fault))?;
            read.objects.push((object, node));
        }
        Ok(read)
    }

    fn placed(&self, fault: Fault) -> Error {
        let object = places_of_objects(&self.source)
            .into_iter()
            .nth(fault.at.file)
            .unwrap_or(self.source.place());
        let keys = self
            .objects
            .get(fault.at.file)
            .map(|(_, node)| pointer(node, fault.at));
        let place = keys
            .into_iter()
            .flatten()
            .fold(object, |place, key| place.child(key));
        let place = if place.pointer.is_empty() {
            place.child("kind")
        } else {
            place
        };
        crate::input::locate::located(fault.placed(place))
    }

    /// The first `#` that is not part of a value.
    fn first_comment(&self) -> Option<Place> {
        fn holds(node: &Node, text: &str) -> bool {
            node.text().is_some_and(|own| own.contains(text))
                || node.children().into_iter().any(|child| holds(child, text))
        }
        let lines = self.source.text.lines().filter(|_| !self.source.is_json());
        lines.zip(1..).find_map(|(line, number)| {
            let start = format!(" {line}").rfind(" #")?;
            let words = line[start..].split(['"', '\'', '\\']).next()?.trim_end();
            let is_value = self.objects.iter().any(|(_, node)| holds(node, words));
            (!is_value).then(|| {
                self.source
                    .place()
                    .at(number, line[..start].chars().count() + 1)
            })
        })
    }

    /// A `chart` function, and one for each object. The flag says that `chart` gives a `Result`.
    fn module(
        &self,
        mut translator: Translator<'_>,
        warnings: &mut Vec<Error>,
    ) -> Result<(File, bool)> {
        let mut statements = vec![Statement::line("let mut chart = Chart::new()")];
        let (mut functions, mut names, mut can_fail) = (Vec::new(), Names::new(), false);
        for (object, node) in &self.objects {
            let name = node.get("metadata").and_then(|it| it.get("name")?.text());
            let kind = node.get("kind").and_then(Node::text).unwrap_or_default();
            let hint = format!("{} {kind}", name.unwrap_or_default());
            translator.names.start_function();
            let id = key(node).and_then(|key| translator.catalog.find(&key));
            let typed = id
                .zip(node.body(false))
                .map(|(id, body)| translator.attempt(|it| it.builder(&body, id, Rules::Manifest)));
            match typed {
                Some(Ok(typed)) => {
                    let name = names.variable(&hint);
                    statements.extend(added(
                        &name,
                        node,
                        std::mem::take(&mut translator.filled_in),
                    ));
                    functions.push(Function {
                        signature: translator
                            .catalog
                            .spell(&typed.ty)
                            .prefixed(&format!("fn {name}() -> ")),
                        statements: std::mem::take(&mut translator.statements),
                        result: typed.code.method("build", Vec::new()),
                    });
                    translator.tally.typed_resources += 1;
                    continue;
                }
                Some(Err(fault)) if fault.is_mistake => return Err(self.placed(fault)),
                Some(Err(fault)) => translator
                    .warnings
                    .push(fault.help("the object stays YAML")),
                None => translator.lacks_schema(node.at, kind),
            }
            let yaml = manifest::to_yaml(object);
            translator.subject = hint;
            let include = word("chart").method("include_yaml", vec![translator.text(&yaml).code]);
            statements.push(Statement::effect(Code::Row(vec![include, word("?")])));
            translator.tally.untyped_resources += 1;
            translator.tally.raw_values += values(node);
            can_fail = true;
        }
        let (ty, result) = if can_fail {
            ("ironform::Result<Chart>", "Ok(chart)")
        } else {
            ("Chart", "chart")
        };
        let signature = word(format!("pub fn chart() -> {ty}"));
        functions.insert(
            0,
            Function {
                signature,
                statements,
                result: word(result),
            },
        );
        warnings.extend(
            translator
                .warnings
                .into_iter()
                .map(|fault| self.placed(fault)),
        );
        let file = File {
            uses_prelude: true,
            functions,
            constants: translator.constants,
            ..File::default()
        };
        Ok((file, can_fail))
    }
}

/// Adds the object that the function `name` returns to the chart. A builder always writes `apiVersion`
/// and `kind`, so a patch removes them from the inner objects that had none, as in `volumeClaimTemplates`.
fn added(name: &str, object: &Node, filled_in: Vec<(At, String)>) -> Vec<Statement> {
    let mut statements = vec![Statement {
        name: Some(name.to_owned()),
        ..Statement::effect(word("chart").method("add", vec![word(format!("{name}()"))]))
    }];
    for (at, field) in filled_in {
        let keys = pointer(object, at).into_iter().chain([field]);
        let path = keys
            .fold(Place::default(), |place, key| place.child(key))
            .pointer;
        let patch = Code::Path("ironform::kubernetes::Patch".into()).item("remove");
        let arguments = vec![
            Code::Local(name.to_owned()).prefixed("&"),
            patch.call(vec![quoted(&path)]),
        ];
        statements.push(Statement::effect(word("chart").method("patch", arguments)));
    }
    statements
}

fn values(node: &Node) -> usize {
    match &node.kind {
        Kind::Object(entries) => entries.iter().map(|(_, value)| values(value)).sum(),
        Kind::List(items) => items.iter().map(values).sum(),
        _ => 1,
    }
}

/// The name that the program writes a file under. `app.json` becomes `app.yaml`, or `app.json.yaml`
/// if that is taken.
fn written_name(file: &Read, all: &[Read]) -> String {
    let Some(stem) = file.name.strip_suffix(".json") else {
        return file.name.clone();
    };
    let name = format!("{stem}.yaml");
    match all.iter().any(|other| other.name == name) {
        true => format!("{}.yaml", file.name),
        false => name,
    }
}

impl Manifests {
    pub fn read(manifests: &[Manifest]) -> Result<Self> {
        let (mut files, mut warnings, mut comments) = (Vec::new(), Vec::new(), Vec::new());
        for manifest in manifests {
            let read = Read::new(manifest)?;
            let is_object = |node: &Node| key(node).is_some() && node.get("metadata").is_some();
            let nodes = || read.objects.iter().map(|(_, node)| node);
            // A kustomization has a kind, but is no object.
            let has_kind = |node| matches!(key(node), Some(Key::Kubernetes(it, _)) if !it.starts_with("kustomize.config."));
            if !nodes().any(has_kind) && (manifest.in_folder || read.objects.is_empty()) {
                let message = "there is no Kubernetes object in this file, so it is left out";
                warnings.push(Error::at(read.source.place(), message));
            } else if let Some(other) = nodes().find(|node| !is_object(node)) {
                let message = "a Kubernetes object has an `apiVersion`, a `kind` and `metadata`";
                return Err(read.placed(other.at.mistake(message)));
            } else {
                comments.extend(read.first_comment());
                files.push(read);
            }
        }
        if let (true, Some(first)) = (files.is_empty(), manifests.first()) {
            let message = "there is no Kubernetes object in this file, or in any other";
            return Err(Error::at(Place::file(&first.path), message));
        }
        if let Some(first) = comments.first() {
            let files = crate::error::counted(comments.len(), "file");
            let message = format!("the comments in {files} will be lost, starting here");
            warnings.push(Error::at(first.clone(), message));
        }
        Ok(Self { files, warnings })
    }

    pub fn wanted(&self) -> Vec<Key> {
        let objects = self.files.iter().flat_map(|file| &file.objects);
        objects.filter_map(|(_, node)| key(node)).collect()
    }

    pub fn program(mut self, catalog: &mut Catalog, tally: &mut Tally) -> Result<Program> {
        let stem = |file: &Read| {
            Path::new(&file.name)
                .with_extension("")
                .to_string_lossy()
                .into_owned()
        };
        let stems: Vec<String> = self.files.iter().map(stem).collect();
        let mut statements = vec![
            Statement::line(OUT_ARGUMENT),
            Statement::line("let out = std::path::Path::new(&out)"),
        ];
        let (mut main, mut modules) = (File::default(), Vec::new());
        for (file, name) in self.files.iter().zip(distinct(Namespace::Files, &stems)) {
            let name = unused(name, |name| {
                ["core", "std"].contains(&name)
                    || name.starts_with("ironform") && !name.ends_with('_')
            });
            let (module, can_fail) =
                file.module(Translator::new(catalog, tally), &mut self.warnings)?;
            let path = word("out.join").call(vec![quoted(&written_name(file, &self.files))]);
            let chart = format!(
                "{}::chart(){}",
                spell(&name),
                if can_fail { "?" } else { "" }
            );
            let write = word(chart).method("write", vec![path]);
            statements.push(Statement::effect(Code::Row(vec![write, word("?")])));
            main.preamble.push(format!("mod {};", spell(&name)));
            modules.push((name, module));
        }
        main.functions.push(Function {
            signature: word("fn main() -> ironform::Result<()>"),
            statements,
            result: word("Ok(())"),
        });
        Ok(Program {
            main,
            modules,
            copies: Vec::new(),
            warnings: self.warnings,
        })
    }
}
