//! Passes each text in a JSON list on standard input through the runtime, in the way that the
//! argument names, and prints a list of `{"ok": …}` and `{"error": …}`.

use std::collections::BTreeMap;

use ironform::kubernetes::{Patch, Target, from_yaml, to_yaml};
use ironform::prelude::*;
use ironform_k8s::Object;
use ironform_k8s::core::v1::ConfigMap;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let way = std::env::args().nth(1).unwrap_or_default();
    let texts: Vec<String> = serde_json::from_reader(std::io::stdin().lock())?;
    let outcome = |text: &String| match pass(&way, text) {
        Ok(value) => json!({"ok": value}),
        Err(error) => json!({"error": error.to_string()}),
    };
    println!("{}", Value::from_iter(texts.iter().map(outcome)));
    Ok(())
}

fn pass(way: &str, text: &str) -> Result<Value> {
    let mut chart = Chart::new();
    match way {
        "read-typed" => return Ok(serde_json::to_value(from_yaml::<Object>(text)?)?),
        "through-yaml" => {
            let read = from_yaml::<Object>(text)?;
            let written = read.iter().map(to_yaml).collect::<ironform::Result<Vec<_>>>()?;
            return Ok(serde_json::to_value(from_yaml::<Object>(&written.join("---\n"))?)?);
        }
        "write-dir" => {
            let [yaml, folder]: [String; 2] = serde_json::from_str(text)?;
            chart.include_yaml(&yaml)?;
            chart.write_dir(folder)?;
        }
        "merge" => {
            let [object, patch]: [Value; 2] = serde_json::from_str(text)?;
            chart.include_yaml(&object.to_string())?;
            chart.patch(Target::all(), Patch::strategic(patch));
            return Ok(chart.to_values()?.remove(0));
        }
        "overlay" => {
            let (folder, namespace, images): (String, Option<String>, Vec<[String; 2]>) =
                serde_json::from_str(text)?;
            chart.include(folder)?;
            namespace.into_iter().for_each(|it| chart.move_to_namespace(it));
            images.into_iter().for_each(|[name, image]| chart.set_image(name, image));
            return Ok(chart.to_values()?.into());
        }
        "read-untyped" => return Ok(serde_json::to_value(from_yaml::<Dynamic>(text)?)?),
        "add" => from_yaml::<Object>(text)?.into_iter().for_each(|object| _ = chart.add(object)),
        "include" => chart.include_yaml(text)?,
        "include-in-namespace" => {
            chart = chart.namespace("given");
            chart.include_yaml(text)?;
            return Ok(chart.to_values()?.into());
        }
        "warnings" => {
            chart.include_yaml(text)?;
            return Ok(chart.warnings().iter().map(ToString::to_string).collect());
        }
        "config-map" => {
            let data: BTreeMap<String, String> = serde_json::from_str(text)?;
            chart.add(ConfigMap::builder().metadata_with(|m| m.name("strings")).data(data));
        }
        _ => panic!("there is no way called `{way}`"),
    }
    Ok(chart.to_yaml()?.into())
}
