//! Writes a stack for each provider, from the values in `PROVIDER.json`.

#![allow(deprecated)]

use ironform::generated::{Draft, private::Struct};
use ironform::terraform::Module;
use ironform::{Dynamic, Resource, Stack};
use serde_json::Value;

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Add = fn(&mut Stack, &str, &Value);

fn main() -> Outcome {
    // Each provider.
    Ok(())
}

fn write(provider: &str, types: &[(&str, Add)]) -> Outcome {
    let values: Value = std::fs::read_to_string(format!("{provider}.json"))?.parse()?;
    // A module each, because OpenTofu parses a whole file again for each thing that it reports in it.
    let mut root = Stack::new();
    for (address, add) in types {
        let mut stack = Stack::new();
        for name in ["minimal", "full"] {
            add(&mut stack, name, &values[address][name]);
        }
        let name = address.replace(' ', "_");
        write_both(&stack, &format!("{provider}/{name}"))?;
        root.add(&name, Module::new(format!("./{name}")));
    }
    write_both(&root, provider)
}

fn write_both(stack: &Stack, folder: &str) -> Outcome {
    stack.write_hcl(format!("hcl/{folder}"))?;
    Ok(stack.write_json(format!("json/{folder}"))?)
}

fn add<R: Resource + Struct>(stack: &mut Stack, name: &str, value: &Value) {
    stack.add(name, filled(Draft::new::<R>(), value).finish::<R>());
}

fn filled(mut draft: Draft, value: &Value) -> Draft {
    for (name, value) in value.as_object().into_iter().flatten() {
        draft = draft.set::<Dynamic, _>(name, value.clone());
    }
    draft
}
