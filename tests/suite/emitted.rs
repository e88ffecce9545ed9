//! The Rust that small schemas give.

use std::path::{Component, Path};

use ironform_codegen::{Bindings, Output, Project, StaleFile};
use proc_macro2::{TokenStream, TokenTree};
use serde_json::{Value, json};

#[test]
fn the_golden_crates_are_what_the_generator_emits() {
    let project = Project::open(ironform_tests::path("goldens/ironform.toml")).unwrap();
    let output = project.generate().unwrap();
    let stale = output.stale_files();
    assert!(
        stale.is_empty(),
        "if this is right, run `cargo run --bin ironform -- generate --config tests/goldens/ironform.toml`\n{stale:#?}"
    );
}

fn golden_schema() -> Value {
    std::fs::read_to_string(ironform_tests::path("goldens/schemas/provider.json"))
        .unwrap()
        .parse()
        .unwrap()
}

fn resources(schema: &mut Value) -> &mut Value {
    &mut schema["provider_schemas"]["registry.opentofu.org/example/demo"]["resource_schemas"]
}

fn generate(folder: &Path, schema: &str) -> ironform_codegen::Result<Output> {
    let file = folder.join("schema.json");
    std::fs::write(&file, schema).unwrap();
    Bindings::new([file])
        .runtime(ironform_tests::path("../runtime"))
        .generate("demo", folder.join("out"))
}

#[test]
fn a_new_resource_that_shares_shapes_moves_none_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut schema = golden_schema();
    generate(folder.path(), &schema.to_string())
        .unwrap()
        .write()
        .unwrap();

    let all = resources(&mut schema);
    all["demo_aaa"] = all["demo_net_nesting"].clone();
    let output = generate(folder.path(), &schema.to_string()).unwrap();
    let name = |file: &StaleFile| {
        file.path()
            .file_name()
            .unwrap()
            .to_string_lossy()
            .into_owned()
    };
    let mut stale: Vec<String> = output.stale_files().iter().map(name).collect();
    stale.sort();
    assert_eq!(stale, ["aaa.rs", "lib.rs"]);
}

#[test]
fn a_bad_provider_dump_is_refused_with_its_place_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let good = serde_json::to_string_pretty(&golden_schema()).unwrap();
    generate(folder.path(), &good).unwrap().write().unwrap();
    for (bad, expected) in [
        (good[..good.len() / 2].to_owned(), "ends in the middle"),
        (
            good.replace(r#""1.0""#, r#""2.0""#),
            "format version 2.0 is not supported",
        ),
        (
            good.replace(r#""group""#, r#""heap""#),
            "block_types/grouped/nesting_mode: `heap` is not a nesting mode",
        ),
        (
            good.replace(r#""dynamic""#, r#""float""#),
            "attributes/anything/type: `\"float\"` is not a Terraform type",
        ),
        (
            good.replace(r#""max_items": 2"#, r#""max_items": "two""#),
            "invalid type",
        ),
    ] {
        let message = generate(folder.path(), &bad)
            .map(drop)
            .unwrap_err()
            .to_string();
        let line = message.split_once("schema.json:").map(|(_, rest)| rest);
        assert!(
            line.is_some_and(|line| line.starts_with(char::is_numeric)),
            "{message}"
        );
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        generate(folder.path(), &good)
            .unwrap()
            .stale_files()
            .is_empty()
    );
}

#[test]
fn schema_text_cannot_become_code_or_leave_the_output_folder() {
    let hostile =
        "../../x\"); } compile_error!(\"\n*/ \r\u{202e} `\n```\n#[doc = include_str!(\"a\")]";
    let attribute = json!({"type": "string", "required": true, "description": hostile, "deprecated": true, "deprecation_message": hostile});
    let block = json!({"attributes": {hostile: attribute}, "description": hostile});
    let mut schema = golden_schema();
    resources(&mut schema)[format!("demo_{hostile}")] =
        json!({"block": {"block_types": {hostile: {"nesting_mode": "list", "block": block}}}});

    let folder = tempfile::tempdir().unwrap();
    let output = generate(folder.path(), &schema.to_string()).unwrap();
    output.write().unwrap();
    let mut has_the_text = false;
    for file in output.stale_files() {
        let below = file.path().strip_prefix(folder.path().join("out")).unwrap();
        assert!(
            below
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        );
        if below.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(file.path()).unwrap();
            assert!(!text.contains(['\r', '\u{202e}']));
            assert!(!has_word(text.parse().unwrap(), "compile_error"), "{text}");
            has_the_text |= text.contains("compile_error");
        }
    }
    assert!(has_the_text, "the hostile text is in none of the files");
}

fn has_word(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_word(group.stream(), word),
        TokenTree::Ident(ident) => ident == word,
        _ => false,
    })
}
