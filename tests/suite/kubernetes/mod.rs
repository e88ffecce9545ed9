//! Manifests in and out. The conformance checks have a real server judge the same code.

mod chart;
mod checks;
mod goldens;
mod helm;
mod limits;
mod neighbours;
mod patches;
mod reading;
mod roles;
mod rules;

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

/// Expects just these warnings of the objects, in a chart and in a stack: each a name, a path and a
/// part of its message.
#[track_caller]
fn assert_warnings(objects: &[&str], expected: &[(&str, &str, &str)]) {
    let objects =
        ironform::kubernetes::from_yaml::<ironform_k8s::Object>(&objects.join("\n---\n")).unwrap();
    let (mut chart, mut stack) = (Chart::new(), Stack::new());
    for (index, object) in objects.into_iter().enumerate() {
        chart.add(object.clone());
        stack.add_all(&format!("o{index}"), vec![object]);
    }
    chart.to_yaml().unwrap();
    for (mut warnings, prefix) in [(chart.warnings(), ""), (stack.warnings(), "manifest.")] {
        warnings.retain(|it| it.name() != "missing-namespace");
        assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
        for (warning, (name, path, words)) in warnings.iter().zip(expected) {
            assert_eq!(
                (warning.name(), warning.path()),
                (*name, &*format!("{prefix}{path}"))
            );
            assert!(
                warning.message().contains(words),
                "no {words:?} in {warning}"
            );
            assert!(!warning.subject().is_empty() && warning.line().is_some());
        }
    }
}
