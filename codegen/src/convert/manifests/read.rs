//! The objects in one file of manifests, and their places in it.

use serde_json::Value;

use crate::convert::catalog::Key;
use crate::error::{Error, Place, Result};
use crate::input::hcl::{self, At, Fault, Kind, Node};
use crate::input::{SourceFile, manifest};
use crate::tree::Term;

pub(super) struct Read {
    pub source: SourceFile,
    /// Each object as the runtime read it, and as a tree. The tree's [`At::file`] is the object's index here.
    pub objects: Vec<(Term, Node)>,
}

pub(super) fn key(object: &Node) -> Option<Key> {
    let text = |name| object.get(name)?.text().map(str::to_owned);
    Some(Key::Kubernetes(text("apiVersion")?, text("kind")?))
}

/// The keys that lead to what is at `at`.
pub(super) fn pointer(node: &Node, at: At) -> Vec<String> {
    let inside = match &node.kind {
        Kind::Object(entries) => (entries.iter().rfind(|(key, _)| key.at <= at))
            .map(|(key, value)| (key.text().unwrap_or_default().to_owned(), value)),
        Kind::List(items) => (items.iter().enumerate().rfind(|(_, item)| item.at <= at))
            .map(|(index, item)| (index.to_string(), item)),
        _ => None,
    };
    inside.map_or(Vec::new(), |(key, value)| {
        [vec![key], pointer(value, at)].concat()
    })
}

/// The place of each object in `value`, which may be a list of them.
fn object_places(value: &Value, place: Place, found: &mut Vec<Place>) {
    let is_list = value["kind"]
        .as_str()
        .is_some_and(|it| it.ends_with("List"));
    match value["items"].as_array().filter(|_| is_list) {
        Some(items) => (items.iter().enumerate()).for_each(|(index, item)| {
            object_places(item, place.child("items").child(index), found)
        }),
        None => found.push(place),
    }
}

/// The place of each object in a file.
pub(in crate::convert) fn places_of_objects(source: &SourceFile) -> Vec<Place> {
    let (documents, mut places) = (source.documents().unwrap_or_default(), Vec::new());
    for (index, document) in documents.iter().enumerate() {
        let place = match documents.len() {
            1 => source.place(),
            _ => source.place().child(index),
        };
        object_places(document, place, &mut places);
    }
    places
}

impl Read {
    /// Reads with the runtime's reader, which gives `yes` or `0644` the meaning that `kubectl` does.
    pub fn new(source: SourceFile) -> Result<Self> {
        let path = &source.path.clone();
        let objects = manifest::objects(&source)?;
        let mut read = Self {
            source,
            objects: Vec::new(),
        };
        for (index, object) in objects.into_iter().enumerate() {
            let json =
                serde_json::to_string(&object).map_err(|cause| Error::io("read", path, cause))?;
            let node = hcl::json_data(&json, index).map_err(|fault| read.placed(fault))?;
            read.objects.push((object, node));
        }
        Ok(read)
    }

    pub fn places(&self) -> Vec<Place> {
        places_of_objects(&self.source)
    }

    pub fn placed(&self, fault: Fault) -> Error {
        let object = (self.places())
            .into_iter()
            .nth(fault.at.file)
            .unwrap_or(self.source.place());
        let keys = self
            .objects
            .get(fault.at.file)
            .map(|(_, node)| pointer(node, fault.at));
        let place = keys
            .into_iter()
            .flatten()
            .fold(object, |place, key| place.child(key));
        let place = if place.pointer.is_empty() {
            place.child("kind")
        } else {
            place
        };
        crate::input::locate::located(fault.placed(place))
    }
}
