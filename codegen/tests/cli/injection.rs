//! Whatever a schema says stays text, at every place in every kind of schema.

use ironform_codegen::Bindings;
use proc_macro2::{TokenStream, TokenTree};
use serde_json::Value;

use crate::mutation::{documents, pointers};
use crate::scratch::{RUNTIME, Scratch};

/// Tries to leave a folder, a string, a comment, a code block and a TOML value.
const TEXT: &str = "../../\\\" compile_error!(); */ \r\u{202e}\n compile_error!();\n```\n[patch]\n";

/// The document with `TEXT` as the value, as the key, and in the descriptions at `pointer`.
fn injected(document: &Value, pointer: &str) -> [Option<Value>; 3] {
    let changed = |at: &str, change: &dyn Fn(&mut Value) -> Option<()>| {
        let mut copy = document.clone();
        change(copy.pointer_mut(at)?).map(|()| copy)
    };
    let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
    [
        changed(pointer, &|value| {
            *value = format!("{}{TEXT}", value.as_str()?).into();
            Some(())
        }),
        changed(parent, &|owner| {
            let key = key.replace("~1", "/");
            let value = owner.as_object_mut()?.remove(&key)?;
            owner[key + TEXT] = value;
            Some(())
        }),
        changed(pointer, &|value| {
            value.get("type").or(value.get("$type"))?;
            value["deprecated"] = true.into();
            for key in ["description", "deprecation_message", "title", "default"] {
                value[key] = TEXT.into();
            }
            Some(())
        }),
    ]
}

fn has_injected_code(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_injected_code(group.stream()),
        TokenTree::Ident(word) => word == "compile_error",
        _ => false,
    })
}

/// Whether the schema was accepted.
fn stays_text(schema: &Value) -> bool {
    let scratch = Scratch::new();
    scratch.write("a.json", schema.to_string());
    let bindings = Bindings::new([scratch.path("a.json")]).runtime(RUNTIME);
    let output = match (bindings.features(true)).generate("demo", scratch.path("x/y/z/out")) {
        Ok(output) => output,
        Err(error) => {
            assert!(error.to_string().contains("a.json"), "{error}");
            return false;
        }
    };
    output.write().unwrap();
    for (name, text) in scratch.files().iter().filter(|(name, _)| *name != "a.json") {
        assert!(name.starts_with("x/y/z/out/"), "{name}");
        if name.ends_with(".rs") {
            // The compiler refuses these two even in a comment.
            assert!(!text.contains(['\r', '\u{202e}']), "{text}");
            assert!(!has_injected_code(text.parse().unwrap()), "{text}");
        } else if name.ends_with(".toml") {
            let manifest: toml_edit::DocumentMut = text.parse().unwrap();
            assert!(!manifest.contains_key("patch"), "{text}");
        }
    }
    true
}

#[test]
fn schema_text_becomes_neither_code_nor_a_path() {
    for document in documents() {
        let mut all = Vec::new();
        pointers(&document, String::new(), &mut all);
        let schemas = all.iter().flat_map(|at| injected(&document, at)).flatten();
        let accepted = schemas.filter(stays_text).count();
        assert!(accepted >= 10, "only {accepted} were generated: {document}");
    }
}
