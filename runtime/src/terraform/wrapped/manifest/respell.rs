//! Writes the values of a built-in kind the way that the server stores them.

use std::fmt::Write;

use super::Surroundings;
use super::computed::ComputedFields;
use super::optional::{Optional, choose};
use crate::kubernetes::{Holds, canonical_quantity, omitted_value};
use crate::tree::terraform::{Binder, Loop, TerraformOp, Yields, call};
use crate::tree::{Key, Number, Op, Operator, Term};

pub(super) fn object(
    kind: &str,
    object: &mut Term,
    surroundings: &Surroundings<'_>,
    computed: &mut ComputedFields,
) {
    let mut respeller = Respeller {
        surroundings,
        computed,
        path: String::new(),
        whole_path: None,
        guards: Vec::new(),
    };
    respeller.value(object, &[kind], Holds::Other);
}

struct Respeller<'a> {
    surroundings: &'a Surroundings<'a>,
    computed: &'a mut ComputedFields,
    /// Where the walk is, as `computed_fields` spells it: `spec.containers[0].env`.
    path: String,
    /// Set inside a `for` and inside a map, whose parts cannot be listed: the path of the whole.
    whole_path: Option<String>,
    /// The conditions of the optional fields that the walk is in.
    guards: Vec<Term>,
}

impl Respeller<'_> {
    /// `keys` lead to the value from the kind, without list indexes.
    fn value(&mut self, value: &mut Term, keys: &[&str], holds: Holds) {
        match (value.unmarked_mut(), holds) {
            (_, Holds::Json) => {}
            (Term::List(items), _) => {
                let length = self.path.len();
                for (index, item) in items.iter_mut().enumerate() {
                    let _ = write!(self.path, "[{index}]");
                    let is_quantity = holds == Holds::Quantity;
                    self.value(item, keys, if is_quantity { holds } else { Holds::Other });
                    self.path.truncate(length);
                }
            }
            (quantity, Holds::Quantity) => self.quantity(quantity, false),
            (object @ Term::Object(_), _) => self.entries(object, keys, holds),
            (expression @ Term::Op(_), _) => self.expression(expression, keys, holds),
            _ => {}
        }
    }

    /// The fields of a struct or the entries of a map.
    fn entries(&mut self, object: &mut Term, keys: &[&str], holds: Holds) {
        let Term::Object(entries) = object else {
            return;
        };
        let mut optionals = Vec::new();
        entries.retain_mut(
            |(key, value)| match Optional::of(value, self.surroundings) {
                Some(mut optional) => {
                    self.guards.push(optional.condition.clone());
                    if self.entry(key, &mut optional.value, keys, holds) {
                        optionals.push(optional.entry(key.clone()));
                    }
                    self.guards.pop();
                    false
                }
                None => self.entry(key, value, keys, holds),
            },
        );
        if !optionals.is_empty() {
            let may_be_empty = entries.is_empty() && is_map(holds);
            optionals.insert(0, std::mem::replace(object, Term::Null));
            *object = call("merge", optionals);
            if may_be_empty {
                self.computed_when(is_empty(object));
            }
        }
    }

    /// Respells one field or entry, and says whether the server keeps it.
    fn entry(&mut self, key: &Key, value: &mut Term, owner: &[&str], owner_holds: Holds) -> bool {
        if matches!(value.unmarked(), Term::Null) {
            return false;
        }
        match owner_holds {
            // The provider loses the value of a computed map entry, so `path` stays at the map.
            Holds::Quantities { are_rounded } => self.quantity(value.unmarked_mut(), are_rounded),
            Holds::Map if matches!(value.unmarked(), Term::Object(_)) => {
                let outer = self.whole_path.clone();
                self.whole_path.get_or_insert_with(|| self.path.clone());
                self.value(value, &[owner, &["*"]].concat(), Holds::Other);
                self.whole_path = outer;
            }
            Holds::Map => {}
            _ => return self.field(key, value, &[owner, &[key]].concat()),
        }
        true
    }

    fn field(&mut self, name: &str, value: &mut Term, keys: &[&str]) -> bool {
        let (length, holds) = (self.path.len(), Holds::at(keys));
        self.path.push_str(if length == 0 { "" } else { "." });
        self.path.push_str(name);
        self.value(value, keys, holds);
        self.path.truncate(length);
        match value.unmarked() {
            _ if holds == Holds::Json => true,
            Term::List(items) => !items.is_empty(),
            Term::Object(entries) => !entries.is_empty() || !is_map(holds),
            Term::String(text) if !text.is_empty() => true,
            scalar => omitted_value(keys).as_ref() != Some(scalar),
        }
    }

    fn quantity(&mut self, quantity: &mut Term, is_rounded: bool) {
        let given = match quantity {
            Term::String(text) => Some(text.clone()),
            Term::Number(number) => Some(number.to_string()),
            _ => None,
        };
        match given
            .as_ref()
            .and_then(|it| canonical_quantity(it, is_rounded))
        {
            Some(stored) if Some(&stored) == given.as_ref() => {}
            Some(stored) => *quantity = Term::String(stored),
            None => self.computed_always(),
        }
    }

    /// Lists an expression as computed for the results that the server would not store as they are.
    fn expression(&mut self, expression: &mut Term, keys: &[&str], holds: Holds) {
        if let Some(TerraformOp::For(each)) = expression.terraform_op()
            && each.yields == Yields::List
            && matches!(each.value.unmarked(), Term::Object(_))
        {
            let (mut each, outer) = (each.clone(), self.whole_path.clone());
            self.whole_path.get_or_insert_with(|| self.path.clone());
            self.value(&mut each.value, keys, Holds::Other);
            self.whole_path = outer;
            *expression = TerraformOp::For(each).into();
        }
        match holds {
            Holds::Quantities { .. } | Holds::Resources => self.computed_always(),
            Holds::OptionalList if keys.ends_with(&["env"]) => {
                let is_lossy = Op::Binary(
                    is_empty(expression),
                    Operator::Or,
                    has_empty_value(expression),
                );
                self.computed_when(is_lossy.into());
            }
            Holds::Map | Holds::OptionalList => self.computed_when(is_empty(expression)),
            _ if is_never_empty(expression, keys) => {}
            _ => {
                if let Some(omitted) = omitted_value(keys) {
                    self.computed_when(equals(expression.clone(), omitted));
                }
            }
        }
    }

    fn computed_always(&mut self) {
        let path = self.whole_path.as_ref().unwrap_or(&self.path);
        self.computed.always(path.clone());
    }

    fn computed_when(&mut self, condition: Term) {
        // Inside a `for` the condition would use its item, which `computed_fields` cannot see.
        if self.whole_path.is_none() {
            let guarded = |inner, guard: &Term| choose(guard.clone(), inner, Term::Bool(false));
            let condition = self.guards.iter().rev().fold(condition, guarded);
            self.computed.when(condition, self.path.clone());
        }
    }
}

fn is_map(holds: Holds) -> bool {
    matches!(holds, Holds::Map | Holds::Quantities { .. })
}

/// Whether the text has a literal part, or is a name, which is of no use when empty.
fn is_never_empty(expression: &Term, keys: &[&str]) -> bool {
    let has_text = |part: &Term| part.as_str().is_some_and(|text| !text.is_empty());
    matches!(expression.op(), Some(Op::Template(parts)) if parts.iter().any(has_text))
        || matches!(
            keys,
            [
                ..,
                "image" | "name" | "namespace" | "secretName" | "volumeName"
            ]
        )
}

fn equals(left: Term, right: Term) -> Term {
    Op::Binary(left, Operator::Equal, right).into()
}

/// `try` is for a collection that turns out to be null.
fn is_empty(collection: &Term) -> Term {
    let length = call("length", vec![collection.clone()]);
    let is_empty = equals(length, Number::from(0).term());
    call("try", vec![is_empty, Term::Bool(true)])
}

/// Whether one of a container's environment variables has `""` as its value.
fn has_empty_value(variables: &Term) -> Term {
    let binder = Binder::default();
    let is_empty = equals(
        binder.value().attribute("value"),
        Term::String(String::new()),
    );
    let or_false = |test| call("try", vec![test, Term::Bool(false)]);
    let each = Loop::list(&binder, variables.clone(), None, or_false(is_empty));
    or_false(call("anytrue", vec![each]))
}
