//! The values that one field was given, and what the provider said of each.

use serde_json::Value;

#[derive(Clone, Default)]
pub(super) struct Evidence {
    /// In the order of asking. A value with no error is accepted.
    observations: Vec<(Value, Vec<String>)>,
}

impl Evidence {
    pub fn record(&mut self, value: Value, errors: Vec<String>) {
        self.observations.push((value, errors));
    }

    /// `None` if it was not tried.
    pub fn accepts(&self, value: &Value) -> Option<bool> {
        let found = self.observations.iter().find(|(it, _)| it == value);
        found.map(|(_, errors)| errors.is_empty())
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Value> {
        let accepted = self.observations.iter().filter(|(_, it)| it.is_empty());
        accepted.map(|(value, _)| value)
    }

    pub fn refusals(&self) -> impl Iterator<Item = (&Value, &[String])> {
        let refused = self.observations.iter().filter(|(_, it)| !it.is_empty());
        refused.map(|(value, errors)| (value, &errors[..]))
    }

    /// Equal for two fields that have answered alike, word for word.
    pub fn fingerprint(&self) -> String {
        format!("{:?}", self.observations)
    }
}
