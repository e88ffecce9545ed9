//! `ironform.toml`: its keys, selection and patches.

use serde_json::json;

use crate::scratch::{JSON_SCHEMA, Scratch, assert_has, provider_with};

#[test]
fn mistakes_get_their_line_and_a_remedy() {
    for (more, expected) in [
        (
            "inclde = []",
            ["ironform.toml:9:1", "did you mean `include`?"],
        ),
        (
            "licence = 'MIT'",
            ["ironform.toml:9:1", "did you mean `license`?"],
        ),
        (
            "include = ['demo_*', 'disk']",
            ["ironform.toml:9:22", "did you mean `demo_disk`?"],
        ),
        ("exclude = ['[']", ["ironform.toml:9:12", "glob"]),
        (
            "version = '~> 6'",
            ["ironform.toml:9:11", "one exact version"],
        ),
        (
            "checksum = 'sha256:0'",
            ["ironform.toml:9:12", "set checksum = \"sha256:"],
        ),
        (
            "[[source]]\nname = 'b'\nfiles = ['demo.json']\nout = 'out/b'\ncrate = 'b'",
            ["ironform.toml:12:7", "clashes with that of `demo`"],
        ),
    ] {
        Scratch::project(more).refuses("generate", &expected);
    }
    let project = Scratch::project("from_the_future = true");
    project.edit("ironform.toml", "format = 1", "format = 2");
    project.refuses("generate", &["ironform.toml:1:10", "this is format 2"]);
    project.edit("ironform.toml", "format = 2", "");
    project.refuses("generate", &["`format = 1`"]);
}

#[test]
fn a_wrong_call_exits_2_and_no_pipe_gets_colour() {
    let project = Scratch::project("");
    for call in [
        "generate demo.json",
        "generate --out x",
        "diff demo.json",
        "upgrade demo",
        "nothing",
    ] {
        assert!(!project.run(2, call).stderr.contains('\x1b'));
    }
    assert!(!project.run(0, "generate").stderr.contains('\x1b'));
    for command in ["init", "add", "generate", "diff", "upgrade"] {
        assert_has(
            &project.run(0, &format!("{command} --help")).stdout,
            &["Examples:"],
        );
    }
    assert_has(
        &project.run(0, "completions zsh").stdout,
        &["#compdef ironform", "--deny"],
    );
}

#[test]
fn only_what_is_selected_is_generated_or_can_be_broken() {
    let project = Scratch::project("include = ['*_server']");
    let broken = provider_with(|all| {
        all["demo_disk"]["block"]["attributes"]["size"]["type"] = json!("float")
    });
    project.write("demo.json", broken);
    project.run(0, "generate");
    let present = ["server", "provider", "disk", "functions"]
        .map(|name| project.path(&format!("out/src/{name}.rs")).exists());
    assert_eq!(present, [true, true, false, false]);

    project.edit("ironform.toml", "*_server", "*");
    project.refuses(
        "generate",
        &["demo.json:1:", "demo_disk/block/attributes/size/type"],
    );
    project.edit(
        "ironform.toml",
        "include = ['*']",
        "exclude = ['demo_disk']",
    );
    project.run(0, "generate");
    assert!(project.path("out/src/functions.rs").exists());
}

#[test]
fn features_follow_the_size_and_the_registrys_limit_is_noted() {
    let project = Scratch::project("");
    let with_resources = |count: usize| {
        let empty = (0..count).map(|index| (format!("demo_s{index}_thing"), json!({"block": {}})));
        project.write("demo.json", provider_with(|all| *all = empty.collect()));
        let warned = project
            .run(0, "generate")
            .stderr
            .contains("may have only 300");
        (project.read("out/Cargo.toml").contains("\ns0 = []"), warned)
    };
    assert_eq!(with_resources(200), (false, false));
    assert_has(&project.read("out/Cargo.toml"), &["all = []"]);
    assert_eq!(with_resources(201), (true, false));
    assert_eq!(with_resources(299), (true, true));
}

fn patched(definition: &str, patch: &str) -> Scratch {
    Scratch::project(&format!(
        "[[source.patch]]\nname = 'fix'\ndefinition = '{definition}'\n{patch}"
    ))
}

#[test]
fn a_patch_gives_what_the_corrected_schema_would() {
    let attribute = |name: &str, value: serde_json::Value| {
        provider_with(|all| {
            let attributes = all["demo_disk"]["block"]["attributes"]
                .as_object_mut()
                .unwrap();
            attributes.remove(name);
            attributes.extend(value.is_object().then(|| (name.to_owned(), value)));
        })
    };
    let nested = provider_with(|all| {
        all["demo_disk"]["block"]["block_types"]["backup"]["block"]["attributes"]["hour"]["sensitive"] =
            json!(true);
    });
    for (patch, corrected) in [
        ("fields = ['backup.hour']\nsensitive = true", nested),
        (
            "fields = ['size']\nrequired = true",
            attribute("size", json!({"type": "number", "required": true})),
        ),
        (
            "fields = ['size']\nread_only = true",
            attribute("size", json!({"type": "number", "computed": true})),
        ),
        (
            "fields = ['id']\nread_only = false",
            attribute("id", json!({"type": "string", "optional": true})),
        ),
        (
            "fields = ['size']\ntype = 'set(bool)'",
            attribute("size", json!({"type": ["set", "bool"], "optional": true})),
        ),
        (
            "fields = ['size']\nremove = true",
            attribute("size", json!(null)),
        ),
    ] {
        let project = patched("demo_disk", patch);
        project.run(0, "generate");
        let plain = Scratch::project("");
        plain.write("demo.json", corrected);
        plain.run(0, "generate");
        assert_eq!(
            project.read("out/src/disk.rs"),
            plain.read("out/src/disk.rs"),
            "{patch}"
        );
    }

    let project = patched("demo_disk", "rename = 'Volume'");
    project.run(0, "generate");
    assert_has(&project.read("out/src/disk.rs"), &["pub struct Volume "]);
    let project = patched(
        "demo_server",
        "fields = ['image']\nvalues = ['debian', 'alpine']",
    );
    project.run(0, "generate");
    assert_has(
        &project.read("out/src/server.rs"),
        &["pub enum Image", "Alpine,"],
    );
}

#[test]
fn a_patch_lets_structs_take_keys_that_the_schema_does_not_list() {
    let schema = |is_root_open: bool, is_image_open: bool| {
        let object = |properties, is_open: bool| match is_open {
            true => json!({"properties": properties, "additionalProperties": true}),
            false => json!({"properties": properties}),
        };
        let image = object(json!({"tag": {"type": "string"}}), is_image_open);
        object(json!({"images": {"items": image}}), is_root_open).to_string()
    };
    let generated = |project: Scratch, schema: String| {
        project.write("demo.json", schema);
        project.run(0, "generate");
        let mut files = project.files();
        files.retain(|name, _| name.starts_with("out/src/"));
        files
    };
    for (patch, given, corrected) in [
        (
            "additional_properties = true",
            schema(false, false),
            schema(true, true),
        ),
        (
            "additional_properties = true\nfields = ['images']",
            schema(false, false),
            schema(false, true),
        ),
        (
            "additional_properties = false",
            schema(true, true),
            schema(false, false),
        ),
    ] {
        let unpatched = |schema| generated(Scratch::project(""), schema);
        let result = generated(patched("*", patch), given.clone());
        assert!(
            result == unpatched(corrected) && result != unpatched(given),
            "{patch}"
        );
    }
    patched("*", "additional_properties = true").refuses("generate", &["cannot change which keys"]);
}

#[test]
fn a_patch_that_matches_nothing_is_an_error_and_a_needless_one_a_warning() {
    patched("demo_dsk", "rename = 'A'").refuses(
        "generate",
        &[
            "ironform.toml:11:14",
            "`fix` matches no definition",
            "`demo_disk`?",
        ],
    );
    patched("demo_*", "fields = ['size', 'backup.huor']\nremove = true").refuses(
        "generate",
        &["ironform.toml:12:19", "no field `backup.huor`", "`hour`?"],
    );
    patched("demo_disk", "fields = ['size']").refuses("generate", &["does not say what to change"]);
    patched("demo_disk", "fields = ['size']\ntype = 'strng'").refuses("generate", &["`string`?"]);

    let project = patched("*", "fields = ['root.weight']\nremove = true");
    project.write("demo.json", JSON_SCHEMA);
    project.refuses("generate", &["Node", "patch that instead"]);

    let said = patched("demo_disk", "fields = ['name']\nrequired = true").run(0, "generate");
    assert_has(
        &said.stderr,
        &["warning: ironform.toml:10:8: the patch `fix` changes nothing"],
    );
}

#[test]
fn a_sources_text_stays_text_in_the_manifest_and_the_docs() {
    let project = Scratch::project(
        r#"license = "MIT\"\n[dependencies.x]"
origin = "a`b\n```\npanic!()""#,
    );
    project.run(0, "generate");
    let manifest: toml_edit::DocumentMut = project.read("out/Cargo.toml").parse().unwrap();
    assert_eq!(
        manifest["package"]["license"].as_str(),
        Some("MIT\"\n[dependencies.x]")
    );
    assert_has(
        &project.read("out/README.md"),
        &["```` a`b ``` panic!() ````"],
    );
}
