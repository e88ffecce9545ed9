//! What leaves a nested deployment, and how `dependsOn` names one or a loop.

use ironform::arm::{self, Parameter, Template};
use ironform::prelude::*;
use ironform_azure::resources::v2024_03_01::resource_groups::ResourceGroup;
use serde_json::{Value, json};

use super::templates::{assert_problems, written, written_with_warnings};
use super::{GROUP, identity, identity_in, secret};

const STATE: &str = "reference(resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', \
                     'app'), '2023-01-31', 'full')";

fn inner_outputs(written: &Value) -> &Value {
    &written["resources"][0]["properties"]["template"]["outputs"]
}

#[test]
fn only_the_fields_that_are_read_leave() {
    let mut template = Template::for_subscription();
    let key = template.parameter("key", Parameter::<String>::new());
    let app = template.add("app", identity_in(GROUP, "app"));
    template.output("set", [app.id(), app.name(), app.location()]);
    assert_eq!(inner_outputs(&written(&template)), &Value::Null);

    template.output("client", app.properties().client_id());
    template.output("created", app.system_data().created_at());
    template.output("system", app.system_data());
    template.output("tag", app.tags().get(&key));
    // Azure's answer may lack a field that is read only under a condition.
    template.output(
        "tenant",
        conditional(key.equals(""), app.properties().tenant_id(), ""),
    );
    let fields = json!({
        "properties": {
            "clientId": format!("[{STATE}.properties.clientId]"),
            "tenantId": format!("[tryGet({STATE}.properties, 'tenantId')]"),
        },
        "systemData": format!("[{STATE}.systemData]"),
        "tags": format!("[{STATE}.tags]"),
    });
    assert_eq!(
        inner_outputs(&written(&template)),
        &json!({"resource": {"type": "object", "value": fields}})
    );
}

#[test]
fn a_secret_does_not_leave() {
    let vault = format!("{GROUP}/providers/Microsoft.KeyVault/vaults/v");
    let mut template = Template::for_subscription();
    let key = template.parameter("key", Parameter::<String>::new().secure());
    let app = template.add("app", identity_in(GROUP, "app"));
    // An ordinary field may leave, to be given to a secret one.
    let stored = template.add("stored", secret(&vault, app.properties().client_id()));
    let mut given = secret(&vault, key);
    given.name.set("given");
    let given = template.add("given", given);
    template.output("given", given.properties().value());
    template.output("uri", stored.properties().secret_uri());
    assert_eq!(
        written(&template)["outputs"]["given"],
        json!({"type": "securestring", "value": "[parameters('key')]"})
    );

    template.output("around", given.properties());
    written_with_warnings(
        &template,
        &["secret-in-history outputs.around: this leaves"],
    );

    let mut unset = secret(&vault, "");
    unset.name.set("unset");
    unset.properties.edit(|p| p.value.unset());
    let unset = template.add("unset", unset);
    template.output("read", unset.properties().value());
    assert_problems(
        &template,
        &["outputs.read: this secret would leave a nested deployment"],
    );
}

#[test]
fn a_deployment_that_shares_its_name_gets_another() {
    let deployment_name = |group_name: &str| {
        let mut template = Template::for_subscription();
        let name = template.parameter("group", Parameter::<String>::new().default(group_name));
        let group = template.add("group", ResourceGroup::builder().name(name).location("x"));
        let shop = template.add("shop", identity_in(GROUP, "app"));
        template.add("next", arm::after(&shop, identity_in(group.id(), "next")));
        template.output("client", shop.properties().client_id());
        let written = written(&template);
        let name = written["resources"][1]["name"].as_str().unwrap();
        assert_eq!(written["resources"][2]["dependsOn"][1], name);
        let read = written["outputs"]["client"]["value"].as_str().unwrap();
        assert!(read.contains(&format!("deployments', '{name}')")), "{read}");
        name.to_owned()
    };
    assert_eq!(deployment_name("other"), "shop");
    assert_eq!(deployment_name("Shop"), "shop-deployment");
}

#[test]
fn a_loop_that_shares_its_name_gets_another() {
    let loop_name = |name: &str, other: &str| {
        let mut template = Template::new();
        let apps = arm::for_each(["web", "api"], |_, it| identity(it));
        let apps = template.add(name, apps);
        template.add(
            "numbered",
            arm::copy(2, |i| identity(template!("app{}", i))),
        );
        template.add("other", arm::after(&apps, identity(other)));
        let resources = written(&template)["resources"].take();
        assert_eq!(resources[2]["dependsOn"][0], resources[0]["copy"]["name"]);
        resources[0]["copy"]["name"].clone()
    };
    assert_eq!(loop_name("apps", "other"), "apps");
    assert_eq!(loop_name("apps", "apps"), "apps-loop");
    assert_eq!(loop_name("app1", "other"), "app1-loop");
    assert_eq!(loop_name("web", "web-loop"), "web-loop_");
}
