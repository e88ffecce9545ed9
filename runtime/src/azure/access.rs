//! The steps of a path into a resource, such as `.properties.subnets[0]`.

use crate::tree::{Key, Term};

/// One step into a value: `.name` or `[index]`.
pub(crate) enum Access {
    Attribute(Key),
    Index(Term),
}

impl Access {
    /// The key of an object that this picks, unless that is an expression or a number.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) => Some(name),
            Self::Index(index) => index.as_str(),
        }
    }

    /// What this picks from literal data.
    pub fn pick<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        match (self, term.unmarked()) {
            (Self::Index(Term::Number(index)), Term::List(items)) => {
                items.get(usize::try_from(index.as_i64()?).ok()?)
            }
            _ => term.get(self.key()?),
        }
    }
}

pub(crate) fn follow(start: Term, steps: &[Access]) -> Term {
    steps.iter().fold(start, |term, step| match step {
        Access::Attribute(name) => term.attribute(name.clone()),
        Access::Index(index) => term.index(index.clone()),
    })
}
