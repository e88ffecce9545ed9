use serde_json::{Value, json};

use super::*;
use crate::read::{self, Kind, Schemas};

const VARIABLES: &str = r#"
variable "text" { type = string }
variable "flag" { type = bool }
variable "names" { type = set(string) }
variable "ports" { type = list(number) }
variable "tags" { type = map(string) }
variable "rule" { type = object({ kind = string, port = optional(number) }) }
variable "free" {}
"#;

const RESOURCES: &str = r#"
terraform {
  required_providers {
    cloud = { source = "acme/demo" }
  }
}
resource "demo_disk" "one" { provider = cloud }
resource "demo_disk" "many" {
  provider = cloud
  count    = 2
}
resource "demo_disk" "keyed" {
  provider = cloud
  for_each = var.names
}
resource "demo_disk" "foreign" {}
module "inner" {
  source   = "./inner"
  for_each = var.names
}
module "remote" { source = "acme/other/demo" }
locals {
  first = demo_disk.many[0]
  a     = local.b
  b     = local.a
}
"#;

fn interface(files: &[(&str, &str)]) -> Result<Value> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let disk = json!({"block": {
        "attributes": {"id": {"type": "string", "computed": true}, "size": {"type": "number", "optional": true}},
        "block_types": {"key": {"nesting_mode": "list", "max_items": 1, "block": {
            "attributes": {"hash": {"type": "string", "computed": true}},
        }}},
    }});
    let dump = json!({"format_version": "1.0", "provider_schemas": {
        "registry.opentofu.org/acme/demo": {"resource_schemas": {"demo_disk": disk}},
    }});
    let dump = SourceFile::decode("demo.json".as_ref(), dump.to_string().as_bytes())?;
    let model = read::read(&Schemas::new(Kind::Provider, vec![dump]), None, None)?;
    let schemas = ProviderSchemas::from([("acme/demo".to_owned(), model)]);
    let declared = Declared::read(folder.path(), &Installed::default())?;
    let interface = declared.interface(ModuleSource::Folder(".".to_owned()), &schemas)?;
    Ok(interface.to_json().parse().unwrap())
}

/// As HCL spells it, without spaces.
fn spelled(ty: &Value) -> String {
    let Some((name, inner)) = ty.as_object().and_then(|it| it.iter().next()) else {
        return ty.as_str().unwrap().to_owned();
    };
    let parts: Vec<String> = match (&**name, inner) {
        ("object", Value::Object(all)) => (all
            .iter()
            .map(|(key, it)| format!("{key}={}", spelled(&it["type"]))))
        .collect(),
        (_, Value::Array(items)) => items.iter().map(spelled).collect(),
        _ => vec![spelled(inner)],
    };
    format!("{name}({})", parts.join(","))
}

#[test]
fn an_output_has_a_type_only_where_that_is_certain() {
    let cases = [
        ("var.rule", "object(kind=string,port=number)"),
        ("\"${var.ports}\"", "list(number)"),
        ("\"p${var.free}\"", "string"),
        ("var.free", "any"),
        ("var.free.name", "any"),
        ("var.tags.team", "string"),
        ("length(var.free) > 0", "bool"),
        ("demo_disk.one.size", "number"),
        ("demo_disk.one.key[0].hash", "string"),
        ("demo_disk.one.nothing", "any"),
        ("resource.demo_disk.many[*].id", "list(string)"),
        ("demo_disk.many.*.size", "list(number)"),
        ("demo_disk.keyed[*][\"a\"].id", "list(string)"),
        ("local.first.size", "number"),
        // Its provider is `hashicorp/demo`.
        ("demo_disk.foreign.id", "any"),
        ("module.inner[\"a\"].count", "number"),
        ("module.remote.id", "any"),
        ("local.a", "any"),
        (
            "{ for key, disk in demo_disk.keyed : key => disk.size }",
            "map(number)",
        ),
        (
            "{ for port in var.ports : \"all\" => port... }",
            "map(list(number))",
        ),
        ("[for index, port in var.ports : index]", "list(number)"),
        ("[for key, name in var.names : key]", "list(string)"),
        ("[for var in [{ text = 1 }] : var.text]", "list(number)"),
        ("try(demo_disk.many[0].id, null)", "string"),
        ("try(demo_disk.many[0].id, [])", "any"),
        ("try(var.free, \"\")", "any"),
        ("var.flag ? var.ports : []", "list(number)"),
        ("var.flag ? var.tags : {}", "map(string)"),
        ("var.flag ? 1 : \"a\"", "any"),
        ("var.flag ? var.names : var.ports", "any"),
        ("concat(var.ports, [1], [])", "list(number)"),
        ("concat(var.ports, [\"a\"])", "list(any)"),
        ("merge(var.tags, { a = \"b\" })", "map(string)"),
        (
            "merge(var.rule, { kind = 1 })",
            "object(kind=any,port=number)",
        ),
        ("merge([var.tags, var.tags]...)", "map(string)"),
        ("flatten([var.ports, [], [[1]]])", "list(number)"),
        ("lookup(var.tags, \"a\", null)", "string"),
        ("lookup(var.tags, \"a\", 1)", "any"),
        ("one(values(var.tags))", "string"),
        ("toset(split(\",\", var.text))", "set(string)"),
        ("[var.text, 1]", "tuple(string,number)"),
        ("[var.text, 1][1]", "number"),
        ("jsondecode(var.text)", "any"),
        ("provider::cloud::parse(var.text)", "any"),
        ("null", "any"),
        ("[]", "list(any)"),
    ];
    let outputs: String = (cases.iter().enumerate())
        .map(|(index, (value, _))| format!("output \"o{index}\" {{ value = {value} }}\n"))
        .collect();
    let found = interface(&[
        ("variables.tf", VARIABLES),
        ("main.tf", RESOURCES),
        ("outputs.tf", &outputs),
        ("inner/main.tf", "output \"count\" { value = 1 }"),
    ]);
    let found = found.unwrap();
    for (index, (value, expected)) in cases.iter().enumerate() {
        let ty = &found["outputs"][format!("o{index}")]["type"];
        assert_eq!(spelled(ty), *expected, "{value}");
    }
}

#[test]
fn a_type_that_doubles_at_each_step_is_given_up() {
    let step = |index| {
        format!(
            "l{} = {{ a = local.l{index}, b = local.l{index} }}\n",
            index + 1
        )
    };
    let locals: String = (0..60).map(step).collect();
    let text = format!("locals {{\nl0 = 1\n{locals}}}\noutput \"o\" {{ value = local.l60 }}");
    let found = interface(&[("main.tf", &text)]).unwrap();
    assert!(spelled(&found["outputs"]["o"]["type"]).len() < 20_000);
}

#[test]
fn only_a_plain_list_of_values_is_a_rule() {
    let object = "object({ kind = string, size = number })";
    let one_of = |at: &str| json!([{"at": at, "one_of": ["a", "b"]}]);
    let none = || Value::Null;
    for (ty, condition, expected) in [
        ("string", r#"contains(["a", "b"], var.x)"#, one_of("/x")),
        ("string", r#"contains(local.allowed, var.x)"#, one_of("/x")),
        ("string", r#"can(index(["a", "b"], var.x))"#, one_of("/x")),
        (
            "string",
            r#"var.x == null || var.x == "a" || "b" == var.x"#,
            one_of("/x"),
        ),
        (
            "string",
            r#"var.x != null ? contains(toset(["a", "b"]), var.x) : true"#,
            one_of("/x"),
        ),
        (
            "string",
            r#"length(var.x) > 0 && contains(["a", "b", null], var.x)"#,
            one_of("/x"),
        ),
        (
            object,
            r#"var.x == null || contains(["a", "b"], var.x.kind)"#,
            one_of("/x/kind"),
        ),
        (
            "map(string)",
            r#"alltrue([for k, v in var.x : contains(["a", "b"], v)])"#,
            one_of("/x/*"),
        ),
        (
            "number",
            "contains([1, 2.5], var.x)",
            json!([{"at": "/x", "one_of": [1, 2.5]}]),
        ),
        (
            "string",
            r#"contains(["a"], lower(var.x))"#,
            json!([{"at": "/x", "one_of": ["a"], "ignore_case": true}]),
        ),
        ("string", r#"!contains(["a", "b"], var.x)"#, none()),
        ("string", r#"contains(["a", "b"], var.x) || var.y"#, none()),
        ("string", r#"var.x == "a" && var.y || var.x == "b""#, none()),
        ("string", r#"var.y || var.y && var.x == "a""#, none()),
        ("string", r#"contains(["a", var.y], var.x)"#, none()),
        (
            "string",
            r#"contains(["a", "b"], trimspace(var.x))"#,
            none(),
        ),
        ("string", r#"contains(["a", "b"], var.y)"#, none()),
        (
            object,
            r#"var.x.size == null || contains(["a", "b"], var.x.kind)"#,
            none(),
        ),
        (object, r#"var.x.kind == "a" || var.x.size == 1"#, none()),
        (
            "map(string)",
            r#"alltrue([for k, v in var.x : contains(["a", "b"], k)])"#,
            none(),
        ),
        (
            "list(string)",
            r#"alltrue([for v in var.x : v == "a" if v != ""])"#,
            none(),
        ),
        (
            "list(string)",
            r#"anytrue([for v in var.x : v == "a"])"#,
            none(),
        ),
    ] {
        let text = format!(
            "locals {{ allowed = [\"a\", \"b\"] }}\n\
             variable \"x\" {{\n type = {ty}\n validation {{ condition = {condition} }}\n}}"
        );
        assert_eq!(
            interface(&[("main.tf", &text)]).unwrap()["rules"],
            expected,
            "{condition}"
        );
    }
}

#[test]
fn overrides_json_and_tofu_files_count_as_they_do_for_opentofu() {
    let requiring = |version| {
        format!(
            "terraform {{\n required_providers {{\n demo = {{ version = \"{version}\" }}\n }}\n}}\n"
        )
    };
    let found = interface(&[
        (
            "a_override.tf",
            &format!("variable \"a\" {{ default = 1 }}\n{}", requiring(">= 2")),
        ),
        (
            "main.tf",
            &format!("variable \"a\" {{ type = number }}\n{}", requiring("< 2")),
        ),
        (
            "more.tf.json",
            r#"{"variable": {"b": {"type": "list(string)"}}, "output": {"o": {"value": "${var.b}"}}}"#,
        ),
        (
            "own.tf",
            "variable \"shadowed\" {}\nmodule \"m\" { source = \"./gone\" }",
        ),
        ("own.tofu", "module \"m\" { source = \"./inner\" }"),
        (
            "inner/main.tf",
            &format!(
                "provider \"demo\" {{ region = \"eu\" }}\n{}",
                requiring("< 3")
            ),
        ),
    ]);
    let list = json!({"type": {"list": "string"}});
    assert_eq!(
        found.unwrap(),
        json!({
            "ironform_module": 1,
            "source": {"folder": "."},
            "providers": {"demo": {"source": "hashicorp/demo", "version": ">= 2, < 3"}},
            "configures_providers": true,
            "variables": {"a": {"type": "number", "optional": true, "default": 1}, "b": list},
            "outputs": {"o": list},
        })
    );
}
