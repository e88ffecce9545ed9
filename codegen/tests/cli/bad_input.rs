//! Damaged and foreign input, and files as other systems save them.

use crate::scratch::{AZURE, CRD, JSON_SCHEMA, PROVIDER, RUNTIME, assert_has, reading, replaced};

const SAMPLES: [(&str, &str); 4] = [
    ("a.json", PROVIDER),
    ("a.yaml", CRD),
    ("a.json", JSON_SCHEMA),
    ("a.json", AZURE),
];

#[test]
fn a_bom_and_crlf_change_neither_the_code_nor_the_checksum() {
    for (name, text) in SAMPLES {
        let project = reading(name, text);
        project.run(0, &format!("upgrade demo 1.0 --from {name}"));
        for file in [name, "ironform.toml"] {
            project.write(
                file,
                format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")),
            );
        }
        project.run(0, "generate --check");
    }
}

#[test]
fn damage_is_reported_with_its_line_and_column() {
    let cut = &PROVIDER[..PROVIDER.find("\"demo_disk\"").unwrap()];
    let wrong_type = replaced(PROVIDER, r#"["map", "string"]"#, r#"["bag", "string"]"#);
    let lost_reference = replaced(
        JSON_SCHEMA,
        r##""root": {"$ref": "#/definitions/Node""##,
        r##""root": {"$ref": "#/nowhere""##,
    );
    let lost_in_yaml = replaced(CRD, "owner: {type: string}", "owner: {$ref: '#/nowhere'}");
    for (name, text, expected) in [
        ("a.json", cut, ["a.json:7:8", "cut short"]),
        (
            "a.json",
            "{\n  \"a\": 1,\n}",
            ["a.json:3:1", "not valid JSON"],
        ),
        (
            "a.json",
            &wrong_type,
            ["a.json:13:32", "not a Terraform type"],
        ),
        (
            "a.json",
            &lost_reference,
            ["a.json:6:22", "points to nothing"],
        ),
        (
            "a.yaml",
            &lost_in_yaml,
            ["a.yaml:26:25", "points to nothing"],
        ),
        (
            "a.yaml",
            "a: [1\nb: 2\n",
            ["a.yaml:", "YAML cannot be read"],
        ),
        ("a.yaml", "a: 1\na: 2\n", ["a.yaml:2:1", "`a` is repeated"]),
        (
            "a.yaml",
            "{{- if .Values.crds }}\na: 1\n",
            ["a.yaml:1:", "render it first"],
        ),
        (
            "a.json",
            "{\"name\": \"a package\"}",
            ["a.json:1:1", "not a schema that Ironform knows"],
        ),
        ("a.json", "", ["a.json:1:1", "is empty"]),
    ] {
        reading(name, text).refuses("generate", &expected);
    }
    reading("a.json", b"{\n\"caf\xe9\": 1}").refuses("generate", &["a.json:2:5", "UTF-8"]);
}

#[test]
fn a_folder_may_hold_examples_but_only_one_kind_of_schema() {
    let project = reading("crds/deep/cart.yaml", CRD);
    project.write(
        "crds/example.yaml",
        "apiVersion: shop.example/v1\nkind: Cart\n",
    );
    project.write("crds/notes.txt", "{");
    assert_has(&project.run(0, "generate").stderr, &["1 resource,"]);
    project.write("crds/types.json", AZURE);
    project.refuses("generate", &["this is an Azure schema, but", "is a CRD"]);
    project.write("crds/types.json", &AZURE[..100]);
    project.refuses("generate", &["types.json:", "cut short"]);
}

#[test]
fn a_file_that_should_have_been_a_schema_gets_a_warning() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n";
    let status = r#"{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": 403}"#;
    let listed = r#"[{"kind": "CustomResourceDefinition", "spec": {"names": {}}}]"#;
    let misspelt = CRD.replace(
        "kind: CustomResourceDefinition",
        "kind: CustomResourceDefintion",
    );
    let damaged = [
        ("pointer.yaml", pointer, "Git LFS pointer"),
        ("empty.yml", "\n", "is empty"),
        ("404.yaml", "404: Not Found", "an error message"),
        (
            "kubectl.yaml",
            "Error from server (NotFound): no carts\n",
            "an error message",
        ),
        (
            "api.json",
            r#"{"message": "Not Found", "status": "404"}"#,
            "an error message",
        ),
        ("status.json", status, "an error message"),
        (
            "page.yaml",
            "<html>\n<h1>Sign in</h1>\n</html>\n",
            "plain text",
        ),
        ("link.yaml", "../upstream/cart.yaml", "plain text"),
        (
            "cut.yaml",
            "apiVersion: apiextensions.k8s.io/v1\n",
            "looks like a CRD",
        ),
        ("misspelt.yaml", &misspelt, "looks like a CRD"),
        ("items.json", listed, "are not read"),
        (
            "values.schema.json",
            r#"{"propertis": {}}"#,
            "named like a JSON Schema",
        ),
        (
            "joined.yaml",
            &format!("{CRD}---\n429: Too Many Requests\n"),
            "an error message",
        ),
    ];
    let project = reading("crds/cart.yaml", CRD);
    for (name, text) in [
        ("example.yaml", "apiVersion: shop.example/v1\nkind: Cart\n"),
        ("kustomization.yaml", "resources: [cart.yaml]\n"),
        ("patch.yaml", "- {op: remove, path: /spec/conversion}\n"),
        ("disabled.yaml", "# Source: chart/templates/crd.yaml\n---\n"),
        ("greeting.json", r#"{"message": "hello"}"#),
    ] {
        project.write(&format!("crds/{name}"), text);
    }
    assert!(!project.run(0, "generate").stderr.contains("warning"));

    for (name, text, _) in &damaged {
        project.write(&format!("crds/{name}"), text);
    }
    project.write(
        "pod.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}}",
    );
    for command in [
        "generate",
        "add crds crds --name shop",
        "upgrade shop 2 --from crds",
        "diff crds/cart.yaml crds",
        &format!("convert pod.yaml --out converted --schema crds --runtime {RUNTIME}"),
    ] {
        let said = project.run(0, command).stderr;
        for (name, _, words) in &damaged {
            let line = said
                .lines()
                .find(|line| line.contains(&format!("/{name}:")));
            assert_has(line.unwrap_or(&said), &["warning: crds", name, words]);
        }
    }

    project.write("crds/pointer.json", pointer);
    project.refuses("generate", &["pointer.json:1:1", "git lfs pull"]);
    reading("only/404.yaml", "404: Not Found")
        .refuses("generate", &["404.yaml", "an error message"]);
}
