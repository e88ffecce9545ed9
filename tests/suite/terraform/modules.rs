//! Calls of a module that has a generated crate.

use ironform::prelude::*;
use ironform::terraform::{Address, Block, count, declare, untyped_resource};
use ironform_module_site::Site;
use ironform_provider_google::Provider;
use serde_json::json;

use super::{assert_problems, json};

ironform::object! {
    struct Replica {}
    struct Legacy {}
    struct Gone {}
}

ironform::generated::terraform_module!(
    Replica,
    Registry("acme/replica/google", "1.2.0"),
    providers = [("gcp", "google")],
    aliases = ["gcp.far"],
    configures_providers = false
);
ironform::generated::terraform_module!(
    Legacy,
    Url("git::https://example.com/legacy.git?ref=v1"),
    providers = [],
    aliases = [],
    configures_providers = true
);
ironform::generated::terraform_module!(
    Gone,
    Folder(env!("CARGO_MANIFEST_DIR"), env!("CARGO_PKG_NAME"), "gone"),
    providers = [],
    aliases = [],
    configures_providers = false
);

#[test]
fn objects_are_attributes_and_what_is_unset_is_absent() {
    let mut stack = Stack::new();
    let site = (Site::builder().name("shop").banner(Null).connection("acme"))
        .owner_with(|owner| owner.team("web"))
        .pages_with(|page| page.path("/").cache_with(|cache| cache));
    let site = stack.add("shop", site);
    stack.output("words", site.name().at(0));
    stack.moved(Address::of::<Site>("old"), &site);
    let hcl = stack.to_hcl().unwrap();
    ironform_tests::assert_golden("terraform/typed-module.tf", &hcl);
}

#[test]
fn a_local_module_is_found_from_the_folder_that_is_written() {
    let (scratch, mut stack) = (tempfile::tempdir().unwrap(), Stack::new());
    stack.add("shop", Site::builder().name("shop"));
    let module = ironform_tests::path("goldens/modules/site")
        .canonicalize()
        .unwrap();
    let mut folders = vec![scratch.path().join("a/b/../c")];
    #[cfg(unix)]
    {
        std::fs::create_dir_all(scratch.path().join("deep/down/here")).unwrap();
        std::os::unix::fs::symlink("deep/down/here", scratch.path().join("link")).unwrap();
        folders.push(scratch.path().join("link/out"));
    }
    for folder in folders {
        stack.write_json(&folder).unwrap();
        let text = std::fs::read_to_string(folder.join("main.tf.json")).unwrap();
        let written: serde_json::Value = text.parse().unwrap();
        let source = written["module"]["shop"]["source"].as_str().unwrap();
        assert!(source.starts_with("../"), "{source}");
        assert_eq!(folder.join(source).canonicalize().unwrap(), module);
    }
    let error = stack.write_hcl(&module).unwrap_err().to_string();
    assert!(error.contains("would call itself"), "{error}");
}

#[test]
fn providers_are_passed_under_the_modules_names() {
    let mut stack = Stack::new();
    let [near, far] = ["near", "far"].map(|it| stack.provider_alias(it, Provider::builder()));
    let call = declare(Replica::builder())
        .provider(&near)
        .provider_as("gcp.far", &far);
    stack.add("copy", call);
    assert_eq!(
        json(&stack)["module"]["copy"],
        json!({
            "source": "acme/replica/google",
            "version": "1.2.0",
            "providers": {"gcp": "google.near", "gcp.far": "google.far"},
        })
    );
}

#[test]
fn what_terraform_would_refuse_in_a_call_is_reported() {
    let mut stack = Stack::new();
    let other = stack.untyped_provider("other", None, Block::new());
    let site = Site::builder()
        .name("a")
        .tier("glod")
        .pages_with(|it| it.path("/").r#type("xml"));
    let site = stack.add("site", site);
    stack.add("copy", Replica::builder());
    stack.add("old", count(2, |_| Legacy::builder()).depends_on(&site));
    stack.add("gone", Gone::builder());
    stack.add(
        "data",
        untyped_resource("other_thing", Block::new()).provider_as("other", &other),
    );
    stack.output("token", site.token());
    assert_problems(
        &stack,
        &[
            ("module.site", "pages[0].type", "A page is HTML or JSON."),
            ("module.site", "tier", "the nearest is `gold`"),
            ("module.copy", "providers", "provider_as(\"gcp.far\""),
            ("module.old", "count", "a `provider` block of its own"),
            ("module.old", "depends_on", "a `provider` block of its own"),
            ("module.gone", "source", "cannot find the module"),
            ("other_thing.data", "providers", "only a module"),
            ("output.token", "", "sensitive"),
        ],
    );
}

#[test]
fn a_sensitive_input_does_not_make_the_outputs_sensitive() {
    let mut stack = Stack::new();
    let site = stack.add("site", Site::builder().name("a").token("s3cret"));
    stack.output("url", site.url());
    stack.visit(|_, site: &mut Site| {
        assert!(!format!("{site:?}").contains("s3cret"));
        site.tier = ironform::Value::new(Site::TIER_GOLD);
    });
    assert_eq!(json(&stack)["module"]["site"]["tier"], "gold");
}

#[test]
fn an_app_finds_the_module_from_each_stack_and_shows_it_to_policies() {
    let (out, mut app) = (tempfile::tempdir().unwrap(), ironform::App::new());
    for name in ["dev", "prod/eu"] {
        let mut stack = Stack::new();
        stack.add("shop", Site::builder().name("shop"));
        app.add(name, stack);
    }
    app.policy(ironform::Policy::new("gold", |site: &mut Site, _| {
        site.tier = ironform::Value::new(Site::TIER_GOLD);
    }));
    app.write(&out).unwrap();
    for folder in ["dev", "prod/eu"].map(|name| out.path().join(name)) {
        let hcl = std::fs::read_to_string(folder.join("main.tf")).unwrap();
        assert!(hcl.contains("tier = \"gold\""), "{hcl}");
        let source = hcl
            .split("source = \"")
            .nth(1)
            .and_then(|it| it.split('"').next());
        assert!(
            folder.join(source.unwrap()).join("variables.tf").is_file(),
            "{hcl}"
        );
    }
}
