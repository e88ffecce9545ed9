//! Kubernetes manifests, as a chart for each file.

mod comments;
mod read;

use super::catalog::{Catalog, Key};
use super::comments::{Comments, node_span};
use super::inputs::Manifest;
use super::program::{Files, module_names};
use super::rust::{Code, File, Function, Statement, in_parts, lift, quoted, word};
use super::translate::{Rules, Tally, Translator};
use crate::error::{Error, Place, Result};
use crate::input::hcl::{At, Comment, Kind, Node};
use crate::input::{self, SourceFile, manifest};
use comments::WHOLE_FILE;
pub(super) use read::places_of_objects;
use read::{Read, key, pointer};

pub(super) struct Manifests {
    /// Each with its name from the folder that has them all.
    files: Vec<(String, Read, Comments)>,
    pub warnings: Vec<Error>,
}

/// A module with a `chart` function.
pub(super) struct Chart {
    /// The name of the file that it is made from.
    pub name: String,
    pub call: Code,
}

impl Manifests {
    pub fn read<'m>(manifests: impl IntoIterator<Item = &'m Manifest>) -> Result<Self> {
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        for manifest in manifests {
            let read = Read::new(manifest.load()?)?;
            let is_object = |node: &Node| key(node).is_some() && node.get("metadata").is_some();
            let nodes = || read.objects.iter().map(|(_, node)| node);
            // A kustomization has a kind, but is no object.
            let has_kind = |node| matches!(key(node), Some(Key::Kubernetes(it, _)) if !it.starts_with("kustomize.config."));
            if !nodes().any(has_kind) && (manifest.in_folder || read.objects.is_empty()) {
                let message = "there is no Kubernetes object in this file, so it is left out";
                warnings.push(Error::at(Place::file(&manifest.path), message));
            } else if let Some(other) = nodes().find(|node| !is_object(node)) {
                let message = "a Kubernetes object has an `apiVersion`, a `kind` and `metadata`";
                return Err(read.placed(other.at.mistake(message)));
            } else {
                let comments = Comments::new(comments_of(manifest, &read));
                files.push((manifest.name.clone(), read, comments));
            }
        }
        Ok(Self { files, warnings })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, ..)| &**name)
    }

    pub fn wanted(&self) -> Vec<Key> {
        let objects = self.files.iter().flat_map(|(_, file, _)| &file.objects);
        objects.filter_map(|(_, node)| key(node)).collect()
    }

    /// The Rust modules for these files, and after them for `others`.
    pub fn module_names(&self, others: &[&str]) -> Vec<String> {
        let mut stems: Vec<&str> = Vec::new();
        for name in self.names() {
            let stem = name.rsplit_once('.').map_or(name, |it| it.0);
            stems.push(if others.contains(&stem) || stems.contains(&stem) {
                name
            } else {
                stem
            });
        }
        module_names(&[&stems, others].concat())
    }

    /// Gives each chart, and its file. `longest` is for [`Translator::longest`].
    pub fn translate(
        &mut self,
        modules: &[String],
        (catalog, tally): (&mut Catalog, &mut Tally),
        longest: usize,
    ) -> Result<(Vec<Chart>, Files)> {
        let (mut charts, mut files) = (Vec::new(), Vec::new());
        for ((name, read, comments), module) in self.files.iter().zip(modules) {
            let mut translator = Translator::new(catalog, tally, comments);
            translator.longest = longest;
            let (functions, can_fail) = functions(read, &mut translator)?;
            let file = File {
                path: format!("crate::{module}"),
                header: comments.within(WHOLE_FILE..=WHOLE_FILE, |_| {}),
                functions,
                constants: translator.constants,
                ..File::default()
            };
            (self.warnings).extend(translator.warnings.into_iter().map(|it| read.placed(it)));
            files.push((
                format!("src/{}.rs", module.trim_start_matches("r#")),
                file.print(),
            ));
            charts.push(Chart {
                name: name.clone(),
                call: word(format!(
                    "{module}::chart(){}",
                    if can_fail { "?" } else { "" }
                )),
            });
        }
        Ok((charts, files))
    }
}

fn comments_of(manifest: &Manifest, read: &Read) -> Vec<Comment> {
    let Some((_, parts)) = &manifest.built else {
        return read.comments();
    };
    // A file that is only the content of a ConfigMap has its comments in that.
    let is_content = |it: &SourceFile| read.objects.iter().any(|(_, node)| holds(node, &it.text));
    let parts = parts
        .iter()
        .filter(|it| input::is_data(it) || it.ends_with("Kustomization"));
    let parts = parts
        .flat_map(|it| SourceFile::load(it))
        .filter(|it| !is_content(it));
    (parts
        .flat_map(Read::new)
        .flat_map(|it| read.comments_from(&it)))
    .collect()
}

fn holds(node: &Node, text: &str) -> bool {
    node.text() == Some(text) || node.children().into_iter().any(|it| holds(it, text))
}

/// A `chart` function, and one for each object. The flag says that `chart` gives a `Result`.
fn functions(read: &Read, translator: &mut Translator<'_>) -> Result<(Vec<Function>, bool)> {
    let (mut additions, mut functions, mut can_fail) = (Vec::new(), Vec::new(), false);
    for (object, node) in &read.objects {
        let name = node.get("metadata").and_then(|it| it.get("name")?.text());
        let kind = node.get("kind").and_then(Node::text).unwrap_or_default();
        let hint = format!("{} {kind}", name.unwrap_or_default());
        translator.names.start_function();
        translator.owner = name.unwrap_or(kind).to_owned();
        let id = key(node).and_then(|key| translator.catalog.find(&key));
        let typed = (id.zip(node.body(false)))
            .map(|(id, body)| translator.attempt(|it| it.builder(&body, id, Rules::Manifest)));
        match typed {
            Some(Ok(typed)) => {
                let name = translator.names.function(&hint);
                additions.push(added(
                    &name,
                    node,
                    std::mem::take(&mut translator.filled_in),
                ));
                let result = typed.code.method("build", Vec::new());
                let remarks = translator.remarks(|| node_span(node), [&result]);
                let returns = Some(translator.catalog.spell(&typed.ty));
                let statements = std::mem::take(&mut translator.statements);
                let mut function = Function::new(&name, returns, statements, result);
                function.remarks = remarks;
                functions.extend(lift(function, &[]));
                translator.tally.typed_resources += 1;
                continue;
            }
            Some(Err(fault)) if fault.is_mistake => return Err(read.placed(fault)),
            Some(Err(fault)) => (translator.warnings).push(fault.help("the object stays YAML")),
            None => translator.lacks_schema(node.at, kind),
        }
        translator.subject = hint;
        let yaml = translator.text(&manifest::to_yaml(object)).code;
        let include = word("chart").method("include_yaml", vec![yaml]);
        additions.push(vec![Statement {
            remarks: translator.remarks(|| node_span(node), []),
            ..Statement::effect(Code::Row(vec![include, word("?")]))
        }]);
        translator.tally.untyped_resources += 1;
        translator.tally.raw_values += values(node);
        can_fail = true;
    }
    let name = || translator.names.function("add objects");
    let (mut statements, parts) =
        in_parts(additions, ("chart", word("&mut Chart")), can_fail, name);
    statements.insert(0, Statement::line("let mut chart = Chart::new()"));
    let (ty, result) = match can_fail {
        true => ("ironform::Result<Chart>", "Ok(chart)"),
        false => ("Chart", "chart"),
    };
    let mut chart = Function::new("chart", Some(word(ty)), statements, word(result));
    chart.is_public = true;
    functions.splice(..0, [chart].into_iter().chain(parts));
    Ok((functions, can_fail))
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
