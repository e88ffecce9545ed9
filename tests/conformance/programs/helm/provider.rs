//! Has Terraform install a chart, with values that only an apply knows.

use ironform::prelude::*;
use ironform::terraform::functions::{upper, yamlencode};
use ironform_chart_shop::Values;
use provider_helm::release::Release;

fn main() -> ironform::Result<()> {
    let [out, kubeconfig] = [1, 2].map(|at| std::env::args().nth(at).unwrap_or_default());
    let mut stack = Stack::new();
    stack.provider(provider_helm::Provider::builder().kubernetes_with(|k| k.config_path(kubeconfig)));
    let replicas = stack.variable("replicas", Variable::<Number>::new().default(3));
    let key = stack.variable("key", Variable::<String>::new().sensitive());
    let values = Values::builder()
        .replicas(&replicas)
        .session_key(key)
        .labels(map! { "country" => "no", "team" => upper("edge") })
        .settings_with(|s| s.debug(Null).additional_properties([("motto", "${literal}")]));
    let release = Release::builder()
        .name("web")
        .namespace("helm-provider")
        .create_namespace(true)
        .wait(false)
        .chart(stack.helm_chart::<Values>())
        .values([yamlencode(values)]);
    stack.add("web", release);
    stack.write_hcl(out)
}
