//! The layout of `types.json`: a list of nodes that refer to each other by position.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::model::AzureScope;

/// One struct for every kind of node: a tagged enum would lose the line numbers of errors.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Node {
    #[serde(rename = "$type")]
    pub kind: String,
    pub name: Option<String>,
    pub value: Option<String>,
    #[serde(default)]
    pub sensitive: bool,
    #[serde(default, alias = "baseProperties")]
    pub properties: IndexMap<String, Property>,
    pub additional_properties: Option<Link>,
    pub item_type: Option<Link>,
    pub min_length: Option<i64>,
    pub max_length: Option<i64>,
    pub pattern: Option<String>,
    pub min_value: Option<serde_json::Number>,
    pub max_value: Option<serde_json::Number>,
    pub discriminator: Option<String>,
    pub elements: Option<Elements>,
    pub body: Option<Link>,
    #[serde(default)]
    flags: u32,
    #[serde(default)]
    scope_type: u32,
    /// Newer files have these two in place of `flags` and `scope_type`.
    writable_scopes: Option<u32>,
    readable_scopes: Option<u32>,
}

impl Node {
    pub fn is_read_only_resource(&self) -> bool {
        self.flags & 1 != 0 || self.writable_scopes == Some(0)
    }

    /// Its limits, in the keywords of JSON Schema.
    pub fn keywords(&self) -> serde_json::Value {
        let (least, most) = match self.kind.as_str() {
            "ArrayType" => ("minItems", "maxItems"),
            _ => ("minLength", "maxLength"),
        };
        serde_json::json!({
            least: self.min_length,
            most: self.max_length,
            "pattern": self.pattern,
            "minimum": self.min_value,
            "maximum": self.max_value,
        })
    }

    pub fn has_limits(&self) -> bool {
        self.min_length.or(self.max_length).is_some()
            || self.pattern.is_some()
            || self.min_value.is_some()
            || self.max_value.is_some()
    }

    pub fn scopes(&self) -> Vec<AzureScope> {
        const BITS: [(u32, AzureScope); 5] = [
            (1, AzureScope::Tenant),
            (2, AzureScope::ManagementGroup),
            (4, AzureScope::Subscription),
            (8, AzureScope::ResourceGroup),
            (16, AzureScope::Extension),
        ];
        let writable = self.writable_scopes.filter(|&bits| bits != 0);
        let bits = writable.or(self.readable_scopes).unwrap_or(self.scope_type);
        let set = BITS.iter().filter(|(bit, _)| bits & bit != 0);
        let scopes: Vec<_> = set.map(|&(_, scope)| scope).collect();
        if scopes.len() == BITS.len() {
            return Vec::new();
        }
        scopes
    }

    /// The variants of a discriminated object, by the discriminator's value.
    pub fn variants(&self) -> impl Iterator<Item = (&String, &Link)> {
        match &self.elements {
            Some(Elements::Keyed(variants)) => Some(variants),
            _ => None,
        }
        .into_iter()
        .flatten()
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list or an object of references")]
pub(super) enum Elements {
    Listed(Vec<Link>),
    Keyed(IndexMap<String, Link>),
}

#[derive(Deserialize)]
pub(super) struct Property {
    #[serde(rename = "type")]
    pub ty: Link,
    #[serde(default)]
    flags: u32,
    pub description: Option<String>,
}

impl Property {
    pub fn is_required(&self) -> bool {
        self.flags & 1 != 0
    }

    pub fn is_read_only(&self) -> bool {
        self.flags & 2 != 0
    }

    pub fn is_write_only(&self) -> bool {
        self.flags & 4 != 0
    }
}

#[derive(Deserialize)]
pub(super) struct Link {
    #[serde(rename = "$ref")]
    pub target: String,
}

/// `index.json`, which says in which file each resource type is.
#[derive(Deserialize)]
pub(super) struct Index {
    pub resources: BTreeMap<String, Link>,
}
