//! A struct as its field table and its slots: how it is shown, and the term that it makes.

use std::fmt;

use super::{Cause, Choice, Field, Key, Mark, Op, Presence, REDACTED, Rules, Slot, Term};

/// Shows only the fields that are set: a resource can have a hundred others.
///
/// `names` holds the struct's name and then its fields', with spaces between them.
pub(crate) fn debug_slots(
    fields: &[Field],
    slots: &[&Slot],
    names: &str,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let mut names = names
        .split_whitespace()
        .map(|name| name.trim_start_matches("r#"));
    let mut output = f.debug_struct(names.next().unwrap_or_default());
    for ((field, slot), name) in fields.iter().zip(slots).zip(names) {
        if slot.is_unset() {
            continue;
        }
        if field.sensitive {
            output.field(name, &format_args!("{REDACTED}"));
        } else {
            output.field(name, slot);
        }
    }
    output.finish()
}

/// The fields that are set, with each mistake marked in its place.
pub(crate) fn struct_term(fields: &'static [Field], choices: &[Choice], slots: &[&Slot]) -> Term {
    let mut entries: Vec<(Key, Term)> =
        Vec::with_capacity(slots.iter().filter(|slot| !slot.is_unset()).count());
    let mut mistakes = Vec::new();
    for (field, slot) in fields.iter().zip(slots) {
        let needs_value = field.presence == Presence::Required && !slot.as_read;
        let term = match slot.to_term() {
            None if needs_value => Term::mistake(
                Cause::MissingField,
                "this field is required, but is not set",
                None,
            ),
            None => continue,
            Some(Term::Null) if needs_value && !field.nullable => Term::mistake(
                Cause::MissingField,
                "this field is required, so it cannot be null",
                Some(Term::Null),
            ),
            Some(Term::Null) if !field.is_overflow() => Term::Null,
            Some(term) if field.is_overflow() => {
                mistakes.extend(spill(fields, &term, &mut entries));
                continue;
            }
            Some(term) if field.sensitive => check_count(field, term).sensitive(),
            Some(term) => check_count(field, term),
        };
        entries.push((Key::Borrowed(field.name), term));
    }
    mistakes.extend(
        choices
            .iter()
            .filter_map(|choice| check_choice(choice, &entries)),
    );
    let mut object = Term::Object(entries);
    // A provider's rules hold for its resources and not for values, so a stack applies those itself.
    let rules = Rules::among(choices);
    if !rules.is_empty() && !Field::are_terraforms(fields) {
        object = object.marked(Mark::Rules(rules));
    }
    mistakes.into_iter().fold(object, |term, message| {
        Term::mistake(Cause::InvalidValue, message, Some(term))
    })
}

/// Writes the keys that have no field of their own beside those that do.
fn spill(
    fields: &'static [Field],
    overflow: &Term,
    entries: &mut Vec<(Key, Term)>,
) -> Option<String> {
    let extra = match overflow.unmarked() {
        Term::Object(extra) => extra,
        Term::Null => return None,
        _ => {
            return Some(
                "additional properties must be a literal map, not an expression".to_owned(),
            );
        }
    };
    let is_sensitive = matches!(overflow.op(), Some(Op::Marked(Mark::Sensitive, _)));
    let mut mistake = None;
    for (key, value) in extra {
        if Field::find(Field::settable(fields), key).is_some() {
            mistake = Some(format!(
                "`{key}` is a field, not an additional property; use its setter"
            ));
        } else {
            entries.push((
                key.clone(),
                if is_sensitive {
                    value.clone().sensitive()
                } else {
                    value.clone()
                },
            ));
        }
    }
    mistake
}

fn check_count(field: &Field, term: Term) -> Term {
    let Term::List(items) = term.unmarked() else {
        return term;
    };
    let (bound, limit) = match u32::try_from(items.len()).unwrap_or(u32::MAX) {
        count if count < field.min_items => ("least", field.min_items),
        count if count > field.max_items => ("most", field.max_items),
        _ => return term,
    };
    let plural = if limit == 1 { "" } else { "s" };
    let message = format!(
        "this takes at {bound} {limit} item{plural}, but has {}",
        items.len()
    );
    Term::mistake(Cause::InvalidValue, message, Some(term))
}

fn check_choice(choice: &Choice, entries: &[(Key, Term)]) -> Option<String> {
    let is_set = |name: &&str| {
        entries
            .iter()
            .any(|(key, value)| key == name && *value != Term::Null)
    };
    let complete = choice
        .groups
        .iter()
        .filter(|group| group.iter().all(is_set))
        .count();
    if complete == 1 || (complete > 1 && !choice.exclusive) {
        return None;
    }
    let groups: Vec<String> = choice
        .groups
        .iter()
        .map(|group| format!("`{}`", group.join("` with `")))
        .collect();
    let how_many = if choice.exclusive {
        "exactly"
    } else {
        "at least"
    };
    Some(format!("set {how_many} one of {}", groups.join(", ")))
}
