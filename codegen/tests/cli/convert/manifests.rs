//! What manifests become.

use super::{MANIFEST, command, convert, flat, refused, with};
use crate::scratch::{CRD, assert_has, replaced};

#[test]
fn each_file_becomes_a_chart_and_yaml_means_what_it_does_to_kubectl() {
    let scratch = with("apps/web.yaml", format!("# A remark.\n{MANIFEST}"));
    scratch.write("in/values.yaml", "replicas: 2");
    let said = convert(&scratch);
    assert_has(&said.stdout, &["1 resource: 1 typed, 0 untyped"]);
    assert_has(
        &said.stderr,
        &["values.yaml: there is no Kubernetes object"],
    );
    assert_has(
        &scratch.read("out/src/main.rs"),
        &[r#"apps_web::chart().write(out.join("apps/web.yaml"))?;"#],
    );
    assert_has(
        &flat(&scratch.read("out/src/apps_web.rs")),
        &[
            "chart.add(web_pod());",
            "// A remark. fn web_pod()",
            ".restart_policy(RestartPolicy::Never)",
            r#".containers_with(|c| c.name("web").args(["--port", "80"]))"#,
            ".default_mode(420).optional(true)",
        ],
    );
}

#[test]
fn a_custom_kind_is_typed_with_its_crd_and_kept_as_yaml_without() {
    let cart = "apiVersion: shop.example/v1\nkind: Cart\nmetadata: {name: a}\nspec: {owner: \"b #c\", mode: Paid}\n";
    let scratch = with("cart.yaml", cart);
    let said = convert(&scratch);
    assert_has(&said.stdout, &["0 typed, 1 untyped"]);
    assert_has(&said.stderr, &["cart.yaml:2:1", "no schema for `Cart`"]);
    assert!(!said.stderr.contains("comment"), "{}", said.stderr);
    assert_has(
        &scratch.read("out/src/cart.rs"),
        &["chart.include_yaml(A_CART)?;", "mode: Paid"],
    );

    let scratch = with("cart.yaml", cart);
    scratch.write("crd.yaml", CRD);
    scratch.run(0, &format!("{} --schema crd.yaml", command("in")));
    assert_has(&scratch.read("out/src/cart.rs"), &[".mode(Mode::Paid)"]);
    assert_has(&scratch.read("out/Cargo.toml"), &["ironform-crds = "]);
}

#[test]
fn an_object_inside_another_gets_no_kind_that_it_did_not_have() {
    let set = "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: a}\n\
        spec: {selector: {}, template: {}, volumeClaimTemplates: [{metadata: {name: b}}]}";
    let scratch = with("a.yaml", set);
    convert(&scratch);
    assert_has(
        &scratch.read("out/src/a.rs"),
        &[r#"Patch::remove("/spec/volumeClaimTemplates/0/kind")"#],
    );
}

#[test]
fn a_mistake_is_placed_in_its_own_document_or_list() {
    let wrong = replaced(MANIFEST, "args:", "argz:");
    let expected = [
        "a.yaml:22:7",
        "unknown field `argz` in `Container`",
        "did you mean `args`?",
    ];
    refused("a.yaml", format!("{MANIFEST}---\n{wrong}"), &expected);
    refused(
        "a.yaml",
        replaced(MANIFEST, "metadata", "metdata"),
        &["a.yaml:2:1", "`metadata`"],
    );
    let items = replaced(MANIFEST, "\"80\"", "80").replace('\n', "\n  ");
    let list = format!("apiVersion: v1\nkind: List\nitems:\n- {items}");
    refused(
        "a.yaml",
        list,
        &["a.yaml:12:24", "expected a string", "put it in quotes"],
    );
    refused(
        "a.yaml",
        replaced(MANIFEST, "\"80\"]", "\"80\""),
        &["a.yaml:"],
    );
    refused(
        "a.yaml",
        format!("{MANIFEST}---\nkind: Pod\n"),
        &["a.yaml:14:1", "`apiVersion`"],
    );
}

#[test]
fn a_comment_needs_no_space_before_it() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}# 1\ndata:\n  a: 'b#'# 2\n  c: |# 3\n    d\"#\n";
    let scratch = with(
        "a.yaml",
        format!(
            "{MANIFEST}---\n{text}---\n{}",
            text.replace("name: a", "name: b")
        ),
    );
    assert_has(&convert(&scratch).stdout, &["3 resources: 3 typed"]);
    assert_has(
        &scratch.read("out/src/a.rs"),
        &[r##"("a", "b#")"##, r##""d\"#\n""##, "// 1", "// 2", "// 3"],
    );
}

#[test]
fn a_comparison_names_each_field_that_differs_and_no_value() {
    let scratch = with("a.yaml", MANIFEST);
    scratch.write("written/a.yaml", MANIFEST.replace("0644", "420"));
    assert_has(
        &scratch.run(0, "convert in --compare written").stderr,
        &["1 object"],
    );
    scratch.write(
        "written/a.yaml",
        format!("\n{}", MANIFEST.replace("\"80\"", "hunter2")),
    );
    let said = scratch.run(1, "convert in --compare written").stderr;
    let expected = [
        "in/a.yaml:9:",
        "written/a.yaml:10:",
        "in Pod web, `spec.containers.0.args.1` differs",
    ];
    assert_has(&said, &expected);
    assert!(!said.contains("hunter2"), "{said}");
    scratch.write("written/a.yaml", "");
    scratch.refuses("convert in --compare written", &["Pod web is lost"]);
}
