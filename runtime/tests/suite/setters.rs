//! What setters take, and what a second call of one loses.

use ironform::arm::Template;
use ironform::prelude::*;
use ironform::terraform::{TerraformData, declare};

use crate::summary;

ironform::object! {
    struct Names {
        name: Option<String>,
        namespace: Option<String>,
        labels: Option<Map<String>>,
    }

    struct Thing {
        names: Option<Names>,
        zones: Option<List<String>>,
    }
}

fn messages(thing: impl IntoExpr) -> Vec<String> {
    let mut stack = Stack::new();
    stack.output("thing", thing);
    let warnings = stack.warnings();
    (warnings
        .iter()
        .map(|it| format!("{}: {}", it.path(), it.message())))
    .collect()
}

fn first() -> ironform::Builder<Thing> {
    Thing::builder().names(Names::builder().namespace("shop").labels([("team", "web")]))
}

#[test]
fn a_second_call_replaces_and_names_what_is_lost() {
    let second = || Names::builder().name("flags");
    let thing = first().names(second()).build();
    let plain = Thing::builder().names(second()).build();
    assert_eq!(thing, plain);
    assert_eq!(thing.to_hcl(), plain.to_hcl());
    assert_eq!(format!("{thing:?}"), format!("{plain:?}"));
    let found = messages(thing.clone());
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("value.names: "), "{found:?}");
    assert!(
        found[0].contains("`namespace`, `labels` are lost"),
        "{found:?}"
    );

    let mut template = Template::new();
    template.output("thing", thing);
    assert_eq!(
        summary(&template.warnings()),
        ["lost-settings outputs.thing names"]
    );
}

#[test]
fn only_what_is_still_lost_at_the_end_is_named() {
    let name = || Names::builder().name("flags");
    let third = name().labels([("tier", "db")]);
    let found = messages(
        first()
            .names(name())
            .names(third.namespace("other").labels([("a", "b")])),
    );
    assert_eq!(found.len(), 1, "{found:?}");
    assert!(found[0].starts_with("value.names.labels: ") && found[0].contains("`tier` is lost"));

    let found = messages(first().names(name()).names(name().namespace("other")));
    assert!(found[0].contains(" so `labels` is lost"), "{found:?}");

    let mut mended = first().names(name().labels([("team", "db")])).build();
    mended.names.edit(|names| names.namespace.set("shop"));
    assert_eq!(messages(mended), [""; 0]);
}

#[test]
fn clearing_and_overriding_are_no_mistake() {
    assert_eq!(messages(first().names(Empty)), [""; 0]);
    assert_eq!(messages(first().names(Null)), [""; 0]);
    assert_eq!(messages(first().zones(["a"]).zones(["b"])), [""; 0]);
    let same_keys = Names::builder().namespace("other").labels([("team", "db")]);
    assert_eq!(messages(first().names(same_keys)), [""; 0]);
}

#[test]
fn a_collection_takes_an_iterator() {
    let zones = ["a", "b"].iter().map(|zone| format!("europe-{zone}"));
    let labels = [("team", "web"), ("tier", "")]
        .into_iter()
        .filter(|it| !it.1.is_empty());
    let thing = Thing::builder()
        .zones(zones)
        .names(Names::builder().labels(labels));
    let expected = Thing::builder()
        .zones(["europe-a", "europe-b"])
        .names(Names::builder().labels([("team", "web")]));
    assert_eq!(thing.build(), expected.build());
}

#[test]
fn debug_text_in_a_string_gets_a_warning() {
    let mut stack = Stack::new();
    let logs = stack.add("logs", TerraformData::builder());
    let token = stack.variable("token", Variable::<String>::new().sensitive());
    let script = stack.output("script", "eval(Expr(a.b)); parseExpr(terraform_data.logs)");
    stack.output("url", format!("gs://{:?}/today", logs.id()));
    stack.output("loud", format!("{:#?}", logs.id() + "x").to_uppercase());
    stack.output("key", [(format!("{:?}", logs.output()), 1)]);
    stack.output("secret", format!("Bearer {token:?}"));
    stack.output("output", format!("{script:?}"));
    let warnings = stack.warnings();
    let subjects = ["url", "loud", "key", "secret", "output"];
    let expected = subjects.map(|name| format!("debug-text output.{name} value"));
    assert_eq!(summary(&warnings), expected);
    assert!(warnings[0].message().contains("`template!`"));

    let mut chart = Chart::new();
    let yaml = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {url: 'URL'}}";
    (chart.include_yaml(&yaml.replace("URL", &format!("{:?}", logs.id())))).unwrap();
    assert_eq!(
        summary(&chart.warnings()),
        ["debug-text ConfigMap a data.url"]
    );
}

#[test]
fn ignoring_a_key_of_an_untyped_argument_names_it_as_an_attribute() {
    let data = || declare(TerraformData::builder().input([("a", 1), ("b.c", 2)]));
    let mut stack = Stack::new();
    stack.add("plain", data().ignore_changes(|it| it.input().get("a")));
    stack.add("dotted", data().ignore_changes(|it| it.input().get("b.c")));
    assert!(
        stack
            .to_hcl()
            .unwrap()
            .contains("ignore_changes = [input.a]")
    );
    let expected = "inexact-ignore terraform_data.dotted lifecycle.ignore_changes[0]";
    assert_eq!(summary(&stack.warnings()), [expected]);
}

/// A builder's content gets its Rust type only when a program looks at it.
#[test]
fn a_builder_and_its_struct_give_the_same_value() {
    let names = || Names::builder().name("web").labels([("team", "shop")]);
    let mut lazy = Thing::builder().names(names()).build();
    let mut eager = Thing::builder().names(names().build()).build();
    for name in ["web", "api"] {
        assert_eq!(lazy, eager);
        assert_eq!(eager, lazy);
        assert_eq!(lazy, lazy.clone());
        assert_eq!(format!("{lazy:?}"), format!("{eager:?}"));
        assert_eq!(lazy.names.get().unwrap().name.get().unwrap(), name);
        lazy.names.edit(|it| it.name.set(format!("{name}-2")));
        assert_ne!(lazy, eager);
        assert_ne!(eager, lazy);
        for thing in [&mut lazy, &mut eager] {
            thing.names.edit(|it| it.name.set("api"));
        }
    }
    let other = Thing::builder().names(Names::builder().name("api")).build();
    assert_ne!(other, eager);
    assert_ne!(eager, other);
}
