//! Path arithmetic by spelling alone, which is how Cargo resolves a manifest's paths.

use std::path::{Component, Path, PathBuf};

/// `base` joined with `path`, without needless `.` and `..`.
pub(crate) fn join(base: &Path, path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            other => result.push(other),
        }
    }
    if result.as_os_str().is_empty() {
        result.push(".");
    }
    result
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    join(&std::env::current_dir().unwrap_or_default(), path)
}

/// The way from `folder` to `target`, with `/` between the parts.
pub(crate) fn relative(folder: &Path, target: &Path) -> String {
    let (folder, target) = (absolute(folder), absolute(target));
    let shared = (folder.components().zip(target.components()))
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return target.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = (target.iter().skip(shared)).map(|part| part.to_string_lossy());
    let parts: Vec<_> = up.chain(down).collect();
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}
