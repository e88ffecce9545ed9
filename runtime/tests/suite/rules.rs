//! Each kind of rule, on a provider's types that are written out here as the generator would.

use ironform::generated::{Choice, Draft, Field, Path, impl_struct};
use ironform::prelude::*;
use ironform::terraform::declare;
use ironform::{IntoOptional, Severity, Value};

ironform::object! {
    struct Port {
        number: Option<Number>,
        name: Option<String>,
    }
}

struct Provider {
    region: Value<String>,
}

const _: () = {
    struct Handle(#[expect(dead_code)] Path<Provider>);
    static FIELDS: &[Field] = &[Field::attribute::<String>("region")];
    const CHOICES: &[Choice] = &[Choice::any_of(&[
        &[],
        &["rules", r#"{"at":"/region","min_length":2}"#],
    ])];
    impl_struct!(Provider, Handle, [region], CHOICES);
    ironform::generated::terraform_provider!(Provider, "toy", "acme/toy", "1.0.0");
};

struct Wall {
    mode: Value<String>,
    name: Value<String>,
    size: Value<Number>,
    labels: Value<Map<String>>,
    allow: Value<List<Port>>,
    deny: Value<List<Port>>,
}

const _: () = {
    struct Handle(#[expect(dead_code)] Path<Wall>);
    static FIELDS: &[Field] = &[
        Field::attribute::<String>("mode"),
        Field::attribute::<String>("name"),
        Field::attribute::<Number>("size"),
        Field::attribute::<Map<String>>("labels"),
        Field::block::<List<Port>>("allow"),
        Field::block::<List<Port>>("deny"),
    ];
    const CHOICES: &[Choice] = &[Choice::any_of(&[
        &[],
        &[
            "rules",
            r#"{"at":"","exactly_one_of":["/allow","/deny"]}"#,
            r#"{"at":"/allow","unique_by":["number"]}"#,
            r#"{"at":"/allow/*","when":"/name","requires":["/number"]}"#,
            r#"{"at":"/allow/*/number","max":65535}"#,
            r#"{"at":"/labels","keys":true,"max_length":4,"bytes":true}"#,
            r#"{"at":"/labels/*","format":"ip"}"#,
            r#"{"at":"/mode","one_of":["GLOBAL","REGIONAL"],"ignore_case":true,"except":[""]}"#,
            r#"{"at":"/name","pattern":"^[a-z]+$"}"#,
            r#"{"at":"/size","above":0.5}"#,
            r#"{"at":"/size","multiple_of":2,"message":"disks come in pairs"}"#,
            r#"{"at":"/size","from_a_newer_generator":1}"#,
            r#"{"at":"/size","max":1,"with_a_newer_exception":true}"#,
        ],
    ])];
    impl_struct!(
        Wall,
        Handle,
        [mode, name, size, labels, allow, deny],
        CHOICES
    );
    ironform::generated::terraform_resource!(Wall, Managed, "toy_wall", Provider);
};

/// A wall that passes, but for one field.
fn wall<T>(field: &str, value: impl IntoOptional<T>) -> Wall {
    let open: Draft = Draft::<()>::new::<Wall>().set::<List<Port>, _>("allow", port(80));
    open.set::<T, ()>(field, value).finish()
}

fn port(number: i32) -> Port {
    Port::builder().number(number).build()
}

fn errors(wall: Wall) -> Vec<String> {
    let mut stack = Stack::new();
    stack.add("a", wall);
    let problems = stack.to_hcl().err().map(|it| it.problems().to_vec());
    (problems
        .iter()
        .flatten()
        .map(|it| format!("{}: {}", it.path(), it.message())))
    .collect()
}

#[test]
fn each_kind_of_rule_names_the_field_and_what_it_wants() {
    let named = || Port::builder().name("web");
    for (wall, expected) in [
        (
            wall::<String>("mode", "GLOBL"),
            "mode: `GLOBL` must be one of `GLOBAL`, `REGIONAL`; the nearest is `GLOBAL`",
        ),
        (
            wall("mode", Value::<String>::new("GLOBL").sensitive()),
            "mode: this must be one of `GLOBAL`, `REGIONAL`",
        ),
        (wall::<Number>("size", 0), "size: 0 must be more than 0.5"),
        (
            wall::<Number>("size", 3),
            "size: 3 must be a multiple of 2: disks come in pairs",
        ),
        (
            wall::<Map<String>>("labels", [("a", "x")]),
            "labels.a: `x` must be an IP address",
        ),
        (
            wall::<Map<String>>("labels", [("ééé", "::1")]),
            "labels.ééé: the key `ééé` must have at most 4 bytes, but has 6",
        ),
        (
            wall::<List<Port>>("allow", Empty),
            ": set one of `allow`, `deny`",
        ),
        (
            wall::<List<Port>>("deny", port(22)),
            ": set only one of `allow`, `deny`, but this has `allow`, `deny`",
        ),
        (
            wall::<List<Port>>("allow", named()),
            "allow[0]: `name` needs `number` too",
        ),
        (
            wall::<List<Port>>("allow", [port(1), port(70_000)]),
            "allow[1].number: 70000 must be at most 65535",
        ),
        (
            wall::<List<Port>>("allow", [port(1), port(1)]),
            "allow: this must have no two items with the same `number`, but item 1 repeats an earlier one",
        ),
    ] {
        assert_eq!(errors(wall), [expected]);
    }
}

#[test]
fn what_is_right_or_not_known_passes() {
    let mut stack = Stack::new();
    let text = stack.variable("text", Variable::<String>::new());
    let ports = stack.variable("ports", Variable::<List<Port>>::new());
    let maybe = conditional(text.equals(""), port(22), Null);
    let walls = [
        wall::<String>("mode", "global"),
        wall::<String>("mode", ""),
        wall::<String>("mode", Null),
        wall::<String>("mode", &text),
        wall::<Number>("size", 4),
        wall::<Map<String>>("labels", map! { "a" => &text }),
        wall::<List<Port>>("deny", Empty),
        wall::<List<Port>>("deny", &ports),
        wall::<List<Port>>("deny", [maybe]),
        wall::<List<Port>>("allow", &ports),
    ];
    for (index, wall) in walls.into_iter().enumerate() {
        stack.add(&format!("wall{index}"), wall);
    }
    let patched = declare(wall::<String>("mode", "NEW")).set_attribute(&["mode"], "NEWER");
    stack.add("patched", patched);
    stack.add(
        "removed",
        declare(wall::<List<Port>>("deny", port(22))).remove(&["allow"]),
    );
    stack.deny_warnings();
    stack.to_hcl().unwrap();
}

#[test]
fn a_rule_is_an_error_only_for_the_pinned_version() {
    for (constraint, is_error) in [
        ("1.0.0", true),
        ("= 1.0.0", true),
        ("~> 1.0", false),
        ("", false),
    ] {
        let mut stack = Stack::new();
        stack.require_provider("toy", "acme/toy", constraint);
        stack.provider(Provider {
            region: Value::new("x"),
        });
        stack.add("a", wall::<String>("mode", "NEW"));
        let (problems, severity) = match stack.to_hcl() {
            Err(error) => (error.problems().to_vec(), Severity::Error),
            Ok(_) => (stack.warnings(), Severity::Warning),
        };
        assert_eq!(severity == Severity::Error, is_error, "{constraint}");
        let expected = [
            "broken-rule provider.toy region",
            "broken-rule toy_wall.a mode",
        ];
        assert_eq!(crate::summary(&problems), expected);
    }
}

#[test]
fn one_rule_can_be_waived_for_one_subject() {
    let mut stack = Stack::new();
    stack.add("a", wall::<Number>("size", -1));
    let error = stack.to_hcl().unwrap_err().to_string();
    assert!(
        error.contains(r#"`.waive("above /size", "toy_wall.a")`"#),
        "{error}"
    );
    stack.waive("above /size", "toy_wall.a");
    stack.waive("multiple_of /size", "toy_wall.b");
    assert_eq!(stack.to_hcl().unwrap_err().problems().len(), 1);
    stack.waive("multiple_of /size", "toy_wall.a");
    assert!(stack.to_hcl().unwrap().contains("size = -1"));
}

#[test]
fn patterns_are_checked_or_left_out_with_one_warning() {
    let mut stack = Stack::new();
    stack.add("a", wall::<String>("name", "Web"));
    stack.add("b", wall::<String>("name", "web"));
    if cfg!(feature = "patterns") {
        let error = stack.to_hcl().unwrap_err();
        assert_eq!(
            crate::summary(error.problems()),
            ["broken-rule toy_wall.a name"]
        );
    } else {
        assert_eq!(
            crate::summary(&stack.warnings()),
            ["unchecked-rules patterns"]
        );
        assert!(stack.to_hcl().is_ok());
    }
}
