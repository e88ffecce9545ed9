//! Tells from their content which reader some files are for.

use std::cell::Cell;
use std::fmt;

use rayon::prelude::*;
use serde::Deserializer;
use serde::de::{self, IgnoredAny};
use serde_json::Value;

use super::{azure, crd, damaged, json_schema, kubernetes, module};
use crate::error::{Error, Result};
use crate::input::chart::Archive;
use crate::input::{self, Input, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Provider,
    Kubernetes,
    Crd,
    JsonSchema,
    Azure,
    Chart,
    Module,
}

/// Files of one kind; at least one.
#[derive(Clone)]
pub(crate) struct Schemas {
    pub kind: Kind,
    pub files: Vec<SourceFile>,
    /// About files that came with these, and should have been schemas too.
    pub warnings: Vec<Error>,
    /// The whole of a chart, whose only entry in `files` is its `Chart.yaml`.
    pub archive: Option<Archive>,
}

impl Schemas {
    /// What a pin records of them.
    pub fn checksum(&self) -> String {
        match &self.archive {
            Some(archive) => archive.checksum(),
            None => input::checksum(self.files.iter().map(|file| &*file.text)),
        }
    }
}

#[cfg(feature = "cli")]
impl Schemas {
    pub fn new(kind: Kind, files: Vec<SourceFile>) -> Self {
        Self {
            kind,
            files,
            warnings: Vec::new(),
            archive: None,
        }
    }
}

#[cfg(feature = "cli")]
impl Kind {
    /// The part of `document` that is a schema of this kind, if any is.
    pub fn schema_in(self, document: &Value) -> Option<Value> {
        let is_other =
            |(kind, recognises): &(Kind, Recogniser)| *kind == self && !recognises(document);
        match self {
            _ if RECOGNISERS.iter().any(is_other) => None,
            Kind::Crd => Some(crd::only_crds(document)),
            _ => Some(document.clone()),
        }
    }
}

type Recogniser = fn(&Value) -> bool;

/// The first that recognises one of a file's documents wins, so the least particular goes last.
const RECOGNISERS: &[(Kind, Recogniser)] = &[
    (Kind::Module, module::recognises),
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
            Kind::Chart => "a Helm chart",
            Kind::Module => "a Terraform module",
        })
    }
}

const KNOWN: &str = "Ironform reads the output of `tofu providers schema -json`, Kubernetes \
    OpenAPI documents, CRDs, JSON Schemas, Helm charts, and Azure's types.json files and REST specs";

/// The one kind of schema among `inputs`, and the files of that kind.
///
/// Other files in a folder, such as examples, are passed over, with a warning if they look like what
/// is left of a schema. One that cannot be parsed is an error.
pub(crate) fn recognise(inputs: Vec<Input>) -> Result<Schemas> {
    let verdicts: Vec<_> = inputs.par_iter().map(|input| of(&input.file)).collect();
    let mut found: Option<(Kind, Vec<SourceFile>)> = None;
    let (mut passed_over, mut warnings) = (None, Vec::new());
    for (Input { file, in_folder }, verdict) in inputs.into_iter().zip(verdicts) {
        let Verdict { kind, damage } = verdict?;
        match (kind, &mut found) {
            (None, _) if in_folder => passed_over = passed_over.or(Some(file.place())),
            (None, _) => {
                let message = "this is not a schema that Ironform knows";
                let error = Error::at(file.place().at(1, 1), message).help(KNOWN);
                return Err(damaged::lfs_pointer(&file).unwrap_or(error));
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
        warnings.extend(damage);
    }
    let Some((kind, files)) = found else {
        let message = "neither this nor any file with it is a schema that Ironform knows";
        let error = Error::at(passed_over.unwrap_or_default(), message).help(KNOWN);
        return Err(warnings.into_iter().next().unwrap_or(error));
    };
    Ok(Schemas {
        kind,
        files,
        warnings,
        archive: None,
    })
}

struct Verdict {
    kind: Option<Kind>,
    /// Why the file, or one of its documents, seems to be a broken schema.
    damage: Option<Error>,
}

fn of(file: &SourceFile) -> Result<Verdict> {
    if is_provider_dump(&file.text) {
        return Ok(Verdict {
            kind: Some(Kind::Provider),
            damage: None,
        });
    }
    let pointer = damaged::lfs_pointer(file);
    let documents = (file.documents()).map_err(|error| pointer.clone().unwrap_or(error))?;
    let found = (RECOGNISERS.iter()).find(|(_, recognises)| documents.iter().any(recognises));
    let others: Vec<&Value> = (documents.iter())
        .filter(|document| found.is_none_or(|(_, recognises)| !recognises(document)))
        .collect();
    Ok(Verdict {
        kind: found.map(|(kind, _)| *kind),
        damage: pointer.or_else(|| damaged::damage(file, &others, found.is_some())),
    })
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
