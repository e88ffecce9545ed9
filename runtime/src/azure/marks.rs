//! Carrying a value's marks over to what is made from it.
//!
//! A mark says that a value is a secret, or holds a problem to report. Code that takes a marked
//! list or object apart must put the marks on its result, or writing would never see them.

use crate::tree::{Mark, Op, Term};

/// The marks around `term`, from the outermost inwards.
pub(crate) fn marks(mut term: &Term) -> impl Iterator<Item = &Mark> {
    std::iter::from_fn(move || match term.op()? {
        Op::Marked(mark, inner) => {
            term = inner;
            Some(mark)
        }
        _ => None,
    })
}

/// `made`, with the marks that are around `original`.
pub(crate) fn with_marks_of(original: &Term, made: Term) -> Term {
    let marks: Vec<Mark> = marks(original).cloned().collect();
    marks.into_iter().rev().fold(made, Term::marked)
}

/// What is inside the marks, unless it is a secret as a whole.
pub(crate) fn unless_secret(term: &Term) -> Option<&Term> {
    (marks(term).all(|mark| *mark != Mark::Sensitive)).then(|| term.unmarked())
}
