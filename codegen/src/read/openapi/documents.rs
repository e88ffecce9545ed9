//! The loaded documents, and where a `$ref` leads among them.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::error::{Error, Place, Result};
use crate::input::SourceFile;

/// Documents by file. Those that a `$ref` names are loaded when it is followed.
#[derive(Default)]
pub(crate) struct Documents {
    roots: HashMap<PathBuf, Value>,
    /// Where in its file the root is, if it is only a fragment.
    prefix: String,
    /// The schemas that have an `$id`, by its absolute form.
    identified: HashMap<String, Vec<Place>>,
    /// The same, the other way round.
    ids: HashMap<Place, String>,
    /// By the schema with an `$id`, or else the root, that they are in.
    anchors: HashMap<(Place, String), Place>,
}

impl Documents {
    /// Adds a file's document, and returns the place of its root.
    pub fn add(&mut self, path: &Path, document: Value) -> Place {
        let root = Place::file(normalise(path));
        if document.get("openapi").is_none() && document.get("swagger").is_none() {
            self.index(&document, &root, &root);
        }
        self.roots.insert(root.file.clone(), document);
        root
    }

    /// Only the schema at `place`, for a file of which the rest is no schema.
    pub fn of_fragment(place: &Place, schema: Value) -> Self {
        Self {
            roots: HashMap::from([(place.file.clone(), schema)]),
            prefix: place.pointer.clone(),
            ..Self::default()
        }
    }

    pub fn get(&self, place: &Place) -> Option<&Value> {
        let pointer = place.pointer.strip_prefix(&self.prefix)?;
        self.roots.get(&place.file)?.pointer(pointer)
    }

    /// Where `reference` leads from the schema at `from`; `None` if that is on the network.
    pub fn resolve(&mut self, from: &Place, reference: &str) -> Result<Option<Place>> {
        let (uri, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let scopes = if uri.is_empty() {
            // Bundlers paste schemas in with their `$id`, yet point from the file's root.
            vec![self.scope(from), Place::file(&from.file)]
        } else {
            match self.open(from, uri)? {
                Some(scope) => vec![scope],
                None => return Ok(None),
            }
        };
        let found = scopes.into_iter().find_map(|mut scope| {
            if !fragment.is_empty() && !fragment.starts_with('/') {
                return self.anchors.get(&(scope, fragment.to_string())).cloned();
            }
            scope.pointer.push_str(&fragment);
            self.get(&scope).is_some().then_some(scope)
        });
        found.map(Some).ok_or_else(|| {
            Error::at(
                from.child("$ref"),
                format!("`{reference}` points to nothing"),
            )
            .help("correct the reference, or add the schema that it names")
        })
    }

    /// The schema that `uri` names: one with that `$id`, or else a local file.
    fn open(&mut self, from: &Place, uri: &str) -> Result<Option<Place>> {
        let base = self.ids.get(&self.scope(from)).map_or("", String::as_str);
        let absolute = join(base, uri);
        let relative = if has_scheme(uri) {
            let folder = base.rfind('/').map(|slash| &base[..=slash]);
            folder.and_then(|folder| uri.strip_prefix(folder))
        } else {
            Some(uri)
        };
        if has_scheme(&absolute)
            && let Some(place) = self.with_id(&absolute, from)
        {
            return Ok(Some(place.clone()));
        }
        let Some(relative) = relative else {
            return Ok(None);
        };
        let relative = percent_decode_str(relative).decode_utf8_lossy();
        let folder = from.file.parent().unwrap_or(Path::new(""));
        let path = normalise(&folder.join(&*relative));
        if self.roots.contains_key(&path) {
            return Ok(Some(Place::file(path)));
        }
        if path.is_file() {
            let document = SourceFile::load(&path)?.documents()?.into_iter().next();
            return Ok(Some(self.add(&path, document.unwrap_or_default())));
        }
        if has_scheme(&absolute) {
            return Ok(None);
        }
        match self.with_id(&absolute, from) {
            Some(place) => Ok(Some(place.clone())),
            None => Err(Error::at(
                from.child("$ref"),
                format!("there is no file {}", path.display()),
            )
            .help("put the file there, or correct the reference")),
        }
    }

    /// Files that were copied from each other share an `$id`, and each means its own.
    fn with_id(&self, id: &str, from: &Place) -> Option<&Place> {
        let places = self.identified.get(id)?;
        let own = places.iter().find(|place| place.file == from.file);
        own.or(places.first())
    }

    /// The nearest schema around `place` that has an `$id`, or else the root.
    fn scope(&self, place: &Place) -> Place {
        let mut scope = place.clone();
        while !self.ids.contains_key(&scope)
            && let Some(slash) = scope.pointer.rfind('/')
        {
            scope.pointer.truncate(slash);
        }
        scope
    }

    fn index<'a>(&mut self, value: &Value, place: &'a Place, mut scope: &'a Place) {
        let text = |key| value.get(key).and_then(Value::as_str);
        let id = text("$id").or(text("id")).unwrap_or_default();
        let (uri, fragment) = id.split_once('#').unwrap_or((id, ""));
        if !uri.is_empty() {
            let absolute = join(self.ids.get(scope).map_or("", String::as_str), uri);
            let places = self.identified.entry(absolute.clone()).or_default();
            places.push(place.clone());
            self.ids.insert(place.clone(), absolute);
            scope = place;
        }
        let anchors = [Some(fragment), text("$anchor"), text("$dynamicAnchor")];
        for anchor in anchors.into_iter().flatten().filter(|a| !a.is_empty()) {
            self.anchors
                .insert((scope.clone(), anchor.to_owned()), place.clone());
        }
        match value {
            Value::Object(members) => {
                for (key, member) in members {
                    let is_data = matches!(key.as_str(), "examples" | "enum") && member.is_array();
                    if !is_data && (member.is_object() || member.is_array()) {
                        self.index(member, &place.child(key), scope);
                    }
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.index(item, &place.child(index), scope);
                }
            }
            _ => {}
        }
    }
}

fn has_scheme(uri: &str) -> bool {
    uri.split_once(':')
        .is_some_and(|(scheme, _)| !scheme.contains('/'))
}

/// `uri` as seen from the document called `base`.
fn join(base: &str, uri: &str) -> String {
    if has_scheme(uri) {
        return uri.to_owned();
    }
    let mut parts: Vec<&str> = base.split('/').collect();
    parts.pop();
    if uri.starts_with('/') {
        // The scheme, the gap between the slashes, and the host.
        parts.truncate(3);
    }
    for part in uri.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// One spelling for each file, however the references to it wander.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
