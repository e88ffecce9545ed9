//! An AKS cluster with its network, identity and key vault, as an ARM template and for azapi.

use ironform::arm::{Parameter, Template, functions};
use ironform::azure::{Provider, identities};
use ironform::prelude::*;
use ironform_azure::authorization::v2022_04_01::{
    role_assignments::RoleAssignment, role_definitions::RoleDefinition,
};
use ironform_azure::container_service::v2024_02_01::managed_clusters::{
    ManagedCluster, agent_pools::AgentPool,
};
use ironform_azure::container_service::v2024_02_01::models::managed_cluster_identity;
use ironform_azure::key_vault::v2023_07_01::models::sku;
use ironform_azure::key_vault::v2023_07_01::vaults::{Vault, secrets::Secret};
use ironform_azure::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;
use ironform_azure::network::v2024_01_01::virtual_networks::{VirtualNetwork, subnets::Subnet};

/// The built-in role Key Vault Secrets User.
const SECRETS_USER: &str = "4633458b-17de-408a-b874-0445c86b69e6";

/// What each target supplies in its own way.
struct Inputs {
    group: Expr<String>,
    location: Expr<String>,
    tenant: Expr<String>,
    password: Expr<String>,
    role: Expr<String>,
}

impl Inputs {
    fn network(&self) -> VirtualNetwork {
        VirtualNetwork::builder()
            .name("shop")
            .parent_id(&self.group)
            .location(&self.location)
            .tags([("stage", "[test]")])
            .properties_with(|p| p.address_space_with(|a| a.address_prefixes(["10.8.0.0/16"])))
            .build()
    }

    fn identity(&self) -> UserAssignedIdentity {
        UserAssignedIdentity::builder()
            .name("shop")
            .parent_id(&self.group)
            .location(&self.location)
            .build()
    }

    fn cluster(&self, identity: &Ref<UserAssignedIdentity>, nodes: &Ref<Subnet>) -> ManagedCluster {
        ManagedCluster::builder()
            .name("shop")
            .parent_id(&self.group)
            .location(&self.location)
            .identity_with(|i| {
                i.r#type(managed_cluster_identity::Type::UserAssigned)
                    .user_assigned_identities(identities([identity.id()]))
            })
            .properties_with(|p| {
                p.dns_prefix("shop").agent_pool_profiles_with(|pool| {
                    pool.name("system")
                        .mode("System")
                        .count(2)
                        .vm_size("Standard_D2s_v5")
                        .vnet_subnet_id(nodes.id())
                })
            })
            .build()
    }

    fn vault(&self) -> Vault {
        Vault::builder()
            .name("shop-secrets")
            .parent_id(&self.group)
            .location(&self.location)
            .properties_with(|p| {
                p.tenant_id(&self.tenant)
                    .sku_with(|s| s.family("A").name(sku::Name::Standard))
                    .enable_rbac_authorization(true)
            })
            .build()
    }

    fn secret(&self, vault: &Ref<Vault>) -> Secret {
        Secret::builder()
            .name("database")
            .parent_id(vault.id())
            .properties_with(|p| p.content_type("password").value(&self.password))
            .build()
    }
}

fn subnet(network: &Ref<VirtualNetwork>) -> Subnet {
    Subnet::builder()
        .name("nodes")
        .parent_id(network.id())
        .properties_with(|p| p.address_prefix("10.8.0.0/20"))
        .build()
}

fn spot_pool(cluster: &Ref<ManagedCluster>, nodes: &Ref<Subnet>) -> AgentPool {
    AgentPool::builder()
        .name("spot")
        .parent_id(cluster.id())
        .properties_with(|p| {
            p.count(3)
                .vm_size("Standard_D4s_v5")
                .scale_set_priority("Spot")
                .spot_max_price(0.05)
                .vnet_subnet_id(nodes.id())
        })
        .build()
}

fn access(
    role: &Expr<String>,
    identity: &Ref<UserAssignedIdentity>,
    vault: &Ref<Vault>,
) -> RoleAssignment {
    RoleAssignment::builder()
        .name("0b1f6471-1bf0-4dda-aec3-cb9272f09590")
        .parent_id(vault.id())
        .properties_with(|p| {
            p.role_definition_id(role)
                .principal_id(identity.properties().principal_id())
                .principal_type("ServicePrincipal")
        })
        .build()
}

/// A template and a stack take the same calls.
macro_rules! describe {
    ($target:ident, $inputs:ident) => {
        let network = $target.add("network", $inputs.network());
        let nodes = $target.add("nodes", subnet(&network));
        let identity = $target.add("identity", $inputs.identity());
        let cluster = $target.add("cluster", $inputs.cluster(&identity, &nodes));
        $target.add("spot", spot_pool(&cluster, &nodes));
        let vault = $target.add("vault", $inputs.vault());
        $target.add("secret", $inputs.secret(&vault));
        $target.add("access", access(&$inputs.role, &identity, &vault));
        $target.output("api", template!("https://{}", cluster.properties().fqdn()));
    };
}

pub(crate) fn template() -> Template {
    let mut template = Template::new();
    let group = functions::resource_group();
    let inputs = Inputs {
        group: group.id(),
        location: template.parameter("location", Parameter::new().default(group.location())),
        tenant: functions::subscription().tenant_id(),
        password: template.parameter("password", Parameter::new().secure()),
        role: functions::subscription_resource_id::<RoleDefinition>([SECRETS_USER]),
    };
    describe!(template, inputs);
    template
}

pub(crate) fn stack() -> Stack {
    let mut stack = Stack::new();
    let subscription: Expr<String> = stack.variable("subscription", Variable::new());
    let inputs = Inputs {
        group: stack.variable("group", Variable::new()),
        location: stack.variable("location", Variable::new()),
        tenant: stack.variable("tenant", Variable::new()),
        password: stack.variable("password", Variable::new().sensitive()),
        role: template!(
            "/subscriptions/{}/providers/Microsoft.Authorization/roleDefinitions/{}",
            subscription,
            SECRETS_USER
        ),
    };
    stack.provider(Provider::builder().subscription_id(&subscription));
    describe!(stack, inputs);
    stack
}

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    template().write(out.join("azuredeploy.json"))?;
    let stack = stack();
    stack.write_hcl(out.join("hcl"))?;
    stack.write_json(out.join("json"))
}
