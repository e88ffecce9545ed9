//! `ignore_changes` on an Azure resource in a stack.

use ironform::prelude::*;
use ironform::terraform::{Declaration, declare};
use ironform_azure::container_service::v2024_02_01::managed_clusters::ManagedCluster;
use ironform_azure::container_service::v2024_02_01::models::managed_cluster_identity::Type;
use ironform_azure::key_vault::v2023_07_01::vaults::secrets::Secret;
use serde_json::{Value, json};

use super::{GROUP, secret};

/// What is ignored, and the names of the warnings.
fn ignored<R: ironform::Type>(resource: Declaration<R>) -> (Value, Vec<&'static str>) {
    let mut stack = Stack::new();
    stack.add("it", resource);
    let mut written: Value = stack.to_json().unwrap().parse().unwrap();
    let paths = written["resource"]["azapi_resource"]["it"]["lifecycle"]["ignore_changes"].take();
    let hcl = stack.to_hcl().unwrap();
    for path in paths.as_array().unwrap_or(&vec![paths.clone()]) {
        assert!(
            hcl.contains(path.as_str().unwrap()),
            "{path} is not in {hcl}"
        );
    }
    (paths, stack.warnings().iter().map(|it| it.name()).collect())
}

fn password() -> Declaration<Secret> {
    let mut secret = secret(
        format!("{GROUP}/providers/Microsoft.KeyVault/vaults/v"),
        "key",
    );
    secret.properties.edit(|p| p.content_type.set("text"));
    declare(secret)
}

fn cluster() -> ManagedCluster {
    let cluster = ManagedCluster::builder().name("shop").parent_id(GROUP);
    let cluster = cluster.identity_with(|it| it.r#type(Type::SystemAssigned));
    cluster.location("westeurope").build()
}

#[test]
fn a_secret_cannot_be_ignored() {
    let mut stack = Stack::new();
    stack.add(
        "db",
        password().ignore_changes(|it| it.properties().value()),
    );

    // This field is no secret, but its list holds one.
    let hidden: Expr<String> = stack.variable("hidden", Variable::new().sensitive());
    let mut cluster = cluster();
    (cluster.properties).edit(|p| {
        p.network_profile
            .edit(|it| it.pod_cidrs.set(list!["a", hidden]))
    });
    let first = |it: Ref<ManagedCluster>| it.properties().network_profile().pod_cidrs().at(0);
    stack.add("cluster", declare(cluster).ignore_changes(first));

    let error = stack.to_hcl().unwrap_err();
    assert_eq!(error.problems().len(), 2, "{error}");
    for problem in error.problems() {
        assert_eq!(problem.path(), "lifecycle.ignore_changes[0]");
        assert!(
            problem.message().contains("set `sensitive_body_version`"),
            "{problem}"
        );
    }
}

#[test]
fn ignoring_what_is_around_a_secret_warns() {
    assert_eq!(
        ignored(password().ignore_changes(|it| it.properties())),
        (json!(["body.properties"]), vec!["inexact-ignore"])
    );
    assert_eq!(
        ignored(password().ignore_all_changes()),
        (json!("all"), vec!["inexact-ignore"])
    );
}

#[test]
fn what_is_beside_a_secret_or_has_a_version_is_ignored() {
    assert_eq!(
        ignored(password().ignore_changes(|it| it.properties().content_type())),
        (json!(["body.properties.contentType"]), vec![])
    );
    let versioned = password().set_attribute(
        &["sensitive_body_version"],
        map! { "properties.value" => "1" },
    );
    assert_eq!(
        ignored(versioned.ignore_changes(|it| it.properties().value())),
        (json!(["body.properties.value"]), vec![])
    );
    assert_eq!(
        ignored(declare(cluster()).ignore_all_changes()),
        (json!("all"), vec![])
    );
}

#[test]
fn an_identity_is_ignored_where_it_is_written() {
    let ignore = |cluster: ManagedCluster| {
        let cluster = declare(cluster)
            .ignore_changes(|it| it.identity())
            .ignore_changes(|it| it.identity().r#type())
            .ignore_changes(|it| it.identity().user_assigned_identities());
        ignored(cluster)
    };
    let in_block = json!(["identity", "identity[0].type", "identity[0].identity_ids"]);
    assert_eq!(ignore(cluster()), (in_block, vec![]));

    let mut cluster = cluster();
    cluster
        .identity
        .edit(|it| it.delegated_resources.set(Empty));
    let in_body = json!([
        "body.identity",
        "body.identity.type",
        "body.identity.userAssignedIdentities"
    ]);
    assert_eq!(ignore(cluster), (in_body, vec![]));
}

/// In an object, Terraform ignores nothing for `a["key"].b`, and all of `a` for `a["key"]`.
#[test]
fn a_key_inside_the_body_is_written_as_an_attribute() {
    let ignore = |key: &str| {
        let mut cluster = cluster();
        cluster.properties.edit(|p| p.addon_profiles.set(Empty));
        cluster.tags.insert(key, "x");
        let cluster = declare(cluster)
            .ignore_changes(|it| it.properties().addon_profiles().get(key).enabled())
            .ignore_changes(|it| it.tags().get(key));
        ignored(cluster)
    };
    let paths = json!([
        "body.properties.addonProfiles.policy.enabled",
        "tags[\"policy\"]"
    ]);
    assert_eq!(ignore("policy"), (paths, vec![]));
    assert_eq!(ignore("a.b").1, ["inexact-ignore"]);
}
