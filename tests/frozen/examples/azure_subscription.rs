//! A subscription's ARM template: a resource group, a loop, a condition and an existing resource.

use ironform::arm::{self, Parameter, Template, functions};
use ironform::prelude::*;
use ironform_azure::key_vault::v2023_07_01::vaults::Vault;
use ironform_azure::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;
use ironform_azure::network::v2024_01_01::models::Subnet;
use ironform_azure::network::v2024_01_01::virtual_networks::VirtualNetwork;
use ironform_azure::resources::v2024_03_01::resource_groups::ResourceGroup;

pub(crate) fn template() -> Template {
    let mut template = Template::for_subscription();
    let location = Parameter::<String>::new().default(functions::deployment().location());
    let location = template.parameter("location", location);
    let teams = Parameter::<List<String>>::new().min_length(1);
    let teams = template.parameter("teams", teams.description("One identity and subnet each"));
    let private = template.parameter("private", Parameter::<bool>::new().default(true));
    let vault_id = template.parameter("vaultId", Parameter::<String>::new());

    let group = ResourceGroup::builder().name("teams").location(&location);
    let group = template.add("group", group);

    let identity = |_, team| {
        UserAssignedIdentity::builder()
            .name(template!("team-{}", functions::to_lower(team)))
            .parent_id(group.id())
            .location(&location)
    };
    let identities = template.add("identities", arm::for_each(&teams, identity).batch_size(2));

    let subnets = functions::map(functions::range(0, functions::length(&teams)), |index| {
        let prefix = functions::cidr_subnet("10.8.0.0/16", 24, &index);
        Subnet::builder()
            .name(teams.at(&index))
            .properties_with(|p| p.address_prefix(prefix))
    });
    let network = VirtualNetwork::builder()
        .name("teams")
        .parent_id(group.id())
        .location(&location)
        .properties_with(|p| {
            p.address_space_with(|a| a.address_prefixes(["10.8.0.0/16"]))
                .subnets(subnets)
        });
    let network = template.add("network", arm::when(&private, network));

    let router = UserAssignedIdentity::builder()
        .name("router")
        .parent_id(group.id())
        .location(&location);
    template.add(
        "router",
        arm::after(&network, arm::after(&identities, router)),
    );

    let vault = template.existing::<Vault>("vault", &vault_id);
    template.output("vaultUri", vault.properties().vault_uri());
    template.output("firstClient", identities.at(0).properties().client_id());
    template
}

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    template().write(out.join("azuredeploy.json"))
}
