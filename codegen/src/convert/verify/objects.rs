//! Compares Kubernetes manifests, object by object.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::{Verdict, difference};
use crate::convert::inputs::Manifest;
use crate::convert::manifests::places_of_objects;
use crate::error::{Error, Place, Result, counted};
use crate::input::locate::located;
use crate::input::{self, SourceFile};
use crate::paths;

struct Object {
    value: Value,
    place: Place,
}

impl Object {
    /// Such as `Deployment web in shop`.
    fn name(&self) -> String {
        let text = |pointer| self.value.pointer(pointer).and_then(Value::as_str);
        let (kind, name) = (text("/kind"), text("/metadata/name"));
        let namespace = text("/metadata/namespace").map(|it| format!(" in {it}"));
        let [kind, name] = [kind, name].map(Option::unwrap_or_default);
        format!("{kind} {name}{}", namespace.unwrap_or_default())
    }

    fn place(&self, keys: &[String]) -> Place {
        let place = keys
            .iter()
            .fold(self.place.clone(), |it, key| it.child(key));
        let place = if keys.is_empty() {
            place.child("kind")
        } else {
            place
        };
        let mut error = located(Error::at(place.clone(), ""));
        error.place_mut().cloned().unwrap_or(place)
    }
}

fn read(file: SourceFile) -> Result<Vec<Object>> {
    let path = &file.path;
    let objects = crate::input::manifest::objects(&file)?;
    let mut places = places_of_objects(&file).into_iter();
    let mut found = Vec::new();
    for object in objects {
        let value = serde_json::to_value(object).map_err(|cause| Error::io("read", path, cause))?;
        let place = places.next().unwrap_or(file.place());
        // A kustomization has a kind, but is no object.
        let version = value["apiVersion"]
            .as_str()
            .filter(|it| !it.starts_with("kustomize.config."));
        if version.is_some() && value["kind"].is_string() {
            found.push(Object { value, place });
        }
    }
    Ok(found)
}

/// Adds the keys that lead to each difference, and what became of the value there.
fn differences(sides: [&Value; 2], keys: &mut Vec<String>, found: &mut Vec<(Vec<String>, &str)>) {
    let parts: Vec<(String, [Option<&Value>; 2])> = match sides {
        [Value::Object(before), Value::Object(after)] => {
            let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
            let part = |name: &String| (name.clone(), sides.map(|it| it.get(name)));
            names.into_iter().map(part).collect()
        }
        [Value::Array(before), Value::Array(after)] => (0..before.len().max(after.len()))
            .map(|index| (index.to_string(), sides.map(|it| it.get(index))))
            .collect(),
        [before, after] => {
            return found.extend((before != after).then(|| (keys.clone(), "differs")));
        }
    };
    for (key, part) in parts {
        keys.push(key);
        match part {
            [Some(before), Some(after)] => differences([before, after], keys, found),
            [Some(_), None] => found.push((keys.clone(), "is lost")),
            _ => found.push((keys.clone(), "is added")),
        }
        keys.pop();
    }
}

/// The objects in a folder, each with the name of its file.
fn written_in(folder: &Path) -> Result<Vec<(String, Object)>> {
    let mut written = Vec::new();
    for path in input::below(folder)? {
        let name = paths::relative(folder, &path);
        let objects = read(SourceFile::load(&path)?)?.into_iter();
        written.extend(objects.map(|object| (name.clone(), object)));
    }
    Ok(written)
}

pub(super) fn compare(manifests: &[Manifest], folder: &Path) -> Result<Verdict> {
    let (mut originals, mut differences) = (Vec::new(), Vec::new());
    for manifest in manifests {
        originals.extend(
            read(manifest.load()?)?
                .into_iter()
                .map(|it| (&*manifest.name, it)),
        );
    }
    pair(&originals, written_in(folder)?, folder, &mut differences);
    Ok(Verdict {
        extent: counted(originals.len(), "object"),
        differences,
    })
}

/// For a chart of an app, which has a file for each object. Gives how many objects it has.
pub(super) fn compare_part(
    manifest: &Manifest,
    folder: &Path,
    found: &mut Vec<Error>,
) -> Result<usize> {
    let originals = Vec::from_iter(read(manifest.load()?)?.into_iter().map(|it| ("", it)));
    // Another part's folder may be inside this one's.
    let own = (written_in(folder)?.into_iter()).filter(|(name, _)| !name.contains('/'));
    pair(
        &originals,
        own.map(|it| (String::new(), it.1)).collect(),
        folder,
        found,
    );
    Ok(originals.len())
}

/// Compares each original with the object of the same name in the same file.
fn pair(
    originals: &[(&str, Object)],
    mut written: Vec<(String, Object)>,
    folder: &Path,
    found: &mut Vec<Error>,
) {
    for (file, before) in originals {
        // A JSON file is written as YAML.
        let stem = file.trim_end_matches(".json");
        let files = [
            file.to_string(),
            format!("{stem}.yaml"),
            format!("{file}.yaml"),
        ];
        let name = before.name();
        let is_it = |(file, after): &(String, Object)| files.contains(file) && after.name() == name;
        let same = (written.iter()).position(|it| is_it(it) && it.1.value == before.value);
        let Some(index) = same.or_else(|| written.iter().position(is_it)) else {
            let there = Place::file(folder.join(file));
            found.push(difference(
                before.place(&[]),
                &there,
                format!("{name} is lost"),
            ));
            continue;
        };
        let (after, mut changes) = (written.remove(index).1, Vec::new());
        differences([&before.value, &after.value], &mut Vec::new(), &mut changes);
        for (keys, change) in changes {
            let message = format!("in {name}, `{}` {change}", keys.join("."));
            found.push(difference(
                before.place(&keys),
                &after.place(&keys),
                message,
            ));
        }
    }
    for (_, added) in written {
        found.push(Error::at(
            added.place(&[]),
            format!("{} is added", added.name()),
        ));
    }
}
