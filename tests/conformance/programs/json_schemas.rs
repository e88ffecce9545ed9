//! `serde CRATE` and `strict CRATE` read standard input as that crate's root type and write it
//! again. `warnings CRATE` prints its warnings instead.
//! `build jkcfg` writes a chart with a `StorageClass` made with its builder.

use std::error::Error;

use ironform::kubernetes::{Chart, YamlFile, from_yaml, to_yaml};

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index| std::env::args().nth(index).unwrap_or_default();
    let way = argument(1);
    macro_rules! again {
        ($root:ty) => {{
            let text = std::io::read_to_string(std::io::stdin())?;
            match way.as_str() {
                "serde" => serde_json::to_string(&serde_json::from_str::<$root>(&text)?)?,
                "warnings" => {
                    let file = YamlFile::new("instance", &serde_json::from_str::<$root>(&text)?);
                    file.warnings().iter().map(|it| format!("{it}\n")).collect()
                }
                _ => to_yaml(&from_yaml::<$root>(&text)?[0])?,
            }
        }};
    }
    let written = match argument(2).as_str() {
        "jkcfg" if way == "build" => {
            // The schema does not say that the kind takes no namespace.
            let mut chart = Chart::new().namespace("unused");
            chart.add(
                jkcfg::StorageClass::builder()
                    .metadata_with(|m| m.name("fast"))
                    .provisioner("kubernetes.io/gce-pd")
                    .parameters([("type", "pd-ssd")]),
            );
            chart.to_yaml()?
        }
        "github-funding" => again!(github_funding::Schema),
        "jkcfg" => again!(jkcfg::StorageClass),
        "kustomization" => again!(kustomization::Schema),
        "rust-toolchain" => again!(rust_toolchain::Schema),
        "tmuxinator" => again!(tmuxinator::Schema),
        other => return Err(format!("this program has no case for `{other}`").into()),
    };
    print!("{written}");
    Ok(())
}
