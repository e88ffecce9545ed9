//! What `add` and `upgrade` store of the files that they are given.

use serde_json::{Value, json};

use crate::scratch::{AZURE, CRD, JSON_SCHEMA, Scratch, assert_has, replaced};

const CLUSTER: &str = include_str!("schemas/cluster.json");
const REST: &str = include_str!("schemas/rest.json");

fn secret() -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"a": "hunter2"}})
}

/// The sample CRD, without the namespace before it.
fn crd_text() -> &'static str {
    CRD.split_once("---\n").unwrap().1
}

/// The same as `kubectl get` prints it.
fn served_crd() -> Value {
    let mut crd: Value = serde_saphyr::from_str(crd_text()).unwrap();
    crd["metadata"]["annotations"] =
        json!({"kubectl.kubernetes.io/last-applied-configuration": "hunter2"});
    crd["metadata"]["managedFields"] = json!([{"manager": "hunter2"}]);
    crd["spec"]["conversion"] =
        json!({"webhook": {"clientConfig": {"url": "https://hook/hunter2"}}});
    crd["status"] = json!({"conditions": [{"message": "hunter2"}]});
    crd
}

/// Adds `in`, deletes that, and expects the snapshot alone to give the same crate.
#[track_caller]
fn add(project: &Scratch, arguments: &str) {
    project.run(0, &format!("add {arguments} --name it"));
    std::fs::rename(project.path("in"), project.path("away")).unwrap();
    project.run(0, "generate --check");
    std::fs::rename(project.path("away"), project.path("in")).unwrap();
}

#[test]
fn only_the_schemas_in_a_file_are_stored() {
    let (secret, crd, served) = (secret(), crd_text(), served_crd());
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [secret, served], "metadata": {"continue": "hunter2"}});
    let mut typed = json!({"kind": "CustomResourceDefinitionList", "items": [served]});
    typed["items"][0].as_object_mut().unwrap().remove("kind");
    let beside = |schema: &str| format!("{secret}\n---\n{schema}\n---\n# hunter2\n");
    for (kind, name, text, kept) in [
        (
            "crds",
            "a.yaml",
            format!("# Licence.\n---\n{secret}\n--- # Carts.\n{crd}---\n{secret}"),
            "# Licence.\n--- # Carts.\n",
        ),
        (
            "crds",
            "a.yaml",
            format!("\u{feff}{crd}...\n---\n{secret}\n").replace('\n', "\r\n"),
            crd,
        ),
        (
            "crds",
            "a.yaml",
            format!("%YAML 1.2\n---\n{secret}\n...\n%YAML 1.2\n---\n{crd}"),
            crd,
        ),
        (
            "crds",
            "a.yaml",
            served.to_string(),
            "name: carts.shop.example",
        ),
        ("crds", "a.yaml", list.to_string(), "kind: List"),
        ("crds", "a.json", list.to_string(), "\"Cart\""),
        ("crds", "a.json", typed.to_string(), "\"Cart\""),
        ("json-schema", "a.yaml", beside(JSON_SCHEMA), JSON_SCHEMA),
        ("cluster --from", "a.yaml", beside(CLUSTER), CLUSTER),
        ("azure", "a.yaml", format!("{REST}---\n{secret}"), REST),
    ] {
        let project = Scratch::started();
        project.write(&format!("in/{name}"), &text);
        add(&project, &format!("{kind} in"));
        let stored = project.read(&format!("schemas/it/{name}"));
        assert!(!stored.contains("hunter2"), "{stored}");
        assert_has(&stored, &[kept]);

        let report = project
            .run(0, "upgrade it 2 --from in --format json")
            .stdout;
        assert_eq!(report.parse::<Value>().unwrap()["bump"], "none");
        assert_eq!(project.read(&format!("schemas/it/{name}")), stored);
    }
}

#[test]
fn a_published_crd_is_stored_as_it_is() {
    let project = Scratch::started();
    let metadata =
        "metadata:\n  creationTimestamp: null # As controller-gen writes it.\n  labels: {a: b}\n";
    let text = format!(
        "---\n{}status: {{}}\n---\n# The end.\n",
        replaced(crd_text(), "metadata:\n", metadata)
    );
    project.write("in/cart.yaml", &text);
    add(&project, "crds in");
    assert_eq!(project.read("schemas/it/cart.yaml"), text);
}

#[test]
fn a_stored_snapshot_is_never_rewritten() {
    let project = Scratch::started();
    project.write("schemas/it/cart.yaml", CRD);
    let said = project
        .run(0, "add crds schemas/it --name it --include */Cart")
        .stderr;
    assert_has(&said, &["keeps what is no schema"]);
    project.write("in/cart.yaml", CRD);
    for command in [
        "generate",
        "add crds in --name other",
        "add crds in --name it --include shop*",
        "upgrade it 2 --from schemas/it",
    ] {
        project.run(0, command);
        assert_eq!(project.read("schemas/it/cart.yaml"), CRD);
    }
}

#[test]
fn what_is_stored_can_be_read_again_whatever_its_name() {
    for names in [
        &[".toolrc.json"][..],
        &[".toolrc"],
        &["tool.jsonschema"],
        &["a.json", ".config/b.json"],
    ] {
        let project = Scratch::started();
        let paths: Vec<_> = names.iter().map(|name| format!("in/{name}")).collect();
        paths
            .iter()
            .for_each(|path| project.write(path, JSON_SCHEMA));
        add(&project, &format!("json-schema {}", paths.join(" ")));
        assert_eq!(project.below("schemas/it").len(), names.len());
    }

    let project = Scratch::started();
    project.write("in/tool.json", JSON_SCHEMA);
    project.write("in/.tool.json", JSON_SCHEMA);
    add(&project, "json-schema in");
    project.run(0, "upgrade it 2 --from in/.tool.json");
    project.run(0, "generate --check");
}

#[test]
fn a_reference_brings_along_a_schema_but_no_data() {
    let project = Scratch::started();
    let schema = json!({
        "$id": "https://example.com/schemas/root.json",
        "properties": {
            "default": {"$ref": "default.json"},
            "part": {"$ref": "https://example.com/schemas/parts/part.yaml", "default": {"$ref": "secret.json"}},
        },
        "examples": [{"$ref": "secret.json"}],
    });
    project.write("in/root.json", schema.to_string());
    project.write("in/default.json", "{}");
    project.write(
        "in/parts/part.yaml",
        format!("properties: {{a: {{}}}}\n---\n{}", secret()),
    );
    project.write("in/secret.json", secret().to_string());
    add(&project, "json-schema in/root.json");
    assert_eq!(
        project.below("schemas/it"),
        ["default.json", "parts/part.yaml", "root.json"]
    );
    assert_eq!(
        project.read("schemas/it/parts/part.yaml"),
        "properties: {a: {}}\n"
    );
}

mod azure {
    use super::*;

    /// Three services, and an index of them.
    fn types() -> Scratch {
        let project = Scratch::started();
        let mut index = json!({"resources": {}, "resourceFunctions": {}});
        for service in ["Demo", "Other", "Third"] {
            // On one line and unsorted, as Bicep has them.
            let types = AZURE.replace("Demo", service).replace('\n', "");
            project.write(&format!("in/{service}/types.json"), types);
            index["resources"][format!("Microsoft.{service}/boxes@2024-01-01")] =
                json!({"$ref": format!("{service}/types.json#/5")});
        }
        project.write("in/index.json", index.to_string());
        project
    }

    #[test]
    fn only_the_files_that_the_selection_reaches_are_stored() {
        for given in ["in", "in/index.json"] {
            let project = types();
            add(
                &project,
                &format!("azure {given} --include Microsoft.Demo/*"),
            );
            assert_eq!(project.below("schemas/it"), ["Demo/types.json"]);

            project.run(0, &format!("upgrade it 2 --from {given}"));
            assert_eq!(project.below("schemas/it"), ["Demo/types.json"]);

            add(
                &project,
                &format!("azure {given} --include Microsoft.Third/*"),
            );
            assert_eq!(
                project.below("schemas/it"),
                ["Demo/types.json", "Third/types.json"]
            );

            project.edit("ironform.toml", "Microsoft.Third", "Microsoft.Other");
            project.refuses(
                "generate",
                &["matches nothing", "`ironform add azure` again"],
            );
        }
    }

    #[test]
    fn a_file_stays_if_it_was_named_or_a_glob_needs_it() {
        for arguments in [
            "in --include *.Demo/* --exclude *.Third/*",
            "in/Demo in/Third/types.json --include *.Demo/*",
        ] {
            let project = types();
            add(&project, &format!("azure {arguments}"));
            assert_eq!(
                project.below("schemas/it"),
                ["Demo/types.json", "Third/types.json"]
            );
        }
    }

    #[test]
    fn a_spec_stays_if_the_selected_types_would_differ_without_it() {
        let project = Scratch::started();
        let mut boxes: Value = REST.parse().unwrap();
        boxes["definitions"]["Box"]["properties"]["tag"] =
            json!({"$ref": "../common/tag.json#/definitions/Tag"});
        let shared = |definitions: Value| json!({"swagger": "2.0", "host": "management.azure.com", "info": {"version": "2024-01-01"}, "definitions": definitions});
        let tag = json!({"Tag": {"properties": {"text": {"type": "string"}}}});
        let domed = json!({"DomedLid": {"allOf": [{"$ref": "boxes.json#/definitions/Lid"}]}});
        project.write("in/demo/boxes.json", boxes.to_string());
        project.write("in/common/tag.json", shared(tag.clone()).to_string());
        project.write("in/common/unused.json", shared(tag).to_string());
        // Nothing refers to this one, which adds a variant to `Lid`.
        project.write("in/demo/lids.json", shared(domed).to_string());
        project.write(
            "in/demo/bags.json",
            REST.replace("boxes", "bags")
                .replace("Box", "Bag")
                .replace("Lid", "Flap"),
        );
        add(&project, "azure in --include */boxes");
        assert_eq!(
            project.below("schemas/it"),
            ["common/tag.json", "demo/boxes.json", "demo/lids.json"]
        );
        assert!(
            project
                .below("generated/it")
                .iter()
                .any(|it| it.ends_with("domed_lid.rs"))
        );
    }
}
