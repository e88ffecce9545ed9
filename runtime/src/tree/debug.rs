//! What `Debug` shows of a term, and finding that text again where it does not belong.
//!
//! An expression has no `Display`, so `format!("{}", bucket.url())` does not compile, and the
//! compiler suggests `{:?}`. That gives `Expr(google_storage_bucket.logs.url)`, which is a valid
//! string to every tool. Only text that this program has really produced is looked for, so a script
//! that happens to hold `Expr(` is never taken for it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use super::{Mark, Op, Term};

/// What `Debug` shows for a secret.
pub(crate) const REDACTED: &str = "<sensitive>";

/// A larger operation is shown by its size alone.
const MOST_WEIGHT: u64 = 500;

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Null => f.write_str("null"),
            Term::Bool(value) => value.fmt(f),
            Term::Number(value) => value.fmt(f),
            Term::String(value) => value.fmt(f),
            Term::List(items) => items.fmt(f),
            Term::Object(entries) => f
                .debug_map()
                .entries(entries.iter().map(|(key, value)| (key, value)))
                .finish(),
            Term::Op(op) => match &**op {
                Op::Marked(Mark::Sensitive, _) => f.write_str(REDACTED),
                Op::Marked(Mark::Rules(_), value) => value.fmt(f),
                _ if op.weight() > MOST_WEIGHT => write!(f, "<{} operations>", op.weight()),
                Op::Marked(Mark::Replaced(_) | Mark::Shared(_), value) => value.fmt(f),
                Op::Symbol(symbol) => f.write_str(&symbol.address),
                Op::Attribute(base, name) => write!(f, "{base:?}.{name}"),
                Op::Index(base, index) => write!(f, "{base:?}[{index:?}]"),
                other => other.fmt(f),
            },
        }
    }
}

/// The start of each text that [`show_stand_in`] has given, in lower case.
static SHOWN: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());
static IS_ANY_SHOWN: AtomicBool = AtomicBool::new(false);

/// How those texts begin.
const OPENINGS: [&str; 3] = ["expr(", "outputref(", REDACTED];

/// Writes the `Debug` text of something whose value the program does not have, and remembers it.
pub(crate) fn show_stand_in(f: &mut fmt::Formatter<'_>, text: fmt::Arguments<'_>) -> fmt::Result {
    const REMEMBERED_CHARACTERS: usize = 60;
    let text = text.to_string();
    let start: String = text.chars().take(REMEMBERED_CHARACTERS).collect();
    (SHOWN.write().unwrap_or_else(PoisonError::into_inner)).insert(start.to_ascii_lowercase());
    IS_ANY_SHOWN.store(true, Ordering::Relaxed);
    f.write_str(&text)
}

/// Whether `text` holds something that [`show_stand_in`] gave, in any letter case.
pub(crate) fn holds_stand_in(text: &str) -> bool {
    if !IS_ANY_SHOWN.load(Ordering::Relaxed) {
        return false;
    }
    let text = text.to_ascii_lowercase();
    let shown = SHOWN.read().unwrap_or_else(PoisonError::into_inner);
    let mut openings = OPENINGS.iter().flat_map(|it| text.match_indices(it));
    openings.any(|(start, _)| shown.iter().any(|it| text[start..].starts_with(it)))
}
