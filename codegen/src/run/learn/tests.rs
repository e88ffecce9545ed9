//! The learner against made-up validators, some of whose messages say more than they do.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::learn_through;
use crate::error::Result;
use crate::input::{Input, SourceFile};
use crate::model::Model;
use crate::read;
use crate::run::workspace::Diagnostic;

type Arguments = BTreeMap<String, Value>;

/// The errors in one argument, given all those of its block. An unknown one is null.
type Validator<'a> = &'a dyn Fn(&str, &Arguments) -> Vec<String>;

fn validate(files: &[(String, String)], validator: Validator<'_>) -> Result<Vec<Diagnostic>> {
    let assignment = |line: &str| {
        let (name, value) = line.split_once(" = ")?;
        Some((name.to_owned(), value.to_owned()))
    };
    let all_lines = files.iter().flat_map(|(_, text)| text.lines());
    let locals: BTreeMap<_, _> = all_lines.filter_map(assignment).collect();
    let mut diagnostics = Vec::new();
    for (file, text) in files {
        let (mut arguments, mut header) = (Arguments::new(), None);
        for (line, number) in text.lines().zip(1..) {
            if line.starts_with("resource ") {
                (arguments, header) = (Arguments::new(), Some(number));
            } else if let Some((name, value)) = assignment(line) {
                let local = value
                    .strip_prefix("(local.")
                    .map(|it| &locals[it.trim_end_matches(')')]);
                arguments.insert(name, local.unwrap_or(&value).parse().unwrap_or_default());
            } else if let Some(header) = header.take() {
                for name in ["a", "b", "n"] {
                    let start = format!("{name} = ");
                    let mut block = text.lines().zip(1..).take(number).skip(header);
                    let line = block
                        .find(|it| it.0.starts_with(&start))
                        .map_or(header, |it| it.1);
                    diagnostics.extend(validator(name, &arguments).into_iter().map(|text| {
                        let place = Some((file.clone(), line));
                        Diagnostic { text, place }
                    }));
                }
            }
        }
    }
    Ok(diagnostics)
}

/// The rules of a resource with the strings `a` and `b`, and the number `n`.
fn learnt(validator: Validator<'_>) -> Value {
    let optional = |ty| json!({"type": ty, "optional": true});
    let attributes =
        json!({"a": optional("string"), "b": optional("string"), "n": optional("number")});
    let model = model(json!({"attributes": attributes}));
    let rules = learn_through(&|files| validate(files, validator), &model, &|_| Ok(())).unwrap();
    rules.into_iter().map(|(_, rule)| json!(rule)).collect()
}

fn model(block: Value) -> Model {
    let resources = json!({"demo_thing": {"block": block}});
    let providers = json!({"acme/demo": {"resource_schemas": resources}});
    let dump = json!({"format_version": "1.0", "provider_schemas": providers}).to_string();
    let input = Input {
        file: SourceFile::decode(Path::new("demo.json"), dump.as_bytes()).unwrap(),
        in_folder: false,
    };
    read::read(&read::recognise(vec![input]).unwrap(), None, None).unwrap()
}

/// The rules of a string whose validator gives `messages` unless it `accepts` the value.
fn of_text(messages: &[&str], accepts: fn(&str) -> bool) -> Value {
    learnt(
        &|name, arguments| match arguments.get(name).and_then(Value::as_str) {
            Some(text) if name == "a" && !accepts(text) => {
                let message = |it: &&str| format!("{it}, got {text}\n");
                messages.iter().map(message).collect()
            }
            _ => Vec::new(),
        },
    )
}

fn of_number(message: &str, accepts: fn(f64) -> bool) -> Value {
    learnt(
        &|name, arguments| match arguments.get(name).and_then(Value::as_f64) {
            Some(number) if !accepts(number) => vec![format!("{message}, got {number}\n")],
            _ => Vec::new(),
        },
    )
}

const LISTED: &str = r#"expected a to be one of ["ON" "OFF"]"#;

#[test]
fn a_provider_that_tells_nothing_has_no_rules() {
    assert_eq!(learnt(&|_, _| Vec::new()), json!([]));
    assert_eq!(of_text(&["no"], |_| false), json!([]));
}

#[test]
fn lists_inside_each_other_do_not_double_a_trial_at_each_level() {
    let nest =
        |block, _| json!({"block_types": {"inner": {"nesting_mode": "list", "block": block}}});
    let longest = std::cell::Cell::new(0);
    let validate = |files: &[(String, String)]| {
        let blocks = files.iter().flat_map(|(_, text)| text.split("resource "));
        longest.set(blocks.fold(longest.get(), |most, it| most.max(it.lines().count())));
        Ok(Vec::new())
    };
    learn_through(
        &validate,
        &model((0..12).fold(json!({}), nest)),
        &|_| Ok(()),
    )
    .unwrap();
    assert!((24..=100).contains(&longest.get()), "{longest:?}");
}

#[test]
fn a_list_is_held_to_what_the_provider_does() {
    assert_eq!(
        of_text(&[LISTED], |it| ["ON", "OFF"].contains(&it)),
        json!([{"at": "/a", "one_of": ["OFF", "ON"]}])
    );
    assert_eq!(
        of_text(&[LISTED], |it| ["on", "off", ""]
            .contains(&&*it.to_lowercase())),
        json!([{"at": "/a", "one_of": ["OFF", "ON"], "ignore_case": true, "except": [""]}])
    );
    let takes_more = |it: &str| it.starts_with("ON") || it.starts_with("OFF");
    assert_eq!(of_text(&[LISTED], takes_more), json!([]));
}

#[test]
fn one_of_several_alternatives_is_no_rule() {
    let messages = [LISTED, "expected a to be a name that we know"];
    let rules = of_text(&messages, |it| ["ON", "OFF", "hidden"].contains(&it));
    assert_eq!(rules, json!([{"at": "/a", "min_length": 1}]));
}

#[test]
fn limits_are_tried_on_both_sides() {
    let message = "expected n to be in the range (1 - 10)";
    assert_eq!(
        of_number(message, |it| (1.0..=10.0).contains(&it)),
        json!([{"at": "/n", "min": 1}, {"at": "/n", "max": 10}])
    );
    assert_eq!(
        of_number(message, |it| (1.0..=20.0).contains(&it) || it == -1.0),
        json!([{"at": "/n", "min": 1, "except": [-1]}])
    );
    assert_eq!(
        of_number("n must be positive", |it| it > 0.0),
        json!([{"at": "/n", "above": 0}])
    );
}

#[test]
fn only_a_complaint_of_its_type_makes_a_number_whole() {
    for message in [
        "Attribute must be a whole number",
        "Value is not an integer",
    ] {
        assert_eq!(
            of_number(message, |it| it.fract() == 0.0),
            json!([{"at": "/n", "multiple_of": 1}])
        );
    }
    assert_eq!(of_number("no", |it| it.fract() != 0.5), json!([]));
}

#[test]
fn a_pattern_gets_the_anchors_that_the_validator_has() {
    let message = r#""a" doesn't match regexp "[a-z]+""#;
    assert_eq!(
        of_text(&[message], |it| !it.is_empty()
            && it.bytes().all(|it| it.is_ascii_lowercase())),
        json!([{"at": "/a", "pattern": "^(?:[a-z]+)$"}])
    );
}

#[test]
fn a_length_is_in_bytes_or_in_characters() {
    let message = "expected length of a to be in the range (0 - 1,024)";
    assert_eq!(
        of_text(&[message], |it| it.len() <= 1024),
        json!([{"at": "/a", "max_length": 1024, "bytes": true}])
    );
    assert_eq!(
        of_text(&[message], |it| it.chars().count() <= 1024),
        json!([{"at": "/a", "max_length": 1024}])
    );
}

#[test]
fn a_format_is_kept_only_if_its_neighbours_are_refused() {
    let message = "expected a to contain a valid IP";
    assert_eq!(
        of_text(&[message], |it| it.parse::<std::net::IpAddr>().is_ok()),
        json!([{"at": "/a", "format": "ip"}])
    );
    assert_eq!(
        of_text(&[message], |it| it.contains('.')),
        json!([{"at": "/a", "min_length": 1}])
    );
}

#[test]
fn a_conflict_hides_no_other_rule() {
    let rules = learnt(&|name, arguments| match (name, arguments.get(name)) {
        ("a", Some(_)) if arguments.contains_key("b") => {
            vec!["Conflicting configuration arguments\n\"a\": conflicts with b".to_owned()]
        }
        ("a", Some(Value::String(text))) if text != "ON" && text != "OFF" => {
            vec![LISTED.to_owned()]
        }
        _ => Vec::new(),
    });
    let conflict = json!({"at": "", "when": "/a", "conflicts_with": ["/b"]});
    assert_eq!(
        rules,
        json!([{"at": "/a", "one_of": ["OFF", "ON"]}, conflict])
    );
}

#[test]
fn a_validator_that_crashes_costs_no_other_rule() {
    let rules = learnt(&|name, arguments| match (name, arguments.get(name)) {
        ("b", Some(value)) if value == "" => vec!["Plugin did not respond\n".to_owned()],
        ("a", Some(Value::String(text))) if text != "ON" && text != "OFF" => {
            vec![LISTED.to_owned()]
        }
        _ => Vec::new(),
    });
    assert_eq!(rules, json!([{"at": "/a", "one_of": ["OFF", "ON"]}]));
}
