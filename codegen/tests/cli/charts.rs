//! A Helm chart as a source. Only pulling needs `helm`, so that is a conformance check.

use std::fs;
use std::process::Command;

use ironform_codegen::Bindings;

use crate::scratch::{IRONFORM, RUNTIME, Scratch, assert_has};

const METADATA: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";
const VALUES: &str = "# How many.\nreplicas: 1\nimage:\n  tag: a\n";
const SCHEMA: &str = r#"{"properties": {"replicas": {"type": "integer"}}}"#;
const SNAPSHOT: &str = "schemas/web/chart.tgz";

/// A project beside the chart `web`, which it does not have yet.
fn beside_chart() -> Scratch {
    let project = Scratch::started();
    project.write("web/Chart.yaml", METADATA);
    project.write("web/values.yaml", VALUES);
    project.write("web/values.schema.json", SCHEMA);
    project.write("web/templates/a.yaml", "{{ .Values.replicas }}");
    project
}

fn with_chart() -> Scratch {
    let project = beside_chart();
    project.run(0, "add chart web");
    project
}

fn snapshot(project: &Scratch) -> Vec<u8> {
    fs::read(project.path(SNAPSHOT)).unwrap()
}

#[test]
fn a_chart_is_pinned_and_generates_without_its_folder() {
    let project = with_chart();
    let pin = [
        "chart_folder = \"web\"",
        "version = \"1.0.0\"",
        "checksum = \"sha256:",
    ];
    assert_has(&project.read("ironform.toml"), &pin);
    assert_has(&project.read("Cargo.toml"), &["ironform-chart-web"]);
    let fields = [
        "/// How many.",
        "replicas: Value<i64>",
        "image: Value<Image>",
    ];
    assert_has(&project.read("generated/web/src/values.rs"), &fields);
    fs::remove_dir_all(project.path("web")).unwrap();
    project.run(0, "generate --check");
}

#[test]
fn the_same_files_give_the_same_archive_without_what_is_ignored() {
    let [plain, cluttered] = [beside_chart(), beside_chart()];
    for project in [&plain, &cluttered] {
        project.write("web/.helmignore", "# Private.\r\n*.key\r\nnotes/\r\n");
    }
    for name in ["tls.key", "notes/a", ".git/config", "templates/.a.swp"] {
        cluttered.write(&format!("web/{name}"), "private");
    }
    for project in [&plain, &cluttered] {
        project.run(0, "add chart ./web/ 1.0.0");
    }
    assert_eq!(snapshot(&plain), snapshot(&cluttered));
}

#[test]
fn an_archive_is_stored_as_it_is_and_held_to_its_checksum() {
    let (archive, project) = (snapshot(&with_chart()), beside_chart());
    project.write("web-1.0.0.tgz", &archive);
    project.run(0, "add chart web-1.0.0.tgz");
    assert_eq!(snapshot(&project), archive);
    project.refuses("upgrade web latest", &["--from PATH"]);

    // Only a template differs.
    project.write("web/templates/a.yaml", "");
    project.run(0, "add chart web --name other");
    fs::copy(
        project.path("schemas/other/chart.tgz"),
        project.path(SNAPSHOT),
    )
    .unwrap();
    project.refuses("generate", &["do not match this checksum"]);
}

#[test]
fn upgrade_and_diff_report_values_and_defaults() {
    let project = with_chart();
    let old = snapshot(&project);
    project.write("old.tgz", &old);
    project.edit("web/Chart.yaml", "1.0.0", "2.0.0");
    project.write("web/values.yaml", "replicas: 2\nimage:\n  digest: a\n");
    project.refuses("upgrade web 3.0.0", &["has the version 2.0.0, not 3.0.0"]);
    project.refuses("upgrade web 2.0.0 --deny breaking", &["breaking"]);

    let changes = [
        "field removed: values.image.tag",
        "field added: values.image.digest",
        "1 → 2",
        "not templates",
    ];
    assert_has(&project.run(0, "diff old.tgz web").stdout, &changes);
    assert_has(&project.run(0, "upgrade web latest").stdout, &changes);
    assert_has(&project.read("generated/web/src/lib.rs"), &["\"2.0.0\""]);
    project.run(0, "generate --check");

    project.run(0, "upgrade web 1.0.0 --from old.tgz");
    assert_eq!(snapshot(&project), old);
}

#[test]
fn values_take_patches() {
    let project = with_chart();
    let patch = "[[source.patch]]\nname = \"any-tag\"\ndefinition = \"values\"\n\
                 fields = [\"image\"]\ntype = \"any\"\nsensitive = true\n";
    project.write("ironform.toml", project.read("ironform.toml") + patch);
    project.run(0, "generate");
    let changed = ["image: Value<Dynamic>", "Sensitive."];
    assert_has(&project.read("generated/web/src/values.rs"), &changed);
}

#[test]
fn remove_undoes_add() {
    let project = beside_chart();
    let before = project.files();
    project.run(0, "add chart web");
    project.run(0, "remove web");
    assert_eq!(project.files(), before);
}

#[test]
fn a_folder_in_files_is_read_afresh_and_never_removed() {
    let project = beside_chart();
    let source = "[[source]]\nname = \"web\"\nfiles = [\"web\"]\nout = \"out\"\ncrate = \"web\"\n";
    project.write("ironform.toml", project.read("ironform.toml") + source);
    project.run(0, "generate");
    project.write("web/templates/b.yaml", "");
    assert_has(&project.run(1, "generate --check").stdout, &["archive"]);
    project.run(0, "remove web");
    assert_eq!(project.below("web").len(), 5);
}

#[test]
fn a_faulty_chart_is_refused_with_its_place() {
    let depending = format!("{METADATA}dependencies: [{{name: db}}]");
    let library = format!("{METADATA}type: library");
    for (name, text, expected) in [
        (
            "Chart.yaml",
            "name: web",
            "Chart.yaml: `version` is missing",
        ),
        ("Chart.yaml", "name: [a]", "Chart.yaml:1:1"),
        ("Chart.yaml", &depending, "helm dependency build"),
        ("Chart.yaml", &library, "library chart"),
        ("values.yaml", "a: b\n c: d", "values.yaml:2"),
        ("values.yaml", "- a", "must be a mapping"),
        ("values.schema.json", "{\"a\": }", "values.schema.json:1:7"),
        (
            "values.schema.json",
            r##"{"$ref": "#/a"}"##,
            "points to nothing",
        ),
        (
            "charts/db.tgz",
            "404: Not Found",
            "db.tgz: this cannot be read",
        ),
        (".helmignore", "a\n**/b", ".helmignore:2"),
    ] {
        let project = beside_chart();
        project.write(&format!("web/{name}"), text);
        project.refuses("add chart web", &[expected]);
    }
    let project = beside_chart();
    project.refuses("add chart web/templates", &["has no Chart.yaml"]);
    project.refuses("add chart web/Chart.yaml", &["a chart's folder"]);
    project.refuses("add chart ./absent", &["absent: cannot read it"]);
    project.refuses("add chart web 2.0.0", &["has the version 1.0.0"]);
}

#[test]
fn pulling_needs_helm_and_records_no_password() {
    let project = beside_chart();
    let before = project.files();
    for (address, expected) in [
        ("http://127.0.0.1:1", "`helm` was not found"),
        ("http://user:planted@127.0.0.1:1", "helm repo add"),
    ] {
        let mut add = Command::new(IRONFORM);
        add.args(["add", "chart", "a", "--repo", address]);
        let said = project.finish(Some(1), add.env("PATH", "")).stderr;
        assert!(
            said.contains(expected) && !said.contains("planted"),
            "{said}"
        );
    }
    assert_eq!(project.files(), before);
}

#[test]
fn damage_anywhere_gives_code_or_an_error_about_the_file() {
    let project = with_chart();
    let generate = |path: &str| {
        let bindings = Bindings::new([project.path(path)]).runtime(RUNTIME);
        bindings.generate("demo", project.path("out")).map(drop)
    };
    let archive = snapshot(&project);
    for length in (0..archive.len()).step_by(23) {
        project.write("cut.tgz", &archive[..length]);
        let error = generate("cut.tgz").unwrap_err().to_string();
        assert_has(&error, &["cut.tgz"]);
    }
    for (name, text) in [("Chart.yaml", METADATA), ("values.yaml", VALUES)] {
        for (at, inserted) in (0..text.len()).zip("é:-[#\t\"&\n".chars().cycle()) {
            let damaged = format!("{}{inserted}{}", &text[..at], &text[at + 1..]);
            project.write(&format!("web/{name}"), damaged);
            if let Err(error) = generate("web") {
                assert_has(&error.to_string(), &[name]);
            }
        }
        project.write(&format!("web/{name}"), text);
    }
}
