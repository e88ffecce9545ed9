//! Sets values on the pinned providers' types by wire name, and says what writing makes of them.
//!
//! `cases.json` has a list of `{"type", "name", "value"}`, and `verdicts.json` gets the errors of
//! each. With the argument `write`, the cases are also written, whatever rules they break.

#![allow(deprecated)]

use std::collections::BTreeMap;

use ironform::generated::{Draft, private::Struct};
use ironform::terraform::{Module, raw};
use ironform::{Dynamic, Map, Problem, Resource, Stack};
use serde_json::{Value, json};

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Add = fn(&mut Stack, &str, &Value);

/// Each provider's name and version.
const PROVIDERS: &[(&str, &str)] = &[
    // Each provider.
];

const TYPES: &[(&str, Add)] = &[
    // Each type.
];

fn main() -> Outcome {
    let cases: Vec<Value> = serde_json::from_str(&std::fs::read_to_string("cases.json")?)?;
    let types: BTreeMap<&str, Add> = TYPES.iter().copied().collect();
    let mut stacks: BTreeMap<&str, Stack> = BTreeMap::new();
    let mut verdicts = Vec::new();
    for case in &cases {
        let [address, name] = ["type", "name"].map(|key| case[key].as_str().unwrap_or_default());
        let add = types.get(address).ok_or(format!("{address} is unknown"))?;
        let mut alone = Stack::new();
        add(&mut alone, name, &case["value"]);
        let error = alone.to_hcl().err();
        let problems = error.iter().flat_map(|error| error.problems());
        verdicts.push(problems.map(describe).collect::<Value>());
        add(stacks.entry(address).or_default(), name, &case["value"]);
    }
    std::fs::write("verdicts.json", Value::from(verdicts).to_string())?;
    match std::env::args().nth(1).as_deref() {
        Some("write") => write(stacks),
        _ => Ok(()),
    }
}

fn describe(problem: &Problem) -> Value {
    json!({
        "name": problem.name(),
        "path": problem.path(),
        "message": problem.message(),
        "has_line": problem.file() == Some(file!().as_ref()) && problem.line() == Some(ADDED_AT),
    })
}

/// A module for each type, because OpenTofu parses a whole file again for each thing that it reports in it.
fn write(mut stacks: BTreeMap<&str, Stack>) -> Outcome {
    for (provider, version) in PROVIDERS {
        let mut root = Stack::new();
        for (address, stack) in &mut stacks {
            if !address.contains(&format!(" {provider}_")) {
                continue;
            }
            // Under a range of versions, a broken rule is only a warning.
            let source = format!("hashicorp/{provider}");
            stack.require_provider(provider, &source, &format!("~> {version}"));
            let name = address.replace(' ', "_");
            write_both(stack, &format!("{provider}/{name}"))?;
            root.add(&name, Module::new(format!("./{name}")));
        }
        write_both(&root, provider)?;
    }
    Ok(())
}

fn write_both(stack: &Stack, folder: &str) -> Outcome {
    stack.write_hcl(format!("hcl/{folder}"))?;
    Ok(stack.write_json(format!("json/{folder}"))?)
}

const ADDED_AT: u32 = line!() + 2;
fn add<R: Resource + Struct>(stack: &mut Stack, name: &str, value: &Value) {
    stack.add(name, filled(Draft::new::<R>(), value).finish::<R>());
}

fn filled(mut draft: Draft, value: &Value) -> Draft {
    for (name, value) in value.as_object().into_iter().flatten() {
        draft = draft.set::<Dynamic, _>(name, dynamic(value));
    }
    draft
}

fn dynamic(value: &Value) -> ironform::Value<Dynamic> {
    use ironform::{IntoExpr, List};
    match value {
        Value::String(text) if text == "${var.unknown}" => {
            ironform::Value::new(raw::<Dynamic>("var.unknown"))
        }
        Value::Array(items) => {
            let items: List<Dynamic> = items.iter().map(dynamic).collect();
            ironform::Value::new(items.into_expr())
        }
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, it)| (key.clone(), dynamic(it)));
            ironform::Value::new(entries.collect::<Map<Dynamic>>().into_expr())
        }
        scalar => ironform::Value::new(scalar.clone()),
    }
}
