//! How large Azure lets a template and its expressions be.
//!
//! The figures are those of "Template limits" in Microsoft's "ARM template best practices", except
//! where a comment says otherwise.

use super::syntax;
use crate::check::{Format, Walk};
use crate::tree::{Cause, Op, Term};

/// The sections of a template, with the most entries that Azure accepts in each.
pub(super) const SECTIONS: [(&str, usize); 4] = [
    ("parameters", 256),
    ("variables", 512),
    ("resources", RESOURCES),
    ("outputs", 64),
];

/// The most resources in a template. Each copy that a loop makes counts as one.
pub(super) const RESOURCES: usize = 800;

/// The most bytes in a template, not counting the white space that lays it out.
pub(super) const TEMPLATE_BYTES: usize = 4 << 20;

/// The most characters in one expression, according to the documentation.
const DOCUMENTED_LENGTH: usize = 24_576;

/// The length past which Azure and Bicep refuse an expression. It is higher than the documented one.
const ENFORCED_LENGTH: usize = 81_920;

const REMEDY: &str = "give each part that it uses twice, or that is long, to `Template::variable`. \
                      A variable that reads a resource does not help, since it is written out at each use";

/// What is left of the room that one field may fill while it is resolved.
///
/// A value that is used twice at each of 60 steps takes little memory, since the steps share it,
/// but it could never be written out. So everything is measured before it is copied or walked, and
/// measuring stops as soon as the room is used up.
pub(super) struct Room(Option<usize>);

impl Room {
    /// Azure takes 1 MB for a whole resource, and far less for an expression.
    const BYTES: usize = 1 << 20;
    /// Each operation is written in two characters or more, so a deeper expression is too long.
    const LEVELS: u32 = 50_000;
    /// As deep as a program may nest data. Variables that are written out could otherwise add up
    /// to any depth.
    const DATA_LEVELS: u32 = 500;

    pub fn new() -> Self {
        Self(Some(Self::BYTES))
    }

    pub fn is_exhausted(&self) -> bool {
        self.0.is_none()
    }

    pub fn exhaust(&mut self) {
        self.0 = None;
    }

    /// Takes the room for a copy of `term`, and says whether there was enough.
    pub fn take(&mut self, term: &Term) -> bool {
        self.0 = (self.0).filter(|left| usize::try_from(term.weight()).is_ok_and(|it| it <= *left));
        // Each term comes with the number of lists and objects that are directly around it.
        let mut pending = vec![(term, 0)];
        while let (Some(left), Some((term, levels))) = (self.0, pending.pop()) {
            // No term is written in fewer bytes than are counted here.
            let mut bytes = 1;
            match term {
                Term::String(text) => bytes += text.len(),
                Term::List(items) => pending.extend(items.iter().map(|it| (it, levels + 1))),
                Term::Object(entries) => {
                    bytes += entries.iter().map(|(key, _)| key.len()).sum::<usize>();
                    pending.extend(entries.iter().map(|(_, it)| (it, levels + 1)));
                }
                Term::Op(op) => pending.extend(op.operands().into_iter().map(|it| (it, 0))),
                Term::Null | Term::Bool(_) | Term::Number(_) => {}
            }
            self.0 = (left.checked_sub(bytes)).filter(|_| levels <= Self::DATA_LEVELS);
        }
        !self.is_exhausted()
    }

    /// Whether `resolved`, which was made in this room, is complete.
    pub fn held(&self, resolved: &Term) -> bool {
        // An operation that would be too deep to build is replaced by a missing value.
        !self.is_exhausted()
            && resolved.depth() <= Self::LEVELS
            && !resolved.any_op(&|op| matches!(op, Op::Missing))
    }

    /// Takes the room for the expressions in `term`. The plain data around them is not shared, so
    /// it is in memory at its full size already.
    pub fn take_expressions(&mut self, term: &Term) -> bool {
        match term {
            Term::List(items) => items.iter().all(|item| self.take_expressions(item)),
            Term::Object(entries) => (entries.iter()).all(|(_, it)| self.take_expressions(it)),
            Term::Op(_) => self.take(term),
            _ => true,
        }
    }
}

/// The message for a field that has exhausted its [`Room`].
pub(super) fn out_of_room() -> String {
    too_long("far too long")
}

fn too_long(length: &str) -> String {
    format!(
        "written out, this is {length}: ARM's limit on an expression is 24,576 characters, and \
         Azure refuses any over 81,920; {REMEDY}"
    )
}

/// For resolved terms: reports each expression that is too long.
pub(super) struct ExpressionLengths;

impl<'t> Format<'t> for ExpressionLengths {
    fn operation(&mut self, op: &'t Op, walk: &mut Walk<'t, '_>) {
        if syntax::object_pairs(op).is_some() {
            return walk.operands(op, self);
        }
        // ARM counts as .NET does.
        let length = syntax::source(op).encode_utf16().count();
        let cause = if length > ENFORCED_LENGTH {
            Cause::OverLimit
        } else if length > DOCUMENTED_LENGTH {
            Cause::LongExpression
        } else {
            return;
        };
        walk.report(cause, too_long(&format!("{length} characters long")));
    }
}
