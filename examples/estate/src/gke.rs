//! A cluster with private nodes, in two pools.

use ironform::prelude::*;
use ironform::terraform::OutputRef;
use ironform_provider_google::{
    container_cluster::ContainerCluster, container_node_pool::ContainerNodePool,
    project_iam_member::ProjectIamMember, service_account::ServiceAccount,
};

use crate::environment::{Environment, REGION};
use crate::network::{Network, POD_RANGE, SERVICE_RANGE};

pub struct Cluster {
    pub stack: Stack,
    pub endpoint: OutputRef<String>,
    pub certificate: OutputRef<String>,
}

struct Pool {
    name: &'static str,
    machine_type: &'static str,
    most_nodes: i64,
    is_spot: bool,
}

pub fn stack(environment: &Environment, network: &Network) -> Cluster {
    let mut stack = environment.stack("gke");
    let upstream = stack.remote_state("network", &network.stack);
    let cluster = stack.add(
        "main",
        ContainerCluster::builder()
            .name("shop")
            .location(REGION)
            .network(upstream.get(&network.network))
            .subnetwork(upstream.get(&network.subnetwork))
            .initial_node_count(1)
            .remove_default_node_pool(true)
            .deletion_protection(environment.is_production)
            .release_channel_with(|c| c.channel("REGULAR"))
            .private_cluster_config_with(|p| p.enable_private_nodes(true))
            .ip_allocation_policy_with(|p| {
                p.cluster_secondary_range_name(POD_RANGE)
                    .services_secondary_range_name(SERVICE_RANGE)
            })
            .workload_identity_config_with(|w| {
                w.workload_pool(format!("{}.svc.id.goog", environment.project))
            }),
    );

    let web = Pool {
        name: "web",
        machine_type: "e2-standard-4",
        most_nodes: if environment.is_production { 10 } else { 2 },
        is_spot: !environment.is_production,
    };
    let batch = Pool {
        name: "batch",
        machine_type: "e2-highmem-4",
        most_nodes: 3,
        is_spot: true,
    };
    for pool in [web, batch] {
        // The scope gives `google_service_account.web_nodes`, then `….batch_nodes`.
        stack.scoped(pool.name, |stack| {
            add_pool(stack, environment, &cluster, &pool)
        });
    }

    let certificate = cluster.master_auth().cluster_ca_certificate();
    Cluster {
        endpoint: stack.output("endpoint", cluster.endpoint()),
        certificate: stack.output("certificate", certificate),
        stack,
    }
}

fn add_pool(
    stack: &mut Stack,
    environment: &Environment,
    cluster: &Ref<ContainerCluster>,
    pool: &Pool,
) {
    let account = ServiceAccount::builder().account_id(format!("gke-{}-nodes", pool.name));
    let account = stack.add("nodes", account);
    stack.add(
        "nodes",
        ProjectIamMember::builder()
            .project(environment.project)
            .role("roles/container.defaultNodeServiceAccount")
            .member(account.member()),
    );
    stack.add(
        "nodes",
        ContainerNodePool::builder()
            .name(pool.name)
            .cluster(cluster.id())
            .autoscaling_with(|a| {
                a.total_min_node_count(1)
                    .total_max_node_count(pool.most_nodes)
            })
            .node_config_with(|n| {
                n.machine_type(pool.machine_type)
                    .disk_size_gb(50)
                    .spot(pool.is_spot)
                    .service_account(account.email())
                    .oauth_scopes(["https://www.googleapis.com/auth/cloud-platform"])
            }),
    );
}
