//! What a template has only at one scope, or only in one place.

use ironform::arm::{self, Parameter, Template, functions};
use ironform::prelude::*;
use ironform_azure::authorization::v2022_04_01::role_assignments::RoleAssignment;
use ironform_azure::authorization::v2022_04_01::role_definitions::RoleDefinition;
use ironform_azure::key_vault::v2023_07_01::vaults::Vault;
use ironform_azure::kubernetes_runtime::v2024_03_01::services::Service;
use ironform_azure::resources::v2024_03_01::resource_groups::ResourceGroup;

use super::templates::{assert_problems, written, written_with_warnings};
use super::{GROUP, identity, identity_in};

fn call<T: ironform::Type>(name: &str) -> Expr<T> {
    functions::call(name, Empty)
}

#[test]
fn a_subscription_has_no_resource_group() {
    let mut template = Template::for_subscription();
    let location = functions::resource_group().location();
    template.add(
        "group",
        ResourceGroup::builder().name("shop").location(&location),
    );
    let variable = template.variable("where", &location);
    template.output("where", variable);
    template.parameter("where", Parameter::<String>::new().default(&location));
    template.output("called", call::<Dynamic>("RESOURCEGROUP").attribute("id"));
    let mut nested = identity_in(GROUP, "app");
    nested.location.set(location);
    template.add("nested", nested);
    template.add(
        "parent",
        identity_in(functions::resource_group().id(), "other"),
    );
    let none = "a subscription's template has no `resourceGroup()`";
    assert_problems(
        &template,
        &[
            &format!("resources.group: location: {none}"),
            &format!("variables.where: {none}"),
            &format!("parameters.where: defaultValue: {none}"),
            &format!("outputs.called: {none}"),
            &format!("resources.nested: location: {none}"),
            &format!("resources.parent: parent_id: {none}"),
        ],
    );
}

#[test]
fn an_id_in_the_own_group_needs_a_group() {
    let mut template = Template::for_subscription();
    template.output("role", functions::resource_id::<RoleDefinition>(["r"]));
    template.output("group", functions::resource_id::<ResourceGroup>(["g"]));
    assert_eq!(
        written(&template)["outputs"]["role"]["value"],
        "[resourceId('Microsoft.Authorization/roleDefinitions', 'r')]"
    );

    let vault = functions::resource_id::<Vault>(["v"]);
    template.output("vault", template!("{}/secrets", vault));
    template.existing::<Vault>("typed", vault);
    let called = functions::call::<String>("resourceId", ["Microsoft.KeyVault/vaults", "v"]);
    let called = template.variable("called", called);
    template.existing::<Vault>("called", called);
    let own = "this is the ID of a resource in the template's own resource group";
    assert_problems(
        &template,
        &[
            &format!("outputs.vault: {own}"),
            &format!("resources.typed: id: {own}"),
            &format!("resources.called: id: {own}"),
        ],
    );
}

#[test]
fn a_resource_group_s_deployment_has_no_location() {
    let mut template = Template::new();
    template.output("name", functions::deployment().name());
    let location = Parameter::<String>::new().default(functions::deployment().location());
    template.parameter("where", location);
    let deployment = template.variable("deployment", call::<Dynamic>("deployment"));
    template.output("where", deployment.get("location"));
    template.output("above", call::<Dynamic>("managementGroup"));
    assert_problems(
        &template,
        &[
            "parameters.where: defaultValue: a deployment to a resource group has no location",
            "outputs.where: a deployment to a resource group has no location",
            "outputs.above: only a management group's template has `managementGroup()`",
        ],
    );
}

#[test]
fn what_may_never_be_evaluated_or_used_only_warns() {
    let mut template = Template::new();
    let wide = template.parameter("wide", Parameter::<bool>::new());
    template.output(
        "where",
        conditional(wide, functions::deployment().location(), "westeurope"),
    );
    template.output("vault", functions::subscription_resource_id::<Vault>(["v"]));
    let warnings = [
        "doubtful-scope outputs.where: a deployment to a resource group has no location",
        "doubtful-scope outputs.vault: a `Microsoft.KeyVault/vaults` is in a resource group",
    ];
    assert_eq!(
        written_with_warnings(&template, &warnings)["outputs"]["where"]["value"],
        "[if(parameters('wide'), deployment().location, 'westeurope')]"
    );
}

#[test]
fn some_functions_belong_in_a_default_or_a_loop() {
    let mut template = Template::new();
    template.parameter(
        "now",
        Parameter::<String>::new().default(call::<String>("utcNow")),
    );
    let name = || template!("app-{}", call::<i64>("copyIndex"));
    template.add("apps", arm::copy(2, |_| identity(name())));
    assert_eq!(
        written(&template)["parameters"]["now"]["defaultValue"],
        "[utcNow()]"
    );

    template.variable("now", call::<String>("utcNow"));
    template.add("random", identity(call::<String>("newGuid")));
    template.add("single", identity(name()));
    assert_problems(
        &template,
        &[
            "variables.now: ARM has `utcNow` only in a parameter's default",
            "resources.random: name: ARM has `newGuid` only in a parameter's default",
            "resources.single: name: ARM has `copyIndex` only inside a loop",
        ],
    );
}

#[test]
fn an_extension_with_no_parent_warns_unless_it_suits_a_whole_group() {
    let mut template = Template::new();
    let role = RoleAssignment::builder().name("r");
    template.add(
        "role",
        role.properties_with(|p| p.role_definition_id("d").principal_id("p")),
    );
    let meant = Service::builder().name("storageclass");
    template.add("meant", meant.parent_id(functions::resource_group().id()));
    template.add("forgotten", Service::builder().name("networking"));
    let warning = "doubtful-scope resources.forgotten: parent_id: this type extends another";
    written_with_warnings(&template, &[warning]);

    let mut stack = Stack::new();
    stack.add("forgotten", Service::builder().name("networking"));
    assert_eq!(
        stack.to_hcl().unwrap_err().problems()[0].path(),
        "parent_id"
    );
}
