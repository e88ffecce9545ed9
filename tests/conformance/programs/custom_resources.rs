//! Reads lines of `[crate, object, patch, patched]`, and prints for each what a chart says of
//! `patched` when it is typed, when it is included, and when it is made by applying the patch.
//!
//! The check that builds this puts an arm for each crate in place of the word in capitals.

use std::error::Error;

use ironform::kubernetes::{Bundle, Chart, Object, Patch, Target, from_yaml};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let (name, object, patch, patched): (String, Value, Value, Value) =
            serde_json::from_str(&line?)?;
        let verdicts = match name.as_str() {
            ARMS
            other => return Err(format!("this program has no case for `{other}`").into()),
        };
        println!("{}", verdicts?);
    }
    Ok(())
}

fn verdicts<O: Object>(object: &Value, patch: Value, patched: &Value) -> ironform::Result<Value>
where
    Bundle: From<Vec<O>>,
{
    let typed = |object: &Value| -> ironform::Result<Chart> {
        let mut chart = Chart::new();
        chart.add_all(from_yaml::<O>(&object.to_string())?);
        Ok(chart)
    };
    let mut including = Chart::new().kinds::<O>();
    including.include_yaml(&patched.to_string())?;
    let mut patching = typed(object)?;
    let kind = object["kind"].as_str().unwrap_or_default();
    patching.patch(Target::kind(kind), Patch::json(patch));
    Ok(json!([
        typed(patched).ok().map(|chart| problems(&chart)),
        problems(&including),
        problems(&patching),
    ]))
}

fn problems(chart: &Chart) -> Value {
    let mut problems = chart.warnings();
    if let Err(error) = chart.to_yaml() {
        problems.extend_from_slice(error.problems());
    }
    (problems.iter())
        .map(|it| json!([it.path(), it.message(), it.line().is_some()]))
        .collect()
}
