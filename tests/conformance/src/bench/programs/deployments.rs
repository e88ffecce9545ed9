//! Usage: deployments OUT COUNT json|hcl|yaml

use std::path::Path;

use ironform::prelude::*;
use ironform_k8s::apps::v1::Deployment;
use ironform_provider_kubernetes::{
    Provider, deployment_v1::DeploymentV1, namespace_v1::NamespaceV1,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let (out, count) = (Path::new(&arguments[1]), arguments[2].parse()?);
    let names = (0..count).map(|index: u32| format!("web-{index}"));
    match arguments[3].as_str() {
        "json" => stack(names).write_json(out)?,
        "hcl" => stack(names).write_hcl(out)?,
        _ => chart(names).write(out.join("main.yaml"))?,
    }
    Ok(())
}

fn stack(names: impl Iterator<Item = String>) -> Stack {
    let mut stack = Stack::new();
    stack.provider(Provider::builder().config_path("~/.kube/config"));
    let apps = NamespaceV1::builder().metadata_with(|m| m.name("apps"));
    let namespace = stack.add("apps", apps);
    for name in names {
        let labels = [("app", &name)];
        let deployment = DeploymentV1::builder()
            .metadata_with(|m| {
                m.name(&name)
                    .namespace(namespace.metadata().name())
                    .labels(labels)
            })
            .spec_with(|s| {
                s.replicas("2")
                    .selector_with(|s| s.match_labels(labels))
                    .template_with(|t| {
                        t.metadata_with(|m| m.labels(labels)).spec_with(|p| {
                            p.container_with(|c| {
                                c.name("web")
                                    .image("nginx:1.27")
                                    .port_with(|p| p.container_port(8080))
                            })
                        })
                    })
            });
        stack.add(&name, deployment);
    }
    stack
}

fn chart(names: impl Iterator<Item = String>) -> Chart {
    let mut chart = Chart::new();
    for name in names {
        let labels = [("app", &name)];
        let deployment = Deployment::builder()
            .metadata_with(|m| m.name(&name).namespace("apps").labels(labels))
            .spec_with(|s| {
                s.replicas(2)
                    .selector_with(|s| s.match_labels(labels))
                    .template_with(|t| {
                        t.metadata_with(|m| m.labels(labels)).spec_with(|p| {
                            p.containers_with(|c| {
                                c.name("web")
                                    .image("nginx:1.27")
                                    .ports_with(|p| p.container_port(8080))
                            })
                        })
                    })
            });
        chart.add(deployment);
    }
    chart
}
