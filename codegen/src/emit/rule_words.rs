//! A rule as a sentence of Markdown.

use serde_json::Value;

use super::markdown;
use crate::model::{Rule, Test, steps};
use crate::passes::place_rules::Statement;

/// `is_on_field` says that it is for the docs of the field that its path starts with, and not for
/// those of the type. Either then goes without saying.
pub(super) fn sentence(statement: Statement<'_>, is_on_field: bool) -> String {
    let Statement { rule, at } = statement;
    let mut sentence = match (rule.test.fields(), &rule.when) {
        (Some(fields), _) => combination(statement, fields, is_on_field),
        (None, when) => {
            let mut sentence = clause(&subject(at, rule.keys, is_on_field), &demand(rule));
            if !rule.except.is_empty() {
                sentence += &format!(", unless it is {}", listed(values(&rule.except), "or"));
            }
            if let Some(when) = when {
                sentence += &format!(", if {} is set", path(&format!("{at}{when}")));
            }
            sentence
        }
    };
    if let Some(message) = rule.message.as_deref().map(markdown::inline) {
        sentence += &format!(": {}", message.trim_end_matches('.'));
    }
    sentence + "."
}

/// Empty if it is the field or the type that is being described.
fn subject(at: &str, is_about_keys: bool, is_on_field: bool) -> String {
    let inside: Vec<_> = steps(at).skip(is_on_field.into()).collect();
    match (&inside[..], is_about_keys) {
        ([], false) => String::new(),
        ([], true) => "Each key".to_owned(),
        ([None], false) => "Each item".to_owned(),
        (_, false) => path(at),
        (_, true) => format!("Each key of {}", path(at)),
    }
}

/// `predicate` starts with a small letter of ASCII.
fn clause(subject: &str, predicate: &str) -> String {
    match subject {
        "" => predicate[..1].to_uppercase() + &predicate[1..],
        _ => format!("{subject} {predicate}"),
    }
}

fn demand(rule: &Rule) -> String {
    let unit = if rule.bytes { "byte" } else { "character" };
    let case = match rule.ignore_case {
        true => ", in any letter case",
        false => "",
    };
    match &rule.test {
        Test::OneOf(allowed) if allowed.is_empty() => "must not be set".to_owned(),
        Test::OneOf(allowed) => format!("must be {}{case}", listed(values(allowed), "or")),
        Test::NoneOf(refused) => format!("must not be {}{case}", listed(values(refused), "or")),
        Test::Min(limit) => format!("must be at least {limit}"),
        Test::Max(limit) => format!("must be at most {limit}"),
        Test::Above(limit) => format!("must be more than {limit}"),
        Test::Below(limit) => format!("must be less than {limit}"),
        Test::MultipleOf(step) if step.as_i64() == Some(1) => "must be a whole number".to_owned(),
        Test::MultipleOf(step) => format!("must be a multiple of {step}"),
        Test::MinLength(limit) => format!("must have at least {}", counted(*limit, unit)),
        Test::MaxLength(limit) => format!("must have at most {}", counted(*limit, unit)),
        Test::MinItems(limit) => format!("must have at least {}", counted(*limit, "item")),
        Test::MaxItems(limit) => format!("must have at most {}", counted(*limit, "item")),
        Test::UniqueBy(keys) if keys.is_empty() => "must have no item twice".to_owned(),
        Test::UniqueBy(keys) => {
            let keys = listed(keys.iter().map(|key| markdown::code(key)), "and");
            format!("must have no two items with the same {keys}")
        }
        Test::Pattern(pattern) => format!("must match {}", markdown::code(pattern)),
        Test::NotPattern(pattern) => format!("must not match {}", markdown::code(pattern)),
        Test::Format(name) => format!("must have the format {}", markdown::code(name)),
        Test::Cel(code) => {
            let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
            format!("must satisfy {}", markdown::code(&code))
        }
        Test::Default(value) => format!("defaults to {}", markdown::code(&value.to_string())),
        Test::CelType(name) => format!("is a {} in CEL", markdown::code(name)),
        Test::ConflictsWith(_) => "cannot be set together with".to_owned(),
        Test::Requires(_) => "needs".to_owned(),
        Test::ExactlyOneOf(_) => "needs exactly one of".to_owned(),
        Test::AtLeastOneOf(_) => "needs at least one of".to_owned(),
    }
}

fn combination(statement: Statement<'_>, fields: &[String], is_on_field: bool) -> String {
    let Statement { rule, at } = statement;
    let names = |conjunction| {
        let paths = fields.iter().map(|field| path(&format!("{at}{field}")));
        listed(paths, conjunction)
    };
    match (&rule.when, &rule.test) {
        (None, Test::ConflictsWith(_)) => format!("Do not set {}", names("or")),
        (None, Test::ExactlyOneOf(_)) => format!("Set exactly one of {}", names("and")),
        (None, Test::AtLeastOneOf(_)) => format!("Set at least one of {}", names("and")),
        (None, _) => format!("Set {}", names("and")),
        (Some(when), test) => {
            let names = match test {
                Test::ConflictsWith(_) => names("or"),
                _ => names("and"),
            };
            let subject = subject(&format!("{at}{when}"), false, is_on_field);
            clause(&subject, &format!("{} {names}", demand(rule)))
        }
    }
}

/// `rule[*].action`, in the schema's own names as a problem's path has them.
fn path(pointer: &str) -> String {
    let mut path = String::new();
    for step in steps(pointer) {
        match step {
            None => path += "[*]",
            Some(name) if path.is_empty() => path = name,
            Some(name) => path += &format!(".{name}"),
        }
    }
    markdown::code(&path)
}

fn values(values: &[Value]) -> impl Iterator<Item = String> {
    (values.iter()).map(|value| markdown::code(&value.to_string()))
}

/// `a, b or c`.
fn listed(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    match &items.collect::<Vec<_>>()[..] {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} {conjunction} {last}", first.join(", ")),
    }
}

fn counted(count: u64, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_rule_reads_as_a_sentence() {
        for (line, expected) in [
            (
                r#"{"at":"/a","one_of":["x","y",1],"ignore_case":true,"except":[""]}"#,
                r#"Must be `"x"`, `"y"` or `1`, in any letter case, unless it is `""`."#,
            ),
            (
                r#"{"at":"/a/*","above":0.5}"#,
                "Each item must be more than 0.5.",
            ),
            (
                r#"{"at":"/a","keys":true,"max_length":1,"bytes":true}"#,
                "Each key must have at most 1 byte.",
            ),
            (
                r#"{"at":"/a/*/b~1c","pattern":"^[a-z]*$","message":"no <b>capitals</b>."}"#,
                r"`a[*].b/c` must match `^[a-z]*$`: no \<b>capitals\</b>.",
            ),
            (
                r#"{"at":"/a","unique_by":["port","protocol"]}"#,
                "Must have no two items with the same `port` and `protocol`.",
            ),
            (
                r#"{"at":"","when":"/a","conflicts_with":["/b","/c/d"]}"#,
                "Cannot be set together with `b` or `c.d`.",
            ),
            (
                r#"{"at":"/a/*","when":"/b","requires":["/c"]}"#,
                "`a[*].b` needs `a[*].c`.",
            ),
            (
                r#"{"at":"","exactly_one_of":["/a","/b"]}"#,
                "Set exactly one of `a` and `b`.",
            ),
        ] {
            let rule: &Rule = &serde_json::from_str(line).unwrap();
            let at = &rule.at;
            assert_eq!(sentence(Statement { rule, at }, true), expected);
        }
    }
}
