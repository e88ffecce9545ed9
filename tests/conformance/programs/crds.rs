//! `read CRATE FILE` reads manifests as that crate's `Object` and writes them again.
//! `build CRATE` writes objects made with that crate's builders.

use std::error::Error;

use ironform::kubernetes::from_yaml;
use ironform::prelude::*;

type Outcome = Result<String, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let yaml = match arguments.as_slice() {
        [verb, project, file] if verb == "read" => read(project, &std::fs::read_to_string(file)?),
        [verb, project] if verb == "build" => build(project),
        _ => Err("expected `read CRATE FILE` or `build CRATE`".into()),
    };
    print!("{}", yaml?);
    Ok(())
}

fn read(project: &str, yaml: &str) -> Outcome {
    // A chart of several would sort them.
    macro_rules! again {
        ($object:ty) => {{
            let mut documents = Vec::new();
            for object in from_yaml::<$object>(yaml)? {
                let mut chart = Chart::new();
                chart.add(object);
                documents.push(chart.to_yaml()?);
            }
            Ok(documents.join("---\n"))
        }};
    }
    match project {
        "argo-cd" => again!(argo_cd::Object),
        "cert-manager" => again!(cert_manager::Object),
        "flux-source-controller" => again!(flux_source_controller::Object),
        "gateway-api" => again!(gateway_api::Object),
        "prometheus-operator" => again!(prometheus_operator::Object),
        other => Err(format!("this program has no case for `{other}`").into()),
    }
}

fn build(project: &str) -> Outcome {
    let mut chart = Chart::new();
    match project {
        "argo-cd" => application(&mut chart),
        "cert-manager" => certificate(&mut chart),
        "flux-source-controller" => git_repository(&mut chart),
        "gateway-api" => route(&mut chart),
        "prometheus-operator" => monitoring(&mut chart),
        other => return Err(format!("this program has no case for `{other}`").into()),
    }
    Ok(chart.to_yaml()?)
}

fn application(chart: &mut Chart) {
    chart.add(
        argo_cd::argoproj_io::v1alpha1::Application::builder()
            .metadata_with(|m| m.name("shop"))
            .spec_with(|s| {
                s.project("default")
                    .destination_with(|d| d.name("in-cluster").namespace("shop"))
                    .source_with(|s| {
                        s.repo_url("https://example.com/shop.git")
                            .helm_with(|h| h.values_object([("replicas", 2)]))
                    })
                    .sync_policy_with(|p| p.automated_with(|a| a.prune(true)))
            }),
    );
}

fn certificate(chart: &mut Chart) {
    use cert_manager::cert_manager_io::v1::certificate::spec::{Usages, private_key::Algorithm};
    use cert_manager::cert_manager_io::v1::{Certificate, Issuer};

    chart.add(
        Issuer::builder()
            .metadata_with(|m| m.name("own"))
            .spec_with(|s| s.self_signed_with(|s| s)),
    );
    chart.add(
        Certificate::builder()
            .metadata_with(|m| m.name("shop"))
            .spec_with(|s| {
                s.secret_name("shop-tls")
                    .issuer_ref_with(|i| i.name("own"))
                    .dns_names(["shop.example.com"])
                    .usages([Usages::ServerAuth, Usages::DigitalSignature])
                    .private_key_with(|k| k.algorithm(Algorithm::Ecdsa).size(256))
            }),
    );
}

fn git_repository(chart: &mut Chart) {
    chart.add(
        flux_source_controller::source_toolkit_fluxcd_io::v1::GitRepository::builder()
            .metadata_with(|m| m.name("shop"))
            .spec_with(|s| {
                s.url("https://example.com/shop.git")
                    .interval("5m")
                    .ref_with(|r| r.tag("1.10"))
            }),
    );
}

fn route(chart: &mut Chart) {
    use gateway_api::gateway_networking_k8s_io::v1::HttpRoute;
    use gateway_api::gateway_networking_k8s_io::v1::http_route::spec::rules::matches::path::Type;

    chart.add(
        HttpRoute::builder()
            .metadata_with(|m| m.name("shop"))
            .spec_with(|s| {
                s.parent_refs_with(|p| p.name("edge")).rules_with(|r| {
                    r.matches_with(|m| m.path_with(|p| p.r#type(Type::PathPrefix).value("/cart")))
                        .backend_refs_with(|b| b.name("cart").port(8080))
                })
            }),
    );
}

fn monitoring(chart: &mut Chart) {
    use prometheus_operator::monitoring_coreos_com::v1::service_monitor::spec::endpoints::relabelings::Action;
    use prometheus_operator::monitoring_coreos_com::v1::{Prometheus, ServiceMonitor};

    chart.add(
        Prometheus::builder()
            .metadata_with(|m| m.name("main"))
            .spec_with(|s| s.resources_with(|r| r.requests([("memory", "400Mi")]))),
    );
    chart.add(
        ServiceMonitor::builder()
            .metadata_with(|m| m.name("shop"))
            .spec_with(|s| {
                s.selector_with(|s| s.match_labels([("app", "shop")]))
                    .endpoints_with(|e| {
                        e.target_port(9090)
                            .relabelings_with(|r| r.action(Action::Drop).regex("go_.*"))
                    })
            }),
    );
}
