//! Arithmetic on the paths of folders that may not exist yet.

use std::io;
use std::path::{Component, Path, PathBuf};

/// The path from the root, with no `.` or `..` in it. Links are not followed.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    let joined = std::env::current_dir().unwrap_or_default().join(path);
    for part in joined.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            part => result.push(part),
        }
    }
    result
}

/// The way from a folder to a path, with `/` between its parts on every system.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let (folder, path) = (absolute(folder), absolute(path));
    let shared = folder.iter().zip(&path).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// Likewise to a path that must exist, and with links resolved, since `..` leads out of the folder
/// that a link points to.
pub(crate) fn route(folder: &Path, path: &Path) -> io::Result<String> {
    let mut real = PathBuf::new();
    for part in std::env::current_dir()?.join(folder).components() {
        real.push(part);
        real = real.canonicalize().unwrap_or_else(|_| absolute(&real));
    }
    Ok(relative(&real, &path.canonicalize()?))
}
