//! Damaged, foreign and oversized input, and files as other systems save them.

use crate::scratch::{AZURE, CRD, JSON_SCHEMA, PROVIDER, Scratch, assert_has, replaced};

const SAMPLES: [(&str, &str); 4] = [
    ("a.json", PROVIDER),
    ("a.yaml", CRD),
    ("a.json", JSON_SCHEMA),
    ("a.json", AZURE),
];

fn reading(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
    let project = Scratch::project("");
    project.edit(
        "ironform.toml",
        "demo.json",
        name.split('/').next().unwrap(),
    );
    project.write(name, contents);
    project
}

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
fn an_oversized_file_is_refused_unread() {
    let project = reading("a.json", PROVIDER);
    let file = std::fs::File::options()
        .write(true)
        .open(project.path("a.json"));
    file.unwrap().set_len((1 << 30) + 1).unwrap();
    assert_has(
        &project.run(1, "generate").stderr,
        &["a.json", "limit of 1024 MiB"],
    );
}

#[test]
fn nesting_is_generated_up_to_the_limit_and_refused_past_it() {
    let nested = |depth: usize| {
        let open = r#"{"block_types": {"a": {"nesting_mode": "single", "block": "#.repeat(depth);
        let block = format!("{open}{{}}{}", "}}}".repeat(depth));
        replaced(
            PROVIDER,
            "\"resource_schemas\": {",
            &format!("\"resource_schemas\": {{\"demo_deep\": {{\"block\": {block}}},"),
        )
    };
    reading("a.json", nested(40)).run(0, "generate");
    reading("a.json", nested(41)).refuses("generate", &["a.json:6:", "limit of 127 levels"]);
    reading("a.json", nested(100_000)).refuses("generate", &["a.json:6:", "limit of 127 levels"]);
    reading("a.json", "[".repeat(1_000_000)).refuses("generate", &["limit of 127 levels"]);
    reading("a.yaml", "- ".repeat(10_000)).refuses("generate", &["a.yaml:1:", "depth"]);
}

#[test]
fn runaway_aliases_and_reference_cycles_are_refused() {
    let mut aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..30 {
        let items = format!("*a{}, ", level - 1).repeat(9);
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    reading("a.yaml", aliases).refuses("generate", &["a.yaml:", "alias"]);

    let cycle = replaced(
        JSON_SCHEMA,
        "\"Node\": {",
        r##""Node": {"$ref": "#/definitions/B"}, "B": {"$ref": "#/definitions/Node"}, "C": {"##,
    );
    reading("a.json", cycle).refuses("generate", &["a.json:", "help:"]);
}
