//! A stack to apply to a real API server, which has a node `worker-1`.

use ironform::prelude::*;
use ironform::terraform::declare;
use ironform_k8s::core::v1::ConfigMap;
use ironform_provider_kubernetes::{
    Provider, deployment_v1::DeploymentV1, functions::manifest_decode, namespace_v1::NamespaceV1,
    node_taint::NodeTaint, secret_v1::SecretV1,
};

pub fn stack() -> Stack {
    let mut stack = Stack::new();
    let kubeconfig = stack.variable("kubeconfig", Variable::<String>::new());
    stack.provider(Provider::builder().config_path(kubeconfig));

    let taint = NodeTaint::builder()
        .metadata_with(|m| m.name("worker-1"))
        .force(true)
        .taint_with(|t| t.key("dedicated").value("ml").effect("NoExecute"));
    stack.add("dedicated", taint);

    let namespace = stack.add(
        "applied",
        NamespaceV1::builder().metadata_with(|m| m.name("applied")),
    );
    let labels = [("app", "web")];
    let web = DeploymentV1::builder()
        .wait_for_rollout(false)
        .metadata_with(|m| m.name("web").namespace(namespace.metadata().name()))
        .spec_with(|s| {
            s.selector_with(|s| s.match_labels(labels))
                .template_with(|t| {
                    t.metadata_with(|m| m.labels(labels)).spec_with(|p| {
                        p.container_with(|c| c.name("web").image("nginx:1.27").args(["cd ${HOME}"]))
                    })
                })
        });
    let web = stack.add("web", web);

    let decoded = manifest_decode("{apiVersion: v1, kind: Pod, metadata: {name: p}}");
    let data = map! {
        "deployment" => template!("${}", web.metadata().uid()),
        "kind" => decoded.attribute("kind").cast::<String>(),
    };
    let settings = ConfigMap::builder()
        .metadata_with(|m| m.name("settings").namespace("applied"))
        .data(data);
    let settings = stack.add("settings", declare(settings).depends_on(&namespace));
    stack.output("kind", settings.data().get("kind"));

    let password = Variable::<String>::new()
        .default("not in the state")
        .ephemeral();
    let password = stack.variable("password", password);
    let secret = SecretV1::builder()
        .metadata_with(|m| m.name("password").namespace(namespace.metadata().name()))
        .data_wo([("password", password)])
        .data_wo_revision(1);
    stack.add("password", secret);

    stack.visit_all(|resource| {
        for path in [
            &["metadata", "labels", "team"][..],
            &["manifest", "metadata", "labels", "team"],
        ] {
            if resource.has_field(&path[..path.len() - 1]) {
                resource.set_attribute(path, "platform");
            }
        }
    });
    stack
}
