//! Runs a project's program, and then the user's own tools on what it wrote.
//!
//! The program's record says which parts there are, and where in Rust each subject comes from. All
//! that is shown goes through the [`Session`], which hides the secrets.

mod azure;
mod check;
mod deploy;
mod diagnostic;
mod kubectl;
mod outcome;
mod outputs;
mod parts;
mod process;
mod program;
mod record;
mod secrets;
mod session;
mod terraform;
mod written;

pub(crate) use check::check;
pub(crate) use deploy::deploy;
pub(crate) use diagnostic::Diagnostic;
pub(crate) use outcome::{Counts, Outcome, Status};
pub(crate) use outputs::outputs;
pub(crate) use parts::Part;
pub(crate) use record::Kind;
pub(crate) use secrets::HIDDEN;
pub(crate) use session::{Audience, Goal, Options, Session, shown};
