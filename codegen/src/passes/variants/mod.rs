//! Keeps the names of a union's variants through an upgrade.
//!
//! Variants that nothing tells apart are numbered in the schema's order: `Object`, `Object 2`. When
//! a new version adds or reorders some, `upgrade` records the labels that keep each one's name.

#[cfg(feature = "cli")]
mod keep;

use std::collections::BTreeSet;
use std::sync::Arc;

#[cfg(feature = "cli")]
pub(crate) use keep::keep;

use crate::config::Source;
use crate::model::{Composite, Model, Type, Union};

/// Gives the unions their recorded labels, where there is one for each variant.
pub(crate) fn apply(model: &mut Model, source: &Source) {
    if source.variants.is_empty() {
        return;
    }
    each_union(model, &mut |path, union| {
        let count = union.variants.len();
        let fits = |it: &&Vec<String>| it.len() == count && BTreeSet::from_iter(*it).len() == count;
        if let Some(labels) = source.variants.get(path).filter(fits) {
            relabel(union, labels);
        }
    });
}

fn relabel(union: &mut Arc<Union>, labels: &[String]) {
    for (variant, label) in Arc::make_mut(union).variants.iter_mut().zip(labels) {
        variant.label.clone_from(label);
    }
}

/// The path of a union inside a variant has that variant's label as `visit` leaves it.
fn each_union(model: &mut Model, visit: &mut dyn FnMut(&str, &mut Arc<Union>)) {
    for (id, definition) in &mut model.definitions {
        if let Ok(body) = &mut definition.body {
            in_composite(body, id, visit);
        }
    }
}

fn in_composite(
    composite: &mut Composite,
    path: &str,
    visit: &mut dyn FnMut(&str, &mut Arc<Union>),
) {
    // Changing a type unshares it, which is costly for a large provider that has no union at all.
    if !has_union(composite) {
        return;
    }
    let members: Vec<(&str, &mut Type)> = match composite {
        Composite::Enum(_) => Vec::new(),
        Composite::Object(object) => {
            let object = Arc::make_mut(object);
            let fields = object.fields.iter_mut().map(|it| (&*it.name, &mut it.ty));
            fields
                .chain(object.additional.iter_mut().map(|it| ("*", it)))
                .collect()
        }
        Composite::Union(union) => {
            visit(path, union);
            let variants = Arc::make_mut(union).variants.iter_mut();
            variants.map(|it| (&*it.label, &mut it.ty)).collect()
        }
    };
    for (name, mut ty) in members {
        while let Type::List(item) | Type::Set(item) | Type::Map(item) = ty {
            ty = item;
        }
        if let Type::Inline(inner) = ty {
            in_composite(inner, &format!("{path}.{name}"), visit);
        }
    }
}

fn has_union(composite: &Composite) -> bool {
    let Composite::Object(object) = composite else {
        return matches!(composite, Composite::Union(_));
    };
    let mut types = object
        .fields
        .iter()
        .map(|it| &it.ty)
        .chain(&object.additional);
    types.any(|ty| matches!(ty.element(), Type::Inline(inner) if has_union(inner)))
}
