//! The `x-ms-…` extensions that change a type or a field.

use serde_json::Value;

use super::merged::MergedSchema;
use crate::model::{Enum, Field, Presence};

/// Whether an `enum` of `count` values, with this `x-ms-enum`, allows others.
///
/// Without the extension, Azure's own tools take one value for a constant and more for examples.
pub(crate) fn is_open_azure_enum(extension: Option<&Value>, count: usize) -> bool {
    extension.map_or(count > 1, |extension| extension["modelAsString"] == true)
}

pub(super) fn refine_enum(schema: &MergedSchema, choice: &mut Enum) {
    let extension = schema.find(|node| node.data.extensions.get("x-ms-enum"));
    choice.open = is_open_azure_enum(extension, choice.values.len());
    let described = extension.and_then(|extension| extension["values"].as_array());
    for entry in described.into_iter().flatten() {
        let mut values = choice.values.iter_mut();
        if let Some(value) = values.find(|it| entry["value"] == it.value)
            && let Some(description) = entry["description"].as_str()
        {
            description.clone_into(&mut value.description);
        }
    }
}

pub(super) fn refine_field(schema: &MergedSchema, field: &mut Field) {
    field.sensitive |= schema.flag("x-ms-secret");
    let allowed = schema.find(|node| node.data.extensions.get("x-ms-mutability")?.as_array());
    if let Some(allowed) = allowed.filter(|allowed| !allowed.is_empty()) {
        if allowed.iter().all(|action| action == "read") {
            field.presence = Presence::Output;
        }
        field.write_only = allowed.iter().all(|action| action != "read");
    }
}
