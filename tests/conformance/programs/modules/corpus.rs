//! Typed calls of the corpus's modules. `network.tf` and `storage.tf` have the same calls in HCL.

use corpus_google::compute_network::ComputeNetwork;
use ironform::prelude::*;
use ironform::terraform::for_each;
use ironform_module_cloud_storage::CloudStorage;
use ironform_module_deployment::Deployment;
use ironform_module_kes_ai_ml_gke_ray_gke_autopilot::KesAiMlGkeRayGkeAutopilot;
use ironform_module_kes_demos_vit_training_example_gke_standard::KesDemosVitTrainingExampleGkeStandard;
use ironform_module_network_firewall_rules::NetworkFirewallRules;
use ironform_module_network_routes::NetworkRoutes;
use ironform_module_network_subnets::{NetworkSubnets, SecondaryRanges};
use ironform_module_pubsub::Pubsub;
use ironform_module_simple_bucket::SimpleBucket;

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).expect("a folder"));
    network().write_hcl(out.join("network"))?;
    storage().write_json(out.join("storage"))?;
    clusters().write_hcl(out.join("clusters"))
}

fn network() -> Stack {
    let mut stack = Stack::new();
    stack.require_provider("kubernetes", "hashicorp/kubernetes", "PINNED-kubernetes");
    let main = stack.add("main", ComputeNetwork::builder().name("main"));

    let pods = SecondaryRanges::builder().range_name("pods").ip_cidr_range("10.1.0.0/16");
    let subnets = NetworkSubnets::builder()
        .project_id("demo")
        .network_name(main.name())
        .subnets_with(|it| {
            let it = it.subnet_name("a").subnet_ip("10.0.0.0/24");
            it.subnet_region("us-east1").subnet_flow_logs("true")
        })
        .subnets_with(|it| it.subnet_name("b").subnet_ip("10.0.1.0/24").subnet_region("us-east1"))
        .secondary_ranges([("a", [pods])]);
    let subnets = stack.add("subnets", subnets);

    let range: Expr<String> = subnets.subnets().get("us-east1/a").ip_cidr_range();
    let rules = NetworkFirewallRules::builder()
        .project_id("demo")
        .network_name(main.name())
        .rules_with(|it| it.name("old").ranges([&range]).allow_with(|it| it.protocol("icmp")))
        .ingress_rules_with(|it| {
            (it.name("web").source_ranges([&range]).priority(900))
                .allow_with(|it| it.protocol("tcp").ports(["80", "443"]))
                .log_config_with(|it| it.metadata("INCLUDE_ALL_METADATA"))
        });
    let rules = stack.add("rules", rules);

    let internet = [("name", "out"), ("destination_range", "0.0.0.0/0"), ("next_hop_internet", "true")];
    let routes = NetworkRoutes::builder().project_id("demo").network_name(main.name());
    let routes = stack.add("routes", routes.routes([internet]));

    let topics = for_each(["orders", "refunds"], |topic, _| {
        (Pubsub::builder().project_id("demo").topic(&topic))
            .topic_labels([("team", "shop")])
            .pull_subscriptions([[("name", template!("{}-pull", topic))]])
    });
    let topics = stack.add("topics", topics.depends_on(&routes));

    let web = Deployment::builder().name("web").image("nginx");
    let web = stack.add("web", web.env([("TOPIC", topics.get("orders").topic())]));

    stack.output("network-subnets", subnets);
    stack.output("network-firewall-rules", rules);
    stack.output("network-routes", routes);
    stack.output("pubsub", topics.get("orders"));
    stack.output("deployment", web);
    stack
}

fn storage() -> Stack {
    let mut stack = Stack::new();
    stack.require_provider("google", "hashicorp/google", "7.33.0");
    let buckets = CloudStorage::builder()
        .project_id("demo")
        .names(["logs", "data"])
        .prefix("acme")
        .versioning([("data", true)])
        .folders([("data", ["in", "out"])])
        .set_viewer_roles(true)
        .viewers(["group:all@example.com"])
        .website_with(|it| it.main_page_suffix("index.html"))
        .lifecycle_rules_with(|it| {
            it.action_with(|it| it.r#type("Delete")).condition_with(|it| it.age(30))
        });
    let buckets = stack.add("buckets", buckets);
    let single = (SimpleBucket::builder().project_id("demo").name("acme-single"))
        .location(buckets.bucket().location())
        .log_bucket(buckets.names().get("logs"))
        .encryption_with(|it| it.default_kms_key_name(Null))
        .retention_policy_with(|it| it.retention_period(60))
        .iam_members_with(|it| it.role("roles/storage.admin").member("group:ops@example.com"));
    let single = stack.add("single", single);
    stack.output("cloud-storage", Output::new(buckets).sensitive());
    stack.output("simple_bucket", Output::new(single).sensitive());
    stack
}

fn clusters() -> Stack {
    let mut stack = Stack::new();
    stack.require_provider("google", "hashicorp/google", "PINNED-google");
    let autopilot = KesAiMlGkeRayGkeAutopilot::builder().enable_autopilot(true).num_gpu_nodes(2);
    let autopilot = stack.add("autopilot", autopilot.cluster_labels([("team", "ml")]));
    let standard = KesDemosVitTrainingExampleGkeStandard::builder().project_id("demo");
    let standard = stack.add("standard", standard);
    stack.output("hosts", [autopilot.kubernetes_host(), standard.kubernetes_host()]);
    stack
}
