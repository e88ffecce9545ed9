//! Says where the files are that the `bundle` feature embeds, and those that are shared with the runtime.
//!
//! `cargo package` follows the links in `bundled/` and so copies them into the package. A checkout
//! without symbolic links, as on Windows, has the originals beside this folder instead.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let has_links = folder.join("bundled/schemas").is_dir();
    let find = |link, original| folder.join(if has_links { link } else { original });
    let runtime = find("bundled/runtime-src", "../runtime/src");
    println!(
        "cargo::rustc-env=IRONFORM_RUNTIME_SRC={}",
        runtime.display()
    );
    for (variable, link, original) in [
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
        let path = find(link, original);
        println!("cargo::rustc-env=IRONFORM_{variable}={}", path.display());
    }

    // A dependency on the runtime would keep the package from installing by itself.
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    for (name, module) in [("tree", "tree/mod.rs"), ("yaml", "kubernetes/yaml/mod.rs")] {
        let path = runtime.join(module);
        let declaration = format!(
            "#[path = {:?}] #[allow(unused)] mod shared;",
            path.to_string_lossy()
        );
        std::fs::write(out.join(format!("{name}.rs")), declaration)?;
    }
    Ok(())
}
