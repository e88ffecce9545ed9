//! Modules, functions and comments.

use super::{convert, flat, program, with};
use crate::scratch::{Scratch, assert_has};

/// The lines of each function in the project.
fn lengths(scratch: &Scratch) -> Vec<usize> {
    let (mut lengths, mut start) = (Vec::new(), None);
    let files = scratch.files();
    let sources = files
        .iter()
        .filter(|(name, _)| name.starts_with("out/src/"));
    for (number, line) in sources.flat_map(|(_, text)| text.lines()).enumerate() {
        if line.starts_with("fn ") || line.starts_with("pub fn ") {
            start = Some(number);
        }
        lengths.extend(
            start
                .take_if(|_| line == "}")
                .map(|start| number - start + 1),
        );
    }
    lengths
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(line)).join("\n")
}

#[test]
fn each_file_becomes_a_module_even_if_two_need_each_other() {
    let scratch = with("main.tf", "locals {\n a = var.name\n c = local.b\n}");
    scratch.write(
        "in/variables.tf",
        r#"variable "name" { type = object({ a = string }) }"#,
    );
    scratch.write("in/type.tf", "locals { b = local.a }");
    scratch.write("in/notes.tf", "# Only words.");
    convert(&scratch);
    let parts = [
        "mod notes; mod r#type; mod variables;",
        "let var = variables::add(&mut stack); let main_tf = add_main(&mut stack, &var);",
        "r#type::add(&mut stack, &main_tf); add_main_2(",
        r#"stack.local("a", &var.name)"#,
        "pub struct MainHandles { pub a: Expr<Name>, }",
    ];
    assert_has(&flat(&scratch.read("out/src/main.rs")), &parts);
    assert_has(
        &scratch.read("out/src/type.rs"),
        &[r#"stack.local("b", &main_tf.a)"#],
    );
    assert_eq!(scratch.read("out/src/notes.rs"), "// Only words.\n");
}

#[test]
fn a_long_file_is_cut_at_its_headings_and_then_by_length() {
    let locals =
        |name: &str, count| repeated(count, |it| format!("{name}{} = local.{name}{it}", it + 1));
    let module = format!(
        "####\n# First things\n####\n\nlocals {{\na0 = 1\n{}\n}}\n\n# Later\n\nlocals {{\nb0 = local.a9\n{}\n}}",
        locals("a", 9),
        locals("b", 400)
    );
    let scratch = with("main.tf", module);
    convert(&scratch);
    let parts = [
        "// First things\nfn add_first_things(",
        "// Later\nfn add_later(",
        "fn add_later_3(",
        "&first_things.a9",
    ];
    assert_has(&scratch.read("out/src/main.rs"), &parts);
    assert!(lengths(&scratch).iter().all(|it| *it <= 150));
}

#[test]
fn one_long_value_or_resource_is_cut_too() {
    let module = format!(
        "variable \"a\" {{ default = [\n{}\n] }}\nresource \"other_thing\" \"a\" {{\ncount = 2\n{}\n}}",
        repeated(400, |it| format!("\"the item with the number {it}\",")),
        repeated(200, |it| format!(
            "rule {{ port = var.a[{it} + count.index] }}"
        )),
    );
    let scratch = with("main.tf", module);
    convert(&scratch);
    let code = flat(&scratch.read("out/src/main.rs"));
    assert_has(
        &code,
        &["index: Expr<Number>", "the item with the number 399"],
    );
    assert!(lengths(&scratch).iter().all(|it| *it <= 150));

    let variables = repeated(300, |it| {
        format!("    - {{name: NAME_{it}, value: \"{it}\"}}")
    });
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    env:\n";
    let others = repeated(200, |it| {
        format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{name: a{it}}}}}")
    });
    let scratch = with("a.yaml", format!("{pod}{variables}\n{others}"));
    convert(&scratch);
    assert_has(
        &scratch.read("out/src/a.rs"),
        &["-> List<EnvVar>", "add_objects(&mut chart);"],
    );
    assert!(lengths(&scratch).iter().all(|it| *it <= 150));
}

#[test]
fn a_comment_stays_beside_what_it_describes() {
    let module = r#"
        terraform {
          required_providers {
            demo = { source = "acme/demo" } # One.
          }
        }
        variable "a" {
          type = object({
            /* Two. */
            b = string
          })
        }
        resource "demo_disk" "a" {
          count = 2 // Three.
          # Four,
          # and more.
          name = "a"
          tags = {
            a = "b"
            # Five.
            c = "d"
          }
          # Six.
          backup {
            hour = 1 # Seven.
          }
        }
        locals {
          a = 1
          # Eight.
          b = 2
        }
        # Nine."#;
    let parts = [
        r#"// One. stack.require_provider("demo""#,
        "// Two. b: String",
        "// Three. 2,",
        "// Four, // and more..name(",
        r#"// Five. ("c", "d")"#,
        "// Six..backup_with(",
        "// Seven..hour(1)",
        r#"// Eight. stack.local("b""#,
        "} // Nine.",
    ];
    assert_has(&program("main.tf", module), &parts);
    let json = r#"{"resource": {"terraform_data": {"a": {"//": "One.\nTwo."}}}}"#;
    assert_has(
        &program("main.tf.json", json),
        &[r#"// One. // Two. stack.add("a""#],
    );
}

#[test]
fn so_does_one_in_yaml_where_a_value_may_look_like_it() {
    let pod = "# Licence.\n\napiVersion: v1\nkind: Pod\nmetadata:\n  name: a # One.\nspec:\n  containers:\n  \
        # Two.\n  - name: b # Three.\n    args:\n    - 'c # no'\n    # Four.\n    - |\n      # no\n# Five.\n---\n\
        # Six.\napiVersion: a/v1\nkind: Other\nmetadata: {name: b}\n";
    let scratch = with("a.yaml", pod);
    convert(&scratch);
    let code = flat(&scratch.read("out/src/a.rs"));
    let parts = [
        "// Licence. use",
        r#"// One..name("a")"#,
        "// Two..containers_with(",
        r#"// Three..name("b")"#,
        r##"// Four. // Five. "# no\n""##,
        "// Six. chart.include_yaml(",
    ];
    assert_has(&code, &parts);
    assert!(!code.contains("// no"), "{code}");
}

#[test]
fn a_whole_number_beside_any_number_needs_no_cast() {
    let module = "variable \"n\" { type = number }\noutput \"a\" { value = var.n > 1 ? 0 : var.n }";
    assert_has(
        &flat(&program("main.tf", module)),
        &["conditional(n.greater_than(1), Number::from(0), &n)"],
    );
}
