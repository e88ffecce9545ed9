//! Reading typed values from plain data.

use super::{Dynamic, Mode, ReadError, Slot, Slots, Struct, Type, empty_slots};
use crate::check::nearest;
use crate::tree::{Field, Presence, Term};

pub(crate) fn read_struct<S: Struct>(term: &Term, mode: Mode) -> Result<S, ReadError> {
    match read_slots(S::fields(), term, mode) {
        Ok(mut slots) => Ok(S::from_slots(&mut slots)),
        Err(error) => Err(error),
    }
}

fn read_slots(table: &'static [Field], term: &Term, mode: Mode) -> Result<Slots, ReadError> {
    let Term::Object(entries) = term.unmarked() else {
        return Err(ReadError::expected("an object", term));
    };
    let fields = Field::settable(table);
    let mut slots = empty_slots(fields);
    let mut overflow = Vec::new();
    let overflow_at = fields.iter().position(Field::is_overflow);
    let is_open = overflow_at.is_some_and(|index| fields[index].presence == Presence::Additional);

    for (key, value) in entries {
        if let Some(index) = fields
            .iter()
            .position(|field| field.name == key && !field.is_overflow())
        {
            check_constant(&fields[index], value).map_err(|error| error.in_key(key))?;
            let read = fields[index].read.ok_or_else(unreadable)?;
            slots[index].assign(Slot::read(value, mode, read).map_err(|error| error.in_key(key))?);
        } else if is_open
            || (overflow_at.is_some()
                && (mode == Mode::Lenient || Field::find(table, key).is_some()))
        {
            overflow.push((key.clone(), value.clone()));
        } else {
            return Err(unknown_field(table, key));
        }
    }
    if let Some(index) = overflow_at.filter(|_| !overflow.is_empty()) {
        let read = fields[index].read.ok_or_else(unreadable)?;
        slots[index].assign(Slot::read(&Term::Object(overflow), mode, read)?);
    }
    for (field, slot) in fields.iter().zip(&mut slots) {
        if mode == Mode::Exact && field.presence == Presence::Required && slot.is_unset() {
            return Err(ReadError::new("this field is required").in_key(field.name));
        }
        slot.mark_as_read();
    }
    Ok(Slots::from(slots))
}

fn unreadable() -> ReadError {
    ReadError::new("types generated from a Terraform provider cannot be read")
}

fn check_constant(field: &Field, value: &Term) -> Result<(), ReadError> {
    match (field.presence, value.as_str()) {
        (Presence::Constant(expected), Some(found)) if found != expected => Err(ReadError::new(
            format!("expected `{expected}`, found `{found}`"),
        )),
        _ => Ok(()),
    }
}

fn unknown_field(table: &[Field], key: &str) -> ReadError {
    let names = table
        .iter()
        .filter(|field| !field.is_overflow())
        .map(|field| field.name);
    let mut error = ReadError::new(match nearest(key, names) {
        Some(name) => format!("unknown field `{key}`; the nearest valid name is `{name}`"),
        None => format!("unknown field `{key}`; this object has no fields"),
    });
    error.is_unknown_field = true;
    error.in_key(key)
}

/// One way to read a union.
pub struct Variant<U> {
    constants: fn() -> Vec<(&'static str, &'static str)>,
    read: fn(&Term, Mode) -> Result<U, ReadError>,
}

impl<U> Variant<U> {
    /// The variant's constructor is here only to name its type.
    pub fn new<T: Type>(
        _constructor: fn(T) -> U,
        read: fn(&Term, Mode) -> Result<U, ReadError>,
    ) -> Self {
        Self {
            constants: constants::<T>,
            read,
        }
    }
}

/// The fields that identify a `T`, with their values.
fn constants<T: Type>() -> Vec<(&'static str, &'static str)> {
    let crate::tree::Kind::Struct(fields) = T::KIND else {
        return Vec::new();
    };
    let constant = |field: &Field| match field.presence {
        Presence::Constant(value) => Some((field.name, value)),
        _ => None,
    };
    fields().iter().filter_map(constant).collect()
}

pub fn read_union<U>(
    term: &Term,
    mode: Mode,
    variants: &[Variant<U>],
    unlisted: fn(Dynamic) -> U,
) -> Result<U, ReadError> {
    let mut untagged = Vec::new();
    let mut matching = Vec::new();
    let mut tags = Vec::new();
    for variant in variants {
        let constants = (variant.constants)();
        if constants.is_empty() {
            untagged.push(variant);
        } else if constants
            .iter()
            .all(|&(name, value)| term.get(name).and_then(Term::as_str) == Some(value))
        {
            matching.push(variant);
        } else {
            tags.push(constants);
        }
    }
    // Variants with the same constants are told apart like those with none.
    let candidates = match matching[..] {
        [] => untagged,
        [only] => return (only.read)(term, mode),
        _ => matching,
    };
    let mut errors = Vec::new();
    for attempt in [Mode::Exact, mode] {
        errors.clear();
        for variant in &candidates {
            match (variant.read)(term, attempt) {
                Ok(value) => return Ok(value),
                Err(error) => errors.push(error),
            }
        }
        if mode == Mode::Exact {
            break;
        }
    }
    if mode == Mode::Lenient {
        return Ok(unlisted(Dynamic(term.clone())));
    }
    // The variant that got furthest is most likely the one that was meant.
    let furthest = errors
        .into_iter()
        .rev()
        .max_by_key(|error| error.path.0.len());
    Err(furthest.unwrap_or_else(|| unknown_tag(term, &tags)))
}

fn unknown_tag(term: &Term, tags: &[Vec<(&str, &str)>]) -> ReadError {
    let Some(first) = tags
        .first()
        .filter(|_| matches!(term.unmarked(), Term::Object(_)))
    else {
        return ReadError::expected("an object", term);
    };
    let mut found = Vec::new();
    for &(name, _) in first {
        match term.get(name).and_then(Term::as_str) {
            Some(value) => found.push((name, value)),
            None => return ReadError::new(format!("`{name}` is missing, so the type is unknown")),
        }
    }
    let spell = |tag: &Vec<(&str, &str)>| {
        let parts: Vec<_> = tag
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        parts.join(", ")
    };
    let known: Vec<String> = tags.iter().map(spell).collect();
    let distance = |candidate: &&String| strsim::levenshtein(candidate, &spell(&found));
    let closest = known.iter().min_by_key(distance).map_or("", String::as_str);
    let error = ReadError::new(format!(
        "unknown type `{}`; the nearest valid one is `{closest}`",
        spell(&found)
    ));
    found
        .iter()
        .rev()
        .take(1)
        .fold(error, |error, (name, _)| error.in_key(name))
}
