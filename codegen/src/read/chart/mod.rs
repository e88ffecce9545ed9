//! A Helm chart's values, typed from its `values.schema.json`, its `values.yaml` and its subcharts.

mod defaults;
mod metadata;
mod partial;
mod schema;
#[cfg(test)]
mod tests;
mod widen;

use std::sync::Arc;

use serde_json::Value;

use super::{Kind, Schemas};
use crate::error::{Error, Place, Result};
use crate::input::chart::{Allowance, Archive, Comments, Files, values_in};
use crate::model::{
    Address, Chart, Composite, Definition, Docs, Family, Model, Object, Role, Rule,
};
pub(crate) use metadata::Metadata;

/// What globs and patches call the one definition, and what its type is named after.
const ID: &str = "values";

const MAX_SUBCHART_DEPTH: usize = 16;

pub(crate) fn schemas(archive: Archive) -> Result<Schemas> {
    Ok(Schemas {
        kind: Kind::Chart,
        files: vec![metadata::file(&archive.files)?],
        warnings: Vec::new(),
        archive: Some(archive),
    })
}

pub(super) fn read(archive: &Archive) -> Result<Model> {
    let files = &archive.files;
    let metadata = Metadata::of(files)?;
    if metadata.is_library() {
        let message = "this is a library chart, which renders nothing by itself";
        return Err(Error::at(Place::file(&files.path), message).help("add a chart that uses it"));
    }
    let mut reader = Reader::default();
    let (mut values, rules) = reader.values(files, &metadata, 0)?;
    for example in examples(files) {
        widen::object(&mut values, &example);
    }
    let description = format!(
        "The values of the Helm chart {} {}. What is left unset keeps the chart's default.\n\n{}",
        metadata.name, metadata.version, metadata.description
    );
    let definition = Definition {
        address: Address {
            namespace: Vec::new(),
            name: ID.to_owned(),
            owns_namespace: false,
        },
        service: None,
        role: Some(Role::Document),
        docs: Docs {
            description,
            ..Docs::default()
        },
        place: Place::file(&files.path),
        body: Ok(Composite::Object(Arc::new(values))),
        rules,
        warnings: Vec::from_iter(reader.remote_schema.clone()),
    };
    let mut model = Model::new(Family::Chart(Chart {
        name: metadata.name,
        version: metadata.version,
        archive: Arc::clone(&archive.bytes),
        reads_clock: reader.reads_clock,
        has_remote_schema: reader.remote_schema.is_some(),
    }));
    model.definitions.insert(ID.to_owned(), definition);
    Ok(model)
}

/// What is gathered from a chart and all its subcharts.
#[derive(Default)]
struct Reader {
    allowance: Allowance,
    reads_clock: bool,
    /// The warning about the first schema that refers to the network.
    remote_schema: Option<Error>,
}

impl Reader {
    fn values(
        &mut self,
        files: &Files,
        metadata: &Metadata,
        depth: usize,
    ) -> Result<(Object, Vec<Rule>)> {
        if depth > MAX_SUBCHART_DEPTH {
            let message = format!("subcharts are nested over {MAX_SUBCHART_DEPTH} deep here");
            return Err(Error::at(Place::file(&files.path), message)
                .help("make sure that no chart holds a copy of itself"));
        }
        self.reads_clock |= reads_clock(files);
        let stated = schema::read(files)?;
        self.remote_schema = self.remote_schema.take().or(stated.remote);
        let mut values = stated.values;

        let mut present = Vec::new();
        for subchart in files.subcharts(&mut self.allowance)? {
            let own = Metadata::of(&subchart)?;
            let (inner, _) = self.values(&subchart, &own, depth + 1)?;
            for key in metadata.keys_of(&own) {
                partial::add_subchart(&mut values, key, &inner, &own.description);
            }
            present.push(own.name);
        }
        // Helm looks for those of the outermost chart only.
        if depth == 0 {
            metadata.check_dependencies(files, &present)?;
        }

        if let Some(file) = files.text("values.yaml")? {
            let (documents, comments) = (values_in(&file)?, Comments::of(&file.text));
            if !documents.iter().all(Value::is_object) {
                return Err(
                    Error::at(file.place(), "a chart's values must be a mapping")
                        .help("write them as `key: value`"),
                );
            }
            for document in &documents {
                defaults::join(&mut values, document, &comments);
            }
            for document in &documents {
                widen::object(&mut values, document);
            }
        }
        Ok((values, stated.rules))
    }
}

/// The values in files such as `values-prod.yaml` and `ci/tls.yaml`. Helm reads none of them unless
/// it is asked to, so one that is no YAML does not make the chart faulty.
fn examples(files: &Files) -> Vec<Value> {
    let is_example = |name: &&str| {
        let is_helms = ["templates/", "charts/", "crds/"].map(|it| name.starts_with(it));
        (name.ends_with(".yaml") || name.ends_with(".yml"))
            && *name != "values.yaml"
            && !is_helms.contains(&true)
            && (name.contains("values") || name.starts_with("ci/"))
    };
    let names = files.iter().map(|(name, _)| name).filter(is_example);
    let read = |name| values_in(&files.text(name).ok()??).ok();
    names.filter_map(read).flatten().collect()
}

/// Whether a template may call `now`. A wrong yes costs a release under a second.
fn reads_clock(files: &Files) -> bool {
    let calls_now = |text: &str| {
        let actions = text.split("{{").skip(1);
        (actions.filter_map(|rest| Some(rest.split_once("}}")?.0)))
            .filter(|action| !action.trim_start_matches(['-', ' ']).starts_with("/*"))
            .flat_map(|action| action.split(|c: char| !c.is_alphanumeric()))
            .any(|word| word == "now")
    };
    (files
        .iter()
        .filter(|(name, _)| !name.starts_with("charts/")))
    .any(|(_, bytes)| calls_now(&String::from_utf8_lossy(bytes)))
}
