//! Damaged and foreign input, and files as other systems save them.

use crate::scratch::{AZURE, CRD, JSON_SCHEMA, PROVIDER, assert_has, reading, replaced};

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
