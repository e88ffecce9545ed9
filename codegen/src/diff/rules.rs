//! What changes in the rules that values must keep.

use std::mem::discriminant;

use serde_json::{Number, Value};

use super::change::{Breaks, Change, Class, Location};
use super::members::Comparison;
use super::walk::{Step, walk};
use crate::model::{Family, Model, Rule, Test, steps};
use crate::passes::name::NamedModel;

/// Whether only one of two providers was asked for its rules, and so none of them has changed.
pub(super) fn first_or_last(old: &Model, new: &Model) -> Option<(Class, String)> {
    let count = |model: &Model| model.definitions.values().map(|it| it.rules.len()).sum();
    match (&new.family, count(old), count(new)) {
        (Family::Terraform(_), 0, count @ 1_usize..) => {
            Some((Class::RulesLearnt, count.to_string()))
        }
        (Family::Terraform(_), count @ 1.., 0) => Some((Class::RulesDropped, count.to_string())),
        _ => None,
    }
}

pub(super) fn compare(comparison: &mut Comparison<'_, '_>, old_id: &str, new_id: &str) {
    let (old, new) = (comparison.old, comparison.new);
    let before = &old.model.definitions[old_id].rules;
    let after = &new.model.definitions[new_id].rules;
    let is_unknown = old.model.unlearnt.contains(old_id) || new.model.unlearnt.contains(new_id);
    if before == after || is_unknown || first_or_last(old.model, new.model).is_some() {
        return;
    }
    let mut gone: Vec<&Rule> = before
        .iter()
        .filter(|it| !after.iter().any(|new| is_same(it, new)))
        .collect();
    let mut found = Vec::new();
    for rule in after
        .iter()
        .filter(|it| !before.iter().any(|old| is_same(it, old)))
    {
        let earlier = gone.iter().position(|old| is_alike(old, rule));
        let earlier = earlier.map(|position| gone.remove(position));
        let class = match earlier.is_some_and(|old| is_looser(old, rule)) {
            true => Class::RuleLoosened,
            false => Class::RuleTightened,
        };
        found.push((rule, class, describe(earlier, rule)));
    }
    found.extend(
        (gone.into_iter()).map(|it| (it, Class::RuleLoosened, format!("no longer {}", words(it)))),
    );
    for (rule, class, detail) in found {
        // A field that comes or goes is reported as that, and takes its rules with it.
        if let (true, Some(_), Some(at)) = (
            rule.test.is_demand(),
            place(old, old_id, rule),
            place(new, new_id, rule),
        ) {
            let breaks = Breaks::new(class == Class::RuleTightened, false);
            comparison.push(Change::new(class, at, detail, breaks));
        }
    }
}

/// The field that must be set for the rule to matter.
fn place(schema: &NamedModel<'_>, definition: &str, rule: &Rule) -> Option<Location> {
    let pointer = [&rule.at, rule.when.as_deref().unwrap_or_default()].concat();
    let path: Vec<Step> = steps(&pointer)
        .map(|it| it.map_or(Step::Item(0), Step::Key))
        .collect();
    let mut walked = walk(schema, definition, &path);
    // The values of an enum are compared as a part of its type.
    let is_in_type = walked.ends_in_enum && matches!(rule.test, Test::OneOf(_));
    (walked.is_complete && !is_in_type).then(|| {
        walked.members.pop().unwrap_or_else(|| Location {
            schema_path: definition.to_owned(),
            rust_path: schema.rust_path(definition),
        })
    })
}

fn is_alike(a: &Rule, b: &Rule) -> bool {
    (&a.at, &a.when, a.keys, discriminant(&a.test))
        == (&b.at, &b.when, b.keys, discriminant(&b.test))
}

/// The words for a failure are no part of a rule, and neither is the order of its values.
fn is_same(a: &Rule, b: &Rule) -> bool {
    is_alike(a, b) && is_looser(a, b) && is_looser(b, a)
}

/// Whether `new` certainly takes all that `old` does.
fn is_looser(old: &Rule, new: &Rule) -> bool {
    fn is_within<T: PartialEq>(part: &[T], whole: &[T]) -> bool {
        part.iter().all(|it| whole.contains(it))
    }
    let is_at_most = |a: &Number, b: &Number| a.as_f64() <= b.as_f64();
    let test = match (&old.test, &new.test) {
        (Test::OneOf(old), Test::OneOf(new)) | (Test::NoneOf(new), Test::NoneOf(old)) => {
            is_within(old, new)
        }
        (Test::AtLeastOneOf(old), Test::AtLeastOneOf(new))
        | (Test::ConflictsWith(new), Test::ConflictsWith(old))
        | (Test::Requires(new), Test::Requires(old)) => is_within(old, new),
        (Test::Max(old), Test::Max(new)) | (Test::Below(old), Test::Below(new)) => {
            is_at_most(old, new)
        }
        (Test::Min(old), Test::Min(new)) | (Test::Above(old), Test::Above(new)) => {
            is_at_most(new, old)
        }
        (Test::MaxLength(old), Test::MaxLength(new))
        | (Test::MaxItems(old), Test::MaxItems(new)) => old <= new,
        (Test::MinLength(old), Test::MinLength(new))
        | (Test::MinItems(old), Test::MinItems(new)) => new <= old,
        (old, new) => old == new,
    };
    test && is_within(&old.except, &new.except) && (old.ignore_case <= new.ignore_case)
}

fn describe(old: Option<&Rule>, new: &Rule) -> String {
    match (old.map(|it| &it.test), &new.test) {
        (Some(Test::OneOf(before)), Test::OneOf(after)) if before != after => {
            let only_in = |label: &str, own: &[Value], other: &[Value]| {
                let values = own
                    .iter()
                    .filter(|it| !other.contains(it))
                    .map(Value::to_string);
                let values: Vec<String> = values.collect();
                (!values.is_empty()).then(|| format!("{label} {}", values.join(", ")))
            };
            let both = [
                only_in("no longer", before, after),
                only_in("now also", after, before),
            ];
            both.into_iter().flatten().collect::<Vec<_>>().join("; ")
        }
        _ => old.map(|it| words(it) + " → ").unwrap_or_default() + &words(new),
    }
}

/// As a rules file has it: `max_length 63`.
fn words(rule: &Rule) -> String {
    let test = serde_json::to_value(&rule.test).unwrap_or_default();
    let keys = test.as_object().into_iter().flatten();
    keys.map(|(name, value)| format!("{name} {value}"))
        .collect()
}
