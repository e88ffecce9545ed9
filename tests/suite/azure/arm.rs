//! ARM templates: what is written, and what is refused.

use ironform::arm::{self, Parameter, Template, functions};
use ironform::azure::identities;
use ironform::prelude::*;
use ironform_azure::key_vault::v2023_07_01::vaults::Vault;
use ironform_azure::kubernetes_runtime::v2024_03_01::services::Service;
use ironform_azure::managed_identity::v2023_01_31::identities::Identity;
use ironform_azure::resources::v2024_03_01::resource_groups::ResourceGroup;
use serde_json::json;

use super::templates::{assert_problems, written};
use super::{GROUP, identity, identity_in, secret};

const IDENTITIES: &str = "'Microsoft.ManagedIdentity/userAssignedIdentities'";

#[test]
fn parameters_and_outputs_have_the_type_of_their_value() {
    let mut template = Template::new();
    let size = Parameter::<i64>::new()
        .default(2)
        .allowed([1, 2])
        .max_value(9);
    let size = template.parameter("size", size.description("[in GB]"));
    let key = template.parameter("key", Parameter::<String>::new().secure().min_length(8));
    let joined = template.variable("joined", template!("{}:{}", key, size));
    template.output("joined", joined);
    template.output("big", (&size * 2).greater_than(3).and(size.not_equals(7)));
    template.output("list", ["[a]"]);
    let written = written(&template);
    assert_eq!(
        written["parameters"],
        json!({
            "size": {
                "type": "int", "allowedValues": [1, 2], "defaultValue": 2, "maxValue": 9,
                "metadata": {"description": "[[in GB]"},
            },
            "key": {"type": "securestring", "minLength": 8},
        })
    );
    let big = "[and(greater(mul(parameters('size'), 2), 3), not(equals(parameters('size'), 7)))]";
    assert_eq!(
        written["outputs"],
        json!({
            "joined": {"type": "securestring", "value": "[variables('joined')]"},
            "big": {"type": "bool", "value": big},
            "list": {"type": "array", "value": ["[[a]"]},
        })
    );
}

#[test]
fn a_variable_that_reads_a_resource_is_written_where_it_is_used() {
    let mut template = Template::new();
    let app = template.add("app", identity("app"));
    let client = template.variable("client", app.properties().client_id());
    let vault = functions::resource_id::<Vault>(["v"]);
    template.add("secret", secret(vault, client));
    let written = written(&template);
    let id = format!("resourceId({IDENTITIES}, 'app')");
    assert_eq!(written.get("variables"), None);
    assert_eq!(
        written["resources"][1],
        json!({
            "type": "Microsoft.KeyVault/vaults/secrets", "apiVersion": "2023-07-01",
            "name": "v/key",
            "properties": {"value": format!("[reference({id}).clientId]")},
            "dependsOn": [format!("[{id}]")],
        })
    );
}

#[test]
fn what_the_template_sets_is_not_read_back() {
    let mut template = Template::new();
    let first = template.add("first", identity("first"));
    let mut second = identity(template!("{}-2", first.name()));
    second.location.set(first.location());
    template.add("second", second);
    template.output("created", first.system_data().created_at());
    let written = written(&template);
    assert_eq!(written["resources"][1]["name"], "first-2");
    assert_eq!(written["resources"][1]["location"], "westeurope");
    assert_eq!(
        written["outputs"]["created"]["value"],
        format!(
            "[reference(resourceId({IDENTITIES}, 'first'), '2023-01-31', 'full').systemData.createdAt]"
        )
    );
}

#[test]
fn one_loop_can_pick_from_another() {
    let mut template = Template::new();
    let apps = arm::copy(3, |i| identity(template!("app-{}", i)));
    let apps = template.add("apps", apps);
    let watcher = |i: Expr<i64>| {
        let service = Service::builder().name("networking");
        arm::when(i.less_than(2), service.parent_id(apps.at(&i + 1).id()))
    };
    template.add("watchers", arm::copy(2, watcher).batch_size(1));
    let scope = format!("[resourceId({IDENTITIES}, format('app-{{0}}', add(copyIndex(), 1)))]");
    assert_eq!(
        written(&template)["resources"][1],
        json!({
            "copy": {"name": "watchers", "count": 2, "mode": "serial", "batchSize": 1},
            "condition": "[less(copyIndex(), 2)]",
            "type": "Microsoft.KubernetesRuntime/services", "apiVersion": "2024-03-01",
            "scope": scope, "name": "networking", "dependsOn": ["apps"],
        })
    );
}

#[test]
fn a_parent_that_is_known_only_at_deployment_may_be_in_any_group() {
    let mut template = Template::new();
    let id = template.parameter("vault", Parameter::<String>::new());
    let vault = template.existing::<Vault>("vault", id);
    template.add("secret", secret(vault.id(), vault.properties().vault_uri()));
    let deployment = &written(&template)["resources"][0];
    assert_eq!(
        deployment["subscriptionId"],
        "[split(parameters('vault'), '/')[2]]"
    );
    assert_eq!(
        deployment["resourceGroup"],
        "[split(parameters('vault'), '/')[4]]"
    );
    assert_eq!(deployment.get("dependsOn"), None);
    assert_eq!(
        deployment["properties"]["parameters"]["values"]["value"],
        json!({
            "value0": "[last(split(parameters('vault'), '/'))]",
            "value1": "[reference(parameters('vault'), '2023-07-01').vaultUri]",
        })
    );
    assert_eq!(
        deployment["properties"]["template"]["resources"][0],
        json!({
            "type": "Microsoft.KeyVault/vaults/secrets", "apiVersion": "2023-07-01",
            "name": "[format('{0}/key', parameters('values').value0)]",
            "properties": {"value": "[parameters('values').value1]"},
        })
    );
}

#[test]
fn a_secret_stays_one_through_an_ordinary_field() {
    let mut template = Template::new();
    let key = template.parameter("key", Parameter::<String>::new().secure());
    let mut app = identity("app");
    app.tags.insert("key", key);
    let app = template.add("app", app);
    let copied = template.variable("copied", app.tags().get("key"));
    template.output("direct", app.tags().get("key"));
    template.output("indirect", copied);
    let outputs = &written(&template)["outputs"];
    assert_eq!(outputs["direct"]["type"], "securestring");
    assert_eq!(outputs["indirect"]["type"], "securestring");
}

#[test]
fn what_arm_would_read_too_early_is_refused() {
    let mut template = Template::for_subscription();
    let apps = arm::copy(2, |i| {
        let mut app = identity(template!("app-{}", i));
        app.parent_id.set(GROUP);
        app
    });
    let apps = template.add("apps", apps);
    template.output("keys", functions::list_keys(&apps.at(0)));
    let indices = functions::range(0, 2);
    template.output("ids", functions::map(&indices, |i| apps.at(i).id()));
    let client = |i| apps.at(i).properties().client_id();
    template.output("clients", functions::map(&indices, client));
    assert_problems(
        &template,
        &[
            "outputs.keys: ARM would ask for these keys before",
            "outputs.clients: ARM cannot read a resource that the item",
        ],
    );
}

#[test]
fn identities_become_keys() {
    let mut template = Template::new();
    let app = template.add("app", identity("app"));
    let map = ironform::Value::<Dynamic>::new(identities(list![app.id(), "/literal"]));
    template.output("map", map);
    assert_eq!(
        written(&template)["outputs"]["map"]["value"],
        json!({format!("[resourceId({IDENTITIES}, 'app')]"): {}, "/literal": {}})
    );
}

#[test]
fn a_wrong_parent_is_refused() {
    let mut template = Template::new();
    let app = template.add("app", identity_in(GROUP, "app"));
    template.add("a", secret(app.id(), "x"));
    template.add("b", secret("my-vault", "x"));
    template.add("c", identity_in(format!("{GROUP}2"), "c"));
    template.add("d", identity_in("/subscriptions/s", "d"));
    template.add("e", ResourceGroup::builder().name("e").location("x"));
    template.existing::<Vault>("f", GROUP);
    let vault = "expected the ID of a `Microsoft.KeyVault/vaults`, but this is";
    assert_problems(
        &template,
        &[
            &format!("resources.a: parent_id: {vault} the ID of a `Microsoft.ManagedIdentity/"),
            &format!("resources.b: parent_id: {vault} not a resource ID"),
            "resources.c: parent_id: this is in the resource group `g2`, but an earlier",
            "resources.d: parent_id: expected the ID of a resource group",
            "resources.e: parent_id: set this to the ID of a subscription, or use `Template::for_",
            &format!("resources.f: id: {vault} the ID of a scope"),
        ],
    );
}

#[test]
fn what_arm_cannot_express_is_refused_with_its_field() {
    let foreign = Template::new().parameter("foreign", Parameter::<String>::new());
    let mut template = Template::new();
    let app = template.add("app", identity("app"));
    template.add("a", identity(app.properties().client_id()));
    let mut tagged = identity("b");
    tagged.tags.insert("owner", foreign);
    template.add("b", tagged);
    template.add("c", identity("app"));
    template.add("APP", identity("x/y"));
    let same = template.add("d", arm::copy(2, |_| identity("same")));
    template.output("all", same);
    template.add("e", Identity::builder().parent_id(GROUP));
    template.parameter("flag", Parameter::<bool>::new().secure());
    template.parameter("tier", Parameter::<i64>::new().allowed([1]).default(2));
    assert_problems(
        &template,
        &[
            "resources.a: name: ARM needs this before it deploys anything",
            "resources.b: tags.owner: this uses parameters.foreign",
            "resources.c: name: resources.app has the same type, parent and name",
            "resources.APP: this name is already used",
            "resources.APP: name: give the resource's own name",
            "resources.d: name: every copy would be the same resource",
            "outputs.all: `resources.d` is a loop",
            "resources.e: Azure makes resources of this type itself",
            "parameters.flag: ARM keeps only strings and objects secret",
            "parameters.tier: defaultValue: this is not one of the allowed values",
        ],
    );
}

#[test]
fn a_template_with_a_problem_leaves_the_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/azuredeploy.json");
    let mut template = Template::new();
    template.write(&file).unwrap();
    let before = std::fs::read_to_string(&file).unwrap();
    template.add("", identity("app"));
    assert!(template.write(&file).is_err());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before);
}
