//! Keeps an object's secrets out of Terraform's plans.

use super::Surroundings;
use super::computed::ComputedFields;
use super::optional::Optional;
use crate::kubernetes::{Identity, at, entries_mut};
use crate::tree::terraform::{Binder, Loop, TerraformOp, Yields, call};
use crate::tree::{Key, Mark, Op, Term};

/// The keys that lead to a secret in an object. List indexes are left out.
pub(crate) type SecretPath = Vec<Key>;

/// Where an object holds secrets. `is_secret` judges expressions.
pub(crate) fn secret_paths(object: &Term, is_secret: &dyn Fn(&Term) -> bool) -> Vec<SecretPath> {
    let mut found = Vec::new();
    let Identity { group, kind, .. } = Identity::of(object);
    // Even a Secret with no data may get some from the server.
    if (group, kind) == ("", "Secret") {
        found.extend(["data", "stringData"].map(|field| vec![field.into()]));
    }
    collect(object, is_secret, &mut Vec::new(), &mut found);
    found
}

fn collect(
    term: &Term,
    is_secret: &dyn Fn(&Term) -> bool,
    path: &mut SecretPath,
    found: &mut Vec<SecretPath>,
) {
    match term {
        Term::List(items) => (items.iter()).for_each(|item| collect(item, is_secret, path, found)),
        Term::Object(entries) => {
            for (key, value) in entries {
                path.push(key.clone());
                collect(value, is_secret, path, found);
                path.pop();
            }
        }
        Term::Op(_) => match term.op() {
            Some(Op::Marked(Mark::Mistake(_), value)) => collect(value, is_secret, path, found),
            _ if is_secret(term) => found.push(path.clone()),
            _ => {}
        },
        _ => {}
    }
}

/// Tells Terraform of the literals that only Ironform knows to be secrets.
pub(super) fn mark_literals(term: &mut Term) {
    let is_marked = matches!(term.op(), Some(Op::Marked(Mark::Sensitive, _)));
    match term.unmarked_mut() {
        Term::Op(_) | Term::Null => {}
        value if is_marked => mark_leaves(value),
        Term::List(items) => items.iter_mut().for_each(mark_literals),
        Term::Object(entries) => entries.iter_mut().for_each(|(_, it)| mark_literals(it)),
        _ => {}
    }
}

/// Marks each value by itself, so that a plan still shows which key changes.
fn mark_leaves(term: &mut Term) {
    match term.unmarked_mut() {
        Term::Null => {}
        Term::List(items) => items.iter_mut().for_each(mark_leaves),
        Term::Object(entries) => entries.iter_mut().for_each(|(_, it)| mark_leaves(it)),
        leaf if leaf.arguments_of("sensitive").is_some() => {}
        leaf => *leaf = sensitive(leaf.clone()),
    }
}

fn sensitive(value: Term) -> Term {
    call("sensitive", vec![value])
}

/// Marks all of a Secret's values, and makes its `stringData` something that can be applied.
///
/// The server moves `stringData` into `data`. The provider plans no change to a `data` that the
/// manifest lacks, and so fails when a text changes, unless each text is in `data` too.
pub(super) fn adapt_secret(
    secret: &mut Term,
    copies_texts: bool,
    surroundings: &Surroundings<'_>,
    computed: &mut ComputedFields,
) {
    let texts = at(secret, &["stringData"]).cloned();
    let mut data = at(secret, &["data"]).cloned();
    if let Some(texts) = &texts {
        computed.always("stringData".to_owned());
        if copies_texts {
            let encoded = map_values(texts, surroundings, |it| call("base64encode", vec![it]));
            data = Some(merged(data, encoded));
        } else if data.is_some() {
            computed.always("data".to_owned());
        }
    }
    let Some(fields) = entries_mut(secret) else {
        return;
    };
    for (name, map) in [("stringData", texts), ("data", data)] {
        let Some(map) = map else { continue };
        let map = match map {
            Term::Object(_) => map_values(&map, surroundings, sensitive),
            _ => map_present(&map, surroundings, sensitive),
        };
        match fields.iter_mut().find(|(key, _)| key == name) {
            Some((_, value)) => *value = map,
            None => fields.push((name.into(), map)),
        }
    }
}

/// A map with `change` applied to each of its values.
fn map_values(map: &Term, surroundings: &Surroundings<'_>, change: fn(Term) -> Term) -> Term {
    if let Term::Object(entries) = map {
        let changed =
            |(key, value): &(Key, Term)| (key.clone(), map_present(value, surroundings, change));
        return Term::Object(entries.iter().map(changed).collect());
    }
    let binder = Binder::default();
    let each = Loop {
        // `merge` turns null into an empty map.
        collection: call("merge", vec![Term::Object(Vec::new()), map.clone()]),
        condition: None,
        value: change(binder.value()),
        yields: Yields::Map(binder.key()),
        binder,
    };
    TerraformOp::For(each).into()
}

/// Applies `change` to a value, but leaves null as it is.
fn map_present(value: &Term, surroundings: &Surroundings<'_>, change: fn(Term) -> Term) -> Term {
    match Optional::of(value, surroundings) {
        Some(Optional { condition, value }) => {
            let value = change(value);
            Optional { condition, value }.or_null()
        }
        None if matches!(value.unmarked(), Term::Null) => Term::Null,
        None => change(value.clone()),
    }
}

/// Both maps as one. For a key that both have, the later one wins.
fn merged(earlier: Option<Term>, later: Term) -> Term {
    match (earlier, &later) {
        (None, _) => later,
        (Some(Term::Object(ref earlier)), Term::Object(entries)) => {
            let kept = earlier.iter().filter(|(key, _)| later.get(key).is_none());
            Term::Object(kept.chain(entries).cloned().collect())
        }
        (Some(earlier), _) => call("merge", vec![earlier, later]),
    }
}
