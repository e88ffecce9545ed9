//! JSON Patch (RFC 6902) and JSON Merge Patch (RFC 7386), and the type that holds any patch.

use super::entry::entries_mut;
use super::overlay::strategic;
use crate::check::nearest;
use crate::tree::{Mistake, Term};
use crate::typed::{Dynamic, IntoOptional};

/// A change to an object's final value, for [`Chart::patch`](super::Chart::patch).
///
/// It uses the names in the YAML, and so reaches fields that the generated types lack. Paths are
/// JSON Pointers: `/` in a key is `~1`, `~` is `~0`, and `-` is the end of a list.
///
/// ```
/// use ironform::kubernetes::Patch;
/// use ironform::prelude::*;
///
/// let surge = Patch::replace("/spec/strategy/rollingUpdate/maxSurge", 2);
/// let paused = Patch::merge(map! { "spec" => map! { "paused" => true, "replicas" => Null } });
/// ```
#[derive(Clone, Debug)]
pub struct Patch(Form);

#[derive(Clone, Debug)]
enum Form {
    Merge(Term),
    Strategic(Term),
    Operations(Term),
}

fn term(value: impl IntoOptional<Dynamic>) -> Term {
    value.into_value().slot.to_term_or_null()
}

impl Patch {
    /// A JSON Merge Patch: objects merge, null removes a key, and a list replaces the whole list.
    pub fn merge(changes: impl IntoOptional<Dynamic>) -> Self {
        Self(Form::Merge(term(changes)))
    }

    /// A strategic merge patch, as kubectl and kustomize apply by default. It is like
    /// [`merge`](Self::merge), but joins the lists of the built-in kinds by their keys, such as
    /// containers by `name`.
    ///
    /// `"$patch": "delete"` removes an item or the whole object, and `"$patch": "replace"` replaces
    /// an object or, as an item of its own, a list.
    pub fn strategic(changes: impl IntoOptional<Dynamic>) -> Self {
        Self(Form::Strategic(term(changes)))
    }

    /// A JSON Patch: a list of `add`, `remove`, `replace`, `move`, `copy` and `test` operations.
    pub fn json(operations: impl IntoOptional<Dynamic>) -> Self {
        Self(Form::Operations(term(operations)))
    }

    /// Sets a key of an object, or inserts into a list. The object or list must exist.
    pub fn add(path: &str, value: impl IntoOptional<Dynamic>) -> Self {
        Self::operation("add", path, term(value))
    }

    /// Replaces a value, which must exist.
    pub fn replace(path: &str, value: impl IntoOptional<Dynamic>) -> Self {
        Self::operation("replace", path, term(value))
    }

    /// Removes a value, which must exist.
    pub fn remove(path: &str) -> Self {
        Self::operation("remove", path, Term::Null)
    }

    fn operation(name: &str, path: &str, value: Term) -> Self {
        Self(Form::Operations(Term::List(vec![Term::Object(vec![
            ("op".into(), Term::String(name.to_owned())),
            ("path".into(), Term::String(path.to_owned())),
            ("value".into(), value),
        ])])))
    }

    pub(super) fn apply(&self, object: &mut Term) -> Result<(), String> {
        let (Form::Merge(patch) | Form::Strategic(patch) | Form::Operations(patch)) = &self.0;
        match (&self.0, patch.unmarked()) {
            (Form::Merge(_), Term::Object(_)) => {
                merge(object, patch);
                Ok(())
            }
            (Form::Strategic(_), Term::Object(_)) => strategic::apply(object, patch),
            (Form::Operations(_), Term::List(operations)) => operations
                .iter()
                .try_for_each(|operation| apply(object, operation)),
            (Form::Merge(_) | Form::Strategic(_), other) => Err(format!(
                "a merge patch is an object, not {}",
                other.describe()
            )),
            (_, other) => Err(format!(
                "a JSON Patch is a list of operations, not {}",
                other.describe()
            )),
        }
    }
}

fn merge(target: &mut Term, patch: &Term) {
    let Term::Object(changes) = patch.unmarked() else {
        *target = patch.clone();
        return;
    };
    if !matches!(target.unmarked(), Term::Object(_)) {
        *target = Term::Object(Vec::new());
    }
    let Some(entries) = entries_mut(target) else {
        return;
    };
    for (key, change) in changes {
        let index = entries
            .iter()
            .position(|(name, _)| name == key)
            .unwrap_or_else(|| {
                entries.push((key.clone(), Term::Null));
                entries.len() - 1
            });
        if matches!(change, Term::Null) {
            entries.remove(index);
        } else {
            merge(&mut entries[index].1, change);
        }
    }
    if let Some(Mistake { cause, message }) = patch.as_mistake() {
        *target = Term::mistake(*cause, message, Some(std::mem::replace(target, Term::Null)));
    }
}

fn apply(object: &mut Term, operation: &Term) -> Result<(), String> {
    let lacks = |name: &str| format!("an operation of this patch lacks `{name}`");
    let text = |name| {
        operation
            .get(name)
            .and_then(Term::as_str)
            .ok_or_else(|| lacks(name))
    };
    let value = || {
        operation
            .get("value")
            .cloned()
            .ok_or_else(|| lacks("value"))
    };
    let (name, path) = (text("op")?, text("path")?);
    let outcome = match name {
        "add" => add(object, path, value()?),
        "remove" => remove(object, path).map(drop),
        "replace" => {
            let value = value()?;
            find(object, path).map(|old| *old = value)
        }
        "copy" => find(object, text("from")?)
            .cloned()
            .and_then(|value| add(object, path, value)),
        "move" => match text("from")? {
            from if path
                .strip_prefix(from)
                .is_some_and(|rest| rest.starts_with('/')) =>
            {
                Err(format!("it is inside `{from}`"))
            }
            from => remove(object, from).and_then(|value| add(object, path, value)),
        },
        "test" => {
            let expected = value()?;
            find(object, path).and_then(|found| {
                same(found, &expected)
                    .then_some(())
                    .ok_or_else(|| "it has another value".to_owned())
            })
        }
        _ => Err("use `add`, `remove`, `replace`, `move`, `copy` or `test`".to_owned()),
    };
    outcome.map_err(|cause| format!("the patch's `{name}` fails at `{path}`: {cause}"))
}

/// Splits a pointer into that of the parent, and the last key.
fn split(pointer: &str) -> Result<(&str, String), String> {
    match pointer.rsplit_once('/') {
        Some((parent, key)) if pointer.starts_with('/') => Ok((parent, unescape(key))),
        _ => Err("a path starts with `/`, as in `/spec/replicas`".to_owned()),
    }
}

fn unescape(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}

fn find<'a>(object: &'a mut Term, pointer: &str) -> Result<&'a mut Term, String> {
    if !pointer.is_empty() {
        split(pointer)?;
    }
    pointer.split('/').skip(1).try_fold(object, |parent, key| {
        let index = position(parent, &unescape(key))?;
        Ok(match parent.unmarked_mut() {
            Term::Object(entries) => &mut entries[index].1,
            Term::List(items) => &mut items[index],
            leaf => leaf,
        })
    })
}

/// Where in `parent` the existing child `key` is.
fn position(parent: &Term, key: &str) -> Result<usize, String> {
    match parent.unmarked() {
        Term::Object(entries) => {
            entries
                .iter()
                .position(|(name, _)| name == key)
                .ok_or_else(
                    || match nearest(key, entries.iter().map(|(name, _)| &**name)) {
                        Some(name) => format!("there is no `{key}`; the nearest key is `{name}`"),
                        None => format!("there is no `{key}`"),
                    },
                )
        }
        Term::List(items) => (key.parse::<usize>().ok())
            .filter(|index| *index < items.len() && index.to_string() == key)
            .ok_or_else(|| format!("a list of {} has no item `{key}`", items.len())),
        other => Err(format!("{} has no `{key}`", other.describe())),
    }
}

fn add(object: &mut Term, pointer: &str, value: Term) -> Result<(), String> {
    if pointer.is_empty() {
        *object = value;
        return Ok(());
    }
    let (parent, key) = split(pointer)?;
    let parent = find(object, parent)?.unmarked_mut();
    match (position(parent, &key), parent) {
        (Ok(index), Term::Object(entries)) => entries[index].1 = value,
        (Err(_), Term::Object(entries)) => entries.push((key.into(), value)),
        (Err(_), Term::List(items)) if key == "-" || key == items.len().to_string() => {
            items.push(value)
        }
        (index, Term::List(items)) => items.insert(index?, value),
        (failure, _) => return failure.map(drop),
    }
    Ok(())
}

fn remove(object: &mut Term, pointer: &str) -> Result<Term, String> {
    let (parent, key) = split(pointer)?;
    let parent = find(object, parent)?.unmarked_mut();
    let index = position(parent, &key)?;
    Ok(match parent {
        Term::Object(entries) => entries.remove(index).1,
        Term::List(items) => items.remove(index),
        leaf => leaf.clone(),
    })
}

/// Equality as JSON has it: the order of keys does not count.
fn same(left: &Term, right: &Term) -> bool {
    match (left.unmarked(), right.unmarked()) {
        (Term::Object(entries), Term::Object(others)) => {
            entries.len() == others.len()
                && entries
                    .iter()
                    .all(|(key, value)| right.get(key).is_some_and(|other| same(value, other)))
        }
        (Term::List(items), Term::List(others)) => {
            items.len() == others.len()
                && items
                    .iter()
                    .zip(others)
                    .all(|(item, other)| same(item, other))
        }
        (left, right) => left == right,
    }
}
