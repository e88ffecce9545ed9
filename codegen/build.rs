//! Says where the files are that the `bundle` feature embeds.
//!
//! `cargo package` follows the links in `bundled/` and so copies them into the package. A checkout
//! without symbolic links, as on Windows, has the originals beside this folder instead.

use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let has_links = folder.join("bundled/schemas").is_dir();
    for (variable, link, original) in [
        ("RUNTIME_SRC", "bundled/runtime-src", "../runtime/src"),
        (
            "RUNTIME_MANIFEST",
            "bundled/runtime.toml",
            "../runtime/Cargo.toml",
        ),
        (
            "CONSTRUCTS_SRC",
            "bundled/constructs-src",
            "../constructs/src",
        ),
        (
            "CONSTRUCTS_MANIFEST",
            "bundled/constructs.toml",
            "../constructs/Cargo.toml",
        ),
        ("SCHEMAS", "bundled/schemas", "../schemas"),
    ] {
        let path = folder.join(if has_links { link } else { original });
        println!("cargo::rustc-env=IRONFORM_{variable}={}", path.display());
    }
}
