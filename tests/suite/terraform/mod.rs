//! Stacks. The conformance checks have OpenTofu and Terraform judge the same code.

mod files;
mod goldens;
mod hatches;
mod manifests;
mod modules;
mod problems;
mod references;
mod remote;
mod rules;
mod values;
mod visitors;

use ironform::prelude::*;
use ironform::terraform::TerraformData;

fn keeping(value: impl IntoValue<Dynamic>) -> TerraformData {
    TerraformData::builder().input(value).build()
}

fn json(stack: &Stack) -> serde_json::Value {
    stack.to_json().unwrap().parse().unwrap()
}

/// Expects just these problems, in this order and in both formats: each is a subject, a path and a
/// part of the message. All must point at the calling file.
#[track_caller]
fn assert_problems(stack: &Stack, expected: &[(&str, &str, &str)]) {
    let error = stack.to_hcl().unwrap_err();
    assert_eq!(stack.to_json().unwrap_err(), error);
    assert_eq!(error.problems().len(), expected.len(), "{error}");
    let file = std::panic::Location::caller().file();
    for (problem, (subject, path, words)) in error.problems().iter().zip(expected) {
        assert_eq!(
            (problem.subject(), problem.path()),
            (*subject, *path),
            "{error}"
        );
        assert!(problem.message().contains(words), "no {words:?} in {error}");
        assert!(
            problem.location().is_some_and(|at| at.starts_with(file)),
            "{error}"
        );
    }
}
