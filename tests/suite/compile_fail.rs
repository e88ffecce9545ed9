//! Mistakes that must not compile.
//!
//! Each file in `tests/compile_fail/` is checked as a library. A comment `// error: TEXT` says that
//! the compiler must point at that line with a message that holds the text. No other line may fail.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
struct Diagnostic {
    file: PathBuf,
    line: usize,
    text: String,
}

#[test]
fn mistakes_do_not_compile() {
    let files: Vec<PathBuf> = std::fs::read_dir(ironform_tests::path("compile_fail"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let (errors, log) = compile(&files);
    let expected: Vec<Diagnostic> = files.iter().flat_map(|file| expectations(file)).collect();
    assert!(
        expected.len() >= 51,
        "only {} expectations were found",
        expected.len()
    );

    let is_at = |a: &Diagnostic, b: &Diagnostic| (&a.file, a.line) == (&b.file, b.line);
    let mut report = String::new();
    for wanted in &expected {
        if !errors
            .iter()
            .any(|error| is_at(error, wanted) && error.text.contains(&wanted.text))
        {
            let found: String = errors
                .iter()
                .filter(|error| is_at(error, wanted))
                .map(|error| error.text.as_str())
                .collect();
            writeln!(report, "missing: {wanted:?}\n{found}").unwrap();
        }
    }
    for error in errors
        .iter()
        .filter(|error| !expected.iter().any(|wanted| is_at(error, wanted)))
    {
        writeln!(report, "unexpected: {}", error.text).unwrap();
    }
    assert!(report.is_empty(), "{report}\n{log}");
}

fn expectations(file: &Path) -> Vec<Diagnostic> {
    let source = std::fs::read_to_string(file).unwrap();
    let expectation = |(index, line): (usize, &str)| {
        let text = line.split_once("// error: ")?.1.to_owned();
        Some(Diagnostic {
            file: file.to_owned(),
            line: index + 1,
            text,
        })
    };
    source.lines().enumerate().filter_map(expectation).collect()
}

/// The compiler's errors, and Cargo's own messages.
fn compile(files: &[PathBuf]) -> (Vec<Diagnostic>, String) {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile-fail");
    std::fs::create_dir_all(&package).unwrap();
    std::fs::write(package.join("Cargo.toml"), manifest(files)).unwrap();
    std::fs::copy(
        ironform_tests::path("../Cargo.lock"),
        package.join("Cargo.lock"),
    )
    .unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--examples",
            "--keep-going",
            "--message-format=json",
            "--target-dir",
        ])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile-fail-target"))
        .current_dir(&package)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(error)
        .collect();
    (errors, String::from_utf8_lossy(&output.stderr).into_owned())
}

/// A package with the dependencies of this one, and an example for each file.
fn manifest(files: &[PathBuf]) -> String {
    let own = std::fs::read_to_string(ironform_tests::path("Cargo.toml")).unwrap();
    let parent = ironform_tests::path("..")
        .display()
        .to_string()
        .replace('\\', "/");
    let mut manifest = "[package]\nname = 'compile-fail'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n".to_owned();
    let dependencies = own
        .lines()
        .skip_while(|line| *line != "[dependencies]")
        .skip(1);
    for line in dependencies.take_while(|line| !line.starts_with('[')) {
        writeln!(manifest, "{}", line.replace("\"..", &format!("\"{parent}"))).unwrap();
    }
    for file in files {
        let name = file.file_stem().unwrap();
        writeln!(
            manifest,
            "[[example]]\nname = {name:?}\npath = {file:?}\ncrate-type = ['lib']"
        )
        .unwrap();
    }
    manifest
}

fn error(json: &str) -> Option<Diagnostic> {
    let event: Value = serde_json::from_str(json).ok()?;
    let message = Some(&event["message"]).filter(|message| message["level"] == "error")?;
    let mut span = message["spans"]
        .as_array()?
        .iter()
        .find(|span| span["is_primary"] == true)?;
    let file = event["target"]["src_path"].as_str()?;
    while span["file_name"] != file && span["expansion"].is_object() {
        span = &span["expansion"]["span"];
    }
    // The rendered message is no use: it quotes the line, whose comment has the expected text.
    let notes = message["children"]
        .as_array()?
        .iter()
        .map(|child| &child["message"]);
    let parts = [&message["message"], &span["label"]]
        .into_iter()
        .chain(notes);
    Some(Diagnostic {
        file: file.into(),
        line: span["line_start"].as_u64()?.try_into().ok()?,
        text: parts
            .filter_map(Value::as_str)
            .map(|part| format!("{part}\n"))
            .collect(),
    })
}
