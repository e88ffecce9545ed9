//! Loops, aliases, a module and a move, on Google's resources.

use ironform::prelude::*;
use ironform::terraform::{Address, Block, Module, count, for_each};
use ironform_provider_google::{
    Provider,
    compute_address::ComputeAddress,
    compute_firewall::{Allow, ComputeFirewall},
    data::compute_network::ComputeNetwork,
    project_service::ProjectService,
    storage_bucket::StorageBucket,
    storage_bucket_iam_member::StorageBucketIamMember,
};

ironform::object! {
    struct Rule {
        protocol: String,
        ports: List<String>,
    }
}

pub fn stack() -> Stack {
    let mut stack = Stack::new();
    let state = Block::new().attribute("bucket", "acme-tf-state");
    stack.backend("gcs", state.attribute("prefix", "platform/prod"));
    let provider = |region| Provider::builder().project("acme-prod").region(region);
    stack.provider(provider("europe-west1"));
    let us = stack.provider_alias("us", provider("us-central1"));

    let address_count = stack.variable("address_count", Variable::<Number>::new().default(2));
    let buckets =
        Variable::<Map<String>>::new().default([("logs", "NEARLINE"), ("assets", "STANDARD")]);
    let buckets = stack.variable("buckets", buckets);
    let rules = Variable::<List<Rule>>::new().default([
        Rule::builder().protocol("tcp").ports(["80", "443"]),
        Rule::builder().protocol("udp").ports(["53"]),
    ]);
    let rules = stack.variable("rules", rules);
    let labels = stack.local("labels", [("env", "prod"), ("team", "platform")]);

    let shared = stack.add("shared", ComputeNetwork::builder().name("shared-vpc"));
    let compute = ProjectService::builder()
        .service("compute.googleapis.com")
        .disable_on_destroy(false);
    let compute = stack.add("compute", compute);

    let nat = count(address_count, |index| {
        ComputeAddress::builder().name(template!("nat-{}", index))
    });
    let nat = stack.add(
        "nat",
        nat.provider(&us)
            .depends_on(&compute)
            .create_before_destroy(),
    );

    let store = for_each(buckets, |name, class| {
        StorageBucket::builder()
            .name(template!("acme-{}", name))
            .storage_class(class)
            .location("EU")
            .labels(labels)
    });
    let store = stack.add("store", store.prevent_destroy());
    let reader = for_each(&store, |_, bucket| {
        StorageBucketIamMember::builder()
            .bucket(bucket.name())
            .role("roles/storage.objectViewer")
            .member("group:devs@example.com")
    });
    stack.add("reader", reader);

    let ingress = ComputeFirewall::builder()
        .name("allow-ingress")
        .network(shared.self_link())
        .source_ranges(["10.0.0.0/8"])
        .allow(rules.map(|rule| {
            Allow::builder()
                .protocol(rule.protocol())
                .ports(rule.ports())
        }));
    let ingress = stack.add("ingress", ingress);
    stack.moved(Address::of::<ComputeFirewall>("legacy"), &ingress);

    let naming = Module::new("./modules/naming")
        .input("prefix", "acme")
        .input("network", shared.name())
        .provider(&us)
        .depends_on(&compute);
    let naming = stack.add("naming", naming);

    stack.output("nat_addresses", nat.map(|address| address.address()));
    stack.output("logs_bucket_url", store.get("logs").url());
    stack.output("full_name", naming.output::<String>("full_name"));
    stack
}
