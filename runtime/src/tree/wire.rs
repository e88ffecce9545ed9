//! Terms to and from serde's data model.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};

use super::{Cause, Key, Number, Term};

/// Writes what was given, valid or not: judging it is the job of a stack, a chart or a template.
impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.unmarked() {
            Term::Null => serializer.serialize_unit(),
            Term::Bool(value) => serializer.serialize_bool(*value),
            Term::Number(value) => value.serialize(serializer),
            Term::String(value) => serializer.serialize_str(value),
            Term::List(items) => serializer.collect_seq(items),
            Term::Object(entries) => serializer.collect_map(
                entries
                    .iter()
                    .filter(|(_, value)| !value.is_missing())
                    .map(|(key, value)| (key, value)),
            ),
            Term::Op(_) => Err(ser::Error::custom(match self.as_mistake() {
                Some(mistake) if self.is_missing() => &mistake.message,
                _ => "an expression has no value yet: add this to a stack or a template instead",
            })),
        }
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TermVisitor)
    }
}

impl From<serde_json::Value> for Term {
    fn from(value: serde_json::Value) -> Self {
        Term::deserialize(value)
            .unwrap_or_else(|cause| Term::mistake(Cause::InvalidValue, cause.to_string(), None))
    }
}

struct TermVisitor;

impl<'de> Visitor<'de> for TermVisitor {
    type Value = Term;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Term, E> {
        Ok(Term::Null)
    }

    fn visit_none<E>(self) -> Result<Term, E> {
        Ok(Term::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Term, D::Error> {
        Term::deserialize(deserializer)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Term, E> {
        Ok(Term::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Term, E> {
        Ok(Term::Number(Number::from(value)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Term, E> {
        Ok(Term::Number(Number::from(value)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Term, E> {
        Ok(Number::from(value).term())
    }

    fn visit_str<E>(self, value: &str) -> Result<Term, E> {
        Ok(Term::String(value.to_owned()))
    }

    fn visit_string<E>(self, value: String) -> Result<Term, E> {
        Ok(Term::String(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Term, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Term::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Term, A::Error> {
        let mut entries: Vec<(Key, Term)> = Vec::new();
        while let Some(entry) = access.next_entry()? {
            entries.push(entry);
        }
        let mut keys: Vec<&Key> = entries.iter().map(|(key, _)| key).collect();
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(de::Error::custom(format_args!(
                "duplicate key `{}`",
                pair[0]
            ))),
            None => Ok(Term::Object(entries)),
        }
    }
}
