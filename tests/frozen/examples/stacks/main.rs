//! Writes the stacks that the release's tests gave to the real tools.

mod stacks;

use std::path::{Path, PathBuf};

/// Where the stacks find the files that they copy.
fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/stacks").join(relative)
}

fn main() -> ironform::Result<()> {
    for (name, stack) in stacks::ALL {
        stack().write_hcl(Path::new("out/hcl").join(name))?;
        stack().write_json(Path::new("out/json").join(name))?;
    }
    Ok(())
}
