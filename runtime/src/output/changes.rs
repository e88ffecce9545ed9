//! Writing and removing files, so that none is ever seen half-written.

use std::borrow::Cow;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Author;
use super::Temporary;
use crate::check::earlier_place;
use crate::tree::{Caller, Cause, Error, Problem, Result};

/// What one call is about to do to the disk, in order.
pub(crate) struct Changes {
    /// The file or the folder that the program named.
    target: PathBuf,
    steps: Vec<(PathBuf, Step)>,
}

enum Step {
    Write(Vec<u8>),
    /// With the permissions of the source too.
    CopyFrom(PathBuf),
    Remove,
    MakeFolder,
}

impl Changes {
    pub fn to(target: &Path) -> Self {
        Self {
            target: target.to_owned(),
            steps: Vec::new(),
        }
    }

    /// Creates or replaces a file, making its folder if need be.
    pub fn write(&mut self, file: impl Into<PathBuf>, text: String) {
        self.write_bytes(file.into(), text.into_bytes());
    }

    pub fn write_bytes(&mut self, file: PathBuf, bytes: Vec<u8>) {
        self.steps.push((file, Step::Write(bytes)));
    }

    pub fn copy(&mut self, source: PathBuf, file: PathBuf) {
        self.steps.push((file, Step::CopyFrom(source)));
    }

    /// Removes a file, and the folders below the target that this leaves empty.
    pub fn remove(&mut self, file: PathBuf) {
        self.steps.push((file, Step::Remove));
    }

    pub fn make_folder(&mut self, folder: &Path) {
        self.steps.push((folder.to_owned(), Step::MakeFolder));
    }

    /// Makes the changes of several authors.
    ///
    /// Every new file is written out under a temporary name before the first one takes its place,
    /// so a full disk changes nothing.
    pub(super) fn make(all: &[(&Self, &Author)], caller: Caller) -> Result<()> {
        let mut staged = Vec::new();
        for (changes, author) in all {
            for (path, step) in &changes.steps {
                staged.push((step.stage(path)?, path, step, &changes.target, author));
            }
        }
        for (staged, path, step, target, author) in staged {
            let action = match step {
                Step::Remove => "remove",
                _ => "write",
            };
            (staged.commit(path, target)).map_err(|cause| Error::io(action, path, cause))?;
            if matches!(step, Step::Write(_) | Step::CopyFrom(_)) {
                author.sign(path, caller);
            }
        }
        Ok(())
    }

    /// A warning for each earlier call of this run whose files these changes would replace or remove.
    pub(super) fn overwritten(&self, author: &Author, caller: Caller) -> Vec<Problem> {
        let mut earlier: Vec<Caller> = Vec::new();
        for (path, step) in &self.steps {
            if let Some(other) = author.other_writer(path)
                && !earlier.contains(&other)
                && !step
                    .content()
                    .is_ok_and(|new| new.is_some_and(|new| holds(path, &new)))
            {
                earlier.push(other);
            }
        }
        let warning = |other: Caller| {
            let other = earlier_place(&other.into(), &caller.into());
            let message = format!(
                "this replaces or removes what was written there at {other}; \
                 give each stack, chart and template a place of its own"
            );
            let problem = Problem::new(Cause::OverwrittenOutput, message);
            (problem.about(self.target.display().to_string())).called_at(caller)
        };
        earlier.into_iter().map(warning).collect()
    }
}

/// A step that is ready to take effect.
enum Staged<'a> {
    /// A temporary file, and the real path that it is to have.
    Rename(Temporary, PathBuf),
    /// For a device or a pipe, such as `/dev/stdout`, which a rename would destroy.
    Stream(Cow<'a, [u8]>),
    Remove,
    MakeFolder,
    Nothing,
}

impl Step {
    fn content(&self) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(match self {
            Self::Write(bytes) => Some(bytes.into()),
            Self::CopyFrom(source) => {
                let content = fs::read(source).map_err(|cause| Error::io("read", source, cause))?;
                Some(content.into())
            }
            Self::Remove | Self::MakeFolder => None,
        })
    }

    fn stage(&self, path: &Path) -> Result<Staged<'_>> {
        let Some(content) = self.content()? else {
            return Ok(match self {
                Self::Remove => Staged::Remove,
                _ => Staged::MakeFolder,
            });
        };
        let existing = fs::metadata(path).ok();
        let permissions = match self {
            Self::CopyFrom(source) => fs::metadata(source).ok(),
            _ => existing.clone().filter(fs::Metadata::is_file),
        };
        let permissions = permissions.map(|file| file.permissions());
        match existing {
            Some(file) if !file.is_file() && !file.is_dir() => Ok(Staged::Stream(content)),
            Some(file) if Some(file.permissions()) == permissions && holds(path, &content) => {
                Ok(Staged::Nothing)
            }
            _ => stage_file(path, &content, permissions)
                .map_err(|cause| Error::io("write", path, cause)),
        }
    }
}

fn holds(file: &Path, content: &[u8]) -> bool {
    fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() == content.len() as u64)
        && fs::read(file).is_ok_and(|existing| existing == content)
}

fn stage_file<'a>(
    path: &Path,
    content: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<Staged<'a>> {
    let path = behind_links(path)?;
    // Folders are made only when the changes take effect.
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir());
    let (temporary, mut file) = Temporary::file(folder.unwrap_or(Path::new(".")))?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(content)?;
    Ok(Staged::Rename(temporary, path))
}

/// Where a chain of symbolic links ends, which may be a file that does not exist yet. Writing there
/// leaves the links as they are.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    // As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.with_file_name("").join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a circle"))
}

impl Staged<'_> {
    fn commit(self, path: &Path, target: &Path) -> io::Result<()> {
        match self {
            Self::Rename(temporary, real) => {
                real.parent().map_or(Ok(()), fs::create_dir_all)?;
                temporary.move_to(&real)
            }
            Self::Stream(content) => fs::OpenOptions::new()
                .append(true)
                .open(path)?
                .write_all(&content),
            Self::Remove => {
                match fs::remove_file(path) {
                    Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
                    _ => {}
                }
                // This fails at the first folder that is not empty. An empty one could be in a file's way.
                let mut folders = path.ancestors().skip(1).take_while(|it| *it != target);
                let _ = folders.try_for_each(fs::remove_dir);
                Ok(())
            }
            Self::MakeFolder => fs::create_dir_all(path),
            Self::Nothing => Ok(()),
        }
    }
}
