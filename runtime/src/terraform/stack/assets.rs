//! Files and folders that a stack takes along.

use std::panic::Location;
use std::path::Path;

use super::Stack;
use crate::output::{Asset, is_inside};
use crate::terraform::language::functions::path_module;
use crate::tree::{Cause, Problem};
use crate::typed::Expr;

impl Stack {
    /// Has a file or a folder copied into the stack's folder on each write, and returns the copy's
    /// path for functions such as [`file`](crate::terraform::functions::file).
    ///
    /// `destination` is relative to the stack's folder, with `/` between its parts. Copies that are
    /// no longer asked for are removed, and a file that no stack copied, or that was changed since,
    /// is never replaced or removed.
    #[track_caller]
    pub fn asset(&mut self, source: impl AsRef<Path>, destination: &str) -> Expr<String> {
        let caller = Location::caller();
        if !is_inside(Path::new(destination)) {
            let message = "the destination must be a relative path, with no `.` or `..` in it";
            let problem =
                Problem::new(Cause::InvalidName, message).about(format!("asset {destination}"));
            self.problems.push(problem.called_at(caller));
        }
        self.assets.push(Asset {
            source: source.as_ref().to_owned(),
            destination: destination.to_owned(),
            caller,
        });
        crate::template!("{}/{}", path_module(), destination)
    }
}
