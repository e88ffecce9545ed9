//! The oldest Rust that the packages declare.

use anyhow::{Context as _, ensure};

use super::Check;
use crate::harness::{Context, Result, Run};

pub const CHECKS: &[Check] = &[Check::new(
    "rust-minimum",
    "the workspace, its tests and xtask build with the declared `rust-version`",
    minimum,
)
.long()];

const DECLARED: &str = env!("CARGO_PKG_RUST_VERSION");

fn minimum(context: &Context) -> Result {
    let toolchain = context.install(&[&format!("rust={DECLARED}.0")])?;
    let version = toolchain.command("rustc").arg("--version").run()?;
    ensure!(
        version.starts_with(&format!("rustc {DECLARED}.")),
        "conda-forge gave {version}"
    );
    print!("        {version}");
    // xtask is mostly the generator, which the first command has built, so checking it is enough.
    for arguments in [
        &["build", "--workspace", "--all-targets"][..],
        &["check", "--manifest-path", "xtask/Cargo.toml"],
    ] {
        // Unlike the other tools, Cargo needs the user's settings, to find its registry.
        let bin = toolchain.path().join("bin");
        std::process::Command::new(bin.join("cargo"))
            .args(arguments)
            .args(["--locked", "--quiet", "--target-dir"])
            .arg(context.root().join("target/conformance/minimum-rust"))
            .env("RUSTC", bin.join("rustc"))
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(context.root())
            .run()
            .with_context(|| format!("Rust {DECLARED} cannot build this"))?;
    }
    Ok(())
}
