use ironform::kubernetes::helm::Release;
use ironform_chart_shop::Values;
use ironform_k8s::core::v1::ConfigMap;

pub fn values() {
    let _ = Values::builder().replicass(2); // error: no method named
    let _ = Values::builder().replicas("2"); // error: cannot take
    let _ = Values::builder().cache_with(|c| c.port(true)); // error: cannot take
    let _ = Release::new("web", "1.34.3", ConfigMap::builder()); // error: is not the values of a Helm chart
}
