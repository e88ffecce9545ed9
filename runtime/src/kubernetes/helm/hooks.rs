//! Hooks: objects that Helm creates at one moment of a release's life, and `kubectl` at once.

use crate::kubernetes::entry::{Identity, text_at};
use crate::tree::{Cause, Problem, Term};

/// When an object is created, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Moment {
    Before,
    /// It is no hook.
    Always,
    After,
    /// On deletion or on rollback.
    Undoing,
}

fn annotation<'a>(object: &'a Term, key: &str) -> Option<&'a str> {
    text_at(object, &["metadata", "annotations", key])
}

/// The earliest of its moments, and its weight among the hooks of that moment.
fn turn(object: &Term) -> (Moment, i64) {
    let Some(events) = annotation(object, "helm.sh/hook") else {
        return (Moment::Always, 0);
    };
    let moment = |event: &str| match &*event.trim().to_lowercase() {
        "pre-install" | "pre-upgrade" => Moment::Before,
        "post-install" | "post-upgrade" => Moment::After,
        _ => Moment::Undoing,
    };
    let weight = annotation(object, "helm.sh/hook-weight").and_then(|it| it.parse().ok());
    let earliest = events.split(',').map(moment).min();
    (earliest.unwrap_or(Moment::Undoing), weight.unwrap_or(0))
}

/// The objects to keep, in the order in which Helm creates them, and a warning about the others.
pub(super) fn sort_out(mut objects: Vec<Term>, keeps_hooks: bool) -> (Vec<Term>, Option<Problem>) {
    objects.sort_by_cached_key(turn);
    let (kept, left_out): (Vec<_>, Vec<_>) = objects.into_iter().partition(|it| match turn(it).0 {
        Moment::Always => true,
        Moment::Before | Moment::After => keeps_hooks,
        Moment::Undoing => false,
    });
    let Some(first) = left_out.first() else {
        return (kept, None);
    };
    let remedy = match turn(first).0 {
        Moment::Undoing => "only Helm can run them at the right time, as in a `helm_release`",
        _ => {
            "`.with_hooks()` keeps those for installing and upgrading as ordinary objects, and a \
             `helm_release` runs them all"
        }
    };
    let describe = |object: &Term| {
        let events = annotation(object, "helm.sh/hook").unwrap_or_default();
        format!("\n    {} ({events})", Identity::of(object))
    };
    let list: String = left_out.iter().map(describe).collect();
    let message = format!("these hooks are left out; {remedy}:{list}");
    (kept, Some(Problem::new(Cause::LeftOutHooks, message)))
}
