//! Writes a built-in and a custom object with the crate made from a cluster's `v2` or `v3`.

use ironform::prelude::*;

macro_rules! add_objects {
    ($chart:ident, $cluster:ident) => {{
        let labels = [("app", "web")];
        $chart.add(
            $cluster::apps::v1::Deployment::builder()
                .metadata_with(|m| m.name("web"))
                .spec_with(|s| {
                    s.selector_with(|s| s.match_labels(labels))
                        .strategy_with(|s| s.rolling_update_with(|r| r.max_surge(2)))
                        .template_with(|t| {
                            t.metadata_with(|m| m.labels(labels)).spec_with(|p| {
                                p.containers_with(|c| {
                                    c.name("web").image("web").resources_with(|r| r.limits([("cpu", 2)]))
                                })
                            })
                        })
                }),
        );
        $chart.add(
            $cluster::example_com::v1::Backup::builder()
                .metadata_with(|m| m.name("db"))
                .spec_with(|s| s.port(80).bucket("copies").size("2Gi")),
        );
    }};
}

fn main() -> ironform::Result<()> {
    let mut chart = Chart::new().namespace("default");
    match std::env::args().nth(1).as_deref() {
        Some("v2") => add_objects!(chart, cluster_v2),
        _ => add_objects!(chart, cluster_v3),
    }
    print!("{}", chart.to_yaml()?);
    Ok(())
}
