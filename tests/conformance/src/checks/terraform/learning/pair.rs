//! Two blocks in Terraform's JSON that differ only in whether they keep one rule.

use serde_json::{Map, Value, json};

use super::super::providers::{UNKNOWN, members};

/// Values that the learner does not try. One of them breaks nearly every pattern, and every format.
const STRANGE: [&str; 3] = ["No; 9 way!", "q", "-"];

pub struct Pair<'a> {
    pub rule: &'a Value,
    pub keyword: &'static str,
    pub type_name: &'a str,
    pub keeps: Value,
    pub breaks: Value,
    /// The rule names the value in `keeps` as allowed, so the provider must take it.
    pub is_exact: bool,
}

/// Values by their pointers. Null leaves a field out, but not the blocks around it.
type Settings = Vec<(String, Value)>;

impl<'a> Pair<'a> {
    /// `None` if no such pair can tell: for the provider's own block, which is validated only when it
    /// is used, and where another of `rules` would keep the SDK from looking at the field.
    pub fn new(provider: &Value, rule: &'a Value, rules: &[Value]) -> Option<Self> {
        let id = rule["in"].as_str()?;
        let (keyword, section, type_name) = match id.split_once('.') {
            Some(("data", name)) => ("data", "data_source_schemas", name),
            Some(("ephemeral", name)) => ("ephemeral", "ephemeral_resource_schemas", name),
            _ => ("resource", "resource_schemas", id),
        };
        let block = provider[section].get(type_name)?.get("block")?;
        let (keeps, breaks) = settings(rule)?;
        let body = |settings: &Settings| {
            let mut body = filled(block, true);
            for (pointer, value) in settings {
                let steps: Vec<&str> = pointer.split('/').skip(1).collect();
                set(&mut body, block, &steps, value)?;
            }
            Some(body)
        };
        let (keeps, breaks) = (body(&keeps)?, body(&breaks)?);
        let mut others = rules.iter().filter(|it| it["in"] == id && *it != rule);
        (!others.any(|other| is_in_the_way(other, &breaks, rule))).then_some(Self {
            rule,
            keyword,
            type_name,
            keeps,
            breaks,
            is_exact: rule.get("one_of").is_some(),
        })
    }
}

/// Whether `body` breaks the combination `other` in a field on the way to those of `rule`.
fn is_in_the_way(other: &Value, body: &Value, rule: &Value) -> bool {
    let tests = ["requires", "conflicts_with", "exactly_one_of"];
    let fields = |rule: &Value| -> Vec<String> {
        let listed = tests.iter().chain(&["at_least_one_of"]);
        let listed = listed.flat_map(|it| rule[it].as_array()).flatten();
        let at = rule["at"].as_str().unwrap_or_default();
        let all = listed.chain([&rule["when"]]).filter_map(Value::as_str);
        all.map(|it| format!("{at}{it}")).collect()
    };
    let is_set = |it: &&String| body.pointer(&it.replace('*', "0")).is_some();
    let (theirs, mut ours) = (fields(other), fields(rule));
    ours.extend(rule["at"].as_str().map(str::to_owned));
    let set = theirs.iter().filter(is_set).count();
    let is_broken = match tests.into_iter().find(|it| other.get(it).is_some()) {
        Some("requires") => set < theirs.len() && theirs.last().iter().any(is_set),
        Some(_) => set > 1,
        None => false,
    };
    is_broken && (theirs.iter().filter(is_set)).any(|it| ours.iter().any(|own| own.starts_with(it)))
}

/// What a block that keeps the rule sets, and what one that breaks it does.
fn settings(rule: &Value) -> Option<(Settings, Settings)> {
    let at = rule["at"].as_str()?;
    let Some((keeps, breaks)) = values(rule) else {
        return combinations(rule, at);
    };
    let is_excepted = rule["except"]
        .as_array()
        .is_some_and(|it| it.contains(&breaks));
    let setting = |value: Value| match (rule["keys"] == true, value.as_str()) {
        (true, Some(key)) => vec![(at.to_owned(), json!({key: "1"}))],
        _ => vec![(at.to_owned(), value)],
    };
    (!is_excepted).then(|| (setting(keeps), setting(breaks)))
}

fn values(rule: &Value) -> Option<(Value, Value)> {
    let text = |length: u64| json!("q".repeat(length as usize));
    let moved = |limit: &Value, by: i64| match limit.as_i64() {
        Some(limit) => Some(json!(limit + by)),
        None => Some(json!(limit.as_f64()? + by as f64)),
    };
    let strange = |pattern: &Value, matches: bool| {
        let regex = regex_lite::Regex::new(pattern.as_str()?).ok()?;
        let found = STRANGE.into_iter().find(|it| regex.is_match(it) == matches);
        Some((Value::Null, json!(found?)))
    };
    members(rule).find_map(|(test, argument)| match &**test {
        "one_of" => {
            let last = argument.as_array()?.last()?;
            let wrong = last.as_str().map(|it| json!(format!("Q{it}")));
            Some((last.clone(), wrong.or_else(|| moved(last, 3))?))
        }
        "none_of" => Some((Value::Null, argument.as_array()?.last()?.clone())),
        "min" => Some((argument.clone(), moved(argument, -3)?)),
        "max" => Some((argument.clone(), moved(argument, 3)?)),
        "above" => Some((moved(argument, 1)?, moved(argument, -3)?)),
        "below" => Some((moved(argument, -1)?, moved(argument, 3)?)),
        "multiple_of" => Some((argument.clone(), json!(argument.as_f64()? * 2.25))),
        "min_length" => Some((text(argument.as_u64()?), text(argument.as_u64()? - 1))),
        "max_length" => Some((text(argument.as_u64()?), text(argument.as_u64()? + 3))),
        "pattern" => strange(argument, false),
        "not_pattern" => strange(argument, true),
        // A required field cannot be left out, and what stands in for it is no base64.
        "format" if argument == "base64" => Some((json!("cQ=="), json!(STRANGE[0]))),
        "format" => Some((Value::Null, json!(STRANGE[0]))),
        _ => None,
    })
}

fn combinations(rule: &Value, at: &str) -> Option<(Settings, Settings)> {
    let tests = [
        "conflicts_with",
        "requires",
        "exactly_one_of",
        "at_least_one_of",
    ];
    let (test, listed) = (tests.into_iter()).find_map(|it| Some((it, rule[it].as_array()?)))?;
    let listed: Vec<&str> = listed.iter().filter_map(Value::as_str).collect();
    let with = |set: &[&str]| {
        let fields = rule["when"].as_str().into_iter().chain(set.iter().copied());
        let pointers = fields.map(|it| format!("{at}{it}")).chain([at.to_owned()]);
        pointers.map(|it| (it, json!(true))).collect()
    };
    let last = &listed[listed.len().checked_sub(1)?..];
    Some(match test {
        "conflicts_with" => (with(&[]), with(last)),
        "requires" => (with(&listed), with(&[])),
        _ => (with(last), with(&[])),
    })
}

/// The body of a block or of a nested type, with what it requires. Only at the top can that be
/// unknown, since the SDK does not look into a block that has anything unknown.
fn filled(block: &Value, is_top: bool) -> Value {
    let mut body = Map::new();
    for (name, attribute) in members(&block["attributes"]).filter(|it| it.1["required"] == true) {
        let value = if is_top {
            json!(UNKNOWN)
        } else {
            any_value(attribute)
        };
        body.insert(name.clone(), value);
    }
    for (name, nested) in members(&block["block_types"]) {
        if let Some(count @ 1..) = nested["min_items"].as_u64() {
            let one = filled(&nested["block"], false);
            let value = if count == 1 {
                one
            } else {
                json!(vec![one; count as usize])
            };
            body.insert(name.clone(), value);
        }
    }
    body.into()
}

fn any_value(attribute: &Value) -> Value {
    let collected = |mode: &Value, item| match mode.as_str() {
        Some("list" | "set") => json!([item]),
        Some("map") => json!({"key": item}),
        _ => item,
    };
    match (attribute.get("nested_type"), &attribute["type"]) {
        (Some(nested), _) => collected(&nested["nesting_mode"], filled(nested, false)),
        (_, ty) if ty[0] == "object" => members(&ty[1])
            .map(|(it, _)| (it.clone(), Value::Null))
            .collect(),
        (_, ty) if ty.is_array() => collected(&ty[0], any_value(&json!({"type": ty[1]}))),
        (_, ty) if ty == "bool" => json!(true),
        _ => json!("1"),
    }
}

/// Puts `value` at `steps`, where `true` stands for any value. `None` if it cannot be there.
fn set(body: &mut Value, block: &Value, steps: &[&str], value: &Value) -> Option<()> {
    let Some((&name, rest)) = steps.split_first() else {
        return Some(());
    };
    let (attribute, nested) = (
        block["attributes"].get(name),
        block["block_types"].get(name),
    );
    let fresh = attribute
        .map(any_value)
        .or_else(|| Some(filled(&nested?["block"], false)))?;
    if value.is_null() && matches!(rest, [] | ["*"]) {
        return Some(());
    }
    let mut place = body.as_object_mut()?.entry(name).or_insert(json!(UNKNOWN));
    if *place == UNKNOWN {
        *place = fresh;
    }
    let (is_each, rest) = rest
        .strip_prefix(&["*"])
        .map_or((false, rest), |it| (true, it));
    if is_each && (attribute.is_some() || place.is_array()) {
        place = match place {
            Value::Array(items) => items.first_mut()?,
            other => other.get_mut("key")?,
        };
    }
    if rest.is_empty() {
        if *value != true {
            *place = value.clone();
        }
        return Some(());
    }
    let inner = nested
        .map(|it| &it["block"])
        .or(attribute.and_then(|it| it.get("nested_type")));
    set(place, inner?, rest, value)
}
