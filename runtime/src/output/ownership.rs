//! Telling the files that Ironform wrote from those of the user's.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::tree::{Cause, Error, Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// There is no such file, or it is empty.
    Nobody,
    Ironform,
    User,
}

/// Whose a file is, going by whether `notice` stands at its start.
pub(crate) fn owner(file: &Path, notice: &str) -> Result<Owner> {
    // Enough for a notice, however a JSON file has been indented since.
    const HEAD: u64 = 128;
    let mut head = Vec::new();
    match fs::File::open(file).and_then(|file| file.take(HEAD).read_to_end(&mut head)) {
        Ok(0) => Ok(Owner::Nobody),
        Ok(_) if String::from_utf8_lossy(&head).contains(notice) => Ok(Owner::Ironform),
        Ok(_) => Ok(Owner::User),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Owner::Nobody),
        Err(cause) => Err(Error::io("read", file, cause)),
    }
}

/// The refusal to replace a file of the user's.
pub(crate) fn not_ours(file: &Path) -> Problem {
    let message = format!(
        "cannot write {}: Ironform did not write that file; move it away, or write elsewhere",
        file.display()
    );
    Problem::new(Cause::FileAccess, message)
}
