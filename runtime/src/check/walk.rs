//! The one walk over a tree of terms.

use std::borrow::Cow;

use super::{Application, Findings};
use crate::tree::{Cause, FieldPath, Mark, Op, Step, Term, holds_stand_in, replacement_warning};

/// The most that one expression may have when it is written out: some hundreds of megabytes.
const MOST_WEIGHT: u64 = 50_000_000;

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
            Term::Null | Term::Bool(_) | Term::Number(_) => {}
            Term::String(text) => self.text(text),
            Term::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.below(Step::Index(index), item, format);
                }
            }
            Term::Object(entries) => {
                for (key, value) in entries {
                    self.warn_of_debug_text(key);
                    self.below(Step::Key(Cow::Borrowed(key)), value, format);
                }
            }
            Term::Op(op) if op.weight() > MOST_WEIGHT => self.report(
                Cause::OverLimit,
                format!(
                    "written out, this would have more than {MOST_WEIGHT} values and operations, \
                     which is the limit; it repeats a part that cannot be written just once"
                ),
            ),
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

    fn text(&mut self, text: &str) {
        if self.is_in_secret {
            self.findings.secrets.push(text.to_owned());
        }
        self.warn_of_debug_text(text);
    }

    fn warn_of_debug_text(&mut self, text: &str) {
        if holds_stand_in(text) {
            self.report(
                Cause::DebugText,
                "this holds what `{:?}` shows for an expression or a secret, which is not its \
                 value; join the parts with `template!` instead of `format!`",
            );
        }
    }

    fn marked(&mut self, mark: &Mark, value: &'t Term, format: &mut impl Format<'t>) {
        let was_in_secret = self.is_in_secret;
        match mark {
            Mark::Sensitive => self.is_in_secret = true,
            Mark::Mistake(mistake) => self.report(mistake.cause, &mistake.message),
            Mark::Replaced(lost) => {
                let warning = replacement_warning(lost);
                self.report(warning.cause, warning.message);
            }
            Mark::Shared(_) | Mark::InOwnGroup => {}
            Mark::Rules(rules) => {
                let application = Application {
                    is_secret: self.is_in_secret,
                    ..Application::stated(*rules)
                };
                application.apply(value, &mut self.path, self.findings);
            }
        }
        self.term(value, format);
        self.is_in_secret = was_in_secret;
    }
}
