use ironform::prelude::*;
use ironform::terraform::{count, declare, for_each};
use ironform_provider_google::compute_disk::ComputeDisk;
use ironform_provider_google::compute_firewall::{Allow, ComputeFirewall};

ironform::object! {
    pub struct Rule {
        protocol: String,
    }
}

fn disk() -> ComputeDisk {
    ComputeDisk::builder().name("a").build()
}

pub fn incomplete(stack: &mut Stack) {
    stack.add("a", ComputeDisk::builder().size(1)); // error: name` is not set
    stack.add("a", Allow::builder().protocol("tcp")); // error: is not a resource
    Rule::builder().build(); // error: protocol` is not set
}

pub fn instances(stack: &mut Stack, rules: Expr<List<Rule>>, firewall: Ref<ComputeFirewall>) {
    stack.add("a", count(2, |_| disk())).id(); // error: no method named `id`
    let _ = for_each(rules, |_, _| disk()); // error: needs keys
    firewall.allow().at(0); // error: no method named `at`
}

pub fn another_providers_alias(stack: &mut Stack) {
    let other = stack.provider_alias("b", ironform_provider_kubernetes::Provider::builder());
    let _ = declare(disk()).provider(&other); // error: is not the provider of
}
