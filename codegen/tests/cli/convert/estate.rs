//! Several folders as one app.

use super::{MANIFEST, command, convert, flat, with};
use crate::scratch::assert_has;

const NETWORK: &str = r#"
    terraform {
      backend "gcs" {
        bucket = "states"
        prefix = "network"
      }
    }
    module "name" {
      source = "../modules/name"
      length = 2
    }
    output "name" { value = module.name.text }
    output "key" {
      value     = "a"
      sensitive = true
    }"#;

const NAME: &str = "variable \"length\" { type = number }\noutput \"text\" { value = \"a\" }";

fn reader(name: &str, prefix: &str, output: &str) -> String {
    format!(
        "data \"terraform_remote_state\" \"{name}\" {{\n backend = \"gcs\"\n \
         config = {{ prefix = \"{prefix}\", bucket = \"states\" }}\n}}\n\
         output \"{name}\" {{ value = data.terraform_remote_state.{name}.outputs.{output} }}\n"
    )
}

#[test]
fn a_state_is_read_through_a_link_only_where_that_says_the_same() {
    let scratch = with("network/main.tf", NETWORK);
    scratch.write("in/modules/name/main.tf", NAME);
    scratch.write("in/modules/unused/main.tf", NAME);
    scratch.write("in/web.yaml", MANIFEST);
    let readers = [
        reader("same", "network", "name"),
        reader("elsewhere", "other", "name"),
        reader("unknown", "network", "absent"),
        reader("secret", "network", "key"),
    ];
    scratch.write("in/app/main.tf", readers.concat());
    assert_has(
        &convert(&scratch).stderr,
        &["unused: nothing calls this module"],
    );
    let parts = [
        "let network = network::stack(); let app_2 = app::stack(&network);",
        r#"app.add("network", network.stack);"#,
        r#"app.add("web", web::chart());"#,
    ];
    assert_has(&flat(&scratch.read("out/src/main.rs")), &parts);
    let code = flat(&scratch.read("out/src/app/mod.rs"));
    assert_has(
        &code,
        &[
            r#"stack.remote_state("same", &network.stack)"#,
            "same.get(&network.name)",
        ],
    );
    assert_eq!(code.matches("untyped_data(").count(), 3);
    let parts = ["Name::builder().length(2)", "pub name: OutputRef<String>"];
    assert_has(&flat(&scratch.read("out/src/network/mod.rs")), &parts);
    assert_eq!(scratch.read("out/modules/name/main.tf"), NAME);
    scratch.run(0, "generate --check --config out/ironform.toml");
}

#[test]
fn stacks_that_read_each_other_get_one_link() {
    let backend = |prefix: &str| {
        format!(
            "terraform {{\n backend \"gcs\" {{\n bucket = \"states\"\n prefix = \"{prefix}\"\n}}\n}}\n"
        )
    };
    let scratch = with("a/main.tf", backend("a") + &reader("x", "b", "x"));
    scratch.write("in/b/main.tf", backend("b") + &reader("x", "a", "x"));
    scratch.run(0, &command("in/a in/b"));
    let code = scratch.read("out/src/a/mod.rs") + &scratch.read("out/src/b/mod.rs");
    assert_eq!(code.matches("stack.remote_state(").count(), 1);
}

#[test]
fn a_wrong_input_of_a_local_module_is_placed() {
    let scratch = with("network/main.tf", NETWORK.replace("length", "lenght"));
    scratch.write("in/modules/name/main.tf", NAME);
    scratch.refuses(
        &command("in"),
        &["network/main.tf:10:7", "did you mean `length`?"],
    );
    assert!(!scratch.path("out").exists());
}

#[test]
fn a_kustomization_needs_its_tool() {
    let scratch = with("web.yaml", MANIFEST);
    scratch.write("in/kustomization.yaml", "resources: [web.yaml]");
    let mut command = std::process::Command::new(crate::scratch::IRONFORM);
    command
        .args(["convert", "in", "--out", "out"])
        .env("PATH", "");
    let said = scratch.finish(Some(1), &mut command).stderr;
    assert_has(
        &said,
        &["in/kustomization.yaml", "`kustomize` or `kubectl`"],
    );
    assert!(!scratch.path("out").exists());
}
