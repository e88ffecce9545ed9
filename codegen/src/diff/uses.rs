//! The places in a schema that a program uses, each with its lines of Rust.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::rc::Rc;

use super::change::{Change, Class};
use super::program::{Subject, Trial};
use super::walk::{Step, Walked, walk};
use crate::model::{Family, Role, function_id};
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
    schema: &'a NamedModel<'m>,
    /// The definition for each type that a record can name.
    definitions: HashMap<String, &'m str>,
    walked: HashMap<(&'m str, Vec<Step>), Rc<Walked>>,
    set: Places,
    read: Places,
    /// The structs that get their value from an expression, which may hold any of their fields.
    open: Places,
    /// The definitions of which something is set or read without its type.
    raw: Places,
}

impl<'a, 'm> Uses<'a, 'm> {
    pub fn of(schema: &'a NamedModel<'m>, trial: &Trial) -> Self {
        let mut uses = Self {
            schema,
            definitions: definitions(schema),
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
            for (address, path) in &subject.usage.reads {
                if let Some(function) = address.strip_prefix(&function_prefix) {
                    note(&mut uses.read, [function_id(function)], &line);
                } else if let Some(definition) = typed.get(&key(&subject.part, address)) {
                    let walked = uses.walk(definition, path);
                    // The first type is the resource, which its own line accounts for.
                    note(&mut uses.read, passed(&walked).skip(1), &line);
                    note(
                        &mut uses.raw,
                        (!walked.is_complete).then(|| definition.to_string()),
                        &line,
                    );
                }
            }
            for word in &subject.usage.raw_reads {
                let ends = word
                    .match_indices('.')
                    .map(|(end, _)| end)
                    .chain([word.len()]);
                let named = ends.filter_map(|end| typed.get(&key(&subject.part, &word[..end])));
                note(&mut uses.raw, named.map(|it| it.to_string()), &line);
            }
        }
        uses
    }

    /// A record names resources and objects. Any other type may be anywhere in what is written.
    pub fn is_traced(&self) -> bool {
        !self.definitions.is_empty()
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
            note(&mut self.set, passed(&walked), line);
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
        if change.at.schema_path == "*" {
            let is_for_all = change.breaks.anything();
            return self.set.values().flatten().filter(|_| is_for_all).collect();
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

fn definitions<'m>(schema: &NamedModel<'m>) -> HashMap<String, &'m str> {
    let named = schema.definitions().filter_map(|(id, definition)| {
        let name = match (definition.role.as_ref()?, &schema.model.family) {
            (Role::Resource(name), _) => name.clone(),
            (Role::DataSource(name), _) => format!("data.{name}"),
            (Role::EphemeralResource(name), _) => format!("ephemeral.{name}"),
            (Role::ProviderConfiguration, Family::Terraform(it)) => format!("provider {}", it.name),
            (Role::KubernetesKind(it), _) => format!("{} {}", it.api_version, it.kind),
            (Role::AzureResource(it), _) => format!("{}@{}", it.resource_type, it.api_version),
            _ => return None,
        };
        Some((name, id.as_str()))
    });
    named.collect()
}
