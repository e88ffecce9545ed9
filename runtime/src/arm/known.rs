//! What can be told about a resolved term before the template is deployed.
//!
//! With a variable `zones` of `["1", "2"]`, for example, `length(variables('zones'))` is 2 and
//! `variables('zones')[0]` is a string.

use std::collections::HashMap;

use super::syntax::{as_call, is_call};
use super::value_type::ValueType;
use crate::tree::{Op, Term};
use crate::typed::Type;

/// The parameters and variables that have been written so far.
#[derive(Default)]
pub(super) struct Known {
    pub variables: HashMap<String, Term>,
    pub parameter_types: HashMap<String, ValueType>,
    pub parameter_defaults: HashMap<String, Term>,
}

impl Known {
    /// What `term` comes to, as far as that is the same in every deployment.
    pub fn value(&self, term: &Term) -> Term {
        self.question(false).value(term)
    }

    pub fn type_of(&self, term: &Term) -> Option<ValueType> {
        self.question(false).type_of(term)
    }

    /// Whether `term` can come to `text`, in any letter case, if the parameters keep their defaults.
    pub fn can_be(&self, term: &Term, text: &str) -> bool {
        self.question(true).strip_prefix(term, text).contains(&"")
    }

    fn question(&self, uses_defaults: bool) -> Question<'_> {
        Question {
            known: self,
            uses_defaults,
            steps_left: 1000,
        }
    }
}

struct Question<'k> {
    known: &'k Known,
    uses_defaults: bool,
    /// Variables that each use the one before twice would take exponential time to follow, so after
    /// this many steps the answer is "not known".
    steps_left: u32,
}

impl Question<'_> {
    fn step(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(())
    }

    fn value(&mut self, term: &Term) -> Term {
        self.simplified(term).unwrap_or_else(|| term.clone())
    }

    fn simplified(&mut self, term: &Term) -> Option<Term> {
        let (known, op) = (self.known, term.op()?);
        self.step()?;
        match op {
            Op::Attribute(base, name) => {
                let base = self.value(base);
                Some(self.value(base.get(name)?))
            }
            Op::Index(base, index) => match (self.value(base), self.value(index)) {
                (Term::List(items), Term::Number(index)) => {
                    Some(self.value(items.get(usize::try_from(index.as_i64()?).ok()?)?))
                }
                (base, key) => Some(self.value(base.get(key.as_str()?)?)),
            },
            _ => match as_call(term)? {
                ("variables", [Term::String(name)]) => Some(self.value(known.variables.get(name)?)),
                ("parameters", [Term::String(name)]) if self.uses_defaults => {
                    Some(self.value(known.parameter_defaults.get(name)?))
                }
                ("json", [text]) => serde_json::from_str(self.value(text).as_str()?).ok(),
                ("length", [list]) => match self.value(list) {
                    Term::List(items) => Some(i64::try_from(items.len()).ok()?.to_term()),
                    list => match as_call(&list)? {
                        ("range", [_, count]) => Some(self.value(count)),
                        _ => None,
                    },
                },
                _ => None,
            },
        }
    }

    fn type_of(&mut self, term: &Term) -> Option<ValueType> {
        self.step()?;
        let value = self.value(term);
        let Some(op) = value.op() else {
            return ValueType::of_literal(&value);
        };
        match op {
            Op::Template(_) => Some(ValueType::String),
            Op::Attribute(base, field) => {
                ValueType::of_result_field(as_call(&self.value(base))?.0, field)
            }
            Op::Index(list, _) => self.item_type(list),
            _ => match as_call(&value)? {
                ("parameters", [Term::String(name)]) => {
                    self.known.parameter_types.get(name).copied()
                }
                ("if", [_, choices @ ..]) | ("coalesce", choices) => self.common_type(choices),
                ("first" | "last", [list]) => self.item_type(list),
                ("concat" | "union" | "intersection" | "take" | "skip", [first, ..]) => {
                    // `concat` of anything but arrays joins them as text.
                    self.type_of(first).map(|found| match found {
                        ValueType::Array | ValueType::Object => found,
                        _ => ValueType::String,
                    })
                }
                (function, _) => ValueType::of_result(function),
            },
        }
    }

    fn item_type(&mut self, list: &Term) -> Option<ValueType> {
        match self.value(list) {
            Term::List(items) => self.common_type(&items),
            list => match as_call(&list)?.0 {
                "split" => Some(ValueType::String),
                "range" => Some(ValueType::Int),
                _ => None,
            },
        }
    }

    /// The type that all of `terms` have, apart from the nulls.
    fn common_type(&mut self, terms: &[Term]) -> Option<ValueType> {
        let terms = terms.iter().filter(|term| !matches!(term, Term::Null));
        let mut types = terms.map(|term| self.type_of(term));
        let first = types.next()??;
        types.all(|other| other == Some(first)).then_some(first)
    }

    /// What is left of `text` after each value of `term` that it starts with.
    fn strip_prefix<'t>(&mut self, term: &Term, text: &'t str) -> Vec<&'t str> {
        if self.step().is_none() {
            return Vec::new();
        }
        let value = self.value(term);
        let choices = match (value.op(), as_call(&value)) {
            (None, _) => {
                let rest = value.as_str().and_then(|prefix| {
                    let (start, rest) = text.split_at_checked(prefix.len())?;
                    start.eq_ignore_ascii_case(prefix).then_some(rest)
                });
                return Vec::from_iter(rest);
            }
            (Some(Op::Template(parts)), _) => {
                return parts.iter().fold(vec![text], |rests, part| {
                    let rests = rests.into_iter();
                    rests.flat_map(|it| self.strip_prefix(part, it)).collect()
                });
            }
            (Some(op), _) if is_call(op, "copyIndex") => {
                let digits = text.bytes().take_while(u8::is_ascii_digit).count();
                return (1..=digits).map(|length| &text[length..]).collect();
            }
            (Some(Op::Index(list, _)), _) => match self.value(list) {
                Term::List(items) => items,
                _ => Vec::new(),
            },
            (_, Some(("if", [_, choices @ ..]) | ("toLower" | "toUpper", choices))) => {
                choices.to_vec()
            }
            _ => Vec::new(),
        };
        let choices = choices.iter();
        choices.flat_map(|it| self.strip_prefix(it, text)).collect()
    }
}
