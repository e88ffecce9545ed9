//! What every generated struct does, written once over its field table.

use std::fmt;

use super::{Generated, Mode, Path, ReadError, Slot, Type, Value, read_struct};
use crate::tree::{Cause, Choice, Field, Key, Kind, Mark, Op, Presence, REDACTED, Rules, Term};

/// A generated struct.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a generated struct")]
pub trait Struct:
    crate::IntoLiteral<Literal = Self> + Clone + fmt::Debug + PartialEq + Send + Sync + 'static
{
    type Accessors: Send + Sync;

    const CHOICES: &'static [Choice] = &[];

    /// The field table and the handle's constructor. They share a function because each function
    /// takes the compiler half a millisecond, and a crate has thousands of structs.
    fn parts() -> Parts<Self>;

    fn fields() -> &'static [Field] {
        Self::parts().0
    }

    fn from_slots(slots: &mut Slots) -> Self;

    /// The struct's fields, in the order of the table.
    fn slots(&self) -> SlotList<'_> {
        SlotList(Vec::new())
    }
}

/// A generated struct that has a builder. It is not for implementing by hand.
pub trait Buildable: Struct {
    /// The builder with nothing set.
    type Builder;
}

/// The builder of `T` with nothing set: what `T::builder()` returns, and `_with` closures take.
///
/// A builder has one type parameter for each required field, and those change when a schema does.
/// So let a helper return the struct, or `impl IntoValue<T>`, rather than a builder.
pub type Builder<T> = <T as Buildable>::Builder;

/// A struct's field table, and the constructor of its handle.
pub struct Parts<S: Struct>(pub &'static [Field], pub fn(Path<S>) -> S::Accessors);

/// Each generated struct makes one of these, and a plain call is the cheapest thing to compile.
pub struct SlotList<'a>(Vec<&'a Slot>);

impl<'a> SlotList<'a> {
    pub fn new(slots: &[&'a Slot]) -> Self {
        Self(slots.to_vec())
    }
}

/// The content of a struct's fields, in order.
pub struct Slots(std::vec::IntoIter<Slot>);

impl Slots {
    pub fn take<T>(&mut self) -> Value<T> {
        Value::from_slot(self.next_slot())
    }

    fn next_slot(&mut self) -> Slot {
        (self.0.next()).expect("a struct has more fields than its table; generate the crate again")
    }
}

impl From<Vec<Slot>> for Slots {
    fn from(slots: Vec<Slot>) -> Self {
        Self(slots.into_iter())
    }
}

#[diagnostic::do_not_recommend]
impl<S: Struct> Generated for S {}

#[diagnostic::do_not_recommend]
impl<S: Struct> Type for S {
    type Handle = S::Accessors;

    const KIND: Kind = Kind::Struct(S::fields);

    const RULES: Rules = Rules::among(S::CHOICES);

    fn handle(term: &Term) -> S::Accessors {
        (S::parts().1)(Path::new(term))
    }

    fn to_term(&self) -> Term {
        lower(S::fields(), S::CHOICES, &self.slots().0)
    }

    fn read(term: &Term, mode: Mode) -> Result<Self, ReadError> {
        read_struct(term, mode)
    }

    fn take_apart(&self) -> Vec<Slot> {
        copy_slots(&self.slots().0)
    }

    fn put_together(slots: Vec<Slot>) -> Option<Self> {
        Some(S::from_slots(&mut slots.into()))
    }
}

/// A slot for each of these fields, with nothing in it.
pub(crate) fn empty_slots(fields: &[Field]) -> Vec<Slot> {
    let empty = |field: &Field| Slot {
        sensitive: field.sensitive,
        ..Slot::default()
    };
    fields.iter().map(empty).collect()
}

/// The slots of a new struct: empty but for its constants.
pub(crate) fn initial_slots(table: &'static [Field]) -> Vec<Slot> {
    let fields = Field::settable(table);
    let mut slots = empty_slots(fields);
    for (field, slot) in fields.iter().zip(&mut slots) {
        if let Presence::Constant(value) = field.presence {
            slot.assign(Value::literal(value.to_owned()).slot);
        }
    }
    slots
}

pub(crate) fn empty<S: Struct>() -> S {
    S::from_slots(&mut initial_slots(S::fields()).into())
}

pub fn clone<S: Struct>(value: &S) -> S {
    S::from_slots(&mut copy_slots(&value.slots().0).into())
}

pub(crate) fn copy_slots(slots: &[&Slot]) -> Vec<Slot> {
    slots.iter().copied().cloned().collect()
}

pub fn equal<S: Struct>(left: &S, right: &S) -> bool {
    left.slots().0 == right.slots().0
}

pub fn debug<S: Struct>(value: &S, names: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    debug_slots(S::fields(), &value.slots().0, names, f)
}

/// Shows only the fields that are set: a resource can have a hundred others.
///
/// `names` holds the struct's name and then its fields', with spaces between them.
fn debug_slots(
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
fn lower(fields: &'static [Field], choices: &[Choice], slots: &[&Slot]) -> Term {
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
