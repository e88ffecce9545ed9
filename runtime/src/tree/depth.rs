//! Room on the call stack for very deep expressions.
//!
//! Checking and printing recurse, and a thread's stack holds only a few thousand levels. A program
//! that builds a deeper expression has that work done on a thread with a stack of the right size.

use std::sync::atomic::{AtomicU32, Ordering};
use std::{panic, thread};

use super::{Cause, Mark, Op, Problem, Term};

/// The deepest expression that can be built.
pub(super) const MOST_LEVELS: u32 = 100_000;
/// The deepest data. It is lower because each level indents all those inside it.
const MOST_DATA_LEVELS: u32 = 500;
/// What fits any thread's stack with room to spare.
const SHALLOW: u32 = 100;
/// Several times what any walk takes in a debug build. Pages that are not used cost nothing.
const BYTES_A_LEVEL: usize = 12 << 10;

/// The depth of the deepest expression in the program so far.
static DEEPEST: AtomicU32 = AtomicU32::new(SHALLOW);

pub(super) fn note(depth: u32) {
    if depth > SHALLOW {
        DEEPEST.fetch_max(depth, Ordering::Relaxed);
    }
}

/// Runs `work` where it can recurse through any expression that the program has built.
pub(crate) fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Problem> {
    with_room_for(DEEPEST.load(Ordering::Relaxed), work)
}

/// Runs `work` where it can recurse this deep.
pub(super) fn with_room_for<T: Send>(
    depth: u32,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Problem> {
    if depth <= SHALLOW {
        return Ok(work());
    }
    let (mut work, mut result) = (Some(work), None);
    on_large_stack(depth, &mut || result = work.take().map(|work| work()))?;
    Ok(result.expect("the thread has run the work"))
}

/// This is not generic, since starting a thread takes much code.
fn on_large_stack(depth: u32, work: &mut (dyn FnMut() + Send)) -> Result<(), Problem> {
    let roomy = thread::Builder::new().stack_size((depth as usize + 1000) * BYTES_A_LEVEL);
    thread::scope(|scope| match roomy.spawn_scoped(scope, work) {
        Ok(thread) => {
            thread.join().unwrap_or_else(|it| panic::resume_unwind(it));
            Ok(())
        }
        Err(cause) => Err(Problem::new(
            Cause::OverLimit,
            format!(
                "there is no memory for an expression that is {depth} operations deep: {cause}"
            ),
        )),
    })
}

impl Term {
    /// Makes large, nested data cheap to copy.
    ///
    /// Lists and objects are copied where operations are shared. So untyped data that is put into
    /// a list twice at each step would double in memory, unless it is behind a mark.
    pub(crate) fn shareable(self) -> Self {
        let (levels, count) = nesting(&self);
        if levels > MOST_DATA_LEVELS {
            let message = format!(
                "these lists and maps are nested more than {MOST_DATA_LEVELS} deep, which is the limit"
            );
            Term::mistake(Cause::OverLimit, message, None)
        } else if levels >= 4 && count >= 256 {
            self.marked(Mark::Shared(levels))
        } else {
            self
        }
    }
}

/// How deep lists and objects nest in a term, and how many values a copy of it takes.
fn nesting(term: &Term) -> (u32, usize) {
    let add = |(levels, count): (u32, usize), item| {
        let (inner_levels, inner_count) = nesting(item);
        (levels.max(inner_levels + 1), count + inner_count)
    };
    match (term, term.op()) {
        (Term::List(items), _) => items.iter().fold((1, 1), add),
        (Term::Object(entries), _) => entries.iter().map(|(_, it)| it).fold((1, 1), add),
        (_, Some(Op::Marked(Mark::Shared(levels), _))) => (*levels, 1),
        _ => (0, 1),
    }
}
