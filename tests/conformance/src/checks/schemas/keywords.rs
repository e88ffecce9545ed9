//! Values on both sides of each keyword, format and CEL function that a CRD can have.

use serde_json::{Map, Value, json};

use super::verdicts::{self, Case};
use crate::harness::{Context, Result, at_least, files};

const FIELDS: &str = include_str!("../../../programs/crd_keywords.yaml");

pub fn check(context: &Context) -> Result {
    let out = context.scratch("schemas-crd-keywords")?;
    let options = serde_saphyr::options! { strict_booleans: true };
    let file: Value = serde_saphyr::from_str_with_options(FIELDS, options)?;
    let (mut properties, mut cases) = (Map::new(), Vec::new());
    for (name, field) in file["fields"].as_object().into_iter().flatten() {
        properties.insert(name.clone(), schema(field));
        for value in field["values"].as_array().into_iter().flatten() {
            cases.push(Case {
                crate_name: "keywords".to_owned(),
                original: sample(json!({})),
                patch: json!([{"op": "add", "path": format!("/spec/{name}"), "value": value}]),
                object: sample(json!({name: value})),
            });
        }
    }
    let crd = out.join("crd.json");
    files::write(&crd, definition(properties).to_string())?;
    super::install(context, &crd)?;
    let verdicts = verdicts::judge(context, &out, &[("keywords".to_owned(), crd)], &cases)?;

    let (mut accepted, mut refused, mut misses) = (0, 0, String::new());
    for (case, verdict) in cases.iter().zip(&verdicts) {
        let is_refused = |said: &Option<Vec<_>>| said.as_ref().is_none_or(|it| !it.is_empty());
        match &verdict.server {
            None => accepted += 1,
            Some(_) if verdict.chart.iter().all(is_refused) => refused += 1,
            Some(objection) => misses += &format!("{}{objection}\n", case.object["spec"]),
        }
    }
    files::write(out.join("missed.txt"), &misses)?;
    println!(
        "        values that only the server refuses: {}",
        misses.lines().count()
    );
    at_least("values that both accept", accepted, 181)?;
    at_least("values that both refuse", refused, 156)
}

/// A field's entry is its schema, with `values` and with `rule` for one CEL rule.
fn schema(field: &Value) -> Value {
    let mut schema = field.as_object().cloned().unwrap_or_default();
    schema.remove("values");
    if let Some(rule) = schema.remove("rule") {
        schema.insert("x-kubernetes-validations".into(), json!([{"rule": rule}]));
    }
    schema.into()
}

fn sample(spec: Value) -> Value {
    json!({
        "apiVersion": "keywords.example.com/v1",
        "kind": "Sample",
        "metadata": {"name": "sample"},
        "spec": spec,
    })
}

fn definition(properties: Map<String, Value>) -> Value {
    let spec = json!({"type": "object", "properties": properties});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "samples.keywords.example.com"},
        "spec": {
            "group": "keywords.example.com",
            "names": {"kind": "Sample", "plural": "samples"},
            "scope": "Namespaced",
            "versions": [{
                "name": "v1", "served": true, "storage": true,
                "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}},
            }],
        },
    })
}
