//! What a stack's state holds.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::super::diagnostic::{Attempt, Diagnostic};
use super::super::outcome::OutputValue;
use super::super::parts::Part;
use super::super::process::Process;
use super::Terraform;

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    resources: Vec<IgnoredAny>,
    outputs: BTreeMap<String, IgnoredAny>,
    /// OpenTofu has this in place of the others in a file that it encrypts.
    encrypted_data: Option<IgnoredAny>,
}

/// What cannot be read is taken to hold something.
fn holds_anything(state: &[u8]) -> bool {
    let is_empty =
        |it: State| it.resources.is_empty() && it.outputs.is_empty() && it.encrypted_data.is_none();
    !state.trim_ascii().is_empty() && !serde_json::from_slice(state).is_ok_and(is_empty)
}

pub(in super::super) fn holds_local_state(part: &Part) -> bool {
    let state = part.entry.local_state.as_ref().map(std::fs::read);
    state.is_some_and(|state| state.is_ok_and(|state| holds_anything(&state)))
}

impl Terraform<'_> {
    /// Whether the stack has been applied, and not destroyed since.
    pub fn has_state(&self, part: &Part) -> Attempt<bool> {
        self.init(part)?;
        Ok(holds_anything(
            self.read(part, "state pull", None)?.as_bytes(),
        ))
    }

    /// Sensitive ones have their values too, which are hidden from then on. The arguments after
    /// `--` apply if the outputs are what the command `is_asked_for`.
    pub fn outputs(
        &self,
        part: &Part,
        is_asked_for: bool,
    ) -> Attempt<BTreeMap<String, OutputValue>> {
        self.init(part)?;
        let mut command = self.command(part, "output -no-color -json");
        if is_asked_for {
            command.args(self.arguments.for_output());
        }
        let finished = self.session.run(Process::new(command))?;
        let text = self.succeeded(part, "output", finished)?;
        let outputs: BTreeMap<String, OutputValue> = serde_json::from_str(&text)
            .map_err(|_| Diagnostic::error("cannot read the outputs that the tool printed"))?;
        for output in outputs.values().filter(|it| it.sensitive) {
            self.session.secrets().add_value(&output.value);
        }
        Ok(outputs)
    }

    /// Learns the secrets that providers made, such as a password, which an error can quote.
    pub(super) fn learn_state(&self, part: &Part) {
        // If the state cannot be read, then no provider has been given anything from it.
        let Ok(state) = self.read_json::<Value>(part, "show -no-color -json", None) else {
            return;
        };
        let mut modules = vec![&state["values"]["root_module"]];
        while let Some(module) = modules.pop() {
            modules.extend(module["child_modules"].as_array().into_iter().flatten());
            for resource in module["resources"].as_array().into_iter().flatten() {
                let ty = resource["type"].as_str().unwrap_or_default();
                (self.session.secrets()).add_resource(
                    ty,
                    &resource["values"],
                    &resource["sensitive_values"],
                );
            }
        }
    }
}
