//! `CRATE` reads JSON from standard input as that crate's root type and writes it again.
//! `build` writes a `StorageClass` made with its builder.

use std::error::Error;

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    macro_rules! again {
        ($root:ty) => {
            serde_json::to_value(serde_json::from_reader::<_, $root>(std::io::stdin())?)?
        };
    }
    let written: Value = match std::env::args().nth(1).unwrap_or_default().as_str() {
        "github-funding" => again!(github_funding::Schema),
        "jkcfg" => again!(jkcfg::StorageClass),
        "kustomization" => again!(kustomization::Schema),
        "rust-toolchain" => again!(rust_toolchain::Schema),
        "tmuxinator" => again!(tmuxinator::Schema),
        "build" => serde_json::to_value(
            jkcfg::StorageClass::builder()
                .metadata_with(|m| m.name("fast"))
                .provisioner("kubernetes.io/gce-pd")
                .parameters([("type", "pd-ssd")])
                .build(),
        )?,
        other => return Err(format!("this program has no case for `{other}`").into()),
    };
    println!("{written}");
    Ok(())
}
