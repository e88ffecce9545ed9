//! ARM's limits on a template and on its expressions.

use ironform::arm::{self, Parameter, Template, functions};
use ironform::prelude::*;
use serde_json::json;

use super::identity;
use super::templates::{assert_problems, written, written_with_warnings};

#[test]
fn a_template_takes_512_variables() {
    let mut template = Template::new();
    for number in 0..512 {
        template.variable(&format!("v{number}"), number);
    }
    assert_eq!(written(&template)["variables"]["v511"], 511);
    template.variable("more", 1);
    assert_problems(
        &template,
        &["variables: there are 513, but Azure takes 512"],
    );
}

#[test]
fn each_copy_counts_as_a_resource() {
    let mut template = Template::new();
    let count = template.variable("count", 400);
    template.add("a", arm::copy(count, |i| identity(template!("a{}", i))));
    let numbers = functions::range(0, 400);
    template.add(
        "b",
        arm::for_each(numbers, |_, i| identity(template!("b{}", i))),
    );
    written(&template);
    template.add("c", identity("c"));
    assert_problems(
        &template,
        &["resources: there are 801 with each copy of a loop"],
    );

    let mut template = Template::new();
    let names: Vec<String> = (0..801).map(|number| format!("n{number}")).collect();
    template.add("listed", arm::for_each(names, |_, name| identity(name)));
    let count = template.variable("count", -1);
    template.add(
        "negative",
        arm::copy(count, |i| identity(template!("a{}", i))),
    );
    assert_problems(
        &template,
        &[
            "resources.listed: count: a loop makes from 0 to 800 copies",
            "resources.negative: count: a loop makes from 0 to 800 copies",
        ],
    );
}

#[test]
fn a_long_expression_warns_and_a_longer_one_is_refused() {
    let with_length = |length: usize| {
        let mut app = identity("app");
        app.tags.insert(
            "long",
            functions::trim("é".repeat(length - "trim('')".len())),
        );
        app.tags.insert("literal", "x".repeat(100_000));
        let mut template = Template::new();
        template.add("app", app);
        template
    };
    written(&with_length(24_576));
    for length in [24_577, 81_920] {
        let warning =
            format!("long-expression resources.app: tags.long: written out, this is {length}");
        written_with_warnings(&with_length(length), &[&warning]);
    }
    assert_problems(
        &with_length(81_921),
        &["resources.app: tags.long: written out, this is 81921"],
    );
}

#[test]
fn a_template_takes_four_megabytes() {
    let mut template = Template::new();
    for number in 0..50 {
        template.variable(&format!("v{number}"), "x".repeat(100_000));
    }
    assert_problems(&template, &["the template has 500"]);
}

#[track_caller]
fn assert_too_long(template: &Template) {
    for problem in template.to_json().unwrap_err().problems() {
        assert_eq!(problem.name(), "over-limit", "{problem}");
    }
    let error = template.to_json().unwrap_err().to_string();
    assert!(
        error.contains("24,576") && error.contains("`Template::variable`"),
        "{error}"
    );
}

#[test]
fn a_value_that_doubles_at_each_step_is_refused() {
    for steps in [22, 60] {
        let mut template = Template::new();
        let mut number = template.parameter("number", Parameter::<Number>::new().default(1));
        let mut text = template.parameter("text", Parameter::<String>::new());
        let mut data = text.cast::<Dynamic>();
        for _ in 0..steps {
            number = &number + &number;
            text = template!("{}-{}", text, text);
            data = list![&data, &data].into_expr().cast();
        }
        template.output("number", number);
        template.add("app", identity(text));
        template.variable("data", data);
        assert_eq!(template.to_json().unwrap_err().problems().len(), 3);
        assert_too_long(&template);
    }
}

#[test]
fn with_a_variable_for_each_step_it_is_written() {
    let mut template = Template::new();
    let mut text = template.variable("text", "x");
    let mut data = template.variable("data", "x").cast::<Dynamic>();
    let flag = template.parameter("flag", Parameter::<bool>::new());
    let mut choice = data.clone();
    for step in 0..60 {
        text = template.variable(&format!("text{step}"), template!("{}{}", text, text));
        data = template
            .variable(&format!("data{step}"), [&data, &data])
            .cast();
        choice = template.variable(
            &format!("choice{step}"),
            conditional(&flag, &choice, &choice),
        );
    }
    template.output("text", &text);
    template.output("data", data);
    template.output("choice", choice);
    let written = written_with_warnings(&template, &["guessed-type outputs.choice"]);
    assert_eq!(
        written["variables"]["text59"],
        "[format('{0}{1}', variables('text58'), variables('text58'))]"
    );
    assert_eq!(
        written["outputs"]["data"],
        json!({"type": "array", "value": "[variables('data59')]"})
    );

    // A default can use no variable, so there they would have to be written out.
    template.parameter("default", Parameter::<String>::new().default(text));
    assert_too_long(&template);
}

#[test]
fn what_is_written_out_at_each_use_is_refused_when_it_doubles() {
    let mut variables = Template::new();
    let mut read = variables
        .add("app", identity("app"))
        .properties()
        .client_id();
    let mut handles = Template::new();
    let mut location = handles.parameter("location", Parameter::<String>::new());
    for step in 0..60 {
        read = variables.variable(&format!("v{step}"), functions::replace(&read, "a", &read));
        let mut app = identity(format!("app{step}"));
        app.location.set(template!("{}{}", location, location));
        location = handles.add(&format!("app{step}"), app).location();
        if step == 21 {
            assert_too_long(&handles);
        }
    }
    variables.output("read", read);
    assert_too_long(&variables);
    assert!(handles.to_json().is_err());
}

#[test]
fn no_depth_overflows_the_stack() {
    // No one expression is deep here until the variables are written out.
    let mut template = Template::new();
    let mut read = template
        .add("app", identity("app"))
        .properties()
        .client_id();
    for step in 0..150 {
        let deeper = (0..90).fold(read, |it, _| functions::trim(it));
        read = template.variable(&format!("v{step}"), deeper);
    }
    template.output("read", &read);
    written_with_warnings(&template, &["long-expression outputs.read"]);

    let mut template = Template::new();
    let flag = template.parameter("flag", Parameter::<bool>::new());
    template.output("deep", (0..90_000).fold(flag, |it, _| it.not_equals(true)));
    assert_too_long(&template);
}
