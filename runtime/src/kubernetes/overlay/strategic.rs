//! The strategic merge patch, with the results of `kubectl patch --local`.

use super::merge_keys::{Strategy, strategy};
use crate::kubernetes::entry::{Identity, entries_mut};
use crate::kubernetes::kinds::is_built_in;
use crate::tree::{Cause, Key, Mistake, Term};

const DIRECTIVE: &str = "$patch";
const RETAIN: &str = "$retainKeys";
const DELETE_FROM: &str = "$deleteFromPrimitiveList/";

type Outcome = Result<(), String>;

/// A patch that deletes the whole object leaves null.
pub(in crate::kubernetes) fn apply(object: &mut Term, patch: &Term) -> Outcome {
    if directive(patch)? == Some(Directive::Delete) {
        *object = Term::Null;
        return Ok(());
    }
    let Identity { group, kind, .. } = Identity::of(object);
    let kind = is_built_in(group).then(|| kind.to_owned());
    let mut merge = Merge {
        kind: kind.as_deref(),
        path: Vec::new(),
    };
    let outcome = merge.object(object, patch);
    outcome.map_err(|cause| format!("the patch fails at `{}`: {cause}", merge.path.join(".")))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    Delete,
    Replace,
}

fn directive(patch: &Term) -> Result<Option<Directive>, String> {
    match patch.get(DIRECTIVE).map(Term::as_str) {
        None => Ok(None),
        Some(Some("delete")) => Ok(Some(Directive::Delete)),
        Some(Some("replace")) => Ok(Some(Directive::Replace)),
        Some(_) => Err(format!("`{DIRECTIVE}` is `delete` or `replace`")),
    }
}

struct Merge<'a> {
    /// `None` for a custom kind, which has no merge keys of its own.
    kind: Option<&'a str>,
    path: Vec<&'a str>,
}

impl<'a> Merge<'a> {
    fn object(&mut self, target: &mut Term, patch: &'a Term) -> Outcome {
        let (Term::Object(changes), None) = (patch.unmarked(), directive(patch)?) else {
            *target = fresh(patch).unwrap_or(Term::Object(Vec::new()));
            return Ok(());
        };
        let Some(entries) = entries_mut(target) else {
            return Ok(());
        };
        if let Some(Term::List(kept)) = patch.get(RETAIN).map(Term::unmarked) {
            entries.retain(|(key, _)| kept.iter().any(|it| it.as_str() == Some(key)));
        }
        for (key, change) in changes.iter().filter(|(key, _)| key != RETAIN) {
            self.path.push(key);
            self.field(entries, key, change)?;
            self.path.pop();
        }
        // A builder's mistake is on the object that it made, and must not be merged away.
        if let Some(Mistake { cause, message }) = patch.as_mistake() {
            *target = Term::mistake(*cause, message, Some(target.clone()));
        }
        Ok(())
    }

    fn field(&mut self, entries: &mut Vec<(Key, Term)>, key: &Key, change: &'a Term) -> Outcome {
        let name = key.strip_prefix(DELETE_FROM).unwrap_or(key);
        if name.starts_with("$setElementOrder/") {
            return Err(
                "leave this out, and list the items in the order that they are to have".into(),
            );
        }
        let Some(position) = entries.iter().position(|(own, _)| own == name) else {
            entries.extend(
                fresh(change)
                    .filter(|_| name == key)
                    .map(|it| (key.clone(), it)),
            );
            return Ok(());
        };
        let strategy = strategy(self.kind.unwrap_or_default(), &self.path);
        let is_known = self.kind.is_some() || self.path[0] == "metadata";
        let strategy = if is_known { strategy } else { Strategy::Plain };
        let value = &mut entries[position].1;
        match (value.unmarked_mut(), change.unmarked(), strategy) {
            (Term::List(items), Term::List(gone), _) if name != key => {
                items.retain(|item| !gone.iter().any(|it| it.unmarked() == item.unmarked()));
            }
            _ if name != key => return Err("this takes a list, and is for a list".into()),
            (Term::Object(_), Term::Object(_), Strategy::Plain) => self.object(value, change)?,
            (Term::List(items), Term::List(changes), Strategy::ByKey(key)) => {
                self.list(items, changes, Some(key))?;
            }
            (Term::List(items), Term::List(changes), Strategy::Union) => {
                self.list(items, changes, None)?;
            }
            (Term::List(items), Term::List(changes), _)
                if !is_known && may_lose(items, changes) =>
            {
                let message = "a custom kind has no merge keys, so the patch replaces this whole \
                               list; to say that it should, add the item `{\"$patch\": \"replace\"}`";
                *value = Term::mistake(Cause::LostSettings, message, fresh(change));
            }
            _ => match fresh(change) {
                Some(new) => *value = new,
                None => drop(entries.remove(position)),
            },
        }
        Ok(())
    }

    fn list(&mut self, items: &mut Vec<Term>, patch: &'a [Term], key: Option<&str>) -> Outcome {
        let identity = |item: &Term| match key {
            Some(key) => item.get(key).map(|it| it.unmarked().clone()),
            None => Some(item.unmarked().clone()),
        };
        let mut changes = Vec::new();
        for change in patch {
            match (directive(change)?, identity(change)) {
                (Some(Directive::Replace), _) => {
                    let plain = patch.iter().filter(|it| it.get(DIRECTIVE).is_none());
                    *items = plain.filter_map(fresh).collect();
                    return Ok(());
                }
                (_, None) => {
                    let key = key.unwrap_or_default();
                    return Err(format!(
                        "an item lacks `{key}`, by which this list is joined"
                    ));
                }
                (Some(Directive::Delete), id) => items.retain(|item| identity(item) != id),
                (None, id) => changes.push((id, change)),
            }
        }
        let original: Vec<_> = items.iter().map(identity).collect();
        for (id, change) in &changes {
            match items.iter_mut().find(|item| identity(item) == *id) {
                Some(item) if key.is_some() => self.object(item, change)?,
                Some(_) => {}
                None => items.extend(fresh(change)),
            }
        }

        // The patch's items keep the patch's order, and the others their own. One of the others
        // goes before an item of the patch only if the list had both, in that order.
        let in_patch = |item: &Term| changes.iter().position(|(id, _)| *id == identity(item));
        let in_original = |item: &Term| original.iter().position(|id| *id == identity(item));
        let (mut patched, others): (Vec<_>, Vec<_>) =
            items.drain(..).partition(|item| in_patch(item).is_some());
        patched.sort_by_key(in_patch);
        let mut others = others.into_iter().peekable();
        for item in patched {
            while let Some(other) = others.next_if(|other| in_original(other) < in_original(&item))
            {
                items.push(other);
            }
            items.push(item);
        }
        items.extend(others);
        Ok(())
    }
}

/// Whether replacing the list drops objects, although the patch does not say that it means to.
fn may_lose(items: &[Term], patch: &[Term]) -> bool {
    let is_object = |item: &Term| matches!(item.unmarked(), Term::Object(_));
    items.iter().any(is_object)
        && !patch.is_empty()
        && patch.iter().all(|it| it.get(DIRECTIVE).is_none())
}

/// What a part of the patch gives where there is nothing to merge with: itself, without its nulls
/// and directives. It is `None` if that leaves nothing.
fn fresh(patch: &Term) -> Option<Term> {
    let mut value = patch.clone();
    match value.unmarked_mut() {
        Term::Null => return None,
        _ if directive(patch) == Ok(Some(Directive::Delete)) => return None,
        Term::Object(entries) => {
            let is_directive =
                |key: &str| [DIRECTIVE, RETAIN].contains(&key) || key.starts_with(DELETE_FROM);
            let plain = entries.drain(..).filter(|(key, _)| !is_directive(key));
            *entries = plain
                .filter_map(|(key, it)| Some((key, fresh(&it)?)))
                .collect();
        }
        Term::List(items) => {
            let plain = items.drain(..).filter(|it| it.get(DIRECTIVE).is_none());
            *items = plain.map(|it| fresh(&it).unwrap_or(it)).collect();
        }
        _ => {}
    }
    Some(value)
}
