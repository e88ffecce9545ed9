//! The output of `terraform providers schema -json`. False flags and empty maps are left out of it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Version {
    pub format_version: String,
}

#[derive(Deserialize)]
pub(super) struct Dump {
    pub format_version: String,
    #[serde(default)]
    pub provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Provider {
    pub provider: Schema,
    pub resource_schemas: BTreeMap<String, Schema>,
    pub data_source_schemas: BTreeMap<String, Schema>,
    pub ephemeral_resource_schemas: BTreeMap<String, Schema>,
    pub functions: BTreeMap<String, Function>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Schema {
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block {
    pub attributes: BTreeMap<String, Attribute>,
    pub block_types: BTreeMap<String, NestedBlock>,
    pub description: String,
    pub deprecated: bool,
    pub deprecation_message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Attribute {
    #[serde(rename = "type")]
    pub ty: Option<serde_json::Value>,
    pub nested_type: Option<Box<NestedType>>,
    pub description: String,
    pub deprecated: bool,
    pub deprecation_message: String,
    pub required: bool,
    pub optional: bool,
    pub sensitive: bool,
    pub write_only: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NestedType {
    pub attributes: BTreeMap<String, Attribute>,
    pub nesting_mode: String,
    pub min_items: u32,
    pub max_items: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NestedBlock {
    pub block: Block,
    pub nesting_mode: String,
    pub min_items: u32,
    pub max_items: u32,
}

#[derive(Deserialize)]
pub(super) struct Function {
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub description: String,
    pub deprecation_message: Option<String>,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub variadic_parameter: Option<Parameter>,
    pub return_type: serde_json::Value,
}

#[derive(Deserialize)]
pub(super) struct Parameter {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub is_nullable: bool,
    #[serde(rename = "type")]
    pub ty: serde_json::Value,
}
