//! The PUT operations of a spec, each of which creates a resource.

use std::collections::HashSet;

use serde_json::Value;

use super::paths::{Part, ResourcePath};
use crate::error::{Error, Place, Result};
use crate::model::{AzureScope, Rule};
use crate::read::azure::names::TypeName;
use crate::read::openapi::{Dialect, Documents, Shape, is_open_azure_enum, keyword_rules};

/// How many resource types the enums in one path may stand for. DNS records need a dozen.
const MAX_TYPES_PER_PATH: usize = 256;

pub(super) struct Put {
    pub name: TypeName,
    pub scope: Option<AzureScope>,
    /// The names that the resource can have; empty for any.
    pub names: Vec<String>,
    pub takes_other_names: bool,
    /// What the path's parameter demands of the name.
    pub name_rules: Vec<Rule>,
    pub place: Place,
    pub schemas: Result<Schemas>,
}

#[derive(Clone, Default)]
pub(super) struct Schemas {
    pub request: Option<Place>,
    pub response: Option<Place>,
}

pub(super) fn puts(documents: &mut Documents, root: &Place, version: &str) -> Result<Vec<Put>> {
    let mut puts = Vec::new();
    for table in ["paths", "x-ms-paths"].map(|key| root.child(key)) {
        let mut templates: Vec<String> = match documents.get(&table) {
            None => continue,
            Some(Value::Object(paths)) => paths.keys().cloned().collect(),
            Some(_) => return Err(Error::at(table, "expected an object of paths")),
        };
        templates.sort();
        for template in templates {
            let item = table.child(&template);
            if documents.get(&item.child("put")).is_some()
                && let Some(path) = ResourcePath::parse(&template)
            {
                puts.extend(read_put(documents, &item, &path, version));
            }
        }
    }
    // Files of shared definitions have versions such as `3.0`, so only a PUT needs a real one.
    if !is_api_version(version) {
        let message = format!("`{version}` is not an API version");
        let error = Error::at(root.child("info").child("version"), message)
            .help("Azure's are dates such as \"2024-03-01\" or \"2024-03-01-preview\"");
        for put in &mut puts {
            put.schemas = Err(error.clone());
        }
    }
    Ok(puts)
}

fn is_api_version(text: &str) -> bool {
    let outline = text
        .chars()
        .map(|c| if c.is_ascii_digit() { '0' } else { c });
    outline.collect::<String>().starts_with("0000-00-00")
}

/// More than one where a type in the path is a parameter with an `enum`.
fn read_put(
    documents: &mut Documents,
    item: &Place,
    path: &ResourcePath<'_>,
    version: &str,
) -> Vec<Put> {
    let parameters = parameters(documents, item);
    let known = parameters.as_deref().unwrap_or_default();
    let parameter = |name: &str| {
        let mut all = known.iter().filter_map(|place| documents.get(place));
        let parameter = all.find(|it| it["in"] == "path" && it["name"] == name);
        parameter.unwrap_or(&Value::Null)
    };
    let choices = |part: Part<'_>| match part {
        Part::Fixed(text) => (vec![text.to_owned()], false),
        Part::Parameter(name) => {
            let parameter = parameter(name);
            let listed = parameter["enum"].as_array().into_iter().flatten();
            let values: Vec<_> = listed.filter_map(Value::as_str).map(String::from).collect();
            let open = is_open_azure_enum(parameter.get("x-ms-enum"), values.len());
            (values, open)
        }
    };
    let mut types: Vec<Vec<String>> = vec![Vec::new()];
    for &part in &path.types {
        let (words, _) = choices(part);
        let longer = types.iter().flat_map(|start| {
            let words = words.iter().filter(|word| !word.is_empty());
            words.map(|word| [start, std::slice::from_ref(word)].concat())
        });
        types = longer.take(MAX_TYPES_PER_PATH + 1).collect();
    }
    let (names, takes_other_names) = choices(path.name);
    let name_rules = match path.name {
        Part::Parameter(name) => {
            keyword_rules(parameter(name), Dialect::Azure, Shape::Other, "/name")
        }
        Part::Fixed(_) => Vec::new(),
    };
    let mut schemas = parameters.and_then(|all| schemas(documents, item, &all));
    if types.len() > MAX_TYPES_PER_PATH {
        let message = format!("this path stands for over {MAX_TYPES_PER_PATH} resource types");
        schemas = Err(Error::at(item.clone(), message));
    }
    let put = |segments| Put {
        name: TypeName {
            provider: path.provider.to_owned(),
            segments,
            api_version: version.to_owned(),
        },
        scope: path.scope,
        names: names.clone(),
        takes_other_names,
        name_rules: name_rules.clone(),
        place: item.child("put"),
        schemas: schemas.clone(),
    };
    types.into_iter().map(put).collect()
}

/// The operation's own come first, since they override the path's.
fn parameters(documents: &mut Documents, item: &Place) -> Result<Vec<Place>> {
    let mut all = Vec::new();
    for list in [item.child("put"), item.clone()].map(|owner| owner.child("parameters")) {
        let count = match documents.get(&list) {
            None => 0,
            Some(Value::Array(parameters)) => parameters.len(),
            Some(_) => return Err(Error::at(list, "expected a list of parameters")),
        };
        for index in 0..count {
            all.push(follow(documents, list.child(index))?);
        }
    }
    Ok(all)
}

fn schemas(documents: &mut Documents, item: &Place, parameters: &[Place]) -> Result<Schemas> {
    let is_body = |place: &&Place| documents.get(place).is_some_and(|it| it["in"] == "body");
    let mut schemas = Schemas::default();
    if let Some(body) = parameters.iter().find(is_body) {
        schemas.request = Some(follow(documents, body.child("schema"))?);
    }
    // A PUT that takes long answers with no body; a later GET has it.
    for (method, status) in [("put", 200), ("put", 201), ("get", 200), ("put", 202)] {
        let response = item.child(method).child("responses").child(status);
        let schema = follow(documents, response)?.child("schema");
        if documents.get(&schema).is_some() {
            schemas.response = Some(follow(documents, schema)?);
            break;
        }
    }
    Ok(schemas)
}

/// Where the `$ref`s from `place` on lead, or else `place`.
pub(super) fn follow(documents: &mut Documents, mut place: Place) -> Result<Place> {
    let mut seen = HashSet::new();
    while let Some(reference) = documents.get(&place).and_then(|it| it["$ref"].as_str()) {
        let reference = reference.to_owned();
        if !seen.insert(place.clone()) {
            return Err(Error::at(
                place,
                "this is defined as itself, through a cycle of `$ref`s",
            ));
        }
        place = documents.resolve(&place, &reference)?.ok_or_else(|| {
            Error::at(place, format!("`{reference}` is not a local file"))
                .help("nothing is fetched from the network; refer to a copy by its relative path")
        })?;
    }
    Ok(place)
}
