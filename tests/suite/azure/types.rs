//! The types of parameters and outputs whose Rust type does not say which to declare.

use ironform::arm::{Parameter, Template, functions};
use ironform::prelude::*;
use ironform_azure::kubernetes_runtime::v2024_03_01::storage_classes::StorageClass;
use serde_json::json;

use super::templates::{assert_problems, written, written_with_warnings};
use super::{GROUP, identity};

#[test]
fn the_type_is_worked_out_from_the_value() {
    let mut template = Template::new();
    let text = template.parameter("text", Parameter::<Dynamic>::new().default("hello"));
    let size = template.parameter("size", Parameter::<Number>::new().default(2));
    let list = template.parameter(
        "list",
        Parameter::<Dynamic>::new().default(functions::json("[1]")),
    );
    let flag = template.parameter("flag", Parameter::<bool>::new());
    let data = template.variable("data", functions::json(r#"{"zones": ["1"], "on": true}"#));
    let app = template.add("app", identity("app"));
    let cases = [
        (functions::json("[1, 2]"), "array"),
        (text.clone(), "string"),
        (list, "array"),
        ((size + 1).cast(), "int"),
        (data.attribute("zones"), "array"),
        (data.attribute("zones").at(0), "string"),
        (data.get("on"), "bool"),
        (conditional(&flag, &text, "other"), "string"),
        (functions::coalesce(&text, "other"), "string"),
        (functions::call("padLeft", list!["7", 3]), "string"),
        (functions::split("a,b", ",").at(1).cast(), "string"),
        (functions::resource_group().name().cast(), "string"),
        (app.location().cast(), "string"),
        (app.properties().cast(), "object"),
        (functions::list_keys(&app), "secureObject"),
        (data, "object"),
    ];
    for (number, (value, _)) in cases.iter().enumerate() {
        template.output(&format!("case{number}"), value);
    }
    let written = written(&template);
    for (number, (value, expected)) in cases.iter().enumerate() {
        assert_eq!(
            written["outputs"][format!("case{number}")]["type"],
            *expected,
            "{value:?}"
        );
    }
    assert_eq!(written["parameters"]["list"]["type"], "array");
}

#[test]
fn a_guess_asks_for_a_cast() {
    let mut template = Template::new();
    let text = template.parameter("text", Parameter::<String>::new());
    template.parameter("anything", Parameter::<Dynamic>::new());
    template.parameter("number", Parameter::<Number>::new());
    let parsed = functions::json(&text);
    template.output("parsed", &parsed);
    template.output("number", parsed.cast::<Number>());
    template.output(
        "mixed",
        conditional(text.equals(""), functions::json("1"), "a"),
    );
    template.output("cast", parsed.cast::<List<String>>());
    let id =
        format!("{GROUP}/providers/A.B/c/d/providers/Microsoft.KubernetesRuntime/storageClasses/e");
    let class = template.existing::<StorageClass>("class", id);
    template.output("union", class.properties().type_properties());
    let unknown = "its type is not known, so it is declared";
    let written = written_with_warnings(
        &template,
        &[
            &format!("guessed-type parameters.anything: {unknown} `object`"),
            &format!("guessed-type parameters.number: {unknown} `int`"),
            &format!("guessed-type outputs.parsed: {unknown} `object`"),
            &format!("guessed-type outputs.number: {unknown} `int`"),
            &format!("guessed-type outputs.mixed: {unknown} `object`"),
        ],
    );
    assert!(template.warnings()[2].message().contains("`cast`"));
    assert_eq!(written["outputs"]["cast"]["type"], "array");
    assert_eq!(written["outputs"]["union"]["type"], "object");
}

#[test]
fn a_fraction_is_not_declared_an_integer_in_silence() {
    let mut template = Template::new();
    let half = functions::json("0.5").cast::<Number>();
    template.parameter("half", Parameter::<Number>::new().default(&half));
    template.output("half", half);
    let warnings = [
        "guessed-type parameters.half: ARM has no type for fractions",
        "guessed-type outputs.half: ARM has no type for fractions",
    ];
    assert_eq!(
        written_with_warnings(&template, &warnings)["outputs"]["half"],
        json!({"type": "string", "value": "[string(json('0.5'))]"})
    );
    template.output("literal", 0.5);
    assert_problems(
        &template,
        &["outputs.literal: ARM has no type for fractions"],
    );
}
