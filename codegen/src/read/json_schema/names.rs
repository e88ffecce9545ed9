//! Names for JSON Schemas, from their files and their places in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::DEFINITIONS;
use crate::error::Place;
use crate::model::Role;
use crate::read::kubernetes::TypeMeta;
use crate::read::openapi::{Name, Names, segments};

pub(super) struct FileNames<'a> {
    /// The deepest folder that holds all the input. Names do not depend on where that is.
    base: PathBuf,
    roots: &'a [Place],
    kinds: &'a HashMap<Place, TypeMeta>,
}

impl<'a> FileNames<'a> {
    pub fn new(inputs: &[Place], roots: &'a [Place], kinds: &'a HashMap<Place, TypeMeta>) -> Self {
        let folders = inputs.iter().filter_map(|place| place.file.parent());
        let base = folders.map(Path::to_owned).reduce(|a, b| shared(&a, &b));
        Self {
            base: base.unwrap_or_default(),
            roots,
            kinds,
        }
    }

    /// The way from the base folder to `file`.
    fn route(&self, file: &Path) -> Vec<String> {
        let shared = shared(&self.base, file).iter().count();
        let up = self.base.iter().skip(shared).map(|_| "..".to_owned());
        let down = file.iter().skip(shared);
        up.chain(down.map(|part| part.to_string_lossy().into_owned()))
            .collect()
    }
}

impl Names for FileNames<'_> {
    fn name(&self, target: &Place) -> Option<Name> {
        let mut namespace = self.route(&target.file);
        let file = namespace.join("/");
        let stem = stem(&namespace.pop()?).to_owned();
        namespace.retain(|folder| folder != "..");
        if target.pointer.is_empty() {
            // The kind knows where the words of `storageclass` begin.
            let kind = self.kinds.get(target).map(|it| it.kind.clone());
            let name = kind.filter(|kind| kind.eq_ignore_ascii_case(&stem));
            return Some(Name {
                role: self.roots.contains(target).then_some(Role::Document),
                ..Name::new(file, namespace, name.unwrap_or(stem))
            });
        }
        namespace.insert(0, "definitions".to_owned());
        if stem.trim_matches('_') != "definitions" {
            namespace.push(stem.clone());
        }
        let mut words = words(&segments(target), stem);
        let name = words.pop()?;
        namespace.extend(words);
        let id = format!("{file}#{}", target.pointer);
        Some(Name::new(id, namespace, name))
    }
}

fn shared(a: &Path, b: &Path) -> PathBuf {
    let pairs = a.iter().zip(b).take_while(|(a, b)| a == b);
    pairs.map(|(part, _)| part).collect()
}

/// `values` for `values.json` and for `values.schema.json`.
fn stem(file_name: &str) -> &str {
    let stem = file_name.rsplit_once('.').map_or(file_name, |it| it.0);
    let stem = stem.strip_suffix(".schema").unwrap_or(stem);
    if stem.is_empty() { file_name } else { stem }
}

/// The names along a pointer, without the keywords between them. `root` names the whole file.
fn words(segments: &[String], root: String) -> Vec<String> {
    let mut words = Vec::new();
    let mut segments = segments.iter();
    while let Some(segment) = segments.next() {
        let suffix = match segment.as_str() {
            section if DEFINITIONS.contains(&section) => {
                let parts = segments.next().unwrap_or(segment).split('.');
                words.extend(parts.filter(|it| !it.is_empty()).map(str::to_owned));
                continue;
            }
            "properties" => {
                words.push(segments.next().unwrap_or(segment).clone());
                continue;
            }
            "items" => "item".to_owned(),
            "additionalProperties" => "value".to_owned(),
            "patternProperties" => {
                segments.next();
                "value".to_owned()
            }
            "oneOf" | "anyOf" | "allOf" | "prefixItems" => {
                format!("{segment} {}", segments.next().map_or("", String::as_str))
            }
            _ => {
                words.push(segment.clone());
                continue;
            }
        };
        let owner = words.pop().unwrap_or_else(|| root.clone());
        words.push(format!("{owner} {suffix}"));
    }
    words
}
