//! Where the folder of a local module is now.
//!
//! A generated crate knows where it was compiled. But Cargo does not compile it again when the project
//! is moved or copied with its target folder, and a copy must not call the original's module.

use std::path::{Path, PathBuf};

use crate::output::absolute;

/// `path` leads to the module from the folder of the crate `package`, which was compiled in `home`.
pub(super) fn locate(home: &str, package: &str, path: &str) -> PathBuf {
    let (home, module) = (Path::new(home), absolute(&Path::new(home).join(path)));
    // `cargo run` and `cargo test` name the running package. Without them, the current folder may be
    // any other checkout, so it counts only if the module is gone.
    let start = match std::env::var_os("CARGO_MANIFEST_DIR") {
        _ if Path::new(path).is_absolute() => None,
        Some(running) => Some(PathBuf::from(running)),
        None if module.is_dir() => None,
        None => std::env::current_dir().ok(),
    };
    let moved = start.and_then(|start| moved_home(&start, home, package, &module));
    moved.map_or(module, |home| absolute(&home.join(path)))
}

/// The crate's folder in the tree that `start` is in, if that is laid out like the one which held both
/// `home` and `module`.
fn moved_home(start: &Path, home: &Path, package: &str, module: &Path) -> Option<PathBuf> {
    let root = home.ancestors().find(|root| module.starts_with(root))?;
    let below = home.strip_prefix(root).ok()?;
    let line = format!("name=\"{package}\"");
    let is_crate = |folder: &PathBuf| {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        manifest.lines().any(|it| it.replace(' ', "") == line)
    };
    start
        .ancestors()
        .map(|root| root.join(below))
        .find(is_crate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_a_project_finds_its_own_crate_and_no_other() {
        let copy = tempfile::tempdir().unwrap();
        let own = copy.path().join("generated/net");
        std::fs::create_dir_all(&own).unwrap();
        std::fs::write(own.join("Cargo.toml"), "[package]\nname = \"net\"\n").unwrap();
        let (home, module) = (
            Path::new("/old/generated/net"),
            Path::new("/old/modules/net"),
        );
        let start = copy.path().join("programs/prod");
        assert_eq!(moved_home(&start, home, "net", module), Some(own));
        assert_eq!(moved_home(&start, home, "other", module), None);
    }
}
