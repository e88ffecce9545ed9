//! `ironform remove`.

use crate::scratch::{AZURE, CRD, JSON_SCHEMA, PROVIDER, Scratch, assert_has, replaced};

const ADDITIONS: [(&str, &str); 4] = [
    ("demo", "provider acme/demo 1.0.0 --from in/dump.json"),
    ("app", "json-schema in/app/.settings.json --name app"),
    ("azure", "azure in/types.json"),
    ("shop", "crds in/cart.yaml --name shop"),
];

fn with_inputs(project: Scratch) -> Scratch {
    project.write("in/dump.json", PROVIDER);
    let root = replaced(
        JSON_SCHEMA,
        r##""root": {"$ref": "#/definitions/Node""##,
        r#""root": {"$ref": "../part.json""#,
    );
    project.write("in/app/.settings.json", root);
    project.write(
        "in/part.json",
        r#"{"type": "object", "properties": {"a": {}}}"#,
    );
    project.write("in/types.json", AZURE);
    project.write("in/cart.yaml", CRD);
    project
}

#[test]
fn removing_gives_back_the_project_as_it_was_before_adding() {
    let project = with_inputs(Scratch::new());
    project.run(0, "init");
    project.edit("Cargo.toml", "\n", "\r\n");
    let mut states = Vec::new();
    for (_, addition) in ADDITIONS {
        states.push(project.files());
        project.run(0, &format!("add {addition}"));
    }
    for (name, _) in ADDITIONS.into_iter().rev() {
        let said = project.run(0, &format!("remove {name}")).stderr;
        assert!(!said.contains("warning"), "{said}");
        assert!(project.files() == states.pop().unwrap(), "{name}");
    }
    for folder in ["schemas", "generated", "ironform/generated"] {
        assert!(!project.path(folder).exists(), "{folder}");
    }
    project.refuses("remove shop", &["no source is named `shop`"]);
}

#[test]
fn what_the_user_wrote_stays() {
    let project = with_inputs(Scratch::started());
    for (_, addition) in &ADDITIONS[..3] {
        project.run(0, &format!("add {addition}"));
    }
    let patch = "[[source.patch]]\nname = 'mine'\ndefinition = '*.json'\nrename = 'Mine'\n";
    let last = "\n[[source]]\nname = \"azure\"";
    project.edit(
        "ironform.toml",
        last,
        &format!("\n{patch}\n# About Azure.{last}"),
    );
    project.edit(
        "ironform.toml",
        "[[source]]\nname = \"app\"",
        "# include = ['demo_disk']\n[[source]]\nname = \"app\"",
    );
    project.edit(
        "Cargo.toml",
        "ironform-app =",
        "# Generated.\nironform-app =",
    );
    project.write("generated/app/NOTES.md", "Mine");
    project.write("schemas/app/README.md", "Mine");
    project.write("src/main.rs", "use ironform_app::Mine;");

    let said = project.run(0, "remove app").stderr;
    assert_has(
        &said,
        &[
            "NOTES.md: Ironform did not write",
            "main.rs: this still uses",
            "as comments",
        ],
    );
    assert_eq!(project.below("generated/app"), ["NOTES.md"]);
    assert_eq!(project.below("schemas/app"), ["README.md"]);
    let commented: String = patch.lines().map(|line| format!("# {line}\n")).collect();
    assert_has(
        &project.read("ironform.toml"),
        &[
            "# include = ['demo_disk']\n",
            &commented,
            &format!("# About Azure.{last}"),
        ],
    );
    assert_has(
        &project.read("Cargo.toml"),
        &["# Generated.\nironform-azure ="],
    );
    project.run(0, "generate --check");
}

#[test]
fn a_schema_stays_unless_it_is_a_stored_copy_that_nothing_else_needs() {
    let stays = |prepare: &dyn Fn(&Scratch), reason: &str| {
        let project = Scratch::started();
        project.write("settings.json", JSON_SCHEMA);
        prepare(&project);
        let before = (project.below("schemas"), project.read("settings.json"));
        assert_has(
            &project.run(0, "remove app").stderr,
            &["this stays", reason],
        );
        assert_eq!(
            (project.below("schemas"), project.read("settings.json")),
            before
        );
        assert!(!project.path("generated/app").exists());
    };
    let add = |project: &Scratch| drop(project.run(0, "add json-schema settings.json --name app"));
    let add_other = |project: &Scratch, file: &str| {
        let other = format!("[[source]]\nname = 'b'\nfiles = ['{file}']\nout = 'b'\ncrate = 'b'\n");
        project.write("ironform.toml", project.read("ironform.toml") + &other);
    };
    let stored = "schemas/app/settings.json";

    let in_place = |project: &Scratch| {
        project.write(stored, JSON_SCHEMA);
        project.run(0, "add json-schema schemas/app --name app");
        assert_eq!(project.read(stored), JSON_SCHEMA);
    };
    stays(&in_place, "not a copy");
    let by_hand = |project: &Scratch| {
        add(project);
        project.edit("ironform.toml", "schemas/app", "settings.json");
    };
    stays(&by_hand, "not a copy");
    for edited in [JSON_SCHEMA, "{"] {
        let edit = |project: &Scratch| {
            add(project);
            project.write(stored, edited);
        };
        stays(&edit, "was changed");
    }
    for file in ["schemas", "refers.json"] {
        let share = |project: &Scratch| {
            add(project);
            project.write("refers.json", format!(r#"{{"$ref": "{stored}"}}"#));
            add_other(project, file);
        };
        stays(&share, "another source");
    }
    let include = |project: &Scratch| {
        add(project);
        project.write(
            "src/main.rs",
            format!("const S: &str = include_str!(\"../{stored}\");"),
        );
    };
    stays(&include, "your code");
}

#[test]
fn the_kubernetes_crate_stays_while_anything_uses_it() {
    let project = with_inputs(Scratch::started());
    let has_k8s = || project.read("Cargo.toml").contains("ironform-k8s");
    project.run(0, "add crds in/cart.yaml --name first");
    project.run(0, "add crds in/cart.yaml --name second");
    project.run(0, "remove first");
    assert!(has_k8s());
    project.write("src/pod.rs", "use ironform_k8s::core::v1::Pod;");
    project.run(0, "remove second");
    assert!(has_k8s());
}

#[test]
fn a_source_and_a_dependency_are_found_however_they_are_spelled() {
    let project = with_inputs(Scratch::new());
    let source = |name| {
        format!("{{ name = '{name}', files = ['in/dump.json'], out = '{name}', crate = '{name}' }}")
    };
    let config = |sources: &str| format!("format = 1\nsource = [{sources}]\n");
    project.write(
        "ironform.toml",
        config(&format!("{}, {}", source("a"), source("b"))),
    );
    let start = "[package]\nname = 'mine'\n\n[dependencies]\nb = '1'\n";
    let ours = "renamed.package = 'b'\nrenamed.path = './b/'\n\n[target.'cfg(unix)'.dev-dependencies.renamed]\npackage = 'b'\npath = 'b'\n";
    project.write(
        "Cargo.toml",
        format!("{start}{ours}[features]\nall = ['renamed/all']\n"),
    );
    project.run(0, "generate");
    project.refuses("remove b", &["Cargo.toml: this needs `b`"]);

    project.write("Cargo.toml", format!("{start}{ours}"));
    project.run(0, "remove b");
    assert_eq!(project.read("Cargo.toml"), start);
    assert_eq!(project.read("ironform.toml"), config(&source("a")));
    assert!(!project.path("b").exists());
}
