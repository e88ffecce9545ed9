//! What a module becomes.

use super::{MODULE, convert, flat, program, with};
use crate::scratch::assert_has;

#[test]
fn a_module_becomes_typed_code_in_the_order_of_its_references() {
    let scratch = with("main.tf", MODULE);
    let said = convert(&scratch);
    assert_eq!(
        said.stdout,
        "2 resources: 2 typed, 0 untyped\n8 values: 8 typed, 0 raw\n"
    );
    assert!(!said.stderr.contains("warning"), "{}", said.stderr);
    let source = scratch.read("out/src/main.rs");
    assert!(source.starts_with("// Our licence.\n"), "{source}");
    assert_has(&source, &["const NAME: &str = r\"first\n  second\n\";"]);
    let code = flat(&source);
    let in_order = [
        r#"stack.require_provider("demo", "acme/demo", "~> 1.0");"#,
        r#"let hours = stack.variable("hours", Variable::<List<String>>::new());"#,
        r#"let data = stack.add("data", count(2, |index| { Disk::builder().name(NAME).size(10)"#,
        r#".filter(|hour| hour.not_equals("0")).to_map(|hour| (hour.clone(), name.clone()))"#,
        ".backup_with(|b| b.hour(&index + 1))",
        r#"// It comes before the disk that it needs. stack.add("web", Server::builder()"#,
        r#".image(template!("{}-{}", data.at(0).id(), upper(&name)))"#,
        "Backup::builder().hour(backup.cast::<Number>())",
    ];
    assert_has(&code, &in_order);
    assert!(in_order.map(|part| code.find(part)).is_sorted(), "{code}");
    assert_has(
        &scratch.read("out/Cargo.toml"),
        &[r#"ironform-provider-demo = { path = "generated/demo""#],
    );
    assert!(scratch.path("out/generated/demo/src/lib.rs").exists());
}

#[test]
fn what_has_no_typed_form_is_kept_and_counted() {
    let module = r##"
        variable "key" { type = string }
        resource "other_thing" "a" {
          size = 1 # A remark.
          rule { text = "# not a comment" }
        }
        output "b" { value = { (var.key) = other_thing.a.id } }"##;
    let scratch = with("main.tf", module);
    let said = convert(&scratch);
    assert_eq!(
        said.stdout,
        "1 resource: 0 typed, 1 untyped\n3 values: 0 typed, 3 raw\n"
    );
    assert_has(
        &said.stderr,
        &["main.tf:3:9: there is no schema for `other_thing`"],
    );
    assert_has(
        &flat(&scratch.read("out/src/main.rs")),
        &[
            r#"untyped_resource("other_thing", Block::new() // A remark..attribute("size", 1).block("rule", "#,
            r#"raw!("{{ ({}) = {} }}", &key, a.attribute("id"))"#,
        ],
    );
}

#[test]
fn json_gives_the_same_program_as_hcl() {
    let hcl = r#"
        terraform {
          required_providers { demo = { source = "acme/demo" } }
        }
        variable "name" { default = "$${text}" }
        resource "demo_disk" "a" {
          name = "a-${var.name}"
          backup { hour = 1 }
          lifecycle { ignore_changes = [tags] }
        }"#;
    let json = r#"{
        "//": {"metadata": {}},
        "terraform": {"required_providers": {"demo": {"source": "acme/demo"}}},
        "variable": {"name": {"default": "${text}"}},
        "resource": {"demo_disk": {"a": {
          "//": {"metadata": {}},
          "name": "a-${var.name}", "backup": [{"hour": 1}], "lifecycle": {"ignore_changes": ["tags"]}
        }}}}"#;
    assert_eq!(program("cdk.tf.json", json), program("main.tf", hcl));
}

#[test]
fn json_without_a_schema_is_written_as_json_again() {
    let json = r#"{"resource": {"other_thing": {"a": {"rule": {"text": "a"}}}}}"#;
    assert_has(&program("main.tf.json", json), &["stack().write_json(out)"]);
}

#[test]
fn names_and_texts_cannot_become_code() {
    let module = "#!\u{202e} */ \"\nvariable \"fn\" { default = \"\\\"#); {} \\u202e\" }\n\
        locals {\n  stack = var.fn\n  upper = upper(local.stack)\n}\n\
        output \"a\" { value = \"{${local.upper}}\" }";
    let code = program("main.tf", module);
    assert_has(
        &code,
        &[
            r##"let fn_ = stack.variable("fn", Variable::<String>::new().without_type().default("\"#); {} \u{202e}"))"##,
            r#"let upper = stack.local("upper", functions::upper(&local_stack));"#,
            r#"template!("{{{}}}", upper)"#,
        ],
    );
    assert!(!code.contains('\u{202e}'));
}

#[test]
fn a_providers_function_is_typed() {
    let module = format!("{MODULE}output \"a\" {{ value = provider::demo::parse(var.name) + 1 }}");
    let parts = [
        "use ironform_provider_demo::functions::parse;",
        "parse(&name) + 1",
    ];
    assert_has(&program("main.tf", &module), &parts);
}

#[test]
fn an_action_and_its_trigger_stay_as_they_are() {
    let module = r#"
        action "other_call" "a" {
          config { text = terraform_data.b.id }
        }
        resource "terraform_data" "b" {
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.other_call.a]
            }
          }
        }"#;
    let parts = [
        r#"stack.block("action", &["other_call", "a"], Block::new().block("config", Block::new().attribute("text", b.id())))"#,
        r#".add_block(&["lifecycle", "action_trigger"], Block::new().keywords("events", &["after_create"])"#,
    ];
    assert_has(&program("main.tf", module), &parts);
}

#[test]
fn modules_that_refer_to_each_other_do_so_by_address() {
    let module = "module \"a\" {\n source = \"x/a/y\"\n peer = module.b.id\n}\n\
        module \"b\" {\n source = \"x/b/y\"\n peer = module.a.id\n}";
    let parts = [
        r#"raw::<Dynamic>("module.a").attribute("id")"#,
        r#"b.output::<Dynamic>("id")"#,
    ];
    assert_has(&program("main.tf", module), &parts);
}

#[test]
fn an_iterator_by_itself_is_an_object_of_its_key_and_its_value() {
    let module = r#"
        resource "other_thing" "a" {
          dynamic "rule" {
            for_each = [1]
            content {
              all   = jsonencode(rule)
              one   = rule["value"]
              other = [for rule in [2] : rule]
            }
          }
        }"#;
    let parts = [
        r#"jsonencode(map! { "key" => &key, "value" => &rule })"#,
        r#".attribute("one", &rule)"#,
        ".map(|rule_2| rule_2)",
    ];
    assert_has(&program("main.tf", module), &parts);
}

#[test]
fn a_type_is_inferred_for_rust_and_the_written_one_stays() {
    let module = r#"
        variable "name" {}
        variable "names" { type = list(any) }
        variable "unclear" {}
        locals { sizes = { small = { cores = 1, label = "s" } } }
        output "a" { value = join(upper(var.name), var.names) }
        output "b" { value = [abs(local.sizes.small.cores), lower(local.sizes.small.label)] }
        output "c" { value = var.unclear.b }"#;
    let code = program("main.tf", module);
    let parts = [
        "Variable::<String>::new().without_type()",
        r#"Variable::<List<String>>::new().raw_type("list(any)")"#,
        "Variable::<Dynamic>::new().without_type()",
        "struct Size { cores: Number, label: String, }",
        r#"abs(sizes.get("small").cores())"#,
    ];
    assert_has(&code, &parts);
    assert!(!code.contains("cast"), "{code}");
}
