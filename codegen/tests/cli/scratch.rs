//! A folder to run the command in.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub const PROVIDER: &str = include_str!("schemas/provider.json");
pub const CRD: &str = include_str!("schemas/crd.yaml");
pub const JSON_SCHEMA: &str = include_str!("schemas/settings.json");
pub const AZURE: &str = include_str!("schemas/types.json");

pub const IRONFORM: &str = env!("CARGO_BIN_EXE_ironform");
pub const RUNTIME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../runtime");

pub struct Scratch(tempfile::TempDir);

pub struct Said {
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// As `init` leaves it, with this checkout's runtime. It has no `[run]`, with which each upgrade
    /// would build the program twice.
    pub fn started() -> Self {
        let scratch = Self::new();
        scratch.run(0, &format!("init --runtime {RUNTIME}"));
        let config = scratch.read("ironform.toml");
        let (head, _) = config.split_once("\n# The program").unwrap();
        scratch.write("ironform.toml", head);
        scratch
    }

    /// With the source `demo`, whose table ends with `more`.
    pub fn project(more: &str) -> Self {
        let scratch = Self::new();
        scratch.write("demo.json", PROVIDER);
        let config = format!(
            "format = 1\nruntime = {RUNTIME:?}\n\n[[source]]\nname = \"demo\"\n\
             files = [\"demo.json\"]\nout = \"out\"\ncrate = \"demo\"\n{more}"
        );
        scratch.write("ironform.toml", config);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        self.write(name, replaced(&self.read(name), from, to));
    }

    /// Every file's text, by its path from here.
    pub fn files(&self) -> BTreeMap<String, String> {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
        (entries.filter(|entry| entry.file_type().is_file()))
            .map(|entry| {
                let name = entry.path().strip_prefix(self.0.path()).unwrap();
                let text = String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned();
                (name.to_string_lossy().replace('\\', "/"), text)
            })
            .collect()
    }

    /// The paths of the files below `folder`, from there.
    pub fn below(&self, folder: &str) -> Vec<String> {
        let names = self.files().into_keys();
        (names.filter_map(|name| Some(name.strip_prefix(folder)?.strip_prefix('/')?.to_owned())))
            .collect()
    }

    /// Runs `ironform`, with `arguments` split at spaces, and expects the exit code `code`.
    #[track_caller]
    pub fn run(&self, code: i32, arguments: &str) -> Said {
        self.finish(
            Some(code),
            Command::new(IRONFORM).args(arguments.split(' ')),
        )
    }

    /// `None` expects a signal to end it.
    #[track_caller]
    pub fn finish(&self, code: Option<i32>, command: &mut Command) -> Said {
        let output = command.current_dir(self.0.path()).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), code, "{stdout}{stderr}");
        Said { stdout, stderr }
    }

    /// Expects exit code 1, a message with each of `texts`, and no change to any file.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, texts: &[&str]) {
        let before = self.files();
        assert_has(&self.run(1, arguments).stderr, texts);
        assert!(self.files() == before, "a refused command changed files");
    }
}

/// A project whose source is the file `name`, or the folder that it starts with.
pub fn reading(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
    let project = Scratch::project("");
    let first = name.split('/').next().unwrap();
    project.edit("ironform.toml", "demo.json", first);
    project.write(name, contents);
    project
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn replaced(text: &str, from: &str, to: &str) -> String {
    assert_has(text, &[from]);
    text.replace(from, to)
}

/// The sample provider, after `change` has had its `resource_schemas`.
pub fn provider_with(change: impl FnOnce(&mut Value)) -> String {
    let mut dump: Value = PROVIDER.parse().unwrap();
    change(&mut dump["provider_schemas"]["registry.opentofu.org/acme/demo"]["resource_schemas"]);
    dump.to_string()
}
