//! Finds each variant of a union again in a new version of its schema.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{each_union, relabel};
use crate::model::{Composite, Model, Type, Union, Variant};

/// Labels the unions of `new` after those of `old`, and gives the labels that are not the schema's own.
pub(crate) fn keep(mut old: Model, new: &mut Model) -> BTreeMap<String, Vec<String>> {
    let mut earlier = BTreeMap::new();
    each_union(&mut old, &mut |path, union| {
        drop(earlier.insert(path.to_owned(), Arc::clone(union)))
    });
    let mut recorded = BTreeMap::new();
    each_union(new, &mut |path, union| {
        let labels = earlier.get(path).map(|old| inherited(old, union));
        if let Some(labels) =
            labels.filter(|it| !it.iter().eq(union.variants.iter().map(|it| &it.label)))
        {
            relabel(union, &labels);
            recorded.insert(path.to_owned(), labels);
        }
    });
    recorded
}

fn inherited(old: &Union, new: &Union) -> Vec<String> {
    let mut pairs = Vec::new();
    for (position, variant) in new.variants.iter().enumerate() {
        for (old_position, earlier) in old.variants.iter().enumerate() {
            let is_alike = stem(&earlier.label) == stem(&variant.label);
            let likeness = likeness(&earlier.ty, &variant.ty);
            let is_same = earlier.label == variant.label;
            if is_alike && (likeness > 0 || is_same) {
                pairs.push((
                    std::cmp::Reverse((likeness, is_same)),
                    position,
                    old_position,
                ));
            }
        }
    }
    pairs.sort();
    let mut labels = vec![None; new.variants.len()];
    for (_, position, old_position) in pairs {
        let label = Some(old.variants[old_position].label.clone());
        if labels[position].is_none() && !labels.contains(&label) {
            labels[position] = label;
        }
    }
    // A newcomer takes no name that meant something else, not even that of a variant which is gone.
    let mut taken: BTreeSet<String> = old.variants.iter().map(|it| it.label.clone()).collect();
    let name = |(label, variant): (Option<String>, &Variant)| {
        let numbered = (2..).map(|number| format!("{} {number}", unnumbered(&variant.label)));
        let mut candidates = [variant.label.clone()].into_iter().chain(numbered);
        label
            .or_else(|| candidates.find(|it| taken.insert(it.clone())))
            .unwrap_or_default()
    };
    labels.into_iter().zip(&new.variants).map(name).collect()
}

/// A label without what was added to tell it from its neighbours: `String List 2` is a `List`.
fn stem(label: &str) -> &str {
    let label = unnumbered(label);
    let last = label
        .rsplit(' ')
        .next()
        .filter(|it| ["List", "Set", "Map"].contains(it));
    last.unwrap_or(label)
}

fn unnumbered(label: &str) -> &str {
    let numbered = label
        .rsplit_once(' ')
        .filter(|(_, it)| it.parse::<u32>().is_ok());
    numbered.map_or(label, |(stem, _)| stem)
}

/// From 0 for nothing in common to 101 for equal types.
fn likeness(old: &Type, new: &Type) -> usize {
    let members = |ty: &Type| -> BTreeSet<String> {
        match ty.element() {
            Type::Inline(Composite::Object(it)) => {
                it.fields.iter().map(|it| it.name.clone()).collect()
            }
            Type::Inline(Composite::Enum(it)) => {
                it.values.iter().map(|it| it.value.clone()).collect()
            }
            _ => BTreeSet::new(),
        }
    };
    let (before, after) = (members(old), members(new));
    match old == new {
        true => 101,
        false => 100 * before.intersection(&after).count() / before.union(&after).count().max(1),
    }
}
