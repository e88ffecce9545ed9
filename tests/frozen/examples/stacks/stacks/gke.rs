//! A private GKE cluster, and a workload on it.

use ironform::prelude::*;
use ironform::terraform::{declare, functions::base64decode};
use ironform_provider_google::{
    self as google, compute_network::ComputeNetwork, compute_subnetwork::ComputeSubnetwork,
    container_cluster::ContainerCluster, container_node_pool::ContainerNodePool,
    data::client_config::ClientConfig, service_account::ServiceAccount,
};
use ironform_provider_kubernetes::{
    self as kubernetes, deployment_v1::DeploymentV1, namespace_v1::NamespaceV1,
};

pub fn stack() -> Stack {
    let mut stack = Stack::new();
    let cluster = cluster(&mut stack);
    let pool = node_pool(&mut stack, &cluster);
    workload(&mut stack, &cluster, &pool);

    let certificate = cluster.master_auth().cluster_ca_certificate();
    let name = Output::new(cluster.name()).description("Name of the cluster");
    stack.output("cluster_name", name);
    stack.output("endpoint", cluster.endpoint());
    stack.output(
        "private_endpoint",
        cluster.private_cluster_config().private_endpoint(),
    );
    stack.output("ca_certificate", Output::new(certificate).sensitive());
    stack
}

fn cluster(stack: &mut Stack) -> Ref<ContainerCluster> {
    let text = Variable::<String>::new;
    let project = stack.variable(
        "project_id",
        text().description("Project that owns the cluster"),
    );
    let region = stack.variable("region", text().default("europe-west1"));
    let admin_cidr = stack.variable("admin_cidr", text().default("203.0.113.0/24"));
    stack.provider(
        google::Provider::builder()
            .project(&project)
            .region(&region),
    );

    let vpc = ComputeNetwork::builder()
        .name("prod-vpc")
        .auto_create_subnetworks(false)
        .routing_mode("REGIONAL");
    let vpc = stack.add("vpc", vpc);
    let nodes = ComputeSubnetwork::builder()
        .name("prod-nodes")
        .region(&region)
        .network(vpc.id())
        .ip_cidr_range("10.10.0.0/20")
        .private_ip_google_access(true)
        .secondary_ip_range_with(|r| r.range_name("pods").ip_cidr_range("10.20.0.0/16"))
        .secondary_ip_range_with(|r| r.range_name("services").ip_cidr_range("10.30.0.0/20"));
    let nodes = stack.add("nodes", nodes);

    let primary = ContainerCluster::builder()
        .name("prod")
        .location(&region)
        .network(vpc.id())
        .subnetwork(nodes.id())
        .remove_default_node_pool(true)
        .initial_node_count(1)
        .deletion_protection(false)
        .networking_mode("VPC_NATIVE")
        .datapath_provider("ADVANCED_DATAPATH")
        .resource_labels([("env", "prod"), ("cost-center", "platform")])
        .ip_allocation_policy_with(|p| {
            p.cluster_secondary_range_name(nodes.secondary_ip_range().at(0).range_name())
                .services_secondary_range_name(nodes.secondary_ip_range().at(1).range_name())
        })
        .private_cluster_config_with(|p| {
            p.enable_private_nodes(true)
                .enable_private_endpoint(false)
                .master_ipv4_cidr_block("172.16.0.0/28")
                .master_global_access_config_with(|g| g.enabled(true))
        })
        .master_authorized_networks_config_with(|n| {
            n.cidr_blocks_with(|b| b.cidr_block(admin_cidr).display_name("office"))
        })
        .master_auth_with(|a| {
            a.client_certificate_config_with(|c| c.issue_client_certificate(false))
        })
        .release_channel_with(|c| c.channel("REGULAR"))
        .workload_identity_config_with(|w| w.workload_pool(template!("{}.svc.id.goog", project)))
        .addons_config_with(|a| {
            a.http_load_balancing_with(|h| h.disabled(false))
                .gce_persistent_disk_csi_driver_config_with(|c| c.enabled(true))
        })
        .logging_config_with(|l| l.enable_components(["SYSTEM_COMPONENTS", "WORKLOADS"]))
        .maintenance_policy_with(|m| {
            m.recurring_window_with(|w| {
                w.start_time("2025-01-04T02:00:00Z")
                    .end_time("2025-01-04T08:00:00Z")
                    .recurrence("FREQ=WEEKLY;BYDAY=SA,SU")
            })
            .maintenance_exclusion_with(|e| {
                e.exclusion_name("year-end")
                    .start_time("2025-12-20T00:00:00Z")
                    .end_time("2026-01-05T00:00:00Z")
                    .exclusion_options_with(|o| o.scope("NO_UPGRADES"))
            })
        })
        .timeouts_with(|t| t.create("45m").update("60m").delete("30m"));
    stack.add(
        "primary",
        declare(primary)
            .ignore_changes(|cluster| cluster.initial_node_count())
            .ignore_changes(|cluster| cluster.node_config()),
    )
}

fn node_pool(stack: &mut Stack, cluster: &Ref<ContainerCluster>) -> Ref<ContainerNodePool> {
    let max_nodes = Variable::<Number>::new()
        .default(5)
        .validation(|nodes| nodes.at_least(1), "max_nodes must be at least 1.");
    let max_nodes = stack.variable("max_nodes", max_nodes);
    let account = ServiceAccount::builder()
        .account_id("prod-gke-nodes")
        .display_name("GKE nodes");
    let account = stack.add("node_sa", account);

    let general = ContainerNodePool::builder()
        .name("general")
        .cluster(cluster.id())
        .initial_node_count(1)
        .autoscaling_with(|a| a.min_node_count(1).max_node_count(max_nodes))
        .management_with(|m| m.auto_repair(true).auto_upgrade(true))
        .upgrade_settings_with(|u| u.max_surge(1).max_unavailable(0))
        .node_config_with(|n| {
            n.machine_type("e2-standard-4")
                .disk_size_gb(100)
                .service_account(account.email())
                .oauth_scopes(["https://www.googleapis.com/auth/cloud-platform"])
                .labels([("pool", "general")])
                .metadata([("disable-legacy-endpoints", "true")])
                .workload_metadata_config_with(|w| w.mode("GKE_METADATA"))
                .shielded_instance_config_with(|s| s.enable_secure_boot(true))
        });
    stack.add(
        "general",
        declare(general)
            .ignore_changes(|pool| pool.initial_node_count())
            .ignore_changes(|pool| pool.node_config().labels()),
    )
}

fn workload(stack: &mut Stack, cluster: &Ref<ContainerCluster>, pool: &Ref<ContainerNodePool>) {
    let client = stack.add("current", ClientConfig::builder());
    stack.provider(
        kubernetes::Provider::builder()
            .host(template!("https://{}", cluster.endpoint()))
            .token(client.access_token())
            .cluster_ca_certificate(base64decode(cluster.master_auth().cluster_ca_certificate())),
    );
    let apps = NamespaceV1::builder().metadata_with(|m| m.name("apps"));
    let apps = stack.add("apps", declare(apps).depends_on(pool));

    let labels = [("app.kubernetes.io/name", "hello")];
    let hello = DeploymentV1::builder()
        .metadata_with(|m| {
            m.name("hello")
                .namespace(apps.metadata().name())
                .labels(labels)
        })
        .spec_with(|s| {
            s.replicas("2")
                .selector_with(|s| s.match_labels(labels))
                .template_with(|t| {
                    t.metadata_with(|m| m.labels(labels)).spec_with(|p| {
                        p.container_with(|c| {
                            c.name("hello")
                                .image("nginx:1.27")
                                .port_with(|p| p.container_port(80))
                                .env_with(|e| e.name("CLUSTER").value(cluster.name()))
                                .resources_with(|r| {
                                    r.requests([("cpu", "100m"), ("memory", "128Mi")])
                                        .limits([("memory", "256Mi")])
                                })
                        })
                    })
                })
        });
    stack.add("hello", hello);
}
