// Renders the case that the arguments name, and prints the outcome as JSON. The text of a file with
// `fn case` follows this one.

use ironform::kubernetes::helm::{ChartValues, Release};
use ironform::kubernetes::{from_yaml_file, to_yaml};
use ironform::prelude::*;
use serde_json::json;

const VERSION: &str = "1.33.2";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, namespace, file] = [0, 1, 2].map(|at| arguments.get(at).map_or("", String::as_str));
    let mut chart = Chart::new();
    let outcome = case(name, namespace, file, &mut chart).and_then(|()| chart.to_yaml());
    let describe = |it: &ironform::Problem| json!({"name": it.name(), "text": it.to_string()});
    let warnings: Vec<_> = chart.warnings().iter().map(describe).collect();
    let printed = match outcome {
        Ok(yaml) => json!({"yaml": yaml, "warnings": warnings}),
        Err(error) => json!({"error": describe(&error.problems()[0]), "left": chart.to_yaml().ok()}),
    };
    println!("{printed}");
}

/// A release with the values in a file, which go through their type and must lose nothing there.
fn from_file<V: ChartValues>(file: &str) -> ironform::Result<Release> {
    let values: V = from_yaml_file(file)?.remove(0);
    let data = |text: &str| {
        ironform::kubernetes::from_yaml::<Dynamic>(text).map(|it| serde_json::to_value(it).unwrap())
    };
    let original = std::fs::read_to_string(file).unwrap();
    assert_eq!(data(&to_yaml(&values)?)?, data(&original)?, "{file}");
    Ok(Release::new("web", VERSION, values))
}
