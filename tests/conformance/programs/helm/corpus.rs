fn case(name: &str, namespace: &str, file: &str, chart: &mut Chart) -> ironform::Result<()> {
    let release = match name {
        "podinfo" => from_file::<podinfo::Values>(file)?,
        "traefik" => from_file::<traefik::Values>(file)?,
        "cert-manager" => from_file::<cert_manager::Values>(file)?,
        "typed-podinfo" => {
            let values = podinfo::Values::builder()
                .replica_count(3)
                .ui_with(|ui| ui.message("no").color("#123456"))
                .redis_with(|redis| redis.enabled(true))
                .hpa_with(|hpa| hpa.enabled(true).cpu(80))
                .resources_with(|r| r.requests_with(|r| r.cpu(1).memory("1Gi")))
                .pod_annotations([("example.com/scrape", "true")])
                .ingress_with(|i| {
                    i.enabled(true).hosts_with(|h| {
                        h.host("a.example.com").paths_with(|p| p.path("/").path_type("Prefix"))
                    })
                })
                .hooks_with(|h| h.pre_install_with(|h| h.job_with(|job| job.enabled(true))));
            Release::new("web", VERSION, values).with_hooks()
        }
        "typed-traefik" => {
            let values = traefik::Values::builder()
                .deployment_with(|d| d.replicas(Null))
                .additional_arguments(["--log.level=DEBUG"])
                .access_log_with(|log| log.enabled(true))
                .ports_with("web", |port| port.port(8001))
                .providers_with(|p| p.kubernetes_ingress_with(|it| it.enabled(false)));
            Release::new("web", VERSION, values)
        }
        "typed-cert-manager" => {
            let values = cert_manager::Values::builder()
                .replica_count(2)
                .crds_with(|crds| crds.enabled(true))
                .global_with(|g| g.log_level(4).common_labels([("team", "edge")]))
                .webhook_with(|webhook| webhook.timeout_seconds(5))
                .security_context_with(|s| s.run_as_non_root(false));
            Release::new("web", VERSION, values).with_hooks()
        }
        _ => panic!("there is no case {name}"),
    };
    chart.include_release(release.namespace(namespace))
}
