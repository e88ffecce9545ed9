//! Finds what differs between two renderings of one release.

use crate::kubernetes::entry::Identity;
use crate::tree::{Cause, FieldPath, Problem, Step, Term};

const MOST_LISTED: usize = 10;

/// It names fields and no values, since what is made up on each run is mostly keys and passwords.
pub(super) fn warning(first: &[Term], second: &[Term]) -> Option<Problem> {
    let mut places = Vec::new();
    for (a, b) in first.iter().zip(second) {
        let mut paths = Vec::new();
        differences(a, b, &mut FieldPath::default(), &mut paths);
        let object = Identity::of(a);
        places.extend(paths.iter().map(|path| format!("\n    {object}: {path}")));
    }
    if first.len() != second.len() {
        places = vec!["\n    the number of objects".to_owned()];
    }
    if places.len() > MOST_LISTED {
        let more = places.len() - MOST_LISTED;
        places.splice(MOST_LISTED.., [format!("\n    and {more} more")]);
    }
    let message = format!(
        "the chart renders differently each time, so each apply would change these; set them \
         through its values, or use a `helm_release`, in which `lookup` works:{}",
        places.concat()
    );
    (!places.is_empty()).then(|| Problem::new(Cause::UnstableRelease, message))
}

fn differences<'t>(a: &'t Term, b: &Term, path: &mut FieldPath<'t>, found: &mut Vec<String>) {
    let mut below = |step, a: &'t Term, b: &Term| {
        path.0.push(step);
        differences(a, b, path, found);
        path.0.pop();
    };
    match (a, b) {
        _ if a == b => {}
        (Term::List(ours), Term::List(theirs)) if ours.len() == theirs.len() => {
            for (index, (a, b)) in ours.iter().zip(theirs).enumerate() {
                below(Step::Index(index), a, b);
            }
        }
        (Term::Object(ours), Term::Object(theirs)) if ours.len() == theirs.len() => {
            for (key, a) in ours {
                let other = b.get(key).unwrap_or(&Term::Null);
                below(Step::Key((&**key).into()), a, other);
            }
        }
        _ => found.push(path.to_string()),
    }
}
