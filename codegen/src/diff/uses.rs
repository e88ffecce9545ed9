//! The places in a schema that a program uses, each with its lines of Rust.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use super::change::{Change, Class};
use super::program::{Subject, Trial};
use super::walk::{Step, Walked, walk};
use crate::model::{Family, MODULE_OUTPUTS, ModuleSource, Role, function_id};
use crate::passes::name::NamedModel;

/// `file:line:column`, which sorts by its numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line(String, Vec<u32>);

impl Line {
    fn new(mut at: &str) -> Self {
        let mut numbers = Vec::new();
        while let Some((rest, Ok(number))) =
            at.rsplit_once(':').map(|(rest, it)| (rest, it.parse()))
        {
            numbers.insert(0, number);
            at = rest;
        }
        Self(at.to_owned(), numbers)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)?;
        self.1.iter().try_for_each(|number| write!(f, ":{number}"))
    }
}

/// By schema path.
type Places = HashMap<String, BTreeSet<Line>>;

pub(super) struct Uses<'a, 'm> {
    /// Whether the record has every use, so that a change without a line affects nothing.
    pub is_traced: bool,
    schema: &'a NamedModel<'m>,
    /// The definition for each type that a record can name.
    definitions: HashMap<String, &'m str>,
    walked: HashMap<(&'m str, Vec<Step>), Rc<Walked>>,
    set: Places,
    read: Places,
    /// The structs that are set from an expression or read whole, with any of their fields.
    open: Places,
    /// The definitions of which something is set or read without its type.
    raw: Places,
}

impl<'a, 'm> Uses<'a, 'm> {
    pub fn of(schema: &'a NamedModel<'m>, crate_name: &str, trial: &Trial) -> Self {
        let definitions = definitions(schema, crate_name);
        let mut uses = Self {
            is_traced: !definitions.is_empty() && is_traced(&schema.model.family, trial),
            schema,
            definitions,
            walked: HashMap::new(),
            set: Places::new(),
            read: Places::new(),
            open: Places::new(),
            raw: Places::new(),
        };
        let key = |part: &str, address: &str| (part.to_owned(), address.to_owned());
        let typed = trial
            .subjects
            .iter()
            .filter_map(|it| Some((key(&it.part, &it.address), uses.definition(it)?)));
        let typed: HashMap<_, _> = typed.collect();
        let function_prefix = match &schema.model.family {
            Family::Terraform(provider) => format!("provider::{}::", provider.name),
            _ => "::".to_owned(),
        };
        for subject in &trial.subjects {
            let line = Line::new(&subject.at);
            if let Some(definition) = uses.definition(subject) {
                uses.note_set(subject, definition, &line);
            }
            let read_into = read_into(subject);
            for (address, path) in &subject.usage.reads {
                if let Some(function) = address.strip_prefix(&function_prefix) {
                    note(&mut uses.read, [function_id(function)], &line);
                } else if let Some(definition) = typed.get(&key(&subject.part, address)) {
                    // A local only names a value. Those that read it are followed through it.
                    let is_whole = !subject.address.starts_with("local.")
                        && !read_into.contains(&(address, fields(path)));
                    uses.note_read(uses.readable(definition), path, is_whole, &line);
                }
            }
            for word in &subject.usage.raw_reads {
                let ends = word
                    .match_indices('.')
                    .map(|(end, _)| end)
                    .chain([word.len()]);
                let named = ends.filter_map(|end| typed.get(&key(&subject.part, &word[..end])));
                let named = Vec::from_iter(named.map(|it| uses.readable(it).to_owned()));
                note(&mut uses.raw, named, &line);
            }
        }
        uses
    }

    /// What a reference to such a subject leads to.
    fn readable(&self, definition: &'m str) -> &'m str {
        match self.schema.model.family {
            Family::Module(_) => MODULE_OUTPUTS,
            _ => definition,
        }
    }

    fn note_read(&mut self, definition: &'m str, path: &[Step], is_whole: bool, line: &Line) {
        let walked = self.walk(definition, path);
        // The first type is the resource, which its own line accounts for.
        note(&mut self.read, passed(&walked).skip(1), line);
        if !walked.is_complete {
            note(&mut self.raw, [definition.to_owned()], line);
        } else if is_whole && walked.types.len() > walked.members.len() {
            note(&mut self.open, walked.types.last().cloned(), line);
        }
    }

    fn definition(&self, subject: &Subject) -> Option<&'m str> {
        self.definitions.get(&subject.usage.schema_type).copied()
    }

    fn note_set(&mut self, subject: &Subject, definition: &'m str, line: &Line) {
        note(&mut self.set, [definition.to_owned()], line);
        note(
            &mut self.raw,
            subject.usage.raw.then(|| definition.to_owned()),
            line,
        );
        for (path, _, is_open) in &subject.usage.sets {
            let walked = self.walk(definition, path);
            // A policy or an included object can set a field that only the new schema has.
            note(
                &mut self.set,
                passed(&walked).chain(walked.missing.clone()),
                line,
            );
            if *is_open && walked.types.len() > walked.members.len() {
                note(&mut self.open, walked.types.last().cloned(), line);
            }
        }
    }

    fn walk(&mut self, definition: &'m str, path: &[Step]) -> Rc<Walked> {
        let any_item = |step: &Step| match step {
            Step::Item(_) => Step::Item(0),
            key => key.clone(),
        };
        let entry = self
            .walked
            .entry((definition, path.iter().map(any_item).collect()));
        Rc::clone(entry.or_insert_with(|| Rc::new(walk(self.schema, definition, path))))
    }

    /// The lines that a change matters to.
    pub fn lines_of(&self, change: &Change) -> BTreeSet<&Line> {
        let mut lines = BTreeSet::new();
        let family = &self.schema.model.family;
        let is_for_all = match change.class {
            // Each call of a module needs its providers.
            Class::ProviderChanged => true,
            // These fill in a nested default even where nothing around it is set.
            Class::DefaultChanged => {
                matches!(family, Family::Module(_) | Family::Chart(_))
                    && change.at.schema_path.matches('.').count() > 1
            }
            _ => change.at.schema_path == "*" && change.breaks.anything(),
        };
        if is_for_all {
            return self.set.values().flatten().collect();
        }
        // These also matter where the field is left unset.
        let matters_unset = match change.class {
            Class::DefaultChanged | Class::MadeRequired => true,
            Class::FieldAdded | Class::LimitsChanged | Class::NoLongerConstant => {
                change.breaks.anything()
            }
            _ => false,
        };
        for place in [&change.at].into_iter().chain(&change.also_at) {
            let path = &*place.schema_path;
            let is_inside = |owner: &str| {
                path.strip_prefix(owner)
                    .is_some_and(|it| it.is_empty() || it.starts_with('.'))
            };
            lines.extend(self.set.get(path).into_iter().flatten());
            if change.class != Class::RuleTightened && change.class != Class::RuleLoosened {
                lines.extend(self.read.get(path).into_iter().flatten());
            }
            let owner = path.rsplit_once('.').filter(|_| matters_unset);
            lines.extend(
                owner
                    .and_then(|(owner, _)| self.set.get(owner))
                    .into_iter()
                    .flatten(),
            );
            let open = self
                .open
                .iter()
                .filter(|(it, _)| change.breaks.anything() && is_inside(it));
            let raw = self
                .raw
                .iter()
                .filter(|(it, _)| is_inside(it) || change.used_by.contains(it));
            lines.extend(open.chain(raw).flat_map(|(_, lines)| lines));
        }
        lines
    }

    /// The schema paths on the way to a field that a problem names, as in `spec.ports[0].name`.
    pub fn places_on(&mut self, subject: &Subject, path: &str) -> Vec<String> {
        let Some(definition) = self.definition(subject) else {
            return Vec::new();
        };
        // In a stack, the fields of an object or of an Azure resource are in an argument.
        let inner = ["manifest.", "body."]
            .iter()
            .find_map(|it| path.strip_prefix(it));
        let words = inner
            .unwrap_or(path)
            .split(['.', '['])
            .filter(|it| !it.is_empty());
        let step = |word: &str| {
            if word.ends_with(']') {
                Step::Item(0)
            } else {
                Step::Key(word.to_owned())
            }
        };
        let walked = self.walk(definition, &words.map(step).collect::<Vec<_>>());
        let members = walked.members.iter().map(|it| it.schema_path.clone());
        [definition.to_owned()].into_iter().chain(members).collect()
    }

    /// A field's name for a report. Without its schema, only the first key is certainly no value.
    pub fn field_name(&mut self, subject: &Subject, path: &[Step]) -> String {
        let names = self
            .definition(subject)
            .map(|it| self.walk(it, path).names.join("."));
        match (names.filter(|it| !it.is_empty()), path.first()) {
            (Some(names), _) => names,
            (None, Some(Step::Key(first))) if !subject.address.starts_with("local.") => {
                first.clone()
            }
            _ => String::new(),
        }
    }
}

fn note(places: &mut Places, paths: impl IntoIterator<Item = String>, line: &Line) {
    for path in paths {
        places.entry(path).or_default().insert(line.clone());
    }
}

fn passed(walked: &Walked) -> impl Iterator<Item = String> {
    let members = walked.members.iter().map(|it| it.schema_path.clone());
    walked.types.iter().cloned().chain(members)
}

/// Each address and field whose inner fields a subject reads.
fn read_into(subject: &Subject) -> HashSet<(&String, Vec<&Step>)> {
    let mut found = HashSet::new();
    for (address, path) in &subject.usage.reads {
        let fields = fields(path);
        found.extend((0..fields.len()).map(|end| (address, fields[..end].to_vec())));
    }
    found
}

fn fields(path: &[Step]) -> Vec<&Step> {
    let keys = path.iter().filter(|it| matches!(it, Step::Key(_)));
    keys.collect()
}

/// Whether nothing but the subjects of its types can use a source.
fn is_traced(family: &Family, trial: &Trial) -> bool {
    match family {
        // Values also go into the text of a `helm_release`, or into a file.
        Family::Chart(_) | Family::JsonSchema => false,
        // An untyped call names a version of its own, unless it is of the same folder.
        Family::Module(module) if matches!(module.source, ModuleSource::Folder(_)) => {
            let mut calls = trial.subjects.iter().filter(|it| it.is_module_call());
            calls.all(|it| it.usage.schema_type.starts_with("module "))
        }
        Family::Module(_) | Family::Terraform(_) | Family::Kubernetes | Family::Azure => true,
    }
}

fn definitions<'m>(schema: &NamedModel<'m>, crate_name: &str) -> HashMap<String, &'m str> {
    let named = schema.definitions().filter_map(|(id, definition)| {
        let name = match (definition.role.as_ref()?, &schema.model.family) {
            (Role::Resource(name), _) => name.clone(),
            (Role::DataSource(name), _) => format!("data.{name}"),
            (Role::EphemeralResource(name), _) => format!("ephemeral.{name}"),
            (Role::ProviderConfiguration, Family::Terraform(it)) => format!("provider {}", it.name),
            (Role::KubernetesKind(it), _) => format!("{} {}", it.api_version, it.kind),
            (Role::AzureResource(it), _) => format!("{}@{}", it.resource_type, it.api_version),
            (Role::Document, Family::Chart(it)) => format!("chart {}", it.name),
            (Role::ModuleCall, Family::Module(it)) => match &it.source {
                ModuleSource::Folder(_) => format!("module {crate_name}"),
                ModuleSource::Registry { address, .. } | ModuleSource::Url { address, .. } => {
                    format!("module {address}")
                }
            },
            _ => return None,
        };
        Some((name, id.as_str()))
    });
    named.collect()
}
