//! Finding the fields that a pattern such as `spec.containers.*.name` stands for.

use crate::tree::{FieldPath, Step, Term};

/// Shows `visit` each value that fits a pattern, which is given in two halves. In a pattern, `*` is
/// every item of a list and every value of a map.
pub(super) fn each_at<'a>(
    object: &'a Term,
    pattern: [&str; 2],
    visit: &mut dyn FnMut(&'a Term, &FieldPath<'a>),
) {
    descend(object, pattern, &mut FieldPath::default(), visit);
}

fn descend<'a>(
    term: &'a Term,
    pattern: [&str; 2],
    path: &mut FieldPath<'a>,
    visit: &mut dyn FnMut(&'a Term, &FieldPath<'a>),
) {
    let [first, second] = match pattern {
        ["", ""] => return visit(term, path),
        ["", second] => [second, ""],
        both => both,
    };
    let (wanted, rest) = first.split_once(['.']).unwrap_or((first, ""));
    let mut enter = |step, child| {
        path.0.push(step);
        descend(child, [rest, second], path, visit);
        path.0.pop();
    };
    match term.unmarked() {
        Term::Object(entries) => (entries.iter())
            .filter(|(key, _)| wanted == "*" || key == wanted)
            .for_each(|(key, value)| enter(Step::Key((&**key).into()), value)),
        Term::List(items) if wanted == "*" => {
            (items.iter().enumerate()).for_each(|(at, item)| enter(Step::Index(at), item));
        }
        _ => {}
    }
}
