//! What the release made, and what its users wrote, still works. See `tests/frozen/README.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// The files in `tests/frozen/` that describe and build the rest, and so may change.
const NOT_FROZEN: [&str; 4] = ["Cargo.toml", "README.md", "SHA256SUMS", "rustfmt.toml"];

/// A passage that the release wrote wrongly, and what must be written in its place.
struct Correction {
    program: &'static str,
    file: &'static str,
    released: &'static str,
    corrected: &'static str,
}

const CORRECTIONS: &[Correction] = &[
    // The whole resource went into the deployment's history, where one field is read.
    Correction {
        program: "azure_subscription",
        file: "out/azuredeploy.json",
        released: r#""[reference(resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', parameters('values').value0), '2023-01-31', 'full')]""#,
        corrected: r#"{
                "properties": {
                  "clientId": "[reference(resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', parameters('values').value0), '2023-01-31', 'full').properties.clientId]"
                }
              }"#,
    },
    // The server drops `readOnly = false`, so the provider failed to apply the volume.
    Correction {
        program: "gce_disk",
        file: "out/hcl/main.tf",
        released: r#"fsType   = "ext4"
        pdName   = google_compute_disk.pages.name
        readOnly = false"#,
        corrected: r#"fsType = "ext4"
        pdName = google_compute_disk.pages.name"#,
    },
    Correction {
        program: "gce_disk",
        file: "out/json/main.tf.json",
        released: r#",
              "readOnly": false"#,
        corrected: "",
    },
    // The sizes are expressions, and the provider failed on one that the server respells.
    Correction {
        program: "gce_disk",
        file: "out/hcl/main.tf",
        released: r#""Filesystem"
    }
  }"#,
        corrected: r#""Filesystem"
    }
  }
  computed_fields = ["metadata.annotations", "metadata.labels", "spec.capacity"]"#,
    },
    Correction {
        program: "gce_disk",
        file: "out/hcl/main.tf",
        released: r#"volumeName       = "pages"
    }
  }"#,
        corrected: r#"volumeName       = "pages"
    }
  }
  computed_fields = ["metadata.annotations", "metadata.labels", "spec.resources.requests"]"#,
    },
    Correction {
        program: "gce_disk",
        file: "out/json/main.tf.json",
        released: r#""Filesystem"
          }
        }"#,
        corrected: r#""Filesystem"
          }
        },
        "computed_fields": [
          "metadata.annotations",
          "metadata.labels",
          "spec.capacity"
        ]"#,
    },
    Correction {
        program: "gce_disk",
        file: "out/json/main.tf.json",
        released: r#""volumeName": "pages"
          }
        }"#,
        corrected: r#""volumeName": "pages"
          }
        },
        "computed_fields": [
          "metadata.annotations",
          "metadata.labels",
          "spec.resources.requests"
        ]"#,
    },
];

#[test]
fn no_frozen_file_was_edited_added_or_removed() {
    let list = fs::read_to_string(frozen("SHA256SUMS")).unwrap();
    let listed: BTreeSet<String> = list.lines().map(str::to_owned).collect();
    let found: BTreeSet<String> = (read_folder(&frozen("")).into_iter())
        .filter(|(name, _)| !NOT_FROZEN.contains(&name.as_str()))
        .map(|(name, text)| format!("{}  {name}", sha256(&text)))
        .collect();
    let differences: Vec<_> = listed.symmetric_difference(&found).collect();
    assert!(
        differences.is_empty(),
        "tests/frozen is a record of the release, so restore these files:\n{differences:#?}"
    );
}

/// Cargo searches a whole repository for a git dependency, and warns if it finds the name twice.
#[test]
fn no_frozen_manifest_declares_the_runtime() {
    let mut manifests = read_folder(&frozen(""));
    manifests.retain(|name, _| name.ends_with("Cargo.toml"));
    assert!(manifests.len() >= 15);
    for (name, text) in manifests {
        assert!(!text.contains("name = \"ironform\"\n"), "{name}");
    }
}

#[test]
fn the_released_examples_write_what_they_wrote() {
    let examples: Vec<_> = fs::read_dir(frozen("examples")).unwrap().collect();
    assert_eq!(examples.len(), 10);
    for example in examples {
        let example = example.unwrap().path();
        let name = example.file_stem().unwrap().to_str().unwrap();
        let mut written = output_of(Command::new(&PROGRAMS[&format!("frozen_{name}")]));
        // The examples use the checked-in crates, whose providers move on.
        for (provider, released) in [("google", "6.13.0"), ("kubernetes", "2.37.1")] {
            let pinned = format!("\"{}\"", ironform_tests::pinned_version(provider));
            for text in written.values_mut() {
                *text = text.replace(&pinned, &format!("\"{released}\""));
            }
        }
        assert_same_as_released(name, &written);
    }
}

#[test]
fn the_released_golden_crates_run_on_the_current_runtime() {
    // They have the names of the current golden crates, so they cannot be in the same workspace.
    let package = scratch("golden-crates");
    let mut manifest = format!(
        "[package]\nname = 'golden-crates'\nedition = '2024'\n[workspace]\n\
         [profile.dev]\ndebug = false\n\
         [[bin]]\nname = 'golden_crates'\npath = {program:?}\n\
         [dependencies]\nserde_json = '1'\nironform.path = {runtime:?}\n",
        program = frozen("programs/golden_crates.rs"),
        runtime = ironform_tests::path("../runtime"),
    );
    for folder in fs::read_dir(frozen("crates")).unwrap() {
        let folder = folder.unwrap().path();
        let name = folder.file_name().unwrap().display();
        manifest += &format!("golden-{name} = {{ path = {folder:?}, features = ['all'] }}\n");
    }
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    copy_lock_file(&package);
    assert_output("golden_crates", cargo_run(&package, "golden_crates"));
}

#[test]
fn the_released_project_works_with_the_current_command() {
    let project = scratch("project");
    copy_folder(&frozen("project"), &project);
    let manifest = project.join("ironform/runtime/Cargo.toml");
    fs::rename(manifest.with_extension("toml.frozen"), manifest).unwrap();
    copy_lock_file(&project);
    fs::create_dir(project.join("src/bin")).unwrap();
    let program = frozen("programs/project_crates.rs");
    fs::copy(program, project.join("src/bin/project_crates.rs")).unwrap();

    let ironform = || Command::new(&PROGRAMS["ironform"]);
    run(ironform().arg("generate").current_dir(&project));
    run(ironform()
        .args(["generate", "--check"])
        .current_dir(&project));
    assert_output("project", cargo_run(&project, "project"));
    assert_output("project_crates", cargo_run(&project, "project_crates"));

    // The copy of the runtime is now the current one. The stored bindings must work on it too.
    fs::remove_dir_all(project.join("generated")).unwrap();
    copy_folder(&frozen("project/generated"), &project.join("generated"));
    assert_output("project_crates", cargo_run(&project, "project_crates"));
}

#[track_caller]
fn assert_output(name: &str, program: Command) {
    assert_same_as_released(name, &output_of(program));
}

/// The files that `program` writes into an empty folder, and what it prints as `stdout.txt`.
#[track_caller]
fn output_of(mut program: Command) -> BTreeMap<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let printed = run(program.current_dir(&folder));
    let mut files = read_folder(folder.path());
    if !printed.is_empty() {
        files.insert("stdout.txt".to_owned(), printed);
    }
    files
}

#[track_caller]
fn assert_same_as_released(name: &str, actual: &BTreeMap<String, String>) {
    let mut expected = read_folder(&frozen("output").join(name));
    for correction in CORRECTIONS.iter().filter(|it| it.program == name) {
        let text = expected.get_mut(correction.file).unwrap();
        assert_eq!(text.matches(correction.released).count(), 1);
        *text = text.replace(correction.released, correction.corrected);
    }
    assert_eq!(
        Vec::from_iter(actual.keys()),
        Vec::from_iter(expected.keys()),
        "{name} writes other files than it did with the release"
    );
    for (file, expected) in &expected {
        if file.ends_with(".ironform-assets.json") {
            // This is the runtime's own note, which now has a fingerprint for each path in the list.
            let paths: Vec<String> = serde_json::from_str(expected).unwrap();
            let record: BTreeMap<String, Value> = serde_json::from_str(&actual[file]).unwrap();
            assert_eq!(Vec::from_iter(record.into_keys()), paths);
            continue;
        }
        assert!(
            *expected == actual[file],
            "{name} writes another {file} than it did with the release\n{}",
            similar::TextDiff::from_lines(expected, &actual[file]).unified_diff()
        );
    }
}

/// The workspace's commands and examples, by name.
static PROGRAMS: LazyLock<BTreeMap<String, PathBuf>> = LazyLock::new(|| {
    // From the root, Cargo picks the same features as for `cargo test`, and so builds nothing again.
    let events = run(Command::new(env!("CARGO"))
        .args(["build", "--bins", "--examples"])
        .arg("--message-format=json-render-diagnostics")
        .current_dir(ironform_tests::path("..")));
    let program = |line: &str| {
        let event: Value = line.parse().ok()?;
        let name = event["target"]["name"].as_str()?;
        Some((name.to_owned(), event["executable"].as_str()?.into()))
    };
    events.lines().filter_map(program).collect()
});

fn cargo_run(package: &Path, program: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "--offline", "--bin", program])
        .arg("--manifest-path")
        .arg(package.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("frozen-target"))
        .env("CARGO_INCREMENTAL", "0");
    cargo
}

/// Gives `package` the versions of the dependencies that Cargo has already downloaded.
fn copy_lock_file(package: &Path) {
    let lock_file = ironform_tests::path("../Cargo.lock");
    fs::copy(lock_file, package.join("Cargo.lock")).unwrap();
}

/// What `command` prints. It must succeed.
#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}

fn frozen(relative: &str) -> PathBuf {
    ironform_tests::path("frozen").join(relative)
}

/// An empty folder whose path is the same in every run, so that Cargo's builds do not pile up.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("frozen-{name}"));
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The text of every file below `folder`, by its path from there.
fn read_folder(folder: &Path) -> BTreeMap<String, String> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            let name = file.path().strip_prefix(folder).unwrap().to_str().unwrap();
            let text = fs::read_to_string(file.path()).unwrap();
            (name.replace('\\', "/"), text)
        })
        .collect()
}

fn copy_folder(from: &Path, to: &Path) {
    for (name, text) in read_folder(from) {
        let file = to.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

fn sha256(text: &str) -> String {
    let digest = Sha256::digest(text);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
