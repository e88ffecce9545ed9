//! Holds included and patched custom resources to the schema of their kind, if the chart knows it.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Chart;
use crate::kubernetes::entry::{Entry, text_at};
use crate::kubernetes::{ObjectType, is_built_in};
use crate::tree::{Cause, Field, FieldPath, Kind, Mark, Op, Problem, Slot, Step, Term};
use crate::typed::Mode;

/// An `apiVersion` and a `kind`.
type TypeName<'a> = (&'a str, &'a str);

impl Chart {
    /// Gives each finished object the type, and so the rules, of the kind that it now says it is.
    pub(super) fn assign_types(&self, objects: &mut [Cow<'_, Entry>]) {
        let known = std::cell::LazyCell::new(|| self.custom_types());
        for object in objects {
            let text = |key| text_at(&object.term, &[key]).unwrap_or_default();
            let name = (text("apiVersion"), text("kind"));
            let found = match object.object_type {
                Some(own) if name == (own.api_version, own.kind) => {
                    // A patch that replaces the whole object takes its rules away.
                    if own.rules.is_empty() || has_rules(&object.term) {
                        continue;
                    }
                    Some(own)
                }
                _ => known.get(&name).copied().flatten(),
            };
            if found.or(object.object_type).is_some() {
                let mut term = without_rules(&object.term);
                if let Some(found) = found {
                    term = term.marked(Mark::Rules(found.rules));
                }
                let object = object.to_mut();
                (object.term, object.object_type) = (term, found);
            }
        }
    }

    /// `None` for a kind of which two crates have different rules, since either may be installed.
    fn custom_types(&self) -> HashMap<TypeName<'static>, Option<ObjectType>> {
        let added = self.entries.iter().flat_map(|entry| &entry.object_type);
        let all = self.types.iter().copied().flatten().chain(added);
        let mut known = HashMap::new();
        for new in all.filter(|it| !is_built_in(group(it))) {
            let first = (known.entry((new.api_version, new.kind))).or_insert(Some(*new));
            first.take_if(|first| first.rules != new.rules);
        }
        known
    }
}

pub(super) fn group(object_type: &ObjectType) -> &'static str {
    (object_type.api_version.split_once('/')).map_or("", |(group, _)| group)
}

fn has_rules(term: &Term) -> bool {
    match term.op() {
        Some(Op::Marked(mark, inner)) => matches!(mark, Mark::Rules(_)) || has_rules(inner),
        _ => false,
    }
}

fn without_rules(term: &Term) -> Term {
    match term.op() {
        Some(Op::Marked(Mark::Rules(_), inner)) => without_rules(inner),
        Some(Op::Marked(mark, inner)) => without_rules(inner).marked(mark.clone()),
        _ => term.clone(),
    }
}

/// The values of a custom resource that are not of the type that its CRD gives them.
///
/// A field that the CRD lacks passes, since reaching such fields is what a patch is for.
pub(super) fn wrong_types(object: &Entry) -> Vec<Problem> {
    let mut search = Search::default();
    // A type that has no scope is from a JSON Schema, which no server enforces.
    let is_enforced = |it: &ObjectType| it.scope.is_some() && !is_built_in(group(it));
    if let Some(object_type) = object.object_type.filter(is_enforced) {
        search.value(&object.term, object_type.layout);
    }
    search.problems
}

#[derive(Default)]
struct Search<'t> {
    path: FieldPath<'t>,
    /// The same path as a rule's name has it, with `*` for an item.
    pointer: Vec<&'t str>,
    problems: Vec<Problem>,
}

impl<'t> Search<'t> {
    fn value(&mut self, value: &'t Term, kind: Kind) {
        let expected = match (kind, value.unmarked()) {
            (Kind::Dynamic | Kind::Tuple(_), _)
            | (_, Term::Null | Term::Op(_))
            | (Kind::String, Term::String(_))
            | (Kind::Bool, Term::Bool(_))
            | (Kind::Number, Term::Number(_)) => return,
            (Kind::Integer, Term::Number(number)) if number.to_f64().fract() == 0.0 => return,
            (Kind::List(item) | Kind::Set(item), Term::List(items)) => {
                for (index, value) in items.iter().enumerate() {
                    self.below(Step::Index(index), "*", value, *item);
                }
                return;
            }
            (Kind::Map(item), Term::Object(entries)) => {
                for (key, value) in entries {
                    self.below(Step::Key(Cow::Borrowed(key)), "*", value, *item);
                }
                return;
            }
            (Kind::Struct(fields), Term::Object(entries)) => {
                for (key, value) in entries {
                    if let Some(field) = Field::find(fields(), key) {
                        self.field(field, value);
                    }
                }
                return;
            }
            (Kind::String, _) => "a string",
            (Kind::Bool, _) => "a boolean",
            (Kind::Integer, _) => "an integer",
            (Kind::Number, _) => "a number",
            (Kind::List(_) | Kind::Set(_), _) => "a list",
            (Kind::Map(_) | Kind::Struct(_), _) => "an object",
        };
        let message = format!("expected {expected}, found {}", value.describe());
        let rule = format!("type /{}", self.pointer.join("/"));
        let problem = Problem::new(Cause::BrokenRule, message).breaking(&rule, true);
        self.problems.push(problem.in_field(&self.path));
    }

    fn field(&mut self, field: &'static Field, value: &'t Term) {
        // The checks of every object see to `metadata`, and the server mostly drops `status`.
        if self.pointer.is_empty() && matches!(field.name, "metadata" | "status") {
            return;
        }
        let before = self.problems.len();
        self.below(Step::Key(field.name.into()), field.name, value, field.kind);
        // The table calls a quantity a string, but it may be a number too. Reading knows that.
        let can_be_read = |read| Slot::read(value, Mode::Lenient, read).is_ok();
        if self.problems.len() > before && field.read.is_some_and(can_be_read) {
            self.problems.truncate(before);
        }
    }

    fn below(&mut self, step: Step<'t>, name: &'t str, value: &'t Term, kind: Kind) {
        self.path.0.push(step);
        self.pointer.push(name);
        self.value(value, kind);
        self.pointer.pop();
        self.path.0.pop();
    }
}
