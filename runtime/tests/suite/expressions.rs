//! Expressions that repeat a part at every step, and very deep ones.

use ironform::arm::{Parameter, Template};
use ironform::prelude::*;
use ironform::terraform::functions::{concat, jsonencode, max, merge, upper, uuid};
use ironform::terraform::{Provisioner, TerraformData, count, declare};
use ironform::{Value, raw};

use crate::summary;

ironform::object! {
    struct Rule {
        port: Number,
        note: Option<String>,
    }
}

/// So many that nothing could finish if each doubled the work.
const STEPS: i32 = 60;

fn number(stack: &mut Stack) -> Expr<Number> {
    stack.variable("start", Variable::new())
}

fn doubled(start: Expr<Number>, steps: i32) -> Expr<Number> {
    (0..steps).fold(start, |x, _| &x + &x)
}

#[track_caller]
fn assert_compact(stack: &Stack) {
    assert_eq!(summary(&stack.warnings()), [""; 0]);
    for text in [stack.to_hcl().unwrap(), stack.to_json().unwrap()] {
        assert!(
            text.contains("_part_1") && text.len() < 400_000,
            "{}",
            text.len()
        );
    }
}

#[test]
fn a_repeated_part_is_written_once_as_a_local() {
    let mut stack = Stack::new();
    let mut size = number(&mut stack);
    stack.local("size_part_2", "taken");
    for step in 0..STEPS {
        size = conditional(size.at_least(step), &size, step);
    }
    stack.output("size", size);
    assert_compact(&stack);
    let text = stack.to_hcl().unwrap();
    let step = "size_part_3  = local.size_part_1 >= 2 ? local.size_part_1 : 2\n";
    assert!(text.contains(step), "{text}");
    assert_eq!(text.matches("locals {").count(), 1);
    let json: serde_json::Value = stack.to_json().unwrap().parse().unwrap();
    assert_eq!(json["locals"]["size_part_2"], "taken");
}

#[test]
fn every_way_to_use_a_value_twice_is_shared() {
    fn check<T: ironform::Type>(step: impl Fn(&Expr<T>, &Expr<bool>) -> Expr<T>) {
        let mut stack = Stack::new();
        let flag = stack.variable("flag", Variable::<bool>::new());
        let start = stack.variable("start", Variable::<T>::new());
        let value = (0..STEPS).fold(start, |value, _| step(&value, &flag));
        stack.add(
            "kept",
            TerraformData::builder().input(value.cast::<Dynamic>()),
        );
        stack.output("value", value);
        assert_compact(&stack);
    }
    check::<Number>(|x, _| max([x, x]));
    check::<Number>(|x, flag| conditional(flag, x + 1, x - 1));
    check::<Number>(|x, flag| conditional(flag, x * x, 0));
    check::<String>(|x, _| template!("{}-{}", x, x));
    check::<String>(|x, _| upper(x) + x);
    check::<String>(|x, _| jsonencode(map! { "a" => x, "b" => x }));
    check::<List<String>>(|x, _| concat(x, x));
    check::<List<String>>(|x, _| concat(x.map(upper), x.map(|it| it + "!")));
    check::<Map<String>>(|x, flag| conditional(flag, merge(x, x), x));
    check::<Dynamic>(|x, _| [x, x].into_expr().cast());
    check::<Rule>(|x, flag| conditional(flag, x, x));
    check::<Rule>(|x, _| [x, x].into_expr().at(1));
    check::<Rule>(|x, _| Rule::builder().port(x.port() + x.port()).into_expr());
}

#[test]
fn an_ordinary_expression_is_written_as_it_was_built() {
    let mut stack = Stack::new();
    let value = doubled(number(&mut stack), 6);
    stack.output("value", value);
    assert_eq!(stack.to_hcl().unwrap().matches("var.start").count(), 64);
}

#[test]
fn a_part_that_may_not_be_needed_cannot_fail_by_itself() {
    let mut stack = Stack::new();
    let start = number(&mut stack);
    let value = conditional(start.not_equals(Null), doubled(start, STEPS), 0);
    stack.output("value", value);
    assert_compact(&stack);
    let text = stack.to_hcl().unwrap();
    let lazy = "try([local.value_part_1[0] + local.value_part_1[0]], [])";
    assert!(text.contains(lazy), "{text}");
}

#[test]
fn the_parts_beside_a_closures_argument_are_still_shared() {
    let mut stack = Stack::new();
    let start = number(&mut stack);
    let value = doubled(start.clone(), STEPS);
    stack.add(
        "each",
        count(start, |index| TerraformData::builder().input(index + value)),
    );
    assert_compact(&stack);
}

#[test]
fn what_no_local_can_hold_gets_a_warning() {
    let data = |value: Expr<Number>| TerraformData::builder().input(doubled(value, 11));
    let mut stack = Stack::new();
    let start = number(&mut stack);
    stack.add("index", count(2, data));
    stack.add("raw", count(2, |_| data(raw!("count.index").cast())));
    stack.add("impure", count(2, |_| data(uuid().cast())));
    let command = template!("echo {}", doubled(start, 11));
    let farewell = declare(TerraformData::builder())
        .provisioner(|_| Provisioner::local_exec(command).on_destroy());
    stack.add("farewell", farewell);
    let checked = Variable::<Number>::new().validation(|it| doubled(it, 11).at_least(1), "low");
    stack.variable("checked", checked);
    assert_eq!(
        summary(&stack.warnings()),
        [
            "repeated-expression terraform_data.index input",
            "repeated-expression terraform_data.raw input",
            "repeated-expression terraform_data.impure input",
            "repeated-expression terraform_data.farewell provisioner.local-exec[0].command",
            "repeated-expression var.checked validation[0].condition",
        ]
    );
    assert!(!stack.to_hcl().unwrap().contains("local."));
}

#[test]
fn what_is_too_large_to_write_is_refused_with_the_limit() {
    let mut stack = Stack::new();
    let huge = |index| TerraformData::builder().input(doubled(index, STEPS));
    stack.add("index", count(2, huge));
    let error = stack.to_hcl().unwrap_err();
    assert_eq!(
        summary(error.problems()),
        ["over-limit terraform_data.index input"]
    );
    assert!(error.to_string().contains("more than 50000000"));

    let alone = huge(number(&mut stack)).build().to_hcl().unwrap_err();
    assert_eq!(summary(alone.problems()), ["over-limit  input"]);
}

#[test]
fn a_mistake_in_a_shared_part_has_the_path_of_its_field() {
    let foreign = number(&mut Stack::new());
    let mut stack = Stack::new();
    stack.add(
        "sum",
        TerraformData::builder().input(doubled(foreign, STEPS)),
    );
    let error = stack.to_json().unwrap_err();
    assert_eq!(
        summary(error.problems()),
        ["invalid-reference terraform_data.sum input"]
    );
}

#[test]
fn a_secret_is_found_through_repeats() {
    let mut stack = Stack::new();
    let secret = stack.variable("secret", Variable::<Number>::new().sensitive());
    let value = doubled(number(&mut stack), STEPS) + secret;
    let value = stack.local("value", value);
    stack.output("value", value);
    let error = stack.to_hcl().unwrap_err();
    assert_eq!(summary(error.problems()), ["exposed-secret output.value"]);
}

#[test]
fn large_expressions_compare_and_show_quickly() {
    let start = number(&mut Stack::new());
    let repeated = |first: i32| Value::<Number>::new(doubled(&start + first, STEPS));
    assert_eq!(repeated(1), repeated(1));
    assert_ne!(repeated(1), repeated(2));
    let deep = |first: i32| Value::<Number>::new((0..30_000).fold(&start + first, |x, _| x + 1));
    assert_eq!(deep(1), deep(1));
    assert_ne!(deep(1), deep(2));
    assert_eq!(format!("{:?}", deep(1)), "Expr(<60003 operations>)");
}

#[test]
fn a_very_deep_expression_is_written() {
    const DEPTH: usize = 30_000;
    let mut stack = Stack::new();
    let start = number(&mut stack);
    let rule = |port: usize| Rule::builder().port(port);
    let choice = |rest, port| conditional(start.equals(port), rule(port), rest);
    stack.output("rule", (1..DEPTH).fold(rule(0).into_expr(), choice));
    stack.output("text", (0..DEPTH).fold("a".into_expr(), |x, _| upper(x)));
    stack.output("sum", (0..DEPTH).fold(start, |x, _| x + 1));
    for text in [stack.to_hcl().unwrap(), stack.to_json().unwrap()] {
        assert_eq!(text.matches(" + 1").count(), DEPTH);
        assert_eq!(text.matches("upper(").count(), DEPTH);
        assert_eq!(text.matches("note = null").count(), DEPTH);
    }

    let mut template = Template::new();
    let start = template.parameter("start", Parameter::<Number>::new());
    template.output("sum", (0..DEPTH).fold(start, |x, _| x + 1));
    match template.to_json() {
        Ok(text) => assert_eq!(text.matches("add(").count(), DEPTH),
        Err(error) => assert_eq!(error.problems()[0].name(), "over-limit"),
    }
}

#[test]
fn a_deeper_one_is_refused_with_the_limit() {
    let mut stack = Stack::new();
    let start = number(&mut stack);
    let nest = |x: Expr<Dynamic>, _| [x].into_expr().cast();
    stack.output("lists", (0..2000).fold(start.cast(), nest));
    stack.output("sum", (0..100_010).fold(start, |x, _| x + 1));
    let error = stack.to_hcl().unwrap_err();
    let messages: Vec<_> = error.problems().iter().map(|it| it.message()).collect();
    assert_eq!(messages.len(), 2, "{messages:?}");
    assert!(messages[0].contains("more than 500 deep"));
    assert!(messages[1].contains("more than 100000 operations deep"));
}

#[test]
fn plus_joins_strings() {
    let mut stack = Stack::new();
    let name = stack.variable("name", Variable::<String>::new());
    stack.output("joined", "a-" + &name + "-${x}-" + String::from("b") + name);
    let expected = r#""a-${var.name}-$${x}-b${var.name}""#;
    assert!(stack.to_hcl().unwrap().contains(expected));
}
