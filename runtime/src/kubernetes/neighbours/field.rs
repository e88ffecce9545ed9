//! Reading an object, with what is unset told apart from what cannot be known.

use crate::kubernetes::entry::at;
use crate::tree::{Mark, Op, Term};

#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Absent,
    /// It is, or is inside, an expression, or a secret that no message may show.
    Hidden,
    Literal(&'a Term),
}

impl<'a> Field<'a> {
    pub fn of(term: &'a Term) -> Self {
        match term {
            Term::Null => Self::Absent,
            Term::Op(op) => match &**op {
                Op::Marked(mark, inner) if *mark != Mark::Sensitive => Self::of(inner),
                _ => Self::Hidden,
            },
            _ => Self::Literal(term),
        }
    }

    /// The field at the end of a path such as `spec.selector`.
    pub fn at(self, path: &str) -> Self {
        (path.split_terminator(['.'])).fold(self, |field, key| field.key(key))
    }

    pub fn key(self, key: &str) -> Self {
        match self {
            Self::Literal(term) => term.get(key).map_or(Self::Absent, Self::of),
            other => other,
        }
    }

    pub fn is_absent(self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Hidden)
    }

    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Literal(term) => term.as_str(),
            _ => None,
        }
    }

    /// A hidden list has one hidden item, which stands for all that it may have.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = match self {
            Self::Literal(Term::List(items)) => &items[..],
            _ => &[],
        };
        (items.iter().map(Self::of)).chain(self.is_hidden().then_some(self))
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = match self {
            Self::Literal(Term::Object(entries)) => &entries[..],
            _ => &[],
        };
        (entries.iter().map(|(key, value)| (&**key, Self::of(value))))
            .filter(|(_, value)| !value.is_absent())
    }
}

/// Where an object is. Two expressions are the same namespace if they are the same expression.
#[derive(Clone, PartialEq)]
pub(super) struct Home {
    pub cluster: String,
    namespace: Option<Term>,
}

impl Home {
    pub fn of(object: &Term, cluster: &str) -> Self {
        Self {
            cluster: cluster.to_owned(),
            namespace: at(object, &["metadata", "namespace"]).cloned(),
        }
    }

    /// One with no namespace goes wherever it is applied.
    pub fn may_be(&self, other: &Self) -> bool {
        let namespaces = self.literal_namespace().zip(other.literal_namespace());
        self.cluster == other.cluster && namespaces.is_none_or(|(own, theirs)| own == theirs)
    }

    fn literal_namespace(&self) -> Option<&str> {
        (self.namespace.as_ref()?.as_str()).filter(|name| !name.is_empty())
    }
}
