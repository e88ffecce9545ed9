//! Picks the files of an Azure folder that a selection needs.
//!
//! The files that define the selected resources are nearly always enough, with those that they refer
//! to. But another file can add a variant to one of their unions, decide a type's name by having a
//! different type of the same name, or be all that a patch or an `exclude` matches. So a set of files
//! counts as enough only if reading it gives the same types as reading them all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Source;
use crate::diff::Diff;
use crate::error::Result;
use crate::input::SourceFile;
use crate::model::Model;
use crate::paths;
use crate::project::pipeline;
use crate::read::{self, Kind, Schemas};

/// The files among `schemas` that give `selected`, and those that were `named` one by one.
pub(super) fn to_selection(
    source: &Source,
    schemas: Schemas,
    named: &[PathBuf],
    selected: &Model,
) -> Result<Schemas> {
    let is_at_home = |file: &SourceFile| {
        let path = paths::absolute(&file.path);
        source
            .files
            .iter()
            .any(|home| path.starts_with(paths::absolute(home)))
    };
    // Files that are in the snapshot's place already are not copied, and so save nothing by going.
    if schemas.files.iter().any(is_at_home) {
        return Ok(schemas);
    }
    let all = read::azure::without_lone_index(schemas.files)?;
    let resources = selected.definitions.values().filter(|it| it.role.is_some());
    let defining: BTreeSet<PathBuf> = resources
        .map(|it| paths::absolute(&it.place.file))
        .collect();
    let (needed, mut others): (Vec<&SourceFile>, Vec<_>) = (all.iter()).partition(|file| {
        named.contains(&file.path) || defining.contains(&paths::absolute(&file.path))
    });

    let is_enough = |files: &[&SourceFile]| {
        let model = pipeline::read(source, &in_order(&all, files));
        let prepared = model.and_then(|model| pipeline::prepare(source, model));
        let diff = prepared.and_then(|it| Diff::between((source, selected), (source, &it.model)));
        diff.is_ok_and(|diff| diff.is_empty())
    };
    if others.is_empty() || is_enough(&needed) {
        return Ok(in_order(&all, &needed));
    }
    // What is missing is nearly always beside what is needed, and reading the rest takes long.
    let folders: BTreeSet<Option<&Path>> = needed.iter().map(|it| it.path.parent()).collect();
    let mut neighbours = others.clone();
    neighbours.retain(|file| folders.contains(&file.path.parent()));
    if !neighbours.is_empty() && is_enough(&[&*needed, &neighbours].concat()) {
        others = neighbours;
    }
    let more = fewest(&needed, &others, &is_enough);
    Ok(in_order(&all, &[needed, more].concat()))
}

/// The first definition of a resource type wins, so `chosen` keep the order that they have in `all`.
fn in_order(all: &[SourceFile], chosen: &[&SourceFile]) -> Schemas {
    let chosen: BTreeSet<&Path> = chosen.iter().map(|file| &*file.path).collect();
    let files = all.iter().filter(|file| chosen.contains(&*file.path));
    Schemas::new(Kind::Azure, files.cloned().collect())
}

/// Those of `candidates` without which `base` is not enough. It is not enough by itself, and is with
/// all of them. Halving finds a few among hundreds in a few tries each.
fn fewest<T: Copy>(base: &[T], candidates: &[T], is_enough: &dyn Fn(&[T]) -> bool) -> Vec<T> {
    if candidates.len() <= 1 {
        return candidates.to_vec();
    }
    let from = |given: &[T], half: &[T]| {
        let base = [base, given].concat();
        match !given.is_empty() && is_enough(&base) {
            true => Vec::new(),
            false => fewest(&base, half, is_enough),
        }
    };
    let (left, right) = candidates.split_at(candidates.len() / 2);
    let from_right = from(left, right);
    [from(&from_right, left), from_right].concat()
}

#[cfg(test)]
mod tests {
    use super::fewest;

    #[test]
    fn halving_finds_exactly_what_is_needed() {
        let candidates: Vec<u32> = (1..=9).collect();
        for mask in 1..1 << candidates.len() {
            let needed: Vec<u32> = (1..=9).filter(|n| mask >> (n - 1) & 1 == 1).collect();
            let is_enough = |chosen: &[u32]| needed.iter().all(|n| chosen.contains(n));
            assert_eq!(fewest(&[0], &candidates, &is_enough), needed);
        }
    }
}
