//! Which parts each one waits for, and what is wrong between the parts.

use std::collections::HashMap;

use super::places::Placed;
use crate::check::nearest;
use crate::tree::{Cause, Problem};

/// For each part, the positions of those that come before it.
pub(super) type After = Vec<Vec<usize>>;

pub(super) fn resolve(parts: &[Placed<'_>]) -> (After, Vec<Problem>) {
    let mut providers = HashMap::new();
    let mut problems = Vec::new();
    for (position, placed) in parts.iter().enumerate() {
        for token in placed.provides() {
            providers.entry(token).or_insert(position);
        }
        problems.extend(placed.part.check());
        problems.extend(
            parts[..position]
                .iter()
                .find_map(|it| placed.clash_with(it)),
        );
        let names = || parts.iter().map(|it| &*it.part.name);
        for name in &placed.part.after {
            let message = if *name == placed.part.name {
                "a part cannot come after itself".to_owned()
            } else if names().any(|it| it == name) {
                continue;
            } else {
                let near = nearest(name, names()).unwrap_or_default();
                format!("the app has no part `{name}` to come after; the nearest is `{near}`")
            };
            problems.push(placed.part.problem(Cause::InvalidReference, message));
        }
    }
    let before = |(position, placed): (usize, &Placed<'_>)| {
        let needs = placed.needs().into_iter();
        let mut others: Vec<_> = needs.filter_map(|it| providers.get(&it).copied()).collect();
        others.sort_unstable();
        others.dedup();
        // A stack may read the state that it had before.
        others.retain(|other| *other != position);
        others
    };
    let after: After = parts.iter().enumerate().map(before).collect();
    if let Some(cycle) = find_cycle(&after) {
        let name = |position: &usize| format!("`{}`", parts[*position].part.name);
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(name).collect();
        let message = format!(
            "none of these can be applied first: {}; move what they share into a part of its own",
            names.join(" comes after ")
        );
        problems.push(parts[cycle[0]].part.problem(Cause::Cycle, message));
    }
    (after, problems)
}

fn find_cycle(after: &After) -> Option<Vec<usize>> {
    let mut is_done = vec![false; after.len()];
    let is_ready = |position: usize, is_done: &[bool]| {
        !is_done[position] && after[position].iter().all(|other| is_done[*other])
    };
    while let Some(ready) = (0..after.len()).find(|it| is_ready(*it, &is_done)) {
        is_done[ready] = true;
    }
    // Each part that is left waits for another that is left, so following them must come round.
    let mut path = vec![is_done.iter().position(|it| !it)?];
    loop {
        let next = *after[*path.last()?].iter().find(|it| !is_done[**it])?;
        match path.iter().position(|it| *it == next) {
            Some(start) => return Some(path.split_off(start)),
            None => path.push(next),
        }
    }
}
