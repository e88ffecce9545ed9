//! The compiler confirms what `ironform diff` says about Rust callers.
//!
//! Each case is one change to a schema, with a caller of what it touches. Every caller must compile
//! against the old bindings, and against the new ones unless the report says that Rust breaks.

mod cases;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ironform_codegen::Bindings;
use serde_json::Value;

use cases::{Case, Family};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("verdicts")
}

fn write(name: &str, text: &str) -> PathBuf {
    let path = folder().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

/// The bindings of `cases` before and after their changes.
fn bindings(family: &Family, cases: &[Case], label: &str) -> [Bindings; 2] {
    ["old", "new"].map(|side| {
        let parts = cases.iter().map(|case| match side {
            "old" => (case.name, &case.old),
            _ => (case.name, &case.new),
        });
        let parts: Vec<_> = parts.filter(|(_, part)| !part.is_null()).collect();
        let schema = (family.assemble)(&parts).to_string();
        let file = write(
            &format!("schemas/{label}/{side}/{}.json", family.name),
            &schema,
        );
        Bindings::new([file]).runtime(ironform_tests::path("../runtime"))
    })
}

#[test]
fn the_compiler_agrees_with_each_verdict() {
    let families = cases::families();
    let mut manifest = format!(
        "[package]\nname = 'callers'\nedition = '2024'\n[workspace]\n\
         [profile.dev]\ndebug = false\nincremental = false\n\
         [dependencies]\nironform = {{ path = {:?} }}\n",
        ironform_tests::path("../runtime")
    );
    let count: usize = families.iter().map(|family| family.cases.len()).sum();
    assert!(count >= 53, "there are only {count} cases");
    let mut faults = String::new();
    for family in &families {
        for case in &family.cases {
            let [old, new] = bindings(family, std::slice::from_ref(case), case.name);
            let found = findings(&old, &new);
            if found != case.expected {
                writeln!(faults, "{}: the report says {found}", case.name).unwrap();
            }
        }
        for (side, bindings) in ["old", "new"]
            .iter()
            .zip(bindings(family, &family.cases, "all"))
        {
            let name = format!("{side}_{}", family.name);
            let output = bindings.generate(&name, folder().join(&name)).unwrap();
            output.write().unwrap();
            writeln!(manifest, "{name} = {{ path = '{name}' }}").unwrap();
        }
    }
    write("Cargo.toml", &manifest);

    let all = || {
        families
            .iter()
            .flat_map(|family| family.cases.iter().map(move |case| (family, case)))
    };
    for side in ["old", "new"] {
        let mut source =
            "#![allow(unused, deprecated)] use ironform::prelude::*; fn main() {}\n".to_owned();
        for (family, case) in all() {
            let caller = (case.caller.replace("$T", family.type_path))
                .replace("$M", family.module_path)
                .replace("$C", &format!("{side}_{}", family.name))
                .replace("$name", case.name)
                .replace("$Name", &(case.name[..1].to_uppercase() + &case.name[1..]));
            writeln!(source, "fn {}() {{ {caller}; }}", case.name).unwrap();
        }
        source += "fn any<T>() -> T { panic!() }\n";
        write(&format!("examples/{side}.rs"), &source);
    }

    let log = compile();
    assert_eq!(failing_lines(&log, "old"), BTreeSet::new(), "{log}");
    let failing = failing_lines(&log, "new");
    for (index, (_, case)) in all().enumerate() {
        // Line 1 is the header, and each caller has one line after it.
        let fails = failing.contains(&(index + 2));
        if fails != case.expected.contains("rust") {
            writeln!(faults, "{}: failing to compile is {fails}", case.name).unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}\n{log}");
}

/// The class of each reported change, and what it breaks: `made-required config rust, enum-opened`.
fn findings(old: &Bindings, new: &Bindings) -> String {
    let report: Value = old.diff(new).unwrap().to_json().unwrap().parse().unwrap();
    let finding = |change: &Value| {
        let mut words = change["class"].as_str().unwrap().to_owned();
        for (key, word) in [("configurations", " config"), ("rust", " rust")] {
            if change["breaks"][key] == true {
                words += word;
            }
        }
        words
    };
    let findings: Vec<_> = report["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(finding)
        .collect();
    findings.join(", ")
}

/// Checks the old and the new callers, and gives the log. It shares the target folder of the
/// compile-fail test, so that the runtime is checked only once.
fn compile() -> String {
    fs::copy(
        ironform_tests::path("../Cargo.lock"),
        folder().join("Cargo.lock"),
    )
    .unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--examples",
            "--keep-going",
            "--color=never",
        ])
        .args(["--message-format=short", "--target-dir"])
        .arg(folder().with_file_name("compile-fail-target"))
        .current_dir(folder())
        .output()
        .unwrap();
    String::from_utf8_lossy(&output.stderr).replace('\\', "/")
}

fn failing_lines(log: &str, side: &str) -> BTreeSet<usize> {
    let prefix = format!("examples/{side}.rs:");
    (log.lines().filter(|line| line.contains(": error")))
        .filter_map(|line| line.strip_prefix(&prefix)?.split(':').next()?.parse().ok())
        .collect()
}
