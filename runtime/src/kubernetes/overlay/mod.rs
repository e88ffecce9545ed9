//! Changes to objects that someone else wrote, as kubectl and kustomize make them.

pub(super) mod image;
pub(super) mod kustomize;
mod merge_keys;
pub(super) mod namespace;
pub(super) mod restart;
pub(super) mod strategic;

use crate::tree::Term;

/// Calls `change` with each value at a path of keys with `.` between them. A `*` is every item of a list.
fn each_at(term: &mut Term, path: &str, change: &mut dyn FnMut(&mut Term)) {
    if path.is_empty() {
        return change(term);
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match term.unmarked_mut() {
        Term::List(items) if step == "*" => {
            items
                .iter_mut()
                .for_each(|item| each_at(item, rest, change));
        }
        Term::Object(entries) => {
            if let Some((_, value)) = entries.iter_mut().find(|(key, _)| key == step) {
                each_at(value, rest, change);
            }
        }
        _ => {}
    }
}

/// Sets a text below an object. Where something other than an object is in the way, the object is
/// malformed, which is for the checks and the server to say.
fn set_text(object: &mut Term, path: &[&str], text: &str) {
    let path: Vec<String> = path.iter().map(|&key| key.to_owned()).collect();
    let _ = object.set_at(&path, Term::String(text.to_owned()));
}
