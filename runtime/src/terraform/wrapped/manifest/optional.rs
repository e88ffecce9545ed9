//! Fields that an expression may leave null.
//!
//! The provider plans a change to a null field on every run, so such a field has to be absent
//! instead: `{ a = 1, b = var.on ? 2 : null }` becomes `merge({ a = 1 }, var.on ? { b = 2 } : {})`.

use super::Surroundings;
use crate::tree::{Key, Op, Operator, Term};

/// A value that is there only while a condition holds.
pub(super) struct Optional {
    pub condition: Term,
    pub value: Term,
}

impl Optional {
    /// Takes apart a conditional with a null branch, or a variable whose default is null.
    pub fn of(term: &Term, surroundings: &Surroundings<'_>) -> Option<Self> {
        let is_null = |term: &Term| matches!(term.unmarked(), Term::Null);
        let (condition, value) = match term.unmarked().op()? {
            Op::Conditional {
                condition,
                then,
                otherwise,
            } if is_null(then) != is_null(otherwise) => match is_null(then) {
                true => (Op::Not(condition.clone()).into(), otherwise),
                false => (condition.clone(), then),
            },
            _ if (surroundings.defaults_to_null)(term) => {
                let is_set = Op::Binary(term.clone(), Operator::NotEqual, Term::Null);
                (is_set.into(), term)
            }
            _ => return None,
        };
        // A condition that is unknown in the plan would make the fields around it unknown too.
        let may_be_unknown =
            |op: &Op| matches!(op, Op::Symbol(symbol) if !symbol.address.starts_with("var."));
        (!Term::any_op(&condition, &may_be_unknown)).then(|| Self {
            condition,
            value: value.clone(),
        })
    }

    /// The value, or null.
    pub fn or_null(self) -> Term {
        choose(self.condition, self.value, Term::Null)
    }

    /// An object that has the value under `key`, or is empty.
    pub fn entry(self, key: Key) -> Term {
        let present = Term::Object(vec![(key, self.value)]);
        choose(self.condition, present, Term::Object(Vec::new()))
    }
}

pub(super) fn choose(condition: Term, then: Term, otherwise: Term) -> Term {
    let choice = Op::Conditional {
        condition,
        then,
        otherwise,
    };
    choice.into()
}
