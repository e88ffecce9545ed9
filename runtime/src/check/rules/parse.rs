//! From a type's lines of JSON to a tree of rules, once for each type.
//!
//! The generator's `model/rule.rs` says what each key means. A line with a key that is not known
//! here is from a newer generator, and is passed over.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use serde_json::{Map, Value};

use super::combination::Demand;
use super::pattern::Pattern;
use crate::tree::{Number, Rules, Term};

/// The rules at one place in a type, and the places inside it that have any.
#[derive(Default)]
pub(super) struct Branch {
    pub rules: Vec<Rule>,
    pub fields: BTreeMap<String, Branch>,
    /// For every item of a list, a set or a map.
    pub each: Option<Box<Branch>>,
    /// What the API server fills in if the field is unset.
    pub default: Option<Term>,
    /// The type that CEL gives the value, if JSON has another.
    #[cfg_attr(not(feature = "cel"), allow(dead_code))]
    pub cel_type: Option<String>,
}

pub(super) struct Rule {
    /// What `waive` takes, such as `max /spec/replicas`.
    pub name: String,
    pub test: Test,
    pub when: Option<Pointer>,
    pub is_about_keys: bool,
    pub ignores_case: bool,
    pub counts_bytes: bool,
    pub except: Vec<Term>,
    pub message: Option<String>,
    /// The field in which a CEL rule's failure is reported.
    pub blames: Pointer,
}

/// The wire names that lead to a field.
pub(super) type Pointer = Vec<String>;

pub(super) enum Test {
    OneOf(Vec<Term>),
    NoneOf(Vec<Term>),
    Number(Bound, Number),
    MultipleOf(Number),
    Length(Bound, u64),
    Items(Bound, u64),
    UniqueBy(Vec<String>),
    Pattern(Pattern),
    NotPattern(Pattern),
    Format(String),
    Fields(Demand, Vec<Pointer>),
    Cel(String),
    // These two become a part of their branch.
    Default(Term),
    CelType(String),
}

#[derive(Clone, Copy)]
pub(super) enum Bound {
    AtLeast,
    AtMost,
    Above,
    Below,
}

/// The trees stay for as long as the program runs, as the lines that they come from do.
pub(super) fn tree(rules: Rules) -> &'static Branch {
    static TREES: RwLock<BTreeMap<(usize, usize), &Branch>> = RwLock::new(BTreeMap::new());
    let key = (rules.lines().as_ptr().addr(), rules.lines().len());
    let known = (TREES.read().unwrap_or_else(PoisonError::into_inner))
        .get(&key)
        .copied();
    known.unwrap_or_else(|| {
        let mut trees = TREES.write().unwrap_or_else(PoisonError::into_inner);
        trees
            .entry(key)
            .or_insert_with(|| Box::leak(Box::new(grow(rules.lines()))))
    })
}

fn grow(lines: &[&str]) -> Branch {
    let mut root = Branch::default();
    for line in lines {
        let Some((at, mut rule)) = serde_json::from_str(line).ok().and_then(rule) else {
            continue;
        };
        let branch = at
            .split('/')
            .skip(1)
            .fold(&mut root, |branch, step| match step {
                "*" => branch.each.get_or_insert_default(),
                name => branch.fields.entry(unescape(name)).or_default(),
            });
        match rule.test {
            Test::Default(default) => {
                branch.default = Some(default);
                continue;
            }
            Test::CelType(name) => {
                branch.cel_type = Some(name);
                continue;
            }
            _ => {}
        }
        // The second rule of one kind in one place is `pattern /name #2`.
        let is_alike = |other: &&Rule| other.name.split(" #").next() == Some(&rule.name);
        match branch.rules.iter().filter(is_alike).count() {
            0 => {}
            earlier => rule.name = format!("{} #{}", rule.name, earlier + 1),
        }
        branch.rules.push(rule);
    }
    root
}

/// A rule and its `at`.
fn rule(mut keys: Map<String, Value>) -> Option<(String, Rule)> {
    let mut text = |key| Some(keys.remove(key)?.as_str()?.to_owned());
    let (at, when, message) = (text("at")?, text("when"), text("message"));
    let blames = text("blames").as_deref().map(pointer).unwrap_or_default();
    let [is_about_keys, ignores_case, counts_bytes] =
        ["keys", "ignore_case", "bytes"].map(|key| keys.remove(key) == Some(Value::Bool(true)));
    let except = keys.remove("except").and_then(terms).unwrap_or_default();
    let mut rest = keys.into_iter();
    let ((kind, argument), None) = (rest.next()?, rest.next()) else {
        return None;
    };
    let place = format!("{at}{}", when.as_deref().unwrap_or_default());
    let rule = Rule {
        name: format!("{kind} {}", if place.is_empty() { "/" } else { &place }),
        test: test(&kind, argument)?,
        when: when.as_deref().map(pointer),
        is_about_keys,
        ignores_case,
        counts_bytes,
        except,
        message,
        blames,
    };
    Some((at, rule))
}

fn test(kind: &str, argument: Value) -> Option<Test> {
    let number = || argument.as_number()?.to_string().parse().ok();
    let texts = || serde_json::from_value::<Vec<String>>(argument.clone()).ok();
    let fields = |demand| {
        Some(Test::Fields(
            demand,
            texts()?.iter().map(|it| pointer(it)).collect(),
        ))
    };
    Some(match kind {
        "one_of" => Test::OneOf(terms(argument)?),
        "none_of" => Test::NoneOf(terms(argument)?),
        "min" => Test::Number(Bound::AtLeast, number()?),
        "max" => Test::Number(Bound::AtMost, number()?),
        "above" => Test::Number(Bound::Above, number()?),
        "below" => Test::Number(Bound::Below, number()?),
        "multiple_of" => Test::MultipleOf(number()?),
        "min_length" => Test::Length(Bound::AtLeast, argument.as_u64()?),
        "max_length" => Test::Length(Bound::AtMost, argument.as_u64()?),
        "min_items" => Test::Items(Bound::AtLeast, argument.as_u64()?),
        "max_items" => Test::Items(Bound::AtMost, argument.as_u64()?),
        "unique_by" => Test::UniqueBy(texts()?),
        "pattern" => Test::Pattern(Pattern::new(argument.as_str()?)),
        "not_pattern" => Test::NotPattern(Pattern::new(argument.as_str()?)),
        "format" => Test::Format(argument.as_str()?.to_owned()),
        "conflicts_with" => fields(Demand::None)?,
        "requires" => fields(Demand::All)?,
        "exactly_one_of" => fields(Demand::ExactlyOne)?,
        "at_least_one_of" => fields(Demand::AtLeastOne)?,
        "cel" => Test::Cel(argument.as_str()?.to_owned()),
        "default" => Test::Default(argument.into()),
        "cel_type" => Test::CelType(argument.as_str()?.to_owned()),
        _ => return None,
    })
}

fn terms(list: Value) -> Option<Vec<Term>> {
    match list.into() {
        Term::List(items) => Some(items),
        _ => None,
    }
}

fn pointer(text: &str) -> Pointer {
    text.split('/').skip(1).map(unescape).collect()
}

/// As in a JSON Pointer, and `~2` is a `*` that is a name.
fn unescape(step: &str) -> String {
    step.replace("~1", "/")
        .replace("~2", "*")
        .replace("~0", "~")
}
