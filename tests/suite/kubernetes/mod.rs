//! Manifests in and out. The conformance checks have a real server judge the same code.

mod chart;
mod checks;
mod goldens;
mod limits;
mod patches;
mod reading;

use ironform::prelude::*;
use ironform_k8s::apps::v1::Deployment;
use ironform_k8s::core::v1::ConfigMap;

fn config_map(name: &str) -> ConfigMap {
    ConfigMap::builder().metadata_with(|m| m.name(name)).build()
}

fn deployment(name: &str) -> Deployment {
    let labels = [("app", "web")];
    Deployment::builder()
        .metadata_with(|m| m.name(name))
        .spec_with(|s| {
            s.selector_with(|s| s.match_labels(labels))
                .strategy_with(|s| s.rolling_update_with(|r| r.max_surge("25%")))
                .template_with(|t| {
                    t.metadata_with(|m| m.labels(labels))
                        .spec_with(|p| p.containers_with(|c| c.name("web").args(["a", "b"])))
                })
        })
        .build()
}

fn including(yaml: &str) -> Chart {
    let mut chart = Chart::new();
    chart.include_yaml(yaml).unwrap();
    chart
}

/// Expects just these problems, in this order: each a path and a part of its message.
#[track_caller]
fn assert_problems<T: std::fmt::Debug>(outcome: ironform::Result<T>, expected: &[(&str, &str)]) {
    let error = outcome.unwrap_err();
    assert_eq!(error.problems().len(), expected.len(), "{error}");
    for (problem, (path, words)) in error.problems().iter().zip(expected) {
        assert_eq!(problem.path(), *path, "{error}");
        assert!(problem.message().contains(words), "no {words:?} in {error}");
    }
}
