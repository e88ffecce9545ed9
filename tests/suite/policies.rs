//! A policy holds for all that is written, however it came to be there.

use ironform::Policy;
use ironform::arm::{self, Template};
use ironform::kubernetes::{Patch, Target};
use ironform::prelude::*;
use ironform::terraform::{Block, count, declare, for_each, untyped_resource};
use ironform_azure::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;
use ironform_k8s::autoscaling::v2::HorizontalPodAutoscaler;
use ironform_k8s::core::v1::ConfigMap;
use ironform_provider_google::storage_bucket::StorageBucket;
use serde_json::{Value, json};

const GROUP: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop";

fn bucket() -> StorageBucket {
    StorageBucket::builder().name("logs").location("EU").build()
}

fn untyped_bucket() -> Block {
    Block::new()
        .attribute("name", "logs")
        .attribute("location", "EU")
}

fn identity() -> UserAssignedIdentity {
    let builder = UserAssignedIdentity::builder().name("shop");
    builder.parent_id(GROUP).location("westeurope").build()
}

fn config_map(name: &str) -> ConfigMap {
    (ConfigMap::builder().metadata_with(|m| m.name(name).namespace("shop"))).build()
}

fn resources(stack: &Stack, resource_type: &str) -> Value {
    let json: Value = stack.to_json().unwrap().parse().unwrap();
    json["resource"][resource_type].clone()
}

/// Each warning as `subject: message`, without the policy's name and place.
fn said(warnings: &[ironform::Problem]) -> Vec<String> {
    let line = |it: &ironform::Problem| {
        let (message, _) = it.message().split_once(" (policy").unwrap();
        format!("{}: {message}", it.subject())
    };
    warnings.iter().map(line).collect()
}

/// A bucket in each way that there is to write one, the last three with `force_destroy` on.
fn buckets(policy: Policy) -> Stack {
    let mut stack = Stack::new();
    stack.policy(policy);
    stack.add("plain", bucket());
    stack.add("counted", count(2, |_| bucket()));
    stack.add("keyed", for_each(["a"], |_, _| bucket()));
    stack.add(
        "patched",
        declare(bucket()).set_attribute(&["force_destroy"], true),
    );
    let forced = untyped_bucket().attribute("force_destroy", true);
    stack.add(
        "untyped",
        untyped_resource("google_storage_bucket", forced.clone()),
    );
    stack.block("resource", &["google_storage_bucket", "raw"], forced);
    stack
}

#[test]
fn a_change_reaches_every_resource_of_the_type() {
    let stack = buckets(Policy::new("safe", |bucket: &mut StorageBucket, _| {
        bucket.force_destroy.set(false);
        bucket.versioning.edit(|it| it.enabled.set(true));
    }));
    let written = resources(&stack, "google_storage_bucket");
    assert_eq!(written.as_object().unwrap().len(), 6);
    for (name, bucket) in written.as_object().unwrap() {
        assert_eq!(bucket["force_destroy"], false, "{name}");
        assert_eq!(bucket["versioning"], json!({"enabled": true}), "{name}");
        assert_eq!(bucket["name"], "logs", "{name}");
    }
}

#[test]
fn a_policy_sees_escape_hatches_and_tells_unknown_from_unset() {
    let mut stack = buckets(Policy::new("look", |bucket: &mut StorageBucket, review| {
        let value = &bucket.force_destroy;
        match (value.get(), value.expr()) {
            (Some(known), _) => review.warn(known),
            (_, Some(_)) => review.warn("unknown"),
            _ => assert!(value.is_unset()),
        }
    }));
    let mut variable = bucket();
    (variable.force_destroy).set(stack.variable("force", Variable::<bool>::new()));
    stack.add("variable", variable);
    let expected = [
        "patched: true",
        "untyped: true",
        "raw: true",
        "variable: unknown",
    ];
    let expected = expected.map(|it| format!("google_storage_bucket.{it}"));
    assert_eq!(said(&stack.warnings()), expected);
}

#[test]
fn a_refusal_names_the_policy_and_the_line_and_spares_who_is_exempt() {
    let mut stack = Stack::new();
    stack.policy(Policy::new("none", |_: &mut StorageBucket, review| {
        review.reject("no buckets")
    }));
    stack.add("old", bucket());
    let line = line!() + 1;
    stack.add("new", bucket());
    stack.exempt("none", "google_storage_bucket.old", "it holds the archive");
    let error = stack.to_hcl().unwrap_err();
    let [problem] = error.problems() else {
        panic!("{error}");
    };
    assert_eq!(
        (problem.subject(), problem.line()),
        ("google_storage_bucket.new", Some(line))
    );
    assert!(
        problem
            .message()
            .starts_with("no buckets (policy `none`, at tests/suite/policies.rs:")
    );

    stack.exempt("none", "google_storage_bucket.nwe", "a slip");
    assert_eq!(stack.warnings()[0].name(), "unused-exemption");
    stack.exempt("none", "google_storage_bucket.new", " ");
    assert_eq!(
        stack.to_hcl().unwrap_err().problems()[0].name(),
        "missing-field"
    );
}

#[test]
fn a_policy_judges_what_a_later_one_does_and_changes_only_once() {
    let mut stack = Stack::new();
    stack.add("logs", bucket());
    stack.policy(Policy::new(
        "suffix",
        |bucket: &mut StorageBucket, review| {
            bucket.name.get_mut().unwrap().push_str("-eu");
            if bucket.location.get().is_some_and(|it| it != "EU") {
                review.warn("moved");
            }
        },
    ));
    stack.policy(Policy::for_all("move", |it, _| it.set(&["location"], "US")));
    assert_eq!(
        said(&stack.warnings()),
        ["google_storage_bucket.logs: moved"]
    );
    assert_eq!(
        resources(&stack, "google_storage_bucket")["logs"]["name"],
        "logs-eu"
    );
}

#[test]
fn a_block_that_was_set_without_its_type_cannot_be_edited_in_silence() {
    let mut stack = Stack::new();
    stack.add(
        "logs",
        declare(bucket()).set_attribute(&["versioning", "enabled"], false),
    );
    stack.policy(Policy::new("versions", |bucket: &mut StorageBucket, _| {
        assert!(bucket.versioning.expr().is_some());
        bucket.versioning.edit(|it| it.enabled.set(true));
    }));
    assert_eq!(
        stack.to_hcl().unwrap_err().problems()[0].name(),
        "failed-patch"
    );
}

fn frozen() -> Policy {
    Policy::new("frozen", |config: &mut ConfigMap, review| {
        if config.immutable.get() == Some(&false) {
            review.warn("thawed");
        }
        config.immutable.set(true);
    })
}

#[test]
fn an_object_is_judged_after_patches_in_a_chart_and_in_a_stack() {
    let mut chart = Chart::new();
    chart.policy(frozen());
    chart.add(config_map("typed"));
    let included = "{apiVersion: v1, kind: ConfigMap, metadata: {name: text}, novel: 1}";
    chart.include_yaml(included).unwrap();
    chart.patch(Target::kind("ConfigMap"), Patch::add("/immutable", false));
    let expected = ["ConfigMap shop/typed: thawed", "ConfigMap text: thawed"];
    assert_eq!(said(&chart.warnings()), expected);
    let written = chart.to_values().unwrap();
    assert!(written.iter().all(|it| it["immutable"] == true));
    assert_eq!(written[1]["novel"], 1);

    let mut stack = Stack::new();
    stack.policy(frozen());
    stack.add_all("all", vec![config_map("bundled")]);
    let patched = declare(config_map("patched")).set_attribute(&["manifest", "immutable"], false);
    stack.add("patched", patched);
    assert_eq!(
        said(&stack.warnings()),
        ["kubernetes_manifest.patched: thawed"]
    );
    let written = resources(&stack, "kubernetes_manifest");
    for name in ["all_configmap_bundled", "patched"] {
        assert_eq!(written[name]["manifest"]["immutable"], true);
    }
}

#[test]
fn what_a_policy_cannot_read_is_refused() {
    let mut chart = Chart::new();
    chart.policy(frozen());
    chart.policy(Policy::new(
        "scaling",
        |_: &mut HorizontalPodAutoscaler, _| {},
    ));
    let objects = "\
        {apiVersion: v1, kind: ConfigMap, metadata: {name: odd}, immutable: 3}\n---\n\
        {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: old}}";
    chart.include_yaml(objects).unwrap();
    let refusals = |chart: &Chart| said(chart.to_yaml().unwrap_err().problems());
    let [odd, old] = &refusals(&chart)[..] else {
        panic!("{:?}", refusals(&chart));
    };
    assert!(odd.contains("immutable: expected a boolean"), "{odd}");
    assert!(
        old.contains("it is for `autoscaling/v2`, and this is `autoscaling/v1`"),
        "{old}"
    );

    type Older = ironform_k8s::autoscaling::v1::HorizontalPodAutoscaler;
    chart.policy(Policy::new("scaling", |_: &mut Older, _| {}));
    assert_eq!(refusals(&chart).len(), 1);
}

#[test]
fn an_azure_resource_is_judged_in_a_template_and_in_a_stack() {
    let policy = Policy::new("home", |identity: &mut UserAssignedIdentity, review| {
        review.warn(identity.location.get().unwrap());
        identity.location.set("northeurope");
    });
    let mut template = Template::new();
    template.policy(policy.clone());
    template.add("looped", arm::when(true, identity()));
    assert_eq!(said(&template.warnings()), ["resources.looped: westeurope"]);
    assert!(template.to_json().unwrap().contains("northeurope"));

    let mut stack = Stack::new();
    stack.policy(policy);
    stack.add(
        "patched",
        declare(identity()).set_attribute(&["location"], "eastus"),
    );
    assert_eq!(said(&stack.warnings()), ["azapi_resource.patched: eastus"]);
    assert_eq!(
        resources(&stack, "azapi_resource")["patched"]["location"],
        "northeurope"
    );

    stack.add(
        "hidden",
        declare(identity()).set_attribute(&["body"], map! { "a" => 1 }),
    );
    let error = stack.to_hcl().unwrap_err().to_string();
    assert!(error.contains("`body` is patched"), "{error}");
}

#[test]
fn one_policy_for_all_types_serves_every_target() {
    let policy = Policy::for_all("team", |resource, review| {
        for labels in [&["labels"][..], &["tags"], &["metadata", "labels"]] {
            let team = [labels, &["team"]].concat();
            if resource.has_field(labels) && resource.get::<String>(&team).is_unset() {
                resource.set(&team, "web");
            } else if resource.get::<String>(&team).expr().is_some() {
                review.warn(resource.resource_type());
            }
        }
    });
    let mut stack = Stack::new();
    stack.policy(policy.clone());
    let (mut own, mut unknown) = (bucket(), bucket());
    own.labels.insert("team", "data");
    (unknown.labels).set(stack.variable("labels", Variable::<Map<String>>::new()));
    for (name, bucket) in [("bare", bucket()), ("own", own), ("unknown", unknown)] {
        stack.add(name, bucket);
    }
    stack.add("object", config_map("a"));
    stack.add("azure", identity());
    assert_eq!(
        said(&stack.warnings()),
        ["google_storage_bucket.unknown: google_storage_bucket"]
    );
    let (buckets, web) = (
        resources(&stack, "google_storage_bucket"),
        json!({"team": "web"}),
    );
    assert_eq!(buckets["bare"]["labels"], web);
    assert_eq!(buckets["own"]["labels"]["team"], "data");
    let object = &resources(&stack, "kubernetes_manifest")["object"];
    assert_eq!(object["manifest"]["metadata"]["labels"], web);
    assert_eq!(resources(&stack, "azapi_resource")["azure"]["tags"], web);

    let mut chart = Chart::new();
    chart.policy(policy);
    chart.add(config_map("a"));
    assert_eq!(chart.to_values().unwrap()[0]["metadata"]["labels"], web);
}

#[test]
fn a_visitor_changes_what_a_template_has_so_far() {
    let mut template = Template::new();
    template.add("early", identity());
    template.visit(|name, it: &mut UserAssignedIdentity| it.name.set(name));
    template.add("late", identity());
    let json: Value = template.to_json().unwrap().parse().unwrap();
    assert_eq!(
        [&json["resources"][0]["name"], &json["resources"][1]["name"]],
        ["early", "shop"]
    );
}
