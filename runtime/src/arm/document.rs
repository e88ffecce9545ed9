//! The JSON document of a template, and the checks on it as a whole.

use std::collections::HashMap;

use super::dependencies::Renames;
use super::id::{self, Home, ResourceId, Target};
use super::resolve::{Context, Meaning, Resolver};
use super::resources::Resources;
use super::template::{Entry, Item, Template};
use super::values::Values;
use super::{layout, limits, scope};
use crate::azure::{ResourceType, Scope};
use crate::check::earlier_place;
use crate::tree::{Caller, Cause, Key, Problem, Term, with_room};

impl Template {
    /// The text, which means nothing if any of the problems is an error.
    pub(super) fn render(&self) -> (String, Vec<Problem>) {
        let (text, problems) = try_render(self).unwrap_or_else(|it| (String::new(), vec![it]));
        (text, [&self.problems[..], &problems].concat())
    }
}

/// A variable or a handle that is written out makes an expression deeper than any that the program
/// built. So each step asks anew for the call stack that it needs, and fails if it cannot have it.
fn try_render(template: &Template) -> Result<(String, Vec<Problem>), Problem> {
    let mut writer = Writer::new(template, Renames::new())?;
    // Which names are ambiguous is known only at the end, when expressions already hold them.
    let renames = with_room(|| writer.resources.ambiguous(&writer.context))?;
    if !renames.is_empty() {
        writer = Writer::new(template, renames)?;
    }
    with_room(|| (writer.finish(), writer.problems))
}

struct Writer {
    context: Context,
    values: Values,
    resources: Resources,
    /// Where each address was first declared. They are in lower case, since ARM ignores case.
    taken: HashMap<String, Caller>,
    problems: Vec<Problem>,
}

impl Writer {
    /// Resolves and checks all the entries.
    fn new(template: &Template, renames: Renames) -> Result<Self, Problem> {
        let mut writer = Self {
            context: Context::new(template.origin.clone(), template.scope),
            values: Values::default(),
            resources: Resources::new(template.scope, renames),
            taken: HashMap::new(),
            problems: Vec::new(),
        };
        for entry in &template.entries {
            with_room(|| writer.add(entry))?;
        }
        Ok(writer)
    }

    fn add(&mut self, entry: &Entry) {
        let mut resolver = Resolver::new(&mut self.context);
        if entry.name.is_empty() {
            resolver.report(Cause::InvalidName, "the name is empty");
        }
        if let Some(first) = (self.taken).insert(entry.address().to_lowercase(), entry.caller) {
            let first = earlier_place(&first.into(), &entry.caller.into());
            let message = format!("this name is already used, at {first}");
            resolver.report(Cause::Duplicate, message);
        }
        let meaning = match &entry.item {
            Item::Parameter(settings) => self.values.parameter(entry, settings, &mut resolver),
            Item::Variable(given) => self.values.variable(entry, given, &mut resolver),
            Item::Resource(parts) => self.resources.add(entry, parts, &mut resolver),
            Item::Existing { ty, id } => existing(*ty, id, &mut resolver),
            Item::Output(ty, given) => {
                self.values.output(entry, *ty, given, &mut resolver);
                Meaning::Nothing
            }
        };
        let own = |problem: Problem| problem.about(entry.address()).called_at(entry.caller);
        (self.problems).extend(resolver.findings.finish().into_iter().map(own));
        (self.context.meanings.entry(entry.address())).or_insert(meaning);
    }

    fn finish(&mut self) -> String {
        let header = layout::header(match self.context.scope {
            Scope::Subscription => layout::SUBSCRIPTION_SCHEMA,
            _ => layout::GROUP_SCHEMA,
        });
        let header = header.into_iter().map(|(key, value)| (key.into(), value));
        let mut document: Vec<(Key, Term)> = header.collect();
        for (section, limit) in limits::SECTIONS {
            let (count, note, content) = match self.values.sections.remove(section) {
                Some(entries) => (entries.len(), "", Term::Object(entries)),
                None if section == "resources" => {
                    let content = self.resources.to_data(&self.context);
                    (self.resources.count(), " with each copy of a loop", content)
                }
                None => continue,
            };
            if count > limit {
                let message =
                    format!("there are {count}{note}, but Azure takes {limit}; split the template");
                (self.problems).push(Problem::new(Cause::OverLimit, message).about(section));
            }
            document.push((section.into(), content));
        }
        to_json(&Term::Object(document), &mut self.problems)
    }
}

fn existing(ty: ResourceType, id: &Term, resolver: &mut Resolver<'_>) -> Meaning {
    let id = resolver.early_field("id", id);
    if let Some(message) = id::mismatch(&id, ty.name) {
        (resolver.findings).report(Cause::InvalidReference, "id", message);
    } else if resolver.context.scope == Scope::Subscription
        && scope::needs_group(&ty)
        && let Some(Target::Resource(ResourceId { home, .. })) =
            id::parse(&resolver.context.known.value(&id))
        && home == Home::OWN_GROUP
    {
        (resolver.findings).report(Cause::NotAllowed, "id", scope::NO_OWN_GROUP);
    }
    let needs = resolver.needs.clone();
    Meaning::Existing { ty, id, needs }
}

fn to_json(document: &Term, problems: &mut Vec<Problem>) -> String {
    let json = serde_json::to_string_pretty(document).unwrap_or_else(|cause| {
        problems.push(Problem::new(Cause::InvalidValue, cause.to_string()));
        String::new()
    });
    if json.len() > limits::TEMPLATE_BYTES
        && let Ok(compact) = serde_json::to_string(document)
        && compact.len() > limits::TEMPLATE_BYTES
    {
        let bytes = compact.len();
        let message = format!("the template has {bytes} bytes, but Azure takes 4 MB; split it");
        problems.push(Problem::new(Cause::OverLimit, message));
    }
    json + "\n"
}
