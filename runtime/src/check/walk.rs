//! The one walk over a tree of terms.

use std::borrow::Cow;

use super::Findings;
use crate::tree::{Cause, FieldPath, Mark, Op, Step, Term};

/// What an output format says about operations, such as that plain YAML can hold none.
pub(crate) trait Format<'t> {
    /// Judges an operation. To go on inside it, call [`Walk::operands`].
    fn operation(&mut self, op: &'t Op, walk: &mut Walk<'t, '_>);
}

/// Goes through a term and keeps track of the field that it is in. It reports the mistakes that
/// are marked there, notes the secrets, and leaves every other operation to a [`Format`].
pub(crate) struct Walk<'t, 'f> {
    pub path: FieldPath<'t>,
    is_in_secret: bool,
    findings: &'f mut Findings,
}

impl<'t, 'f> Walk<'t, 'f> {
    pub(super) fn new(findings: &'f mut Findings) -> Self {
        Self {
            path: FieldPath::default(),
            is_in_secret: false,
            findings,
        }
    }

    /// Reports a problem in the field that the walk is in.
    pub fn report(&mut self, cause: Cause, message: impl Into<String>) {
        self.findings.report(cause, &self.path, message);
    }

    pub fn term(&mut self, term: &'t Term, format: &mut impl Format<'t>) {
        match term {
            Term::String(text) if self.is_in_secret => self.findings.secrets.push(text.clone()),
            Term::Null | Term::Bool(_) | Term::Number(_) | Term::String(_) => {}
            Term::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.below(Step::Index(index), item, format);
                }
            }
            Term::Object(entries) => {
                for (key, value) in entries {
                    self.below(Step::Key(Cow::Borrowed(key)), value, format);
                }
            }
            Term::Op(op) => match &**op {
                Op::Marked(mark, value) => self.marked(mark, value, format),
                Op::Missing => {}
                op => format.operation(op, self),
            },
        }
    }

    /// Walks the term in a field or an item of the present one.
    pub fn below(&mut self, step: Step<'t>, term: &'t Term, format: &mut impl Format<'t>) {
        self.path.0.push(step);
        self.term(term, format);
        self.path.0.pop();
    }

    pub fn operands(&mut self, op: &'t Op, format: &mut impl Format<'t>) {
        for operand in op.operands() {
            self.term(operand, format);
        }
    }

    fn marked(&mut self, mark: &Mark, value: &'t Term, format: &mut impl Format<'t>) {
        let was_in_secret = self.is_in_secret;
        match mark {
            Mark::Sensitive => self.is_in_secret = true,
            Mark::Mistake(mistake) => self.report(mistake.cause, &mistake.message),
        }
        self.term(value, format);
        self.is_in_secret = was_in_secret;
    }
}
