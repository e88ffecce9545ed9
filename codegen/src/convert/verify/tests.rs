//! Each rewrite that is allowed, and changes beside them that are not.

use std::path::Path;
use std::rc::Rc;

use super::compare;
use super::declarations::Module;
use crate::convert::catalog::{Catalog, Key};
use crate::convert::types::{Ty, TypeDef};
use crate::input::SourceFile;
use crate::model::{Presence, Syntax};

/// `net_table` has a number, an attribute that may be written as blocks, and a block.
fn catalog() -> Catalog {
    let mut catalog = Catalog::new();
    let optional = |name, ty| (name, ty, Presence::Optional);
    let fields = vec![optional("to", Ty::String), optional("cost", Ty::Number)];
    let route = catalog.define(TypeDef::plain("Route", fields)).list();
    let fields = vec![
        optional("size", Ty::Number),
        optional("route", route.clone()),
        optional("rule", route),
    ];
    let mut table = TypeDef::plain("Table", fields);
    Rc::get_mut(&mut table).unwrap().fields[2].syntax = Syntax::Block;
    let table = catalog.define(table);
    catalog.register(
        Key::Terraform("hashicorp/net".into(), "net_table".into()),
        table,
    );
    catalog
}

/// In `texts`, a `;` ends a line.
fn differences(texts: [&str; 2]) -> Vec<String> {
    let [original, written] = [("old", texts[0]), ("new", texts[1])].map(|(folder, text)| {
        let root = Path::new("/estate").join(folder).join("app");
        let (path, text) = (root.join("main.tf"), text.replace(';', "\n"));
        Module::parse(root, vec![SourceFile { path, text }]).unwrap()
    });
    let found = compare::modules(&original, &written, &catalog(), None);
    found.differences.iter().map(ToString::to_string).collect()
}

/// Each case is the original, a spelling that means the same, and one that does not.
#[track_caller]
fn judge(around: &str, cases: &[[&str; 3]]) {
    for case in cases {
        let [original, same, other] = case.map(|it| around.replace('@', it));
        assert_eq!(differences([&original, &same]), [""; 0], "{same}");
        assert_ne!(differences([&original, &other]), [""; 0], "{other}");
    }
}

#[test]
fn expressions() {
    judge(
        "locals {; a = @; }",
        &[
            [
                "[for i, x in l : [i, x]]",
                "[for k, v in l : [k, v]]",
                "[for k, v in l : [v, v]]",
            ],
            [
                "[for a in l : [for b in a : a]]",
                "[for v in l : [for w in v : v]]",
                "[for v in l : [for v in v : v]]",
            ],
            [
                "{ for v in l : v => v... }",
                "{ for k, v in l : v => v... }",
                "{ for v in l : v => v }",
            ],
            [
                r#"{ a = "${1}x", a = 2 }"#,
                r#"{ ("a") = "1x", ("a") = 2 }"#,
                r#"{ a = 2, a = "1x" }"#,
            ],
            ["resource.a.b.c", "a.b[\"c\"]", "a.b[c]"],
            [
                "{ a = 1, b = 2 }",
                "{ b = 2, a = 1 }",
                "{ a = 1, b = 2, c = null }",
            ],
            [
                "{ (a) = 1, (b) = 2 }",
                "{ (a) : 1, (b) : 2 }",
                "{ (b) = 2, (a) = 1 }",
            ],
            [
                "1 != x ? null : y",
                "x == 1 ? y : null",
                "x == 1 ? null : y",
            ],
            ["range(3)", "range(0, 3, 1)", "range(1, 3, 1)"],
            ["max([1, 2]...)", "max(1, 2)", "max([1, 2])"],
            ["\"${x}${\"\"}\"", "tostring(x)", "x"],
            [
                "try(\"${x}${\"\"}\")",
                "try(\"${\"\"}${x}\")",
                "try(tostring(x))",
            ],
            [
                "\"a${1}%{if c}b%{endif}\"",
                "\"a1${c ? \"b\" : \"\"}\"",
                "\"a1${c}\"",
            ],
            ["a[*].b[k]", "(a[*].b[k])", "[for v in a : v.b[k]]"],
            [
                "coalesce(coalesce(a, b), c)",
                "coalesce(coalesce(a, b,), c)",
                "coalesce(a, b, c)",
            ],
            ["{ null = 1 }", "{ \"null\" = 1 }", "{ (null) = 1 }"],
            ["\"../docs\"", "(\"../docs\")", "\"./external/docs\""],
            ["1.0", "1", "\"1\""],
            ["\"${1}${\"\"}\"", "tostring(1)", "1"],
            ["\"a${tostring(x)}\"", "\"a${x}\"", "\"a${upper(x)}\""],
        ],
    );
}

#[test]
fn arguments() {
    let looped = "dynamic \"route\" {; for_each = l; content { to = route.value }; }";
    let list = "[for v in l : { to = v, cost = null }]";
    judge(
        "resource \"net_table\" \"a\" {; @; }",
        &[
            [
                "dynamic \"rule\" {; for_each = l; content { to = f(rule, rule[\"key\"]) }; }",
                "dynamic \"rule\" {; for_each = l; content { to = f({ key = rule.key, value = rule.value }, rule.key) }; }",
                "dynamic \"rule\" {; for_each = l; content { to = f(rule.value, rule.key) }; }",
            ],
            ["size = \"1\"; other = null", "size = 1", "size = 2"],
            ["other = \"1\"", "other = (\"1\")", "other = 1"],
            [
                "route { to = 1 }",
                "route = [{ to = \"1\", cost = null }]",
                "route = []",
            ],
            [
                looped,
                &format!("route = length({list}) > 0 ? {list} : null"),
                &format!("route = {list}"),
            ],
            [
                "rule { to = 1 }; size = 1; rule {}",
                "size = 1; rule { to = 1 }; rule {}",
                "size = 1; rule {}; rule { to = 1 }",
            ],
            [
                "dynamic \"rule\" {; for_each = c ? [] : [a.b]; iterator = it; content { to = it.value }; }",
                "dynamic \"rule\" {; for_each = !c ? [true] : []; content { to = a.b }; }",
                "rule { to = a.b }",
            ],
            [
                "dynamic \"rule\" {; for_each = c ? [a.b] : []; content {}; }",
                "dynamic \"rule\" {; for_each = c ? [a.b] : []; iterator = it; content {}; }",
                "dynamic \"rule\" {; for_each = c ? [true] : []; content {}; }",
            ],
            [
                "_ {; size = 1; count = 2; }",
                "size = 1; _ { count = 2 }",
                "size = 1; count = 2",
            ],
            [
                "for_each = s; depends_on = [\"a.b\"]",
                "for_each = toset(s); depends_on = [a.b]",
                "for_each = s",
            ],
            [
                "lifecycle { prevent_destroy = false }",
                "",
                "lifecycle { prevent_destroy = true }",
            ],
            [
                "connection { host = h }",
                "connection {; type = \"ssh\"; host = h; }",
                "connection {}",
            ],
            [
                "provisioner \"a\" {; when = create; connection {}; }",
                "provisioner \"a\" {; connection {}; }",
                "provisioner \"a\" {; connection { type = \"ssh\" }; }",
            ],
        ],
    );
}

#[test]
fn declarations() {
    let backend = |path| format!("terraform {{; backend \"local\" {{ path = \"{path}\" }}; }}");
    let remote = |path| {
        format!(
            "data \"terraform_remote_state\" \"a\" {{; backend = \"local\"; config = {{ path = \"{path}\" }}; }}"
        )
    };
    judge(
        "@",
        &[
            [
                "locals { a = 1 }; locals { b = 2 }",
                "locals {; b = 2; a = 1; }",
                "locals { a = 1 }",
            ],
            [
                "variable \"a\" {; type = object({ b = optional(string, null), c = list }); default = { b = 1 }; }",
                "variable \"a\" {; type = object({ c = list(any), b = optional(string) }); default = { b = \"1\" }; }",
                "variable \"a\" {; type = any; default = { b = 1 }; }",
            ],
            [
                "variable \"a\" { default = null }",
                "variable a { default = (null) }",
                "variable \"a\" {}",
            ],
            [
                "module \"a\" { b = null }",
                "module \"a\" {; b = null; depends_on = []; }",
                "module \"a\" {}",
            ],
            [
                "provider \"a\" { version = \"< 2\" }",
                "provider \"a\" {}; terraform {; required_providers { a = { source = \"hashicorp/a\", version = \"< 2\" } }; }",
                "provider \"a\" {}",
            ],
            [
                &backend("../s"),
                &backend("/estate/old/s"),
                &backend("../s"),
            ],
            [&backend("s"), &backend("s"), &backend("t")],
            [&remote("s"), &remote("/estate/old/app/s"), &remote("s")],
        ],
    );
}

#[test]
fn a_difference_has_both_places_and_no_value() {
    let found = differences([
        "locals { key = upper(\"hunter2\") }",
        "locals {;  key = upper(\"hunter3\");}",
    ]);
    let expected = "/estate/old/app/main.tf:1:22: in `local.key`, a string became another\n  \
        written: /estate/new/app/main.tf:2:15";
    assert_eq!(found, [expected]);
}
