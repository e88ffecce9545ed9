//! The settings that vanish when a setter is called a second time.
//!
//! `.metadata_with(|m| m.namespace("shop")).metadata_with(|m| m.name("web"))` reads as if it set
//! both, but the second call starts from nothing.

use super::{Cause, FieldPath, Mark, Mistake, Op, Step, Term};

/// The keys that `old` has and `new` lacks, at any depth, with those that `old` had lost itself.
pub(super) fn lost_settings(old: &Term, new: &Term) -> Vec<FieldPath<'static>> {
    let mut lost = Vec::new();
    // An empty value is the way to say that everything is to go.
    if matches!(new.unmarked(), Term::Object(entries) if !entries.is_empty()) {
        let mut marked = old;
        while let Some(Op::Marked(mark, inner)) = marked.op() {
            if let Mark::Replaced(earlier) = mark {
                lost.extend(earlier.iter().filter(|path| lacks(new, path)).cloned());
            }
            marked = inner;
        }
        compare(old, new, &mut FieldPath::default(), &mut lost);
    }
    lost
}

fn compare(
    old: &Term,
    new: &Term,
    path: &mut FieldPath<'static>,
    lost: &mut Vec<FieldPath<'static>>,
) {
    let (Term::Object(entries), Term::Object(_)) = (old.unmarked(), new.unmarked()) else {
        return;
    };
    for (key, old) in entries {
        path.0.push(Step::Key(key.clone()));
        match new.get(key) {
            Some(new) => compare(old, new, path, lost),
            None if matches!(old, Term::Null) || old.is_missing() => {}
            None => lost.push(path.clone()),
        }
        path.0.pop();
    }
}

/// Whether `value` has nothing at the end of `path`.
pub(super) fn lacks(value: &Term, path: &FieldPath<'_>) -> bool {
    let found = path.0.iter().try_fold(value, |term, step| match step {
        Step::Key(key) => term.get(key),
        Step::Index(_) => None,
    });
    found.is_none()
}

pub(crate) fn replacement_warning(lost: &[FieldPath<'_>]) -> Mistake {
    let names: Vec<String> = lost.iter().map(|path| format!("`{path}`")).collect();
    Mistake {
        cause: Cause::LostSettings,
        message: format!(
            "this was set more than once, and the last value replaced the others whole, so {} {} \
             lost; give all of its settings in one call",
            names.join(", "),
            if lost.len() == 1 { "is" } else { "are" }
        ),
    }
}
