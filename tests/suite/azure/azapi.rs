//! Azure resources in a stack: how they are laid out for azapi, and what is refused.

use ironform::arm::{Parameter, Template, functions};
use ironform::azure::{Provider, identities};
use ironform::prelude::*;
use ironform_azure::container_service::v2024_02_01::managed_clusters::ManagedCluster;
use ironform_azure::container_service::v2024_02_01::models::managed_cluster_identity::Type;
use ironform_azure::key_vault::v2023_07_01::vaults::Vault;
use ironform_azure::managed_identity::v2023_01_31::identities::Identity;
use ironform_azure::network::v2024_01_01::virtual_networks::VirtualNetwork;
use ironform_azure::resources::v2024_03_01::resource_groups::ResourceGroup;
use serde_json::{Value, json};

use super::{GROUP, identity, identity_in, secret};

fn written(stack: &Stack) -> Value {
    stack.to_json().unwrap().parse().unwrap()
}

fn resource(stack: &Stack, name: &str) -> Value {
    written(stack)["resource"]["azapi_resource"][name].take()
}

fn cluster() -> ManagedCluster {
    let cluster = ManagedCluster::builder().name("shop").parent_id(GROUP);
    cluster.location("westeurope").build()
}

#[test]
fn only_the_outputs_that_are_used_are_exported() {
    let mut stack = Stack::new();
    let app = stack.add("app", identity_in(GROUP, "app"));
    let quiet = stack.add("quiet", identity_in(GROUP, "quiet"));
    stack.output("client", app.properties().client_id());
    stack.output("again", template!("id {}", app.properties().client_id()));
    stack.output("created", app.system_data().created_at());
    stack.output("own", [quiet.id(), quiet.name(), quiet.location()]);
    stack.output("fixed", [quiet.r#type(), quiet.api_version()]);
    assert_eq!(
        resource(&stack, "app")["response_export_values"],
        json!(["properties.clientId", "systemData.createdAt"])
    );
    assert_eq!(
        resource(&stack, "quiet").get("response_export_values"),
        None
    );
    let fixed = r#"["Microsoft.ManagedIdentity/userAssignedIdentities", "2023-01-31"]"#;
    assert!(stack.to_hcl().unwrap().contains(fixed));
}

/// The provider splits a path at each dot, and does not look into lists.
#[test]
fn an_exported_path_stops_at_a_list_or_a_map() {
    let mut stack = Stack::new();
    let cluster = stack.add("cluster", cluster()).properties();
    stack.output("count", cluster.agent_pool_profiles().at(0).count());
    stack.output("kubelet", cluster.identity_profile().get("a.b").object_id());
    assert_eq!(
        resource(&stack, "cluster")["response_export_values"],
        json!(["properties.agentPoolProfiles", "properties.identityProfile"])
    );
}

#[test]
fn a_whole_resource_exports_everything() {
    let mut stack = Stack::new();
    let app = stack.add("app", identity_in(GROUP, "app"));
    stack.output("client", app.properties().client_id());
    stack.output("app", app);
    assert_eq!(
        resource(&stack, "app")["response_export_values"],
        json!(["*"])
    );
}

#[test]
fn each_resource_of_a_loop_exports_what_is_read_from_any() {
    let mut stack = Stack::new();
    let apps = ironform::terraform::count(2, |i| {
        let mut app = identity(template!("app-{}", i));
        app.parent_id.set(GROUP);
        app
    });
    let apps = stack.add("apps", apps);
    stack.output("first", apps.at(0).properties().client_id());
    stack.output("parents", apps.map(|app| app.parent_id()));
    stack.output("tenants", apps.map(|app| app.properties().tenant_id()));
    assert_eq!(
        resource(&stack, "apps")["response_export_values"],
        json!(["properties.clientId", "properties.tenantId"])
    );
}

#[test]
fn an_existing_resource_is_a_data_source() {
    let id = format!("{GROUP}/providers/Microsoft.KeyVault/vaults/v");
    let mut stack = Stack::new();
    let vault = stack.existing::<Vault>("vault", &id);
    stack.add("secret", secret(vault.id(), vault.properties().vault_uri()));
    assert_eq!(
        written(&stack)["data"]["azapi_resource"]["vault"],
        json!({
            "type": "Microsoft.KeyVault/vaults@2023-07-01", "resource_id": id,
            "response_export_values": ["properties.vaultUri"],
        })
    );
    let parent = "${data.azapi_resource.vault.id}";
    assert_eq!(resource(&stack, "secret")["parent_id"], parent);
}

#[test]
fn secrets_go_in_the_sensitive_body_and_take_their_list_along() {
    let mut stack = Stack::new();
    let hidden: Expr<String> = stack.variable("hidden", Variable::new().sensitive());
    let mut cluster = cluster();
    cluster.properties.edit(|p| {
        p.dns_prefix.set("shop");
        p.service_principal_profile.edit(|it| {
            it.client_id.set("app");
            it.secret.set("marked by the schema");
        });
        p.network_profile
            .edit(|it| it.pod_cidrs.set(list!["10.0.0.0/8", &hidden]));
    });
    stack.add("cluster", cluster);
    let cluster = resource(&stack, "cluster");
    assert_eq!(
        cluster["body"]["properties"],
        json!({
            "dnsPrefix": "shop", "networkProfile": {},
            "servicePrincipalProfile": {"clientId": "app"},
        })
    );
    assert_eq!(
        cluster["sensitive_body"]["properties"],
        json!({
            "networkProfile": {"podCidrs": ["10.0.0.0/8", "${var.hidden}"]},
            "servicePrincipalProfile": {"secret": "marked by the schema"},
        })
    );
}

#[test]
fn an_identity_is_a_block_unless_the_block_cannot_say_it() {
    let mut stack = Stack::new();
    let app = stack.add("app", identity_in(GROUP, "app"));
    let mut cluster = cluster();
    cluster.identity.edit(|it| {
        it.r#type.set(Type::UserAssigned);
        it.user_assigned_identities.set(identities([app.id()]));
    });
    stack.add("block", cluster.clone());
    cluster.identity.edit(|it| {
        it.user_assigned_identities.unset();
        it.delegated_resources.set(Empty);
    });
    stack.add("body", cluster);
    let hcl = stack.to_hcl().unwrap();
    let block = "  identity {\n    type         = \"UserAssigned\"\n    \
                 identity_ids = [azapi_resource.app.id]\n  }\n";
    assert_eq!(hcl.matches(block).count(), 1, "{hcl}");
    assert_eq!(
        resource(&stack, "body")["body"],
        json!({"identity": {"type": "UserAssigned", "delegatedResources": {}}})
    );
}

/// The provider sends the block's spelling of the type, and refuses IDs beside a type that it
/// cannot see to be user-assigned.
#[test]
fn an_identity_that_the_block_would_change_or_refuse_stays_in_the_body() {
    let mut stack = Stack::new();
    let kind: Expr<String> = stack.variable("kind", Variable::new());
    let with = |kind: Expr<String>, ids: &[&str]| {
        let mut cluster = cluster();
        cluster.identity.edit(|it| {
            it.r#type.set(kind.cast::<Type>());
            if !ids.is_empty() {
                it.user_assigned_identities.set(identities(ids.to_vec()));
            }
        });
        cluster
    };
    let cases = [
        (
            "spaced",
            "SystemAssigned, UserAssigned".into_expr(),
            &["/id"][..],
            true,
        ),
        (
            "unspaced",
            "SystemAssigned,UserAssigned".into_expr(),
            &["/id"],
            false,
        ),
        ("system", "SystemAssigned".into_expr(), &["/id"], false),
        ("unknown", kind.clone(), &["/id"], false),
        ("unknown_alone", kind, &[], true),
    ];
    for (name, kind, ids, is_block) in cases {
        let handle = stack.add(name, with(kind, ids));
        stack.output(name, handle.identity().principal_id());
        let written = resource(&stack, name);
        assert_eq!(written.get("identity").is_some(), is_block, "{name}");
        assert_eq!(
            written["body"].get("identity").is_none(),
            is_block,
            "{name}"
        );
        assert_eq!(
            written["response_export_values"],
            json!(["identity.principalId"])
        );
    }
    assert_eq!(
        resource(&stack, "unspaced")["body"]["identity"]["type"],
        "SystemAssigned,UserAssigned"
    );
}

#[test]
fn a_warning_about_lost_settings_moves_nothing() {
    let stack_with = |is_set_twice: bool| {
        let mut cluster = ManagedCluster::builder()
            .name("shop")
            .parent_id(GROUP)
            .location("x");
        if is_set_twice {
            cluster = cluster
                .identity_with(|it| it.delegated_resources(Empty))
                .properties_with(|p| p.kubernetes_version("1"));
        }
        let cluster = cluster
            .identity_with(|it| it.r#type(Type::SystemAssigned))
            .properties_with(|p| {
                p.dns_prefix("shop")
                    .service_principal_profile_with(|it| it.client_id("app").secret("key"))
            });
        let mut stack = Stack::new();
        stack.add("cluster", cluster);
        stack
    };
    let (once, twice) = (stack_with(false), stack_with(true));
    assert_eq!(twice.to_hcl().unwrap(), once.to_hcl().unwrap());
    let names: Vec<_> = twice.warnings().iter().map(|it| it.name()).collect();
    assert_eq!(names, ["lost-settings"; 2]);
}

#[test]
fn a_field_that_is_read_in_a_huge_expression_is_exported() {
    let mut stack = Stack::new();
    let app = stack.add("app", identity_in(GROUP, "app"));
    let mut value = app.properties().client_id();
    for _ in 0..60 {
        value = conditional(value.equals(""), "none", &value);
    }
    stack.output("client", value);
    assert_eq!(
        resource(&stack, "app")["response_export_values"],
        json!(["properties.clientId"])
    );
}

#[test]
fn the_provider_is_required_and_can_be_configured() {
    let mut stack = Stack::new();
    let endpoint = map! { "resource_manager_endpoint" => "https://arm.example.com" };
    stack.provider(Provider::builder().use_oidc(true).endpoint([endpoint]));
    stack.add("group", ResourceGroup::builder().name("g").location("x"));
    let hcl = stack.to_hcl().unwrap();
    for expected in [
        "\"Azure/azapi\"",
        "\"~> 2.5\"",
        "use_oidc = true",
        "endpoint = [",
    ] {
        assert!(hcl.contains(expected), "{expected} is not in {hcl}");
    }
    assert_eq!(
        resource(&stack, "group"),
        json!({
            "type": "Microsoft.Resources/resourceGroups@2024-03-01", "name": "g", "location": "x",
        })
    );
}

#[test]
fn what_azapi_cannot_express_is_refused_with_its_field() {
    let parameter = Template::new().parameter("p", Parameter::<String>::new());
    let mut stack = Stack::new();
    stack.add("a", identity("a"));
    stack.add("b", secret(GROUP, "x"));
    stack.add("c", identity_in(GROUP, "x/y"));
    let network = |prefix: Expr<String>| {
        let network = VirtualNetwork::builder().name("n").parent_id(GROUP);
        network.properties_with(|p| p.address_space_with(|a| a.address_prefixes([prefix])))
    };
    stack.add("d", network(functions::cidr_subnet("10.0.0.0/8", 16, 1)));
    stack.add("e", network(parameter));
    stack.add("f", Identity::builder().parent_id(GROUP));
    stack.existing::<Vault>("g", GROUP);

    let error = stack.to_hcl().unwrap_err();
    let found: Vec<String> = error.problems().iter().map(ToString::to_string).collect();
    let prefix = "properties.addressSpace.addressPrefixes[0]: ";
    let expected = [
        ("a", "parent_id: a stack has no scope of its own"),
        (
            "b",
            "parent_id: expected the ID of a `Microsoft.KeyVault/vaults`",
        ),
        ("c", "name: give the resource's own name"),
        ("d", prefix),
        ("e", prefix),
        ("f", "Azure makes resources of this type itself"),
        ("g", "expected the ID of a `Microsoft.KeyVault/vaults`"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (name, text) in expected {
        let subject = format!("azapi_resource.{name}: ");
        let says = |it: &String| it.contains(&subject) && it.contains(text);
        assert!(found.iter().any(says), "no {subject}{text} in {found:#?}");
    }
}

#[test]
fn a_stack_s_value_is_refused_in_a_template() {
    let mut stack = Stack::new();
    let app = stack.add("app", identity_in(GROUP, "app"));
    let mut template = Template::new();
    let vault = functions::resource_id::<Vault>(["v"]);
    template.add("secret", secret(vault, app.properties().client_id()));
    let error = template.to_json().unwrap_err().to_string();
    assert!(
        error.contains("resources.secret: properties.value: this comes from a Terraform"),
        "{error}"
    );
}
