//! What the tests share. The Rust blocks of the documentation are compiled from here too.

pub mod stacks;

use std::path::{Path, PathBuf};

/// A path below the repository's `tests/` folder.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The version that `schemas/ironform.toml` pins for a source.
pub fn pinned_version(source: &str) -> &'static str {
    let pins = include_str!("../../schemas/ironform.toml");
    let table = pins.split_once(&format!("[[source]]\nname = \"{source}\"\n"));
    let rest = table.and_then(|(_, table)| table.split_once("\nversion = \""));
    let version = rest.and_then(|(_, rest)| rest.split('"').next());
    version.expect("the source has a version")
}

/// Compares `actual` with its golden: the expected text, stored as `tests/goldens/output/<name>`.
///
/// A failing test never changes a golden. Running with `IRONFORM_BLESS=1` writes them instead.
/// Where a provider has its pinned version, a golden says `PINNED-google`, and so outlasts an upgrade.
#[track_caller]
pub fn assert_golden(name: &str, actual: &str) {
    let file = path("goldens/output").join(name);
    let mut actual = actual.to_owned();
    for provider in ["google", "kubernetes"] {
        let pinned = format!("\"{}\"", pinned_version(provider));
        actual = actual.replace(&pinned, &format!("\"PINNED-{provider}\""));
    }
    if std::env::var_os("IRONFORM_BLESS").is_some() {
        std::fs::create_dir_all(file.parent().expect("a folder")).expect("the folder is writable");
        return std::fs::write(&file, actual).expect("the golden is writable");
    }
    let Ok(expected) = std::fs::read_to_string(&file) else {
        panic!("{name} has no golden; run again with IRONFORM_BLESS=1 to write it");
    };
    assert!(
        expected == actual,
        "{name} differs from its golden; if that is right, run again with IRONFORM_BLESS=1\n{}",
        similar::TextDiff::from_lines(&expected, &actual).unified_diff()
    );
}

/// What a program of `tests/examples` prints.
#[track_caller]
pub fn run_example(name: &str) -> String {
    // From the root, Cargo picks the same features as for `cargo test`, and so builds nothing again.
    let output = std::process::Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--example", name])
        .current_dir(path(".."))
        .output()
        .expect("cargo runs");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).expect("the output is text")
}

#[cfg(doctest)]
mod documentation {
    // One line for each page that has Rust in it:
    // #[doc = include_str!("../../docs/example.md")] mod example {}
    #[doc = include_str!("../../docs/app.md")]
    mod app {}
    #[doc = include_str!("../../docs/constructs.md")]
    mod constructs {}
    #[doc = include_str!("../../docs/kubernetes.md")]
    mod kubernetes {}
    #[doc = include_str!("../../docs/helm.md")]
    mod helm {}
    #[doc = include_str!("../../docs/modules.md")]
    mod modules {}
    #[doc = include_str!("../../docs/projects.md")]
    mod projects {}
    #[doc = include_str!("../../docs/migration.md")]
    mod migration {}
    #[doc = include_str!("../../docs/azure.md")]
    mod azure {}
    #[doc = include_str!("../../docs/bindings.md")]
    mod bindings {}
    #[doc = include_str!("../../docs/terraform.md")]
    mod terraform {}
    #[doc = include_str!("../../docs/problems.md")]
    mod problems {}
    #[doc = include_str!("../../docs/rules.md")]
    mod rules {}
}
