//! Tells from their content which reader some files are for.

use std::cell::Cell;
use std::fmt;

use rayon::prelude::*;
use serde::Deserializer;
use serde::de::{self, IgnoredAny};
use serde_json::Value;

use super::{azure, crd, json_schema, kubernetes};
use crate::error::{Error, Result};
use crate::input::{Input, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Provider,
    Kubernetes,
    Crd,
    JsonSchema,
    Azure,
}

/// Files of one kind; at least one.
pub(crate) struct Schemas {
    pub kind: Kind,
    pub files: Vec<SourceFile>,
}

type Recogniser = fn(&Value) -> bool;

/// The first that recognises one of a file's documents wins, so the least particular goes last.
const RECOGNISERS: &[(Kind, Recogniser)] = &[
    (Kind::Azure, azure::recognises),
    (Kind::Kubernetes, kubernetes::recognises),
    (Kind::Crd, crd::recognises),
    (Kind::JsonSchema, json_schema::recognises),
];

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Provider => "a Terraform provider's schema",
            Kind::Kubernetes => "a Kubernetes OpenAPI document",
            Kind::Crd => "a CRD",
            Kind::JsonSchema => "a JSON Schema",
            Kind::Azure => "an Azure schema",
        })
    }
}

const KNOWN: &str = "Ironform reads the output of `tofu providers schema -json`, Kubernetes \
    OpenAPI documents, CRDs, JSON Schemas, and Azure's types.json files and REST specs";

/// The one kind of schema among `inputs`, and the files of that kind.
///
/// Other files in a folder, such as examples, are passed over. A malformed one is not, since it
/// may be a damaged schema.
pub(crate) fn recognise(inputs: Vec<Input>) -> Result<Schemas> {
    let kinds: Vec<_> = inputs.par_iter().map(|input| of(&input.file)).collect();
    let mut found: Option<(Kind, Vec<SourceFile>)> = None;
    let mut passed_over = None;
    for (Input { file, in_folder }, kind) in inputs.into_iter().zip(kinds) {
        match (kind?, &mut found) {
            (None, _) if in_folder => passed_over = passed_over.or(Some(file.place())),
            (None, _) => {
                let message = "this is not a schema that Ironform knows";
                return Err(Error::at(file.place().at(1, 1), message).help(KNOWN));
            }
            (Some(kind), None) => found = Some((kind, vec![file])),
            (Some(kind), Some((first, files))) if kind == *first => files.push(file),
            (Some(kind), Some((first, files))) => {
                let other = files[0].path.display();
                let message = format!("this is {kind}, but {other} is {first}");
                return Err(Error::at(file.place(), message)
                    .help("a crate holds one kind of schema: generate each kind by itself"));
            }
        }
    }
    let found = found.map(|(kind, files)| Schemas { kind, files });
    found.ok_or_else(|| {
        let message = "neither this nor any file with it is a schema that Ironform knows";
        Error::at(passed_over.unwrap_or_default(), message).help(KNOWN)
    })
}

fn of(file: &SourceFile) -> Result<Option<Kind>> {
    if is_provider_dump(&file.text) {
        return Ok(Some(Kind::Provider));
    }
    let documents = file.documents()?;
    Ok((RECOGNISERS.iter())
        .find(|(_, recognises)| documents.iter().any(recognises))
        .map(|(kind, _)| *kind))
}

/// Stops at the telling key, which is near the start of what may be hundreds of megabytes.
fn is_provider_dump(text: &str) -> bool {
    struct Probe<'a>(&'a Cell<bool>);
    impl<'de> de::Visitor<'de> for Probe<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some(key) = map.next_key::<String>()? {
                if key == "provider_schemas" {
                    self.0.set(true);
                    break;
                }
                map.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }
    let found = Cell::new(false);
    // Stopping early is itself an error; real ones are for the reader to report.
    let _ = serde_json::Deserializer::from_str(text).deserialize_map(Probe(&found));
    found.get()
}
