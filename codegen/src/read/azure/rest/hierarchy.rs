//! Discriminated types: a base names a property, and its value picks one of the descendants.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::operations::follow;
use super::{Models, key, name_of};
use crate::error::Place;
use crate::model::{Composite, Object, Type, Union, Variant};
use crate::read::azure::walk::set_constant;
use crate::read::openapi::Documents;

/// Every definition that has or inherits a discriminator.
pub(super) struct Hierarchy(Vec<Member>);

struct Member {
    place: Place,
    /// Nearest first.
    ancestors: Vec<Place>,
    /// Each discriminator that has one value for it, such as `("kind", "Linux")`; the innermost first.
    tags: Vec<(String, String)>,
    /// It only introduces a discriminator, and no value stands for it.
    is_abstract: bool,
}

impl Hierarchy {
    /// Nothing refers to a descendant, so every file that `roots` lead to is searched for them.
    pub fn find(documents: &mut Documents, roots: &[Place]) -> Self {
        let definitions = all_definitions(documents, roots);
        let mut parents = HashMap::new();
        for place in &definitions {
            let bases = place.child("allOf");
            let count = documents.get(&bases).and_then(Value::as_array);
            let bases = (0..count.map_or(0, Vec::len)).map(|index| bases.child(index));
            // A broken reference is reported when its schema is lowered.
            let bases: Vec<Place> = bases.flat_map(|base| follow(documents, base)).collect();
            parents.insert(place, bases);
        }
        let member = |place: &Place| Member::new(documents, lineage(place, &parents));
        Self(definitions.iter().filter_map(member).collect())
    }

    pub fn members(&self) -> impl Iterator<Item = &Place> {
        self.0.iter().map(|member| &member.place)
    }

    /// Fills in each member's discriminators, and makes a union of each that has descendants.
    pub fn apply(&self, models: &mut Models) {
        let bases: HashSet<&Place> = self.0.iter().flat_map(|it| &it.ancestors).collect();
        let mut objects = HashMap::new();
        for member in &self.0 {
            if let Some(model) = models.get_mut(&key(&member.place)) {
                let tagged = model.content.body.clone().map(|body| member.tagged(body));
                if !member.is_abstract {
                    model.content.body = tagged.clone();
                }
                let description = model.content.docs.description.clone();
                objects.insert(&member.place, (tagged, description));
            }
        }
        for base in self.0.iter().filter(|it| bases.contains(&it.place)) {
            let mut labels = HashSet::new();
            let family = self.0.iter().filter(|it| {
                !it.is_abstract && (it.place == base.place || it.ancestors.contains(&base.place))
            });
            let variants = family.filter_map(|member| {
                let (object, description) = objects.get(&member.place)?;
                let (_, label) = member.tags.first()?;
                let ty = match object {
                    // The name of a member with descendants of its own stands for their union.
                    _ if bases.contains(&member.place) => object.clone().map(Type::Inline),
                    _ => Ok(Type::Named(key(&member.place))),
                };
                labels.insert(label).then(|| {
                    ty.map(|ty| Variant {
                        label: label.clone(),
                        ty,
                        description: description.clone(),
                    })
                })
            });
            let variants: Result<Vec<_>, _> = variants.collect();
            if let Some(model) = models.get_mut(&key(&base.place))
                && !variants.as_ref().is_ok_and(Vec::is_empty)
            {
                let union = |variants| Composite::Union(Arc::new(Union { variants }));
                model.content.body = variants.map(union);
            }
        }
    }
}

impl Member {
    /// `lineage` is the definition and then its ancestors.
    fn new(documents: &Documents, mut lineage: Vec<Place>) -> Option<Self> {
        let text = |place: &Place, key| documents.get(place)?.get(key)?.as_str();
        let stated = |place: &Place| text(place, "x-ms-discriminator-value");
        let value = |place: &Place| stated(place).map_or_else(|| name_of(place), String::from);
        let own = lineage.first()?.clone();
        let mut tags: Vec<(String, String)> = Vec::new();
        // The definition whose value the next discriminator up takes.
        let mut chosen = &own;
        for place in &lineage {
            if let Some(property) = text(place, "discriminator")
                && tags.iter().all(|(known, _)| known != property)
            {
                tags.push((property.to_owned(), value(chosen)));
                chosen = place;
            }
        }
        tags.first()?;
        let introduced = text(&own, "discriminator").filter(|property| {
            let mut above = lineage[1..].iter();
            above.all(|place| text(place, "discriminator") != Some(property))
        });
        let is_abstract = introduced.is_some() && (stated(&own).is_none() || tags.len() > 1);
        lineage.remove(0);
        Some(Self {
            place: own,
            ancestors: lineage,
            tags,
            is_abstract,
        })
    }

    fn tagged(&self, body: Composite) -> Composite {
        let mut object = match body {
            Composite::Object(object) => Arc::unwrap_or_clone(object),
            _ => Object::default(),
        };
        for (property, value) in &self.tags {
            set_constant(&mut object, property, value);
        }
        Composite::Object(Arc::new(object))
    }
}

fn lineage(place: &Place, parents: &HashMap<&Place, Vec<Place>>) -> Vec<Place> {
    let mut lineage = vec![place.clone()];
    let mut seen = HashSet::from([place]);
    let mut next = 0;
    while let Some(current) = lineage.get(next) {
        next += 1;
        let above = parents.get(current).into_iter().flatten();
        let new: Vec<Place> = above.filter(|it| seen.insert(it)).cloned().collect();
        lineage.extend(new);
    }
    lineage
}

/// The definitions of `roots`, and of every file that theirs refer to.
fn all_definitions(documents: &mut Documents, roots: &[Place]) -> Vec<Place> {
    let mut files = roots.to_vec();
    let mut definitions = Vec::new();
    let mut next = 0;
    while let Some(root) = files.get(next).cloned() {
        next += 1;
        let mut others = Vec::new();
        if let Some(document) = documents.get(&root) {
            other_files(document, &mut others);
            let names = document["definitions"].as_object().into_iter().flatten();
            definitions.extend(names.map(|(name, _)| root.child("definitions").child(name)));
        }
        others.sort();
        others.dedup();
        for file in others {
            if let Ok(Some(other)) = documents.resolve(&root, &file)
                && !files.contains(&other)
            {
                files.push(other);
            }
        }
    }
    definitions.sort_by(|a, b| (&a.file, &a.pointer).cmp(&(&b.file, &b.pointer)));
    definitions
}

fn other_files(value: &Value, files: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| other_files(item, files)),
        Value::Object(members) => {
            let target = members.get("$ref").and_then(Value::as_str);
            // An example is a whole file, so a reference to one has no fragment.
            let file = target.and_then(|target| Some(target.split_once("#/")?.0));
            files.extend(file.filter(|file| !file.is_empty()).map(String::from));
            members.values().for_each(|it| other_files(it, files));
        }
        _ => {}
    }
}
