//! Terraform modules as sources. What needs `tofu get` is in the conformance checks.

use crate::scratch::{RUNTIME, Scratch, assert_has, provider_with};

const MODULE: &str = r#"
terraform {
  required_providers {
    demo = { source = "acme/demo", version = ">= 1.2, < 2" }
  }
}

variable "name" {
  type = string
}

resource "demo_gauge" "this" {}

output "level" {
  value = demo_gauge.this.level
}
"#;

const OUTPUTS: &str = "generated/network/src/outputs.rs";

fn with_module() -> Scratch {
    let project = Scratch::started();
    project.write("modules/net/main.tf", MODULE);
    project.run(0, "add module ./modules/net --name network");
    project
}

fn write_provider(project: &Scratch, level: &str) {
    let gauge =
        serde_json::json!({"block": {"attributes": {"level": {"type": level, "computed": true}}}});
    project.write("demo.json", provider_with(|all| all["demo_gauge"] = gauge));
}

#[test]
fn remove_undoes_add() {
    let project = Scratch::started();
    project.write("modules/net/main.tf", MODULE);
    let before = project.files();
    project.run(0, "add module modules/net --name network");
    assert_has(&project.read("Cargo.toml"), &["ironform-module-network"]);
    assert_has(
        &project.read("generated/network/src/lib.rs"),
        &["pub struct Network ", "\"../../modules/net\""],
    );
    assert!(!project.read("schemas/network.json").contains("demo_gauge"));
    project.run(0, "generate --check");
    project.run(0, "remove network");
    assert_eq!(project.files(), before);
}

#[test]
fn generate_follows_a_local_modules_interface_and_nothing_else() {
    let project = with_module();
    project.write(
        "modules/net/more.tf",
        "# Only the inside.\nresource \"demo_gauge\" \"other\" {}\n",
    );
    project.run(0, "generate --check");

    project.write("modules/net/more.tf", "variable \"zone\" {}\n");
    let before = project.files();
    assert_has(
        &project.run(1, "generate --check").stdout,
        &["schemas/network.json", "src/lib.rs"],
    );
    assert_eq!(project.files(), before);
    project.run(0, "generate");
    assert_has(
        &project.read("generated/network/src/lib.rs"),
        &["pub fn zone"],
    );
    project.run(0, "generate --check");
    let config = project.path("ironform.toml");
    project.run(
        0,
        &format!("generate --check --config {}", config.display()),
    );
}

#[test]
fn a_module_that_has_moved_is_generated_from_its_snapshot_until_it_is_found() {
    let project = with_module();
    std::fs::rename(project.path("modules/net"), project.path("net")).unwrap();
    assert_has(
        &project.run(0, "generate --check").stderr,
        &["is not here", "--from FOLDER"],
    );
    project.run(0, "upgrade network latest --from net");
    assert_has(
        &project.read("generated/network/src/lib.rs"),
        &["\"../../net\""],
    );
    assert!(
        !project
            .run(0, "generate --check")
            .stderr
            .contains("warning")
    );
}

#[test]
fn outputs_follow_the_projects_providers() {
    let project = with_module();
    assert_has(&project.read(OUTPUTS), &["Expr<Dynamic>"]);
    write_provider(&project, "number");
    let said = project.run(0, "add provider acme/demo 1.2.0 --from demo.json");
    assert!(!said.stderr.contains("warning"), "{}", said.stderr);
    assert_has(&project.read(OUTPUTS), &["Expr<Number>"]);
    project.run(0, "generate --check --source network");

    write_provider(&project, "string");
    let said = project.run(0, "upgrade demo 2.0.0 --from demo.json");
    assert_has(
        &said.stderr,
        &["`network` needs acme/demo >= 1.2, < 2, which excludes 2.0.0"],
    );
    assert_has(&project.read(OUTPUTS), &["Expr<String>"]);
    assert_has(
        &project.run(0, "add module modules/net").stderr,
        &["`net` needs acme/demo"],
    );
    assert_has(
        &project.run(0, "upgrade network latest").stderr,
        &["`network` needs acme/demo"],
    );

    project.run(0, "remove demo");
    assert_has(&project.read(OUTPUTS), &["Expr<Dynamic>"]);
    project.run(0, "generate --check");
}

#[test]
fn a_registrys_module_can_come_from_a_copy_and_keeps_its_version() {
    let project = Scratch::started();
    project.write("copy/main.tf", MODULE);
    project.refuses(
        "add module acme/network/demo --from copy",
        &["exact version"],
    );
    project.run(0, "add module acme/network/demo 1.0.0 --from copy");
    assert_has(
        &project.read("generated/network/src/lib.rs"),
        &["Registry(\"acme/network/demo\", \"1.0.0\")"],
    );

    project.write("copy/more.tf", "variable \"zone\" {}\n");
    project.run(0, "generate --check");
    let before = project.files();
    project.run(1, "upgrade network 2.0.0 --from copy --deny breaking");
    assert_eq!(project.files(), before);
    let said = project.run(0, "upgrade network 2.0.0 --from copy");
    assert_has(
        &said.stdout,
        &["field added: inputs.zone (required any)", "Network::zone"],
    );

    project.edit("ironform.toml", "2.0.0", "3.0.0");
    project.refuses(
        "generate",
        &["version 2.0.0 of the module, not 3.0.0", "ironform upgrade"],
    );
}

#[test]
fn diff_compares_folders_and_snapshots() {
    let project = with_module();
    let changed = (MODULE
        .replace("= string", "= number")
        .replace("\"level\"", "\"height\""))
    .replace("< 2\"", "< 3\", configuration_aliases = [demo.eu]");
    project.write("next/main.tf", changed);
    for old in ["modules/net", "schemas/network.json"] {
        assert_has(
            &project
                .run(1, &format!("diff {old} next --deny breaking"))
                .stdout,
            &[
                "inputs.name (string → number)",
                "field removed: outputs.level",
                "< 2 → acme/demo >= 1.2, < 3",
                "must now pass demo.eu",
            ],
        );
    }
}

#[test]
fn patches_apply_to_inputs_and_outputs() {
    let project = with_module();
    let patch = |definition: &str, field: &str, change: &str| {
        format!(
            "[[source.patch]]\nname = \"{field}\"\ndefinition = \"{definition}\"\nfields = [\"{field}\"]\n{change}\n"
        )
    };
    let patches = patch("inputs", "name", "sensitive = true")
        + &patch("outputs", "level", "type = \"list(number)\"");
    project.write("ironform.toml", project.read("ironform.toml") + &patches);
    project.run(0, "generate");
    assert_has(&project.read(OUTPUTS), &["Expr<List<Number>>"]);
    assert_has(
        &project.read("generated/network/src/lib.rs"),
        &[".sensitive()"],
    );

    project.edit(
        "modules/net/main.tf",
        "output \"level\"",
        "output \"height\"",
    );
    project.refuses("generate", &["ironform.toml:", "matches no field `level`"]);
}

#[test]
fn a_module_that_is_wrong_changes_nothing() {
    let project = with_module();
    let deep = format!(
        "variable \"a\" {{ type = {}string{} }}",
        "list(".repeat(40),
        ")".repeat(40)
    );
    for (text, words) in [
        ("variable \"a\" {\n  type = \n}", "more.tf:2:"),
        (
            "variable \"a\" { type = strng }",
            "more.tf:1:23: this is not a type",
        ),
        (
            "variable \"a\" { type = list(optional(string)) }",
            "this is not a type",
        ),
        (
            "variable \"a\" { nullable = 3 }",
            "expected `true` or `false`",
        ),
        ("variable \"name\" {}", "`name` is declared twice"),
        ("variable {}", "takes 1 label"),
        ("variable \"a b\" {}", "cannot be a name"),
        ("variable \"count\" {}", "cannot be called `count`"),
        ("output \"a\" {}", "`value` is missing"),
        ("module \"a\" { source = \"./gone\" }", "there is no folder"),
        ("module \"a\" { source = \"./\" }", "without end"),
        (&deep, "nested deeper than the limit"),
    ] {
        project.write("modules/net/more.tf", text);
        for command in [
            "add module modules/net --name other",
            "generate",
            "upgrade network latest",
        ] {
            project.refuses(command, &["modules/net/more.tf:", words]);
        }
    }
    project.refuses(
        "add module ./nowhere",
        &["nowhere: there is no such folder"],
    );
    project.refuses("add module ./src", &["there is no .tf file"]);
    project.refuses(
        "add module acme/a/b --terraform no-such-tofu",
        &["`no-such-tofu` was not found"],
    );
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let project = Scratch::new();
    let text = format!(
        "{MODULE}variable \"a\" {{\n  description = <<-EOT\n    One.\n    Two.\n  EOT\n}}\n"
    );
    let generate = format!("generate net --out out --name net --runtime {RUNTIME}");
    project.write("net/main.tf", &text);
    project.run(0, &generate);
    project.write(
        "net/main.tf",
        format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
    );
    project.write("net/empty.tf", "");
    project.run(0, &format!("{generate} --check"));
}

#[test]
fn a_fetched_module_says_when_its_outputs_were_typed_by_another_schema() {
    let project = Scratch::started();
    project.write("copy/main.tf", MODULE);
    project.run(
        0,
        "add module git::https://example.com/net.git?ref=net/v1.0 --from copy",
    );
    write_provider(&project, "number");
    let said = project.run(0, "add provider acme/demo 1.2.0 --from demo.json");
    assert_has(&said.stderr, &["`ironform upgrade net net-v1.0`"]);
    project.run(0, "generate --check");

    let said = project.run(0, "upgrade net net-v1.0 --from copy");
    assert!(!said.stderr.contains("Next"), "{}", said.stderr);
    assert_has(&said.stdout, &["outputs.level (any → number)"]);
    assert_has(
        &project.read("generated/net/src/lib.rs"),
        &["net.git?ref=net/v1.0\""],
    );
}
