//! The JSON document of a template, and the checks on it as a whole.

use std::collections::{BTreeSet, HashMap};
use std::panic::Location;

use super::declaration::Parts;
use super::id::{Home, ResourceId};
use super::parameter::{Settings, type_name};
use super::placement::Placer;
use super::resolve::{Context, Deployed, Meaning, Resolver};
use super::syntax::{call, join, object, text, to_data};
use super::template::{Entry, Item, Template, holds_secret};
use super::{id, nested, syntax};
use crate::azure::{ResourceType, Scope};
use crate::check::earlier_place;
use crate::tree::{Cause, Key, Op, Problem, Term};
use crate::typed::Type;

pub(super) const GROUP_SCHEMA: &str =
    "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#";
const SUBSCRIPTION_SCHEMA: &str =
    "https://schema.management.azure.com/schemas/2018-05-01/subscriptionDeploymentTemplate.json#";

/// The sections of a template, with the most entries that Azure accepts in each.
const SECTIONS: [(&str, usize); 4] = [
    ("parameters", 256),
    ("variables", 256),
    ("resources", 800),
    ("outputs", 64),
];

/// The text, which means nothing if any of the problems is an error.
pub(super) fn render(template: &Template) -> (String, Vec<Problem>) {
    let mut context = Context {
        origin: template.origin.clone(),
        meanings: HashMap::new(),
        read: BTreeSet::new(),
        lambdas: 0,
    };
    let mut writer = Writer {
        placer: Placer::new(template.scope),
        named: HashMap::new(),
        resources: Vec::new(),
        secrets: Vec::new(),
    };
    let mut problems = Vec::new();
    let mut taken = HashMap::<String, &Location<'_>>::new();
    for entry in &template.entries {
        let mut resolver = Resolver::new(&mut context);
        if entry.name.is_empty() {
            resolver.fail(Cause::InvalidName, "the name is empty");
        }
        // ARM ignores letter case in names.
        if let Some(first) = taken.insert(entry.address().to_lowercase(), entry.caller) {
            let first = earlier_place(&first.into(), &entry.caller.into());
            resolver.fail(
                Cause::Duplicate,
                format!("this name is already used, at {first}"),
            );
        }
        let meaning = writer.entry(entry, &mut resolver);
        let own = |problem: Problem| problem.about(entry.address()).called_at(entry.caller);
        problems.extend(resolver.findings.finish().into_iter().map(own));
        context.meanings.entry(entry.address()).or_insert(meaning);
    }

    let mut document: Vec<(Key, Term)> = Vec::new();
    let schema = match template.scope {
        Scope::Subscription => SUBSCRIPTION_SCHEMA,
        _ => GROUP_SCHEMA,
    };
    document.extend(
        header(schema)
            .into_iter()
            .map(|(key, value)| (key.into(), value)),
    );
    for (section, limit) in SECTIONS {
        let named = writer.named.remove(section).unwrap_or_default();
        let (count, content) = match section {
            "resources" => (writer.resources.len(), writer.resource_list(&context)),
            _ if named.is_empty() => continue,
            _ => (named.len(), Term::Object(named)),
        };
        if count > limit {
            let message = format!("there are {count}, but Azure takes {limit}; split the template");
            problems.push(Problem::new(Cause::OverLimit, message).about(section));
        }
        document.push((section.into(), content));
    }
    let json = serde_json::to_string_pretty(&Term::Object(document)).unwrap_or_else(|cause| {
        problems.push(Problem::new(Cause::InvalidValue, cause.to_string()));
        String::new()
    });
    (json + "\n", problems)
}

pub(super) fn header(schema: &str) -> Vec<(&'static str, Term)> {
    vec![
        ("$schema", text(schema)),
        ("contentVersion", text("1.0.0.0")),
    ]
}

/// The keys of a resource in the template that deploys it.
pub(super) fn resource(ty: &ResourceType, id: &ResourceId, body: &Term) -> Vec<(Key, Term)> {
    let mut keys = vec![
        ("type".into(), text(ty.name)),
        ("apiVersion".into(), text(ty.api_version)),
    ];
    let tenant = (id.home == Home::Tenant).then(|| text("/"));
    keys.extend(id.extends.clone().or(tenant).map(|it| ("scope".into(), it)));
    keys.push(("name".into(), id.full_name()));
    if let Term::Object(entries) = body {
        keys.extend(entries.iter().cloned());
    }
    keys
}

struct Writer {
    placer: Placer,
    /// Parameters, variables and outputs as they are written, by section.
    named: HashMap<&'static str, Vec<(Key, Term)>>,
    resources: Vec<Written>,
    /// How the parameters and variables that hold a secret are referred to.
    secrets: Vec<Term>,
}

struct Written {
    address: String,
    id: ResourceId,
    /// `copy` and `condition`, as they are written.
    controls: Vec<(Key, Term)>,
    /// How another resource's `dependsOn` names it.
    dependency: Term,
    needs: BTreeSet<usize>,
}

impl Writer {
    fn entry(&mut self, entry: &Entry, resolver: &mut Resolver<'_>) -> Meaning {
        let own = call(entry.section(), [text(&entry.name)]);
        let (written, meaning) = match &entry.item {
            Item::Resource(parts) => return self.resource(entry, parts, resolver),
            Item::Existing { ty, id } => {
                let (ty, id) = (*ty, resolver.early_field("id", id));
                if let Some(message) = id::mismatch(&id, ty.name) {
                    (resolver.findings).report(Cause::InvalidReference, "id", message);
                }
                let needs = resolver.needs.clone();
                return Meaning::Existing { ty, id, needs };
            }
            Item::Parameter(settings) => {
                self.secrets.extend(settings.secure.then(|| own.clone()));
                (parameter(settings, resolver), Meaning::Parameter(own))
            }
            Item::Variable(given) => {
                let written = resolver.value(given);
                let needs = resolver.needs.clone();
                if self.is_secret(given, &written) {
                    self.secrets.push(own.clone());
                }
                if entry.name.eq_ignore_ascii_case("copy") {
                    resolver.fail(Cause::InvalidName, "ARM keeps the name `copy` for loops");
                }
                resolver.inline_variables = true;
                let value = resolver.value(given);
                if syntax::contains(&written, syntax::reads_resource) {
                    let term = written;
                    return Meaning::Variable { term, value, needs };
                }
                let term = own;
                (written, Meaning::Variable { term, value, needs })
            }
            Item::Output(kind, given) => {
                let value = resolver.value(given);
                let ty = type_name(*kind, self.is_secret(given, &value), Some(&value));
                let ty =
                    ty.map_or_else(|message| resolver.fail(Cause::InvalidValue, message), text);
                (object([("type", ty), ("value", value)]), Meaning::Broken)
            }
        };
        let section = self.named.entry(entry.section()).or_default();
        section.push((entry.name.clone().into(), to_data(&written)));
        meaning
    }

    /// A handle shows no secret when its field is an ordinary one that was set to a secret.
    fn is_secret(&self, given: &Term, resolved: &Term) -> bool {
        let is_declared = |op: &Op| self.secrets.iter().any(|it| it.op() == Some(op));
        holds_secret(given)
            || syntax::contains(resolved, |op| syntax::lists_secrets(op) || is_declared(op))
    }

    fn resource(&mut self, entry: &Entry, parts: &Parts, resolver: &mut Resolver<'_>) -> Meaning {
        let controls = controls(&entry.name, parts, resolver);
        for other in &parts.after {
            resolver.wait_for(other);
        }
        let (name, parent_id, body) = split(parts, resolver);
        let id = match self.placer.place(&parts.ty, parent_id.as_ref(), name) {
            Ok(id) => id,
            Err(message) => {
                resolver
                    .findings
                    .report(Cause::InvalidReference, "parent_id", message);
                return Meaning::Broken;
            }
        };
        let is_loop = parts.repeat.is_some();
        let is_index = |op: &Op| syntax::is_call(op, "copyIndex");
        if is_loop && !resolver.findings.has_errors() && !syntax::contains(&id.to_term(), is_index)
        {
            let message = "every copy would be the same resource; use the loop's index or item";
            resolver.findings.report(Cause::Duplicate, "name", message);
        }
        if !resolver.findings.has_errors()
            && !is_loop
            && let Some(same) = self.resources.iter().find(|other| other.id == id)
        {
            let message = format!("{} has the same type, parent and name", same.address);
            resolver.findings.report(Cause::Duplicate, "name", message);
        }
        let deployment = Placer::is_elsewhere(&id.home).then(|| {
            let suffix = is_loop.then(|| [text("-"), call("copyIndex", [])]);
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.()".contains(c);
            if entry.name.len() > 60 || !entry.name.chars().all(is_plain) {
                resolver.fail(
                    Cause::InvalidName,
                    "this names a deployment: use up to 60 letters, digits and `_-.()`",
                );
            }
            let name = join(
                [text(&entry.name)]
                    .into_iter()
                    .chain(suffix.into_iter().flatten()),
            );
            nested::deployment_id(&id, name)
        });
        self.resources.push(Written {
            address: entry.address(),
            id: id.clone(),
            controls,
            dependency: if is_loop || deployment.is_some() {
                text(&entry.name)
            } else {
                id.to_dependency()
            },
            needs: resolver.needs.clone(),
        });
        Meaning::Resource(Box::new(Deployed {
            position: self.resources.len() - 1,
            ty: parts.ty,
            id,
            body,
            deployment,
            is_loop,
            is_conditional: !parts.conditions.is_empty(),
        }))
    }

    fn resource_list(&self, context: &Context) -> Term {
        let mut list = Vec::new();
        for written in &self.resources {
            let Some(Meaning::Resource(it)) = context.meanings.get(&written.address) else {
                continue;
            };
            let is_read = context.read.contains(&it.position);
            let mut keys = match &it.deployment {
                Some(deployment) => nested::wrap(deployment, &it.ty, &it.id, &it.body, is_read),
                None => resource(&it.ty, &it.id, &it.body),
            };
            if !written.needs.is_empty() {
                let dependency = |&at: &usize| self.resources[at].dependency.clone();
                let others = written.needs.iter().map(dependency).collect();
                keys.push(("dependsOn".into(), Term::List(others)));
            }
            let keys = keys.into_iter().map(|(key, value)| (key, to_data(&value)));
            list.push(Term::Object(
                written.controls.iter().cloned().chain(keys).collect(),
            ));
        }
        Term::List(list)
    }
}

fn controls(name: &str, parts: &Parts, resolver: &mut Resolver<'_>) -> Vec<(Key, Term)> {
    let mut controls = Vec::new();
    if let Some(repeat) = &parts.repeat {
        let count = resolver.early_field("count", &repeat.count);
        if matches!(&count, Term::Number(n) if !matches!(n.as_i64(), Some(0..=800))) {
            let message = "a loop makes from 0 to 800 copies";
            resolver.findings.report(Cause::OverLimit, "count", message);
        }
        let mut keys = vec![("name", text(name)), ("count", count)];
        if let Some(size) = repeat.batch_size {
            if size == 0 {
                resolver.fail(Cause::InvalidValue, "a batch holds at least one copy");
            }
            keys.extend([
                ("mode", text("serial")),
                ("batchSize", i64::from(size).to_term()),
            ]);
        }
        controls.push(("copy".into(), to_data(&object(keys))));
        resolver
            .locals
            .push((repeat.index.clone(), call("copyIndex", [])));
    }
    let conditions = parts.conditions.iter();
    let conditions = conditions.map(|condition| resolver.early_field("condition", condition));
    let all = conditions.reduce(|left, right| call("and", [left, right]));
    controls.extend(all.map(|all| ("condition".into(), to_data(&all))));
    controls
}

/// The resource's name, its `parent_id` and the rest, resolved.
fn split(parts: &Parts, resolver: &mut Resolver<'_>) -> (Term, Option<Term>, Term) {
    let (entries, problems) = crate::azure::fields(&parts.ty, &parts.value);
    for (path, mistake) in problems {
        (resolver.findings).report(mistake.cause, path, mistake.message);
    }
    let (mut name, mut parent_id, mut body) = (Term::Null, None, Vec::new());
    for (key, value) in &entries {
        match &**key {
            "name" => name = resolver.early_field("name", value),
            "parent_id" => {
                // An ID in a variable says as much about the parent as one that is given directly.
                resolver.inline_variables = true;
                parent_id = Some(resolver.early_field("parent_id", value));
                resolver.inline_variables = false;
            }
            "properties" => body.push((key.clone(), resolver.field("properties", value))),
            _ => body.push((key.clone(), resolver.early_field(key.clone(), value))),
        }
    }
    for (key, _) in &body {
        let own = [
            "name",
            "type",
            "scope",
            "copy",
            "condition",
            "dependsOn",
            "resources",
        ];
        if own.iter().any(|own| key.eq_ignore_ascii_case(own)) {
            let message = "ARM gives this key a meaning of its own, so a template cannot set it";
            resolver.findings.report(Cause::NotAllowed, key, message);
        }
    }
    (name, parent_id, Term::Object(body))
}

fn parameter(settings: &Settings, resolver: &mut Resolver<'_>) -> Term {
    // ARM has no variables yet when it works out the defaults.
    resolver.inline_variables = true;
    let default = settings.default.as_ref();
    let default = default.map(|value| resolver.early_field("defaultValue", value));
    let allowed = resolver.field("allowedValues", &Term::List(settings.allowed.clone()));
    let sample = default.as_ref().or(settings.allowed.first());
    let ty = type_name(settings.kind, settings.secure, sample);
    let mut keys = vec![(
        "type",
        ty.map_or_else(|message| resolver.fail(Cause::InvalidValue, message), text),
    )];

    if let Term::List(values) = &allowed
        && !values.is_empty()
    {
        let is_literal = |term: &Term| !syntax::contains(term, |_| true);
        if !is_literal(&allowed) {
            let message = "these must be literals";
            resolver
                .findings
                .report(Cause::NotAllowed, "allowedValues", message);
        } else if default
            .as_ref()
            .is_some_and(|it| is_literal(it) && !values.contains(it))
        {
            let message = "this is not one of the allowed values";
            resolver
                .findings
                .report(Cause::InvalidValue, "defaultValue", message);
        }
        keys.push(("allowedValues", allowed));
    }
    keys.extend(default.map(|value| ("defaultValue", value)));
    keys.extend(settings.limits.iter().map(|(key, n)| (*key, n.to_term())));
    if let Some(description) = &settings.description {
        keys.push(("metadata", object([("description", text(description))])));
    }
    object(keys)
}
