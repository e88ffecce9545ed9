//! Names, severities and places of problems, and what a program can do about warnings.

use std::path::Path;

use ironform::arm::Template;
use ironform::kubernetes::{Patch, Target, from_yaml};
use ironform::prelude::*;
use ironform::terraform::TerraformData;
use ironform::{Quantity, Severity, Value};

use crate::summary;

fn with_a_warning() -> Stack {
    let mut stack = Stack::new();
    stack.moved("terraform_data.old", "terraform_data.gone");
    stack
}

#[test]
fn a_warning_can_be_read_allowed_or_denied() {
    let mut stack = with_a_warning();
    assert_eq!(stack.warnings()[0].severity(), Severity::Warning);
    assert!(stack.to_hcl().is_ok());

    stack.deny_warnings();
    stack.allow("moved-to-nowhere", "another subject");
    stack.allow("debug-text", "moved");
    let error = stack.to_json().unwrap_err();
    assert_eq!(error.problems()[0].severity(), Severity::Error);
    assert!(
        error
            .to_string()
            .starts_with("denied warning[moved-to-nowhere]: moved: to: ")
    );

    stack.allow("moved-to-nowhere", "moved");
    assert_eq!(stack.warnings(), []);
    assert!(stack.to_hcl().is_ok());
}

#[test]
fn an_error_cannot_be_allowed_and_comes_without_the_warnings() {
    let mut stack = with_a_warning();
    stack.output("1st", true);
    stack.allow("invalid-name", "output.1st");
    assert_eq!(
        summary(stack.to_hcl().unwrap_err().problems()),
        ["invalid-name output.1st"]
    );
    assert_eq!(stack.warnings().len(), 1);
}

#[test]
fn a_place_has_a_file_a_line_and_a_column() {
    let mut stack = Stack::new();
    let line = line!() + 1;
    stack.output("1st", true);
    let error = stack.to_hcl().unwrap_err();
    let problem = &error.problems()[0];
    let place = (problem.file(), problem.line(), problem.column());
    assert_eq!(place, (Some(Path::new(file!())), Some(line), Some(11)));
    assert_eq!(problem.location(), Some(&*format!("{}:{line}:11", file!())));

    let error = from_yaml::<Map<bool>>("a: true\nb: 1").unwrap_err();
    let problem = &error.problems()[0];
    assert_eq!(
        (problem.file(), problem.line(), problem.column()),
        (None, Some(2), Some(1))
    );
    assert_eq!(problem.location(), Some("line 2, column 1"));
}

#[test]
fn no_target_quotes_a_secret() {
    let secret = || Value::<Quantity>::new("hunter2").sensitive();
    let mut stack = Stack::new();
    stack.local("size", secret());
    let mut template = Template::new();
    template.variable("size", secret());
    let mut chart = Chart::new();
    (chart.include_yaml("{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}}")).unwrap();
    let schedule = Value::<Dynamic>::new("hunter2").sensitive();
    chart.patch(
        Target::all(),
        Patch::merge(map! { "spec" => map! { "schedule" => schedule } }),
    );
    for result in [stack.to_hcl(), template.to_json(), chart.to_yaml()] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains("<sensitive> is not a"), "{message}");
    }
}

#[test]
fn a_duplicate_from_one_line_points_to_track_caller() {
    let (mut stack, mut template) = (Stack::new(), Template::new());
    for _ in 0..2 {
        stack.add("logs", TerraformData::builder());
        template.output("logs", 1);
    }
    for result in [stack.to_hcl(), template.to_json()] {
        assert!(
            result
                .unwrap_err()
                .to_string()
                .contains("`#[track_caller]`")
        );
    }
    let mut stack = Stack::new();
    stack.output("logs", 1);
    stack.output("logs", 2);
    assert!(
        !stack
            .to_hcl()
            .unwrap_err()
            .to_string()
            .contains("track_caller")
    );
}

#[test]
fn the_manual_explains_every_name() {
    let read = |file| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file));
    let (source, page) = (
        read("src/tree/cause.rs").unwrap(),
        read("../docs/problems.md").unwrap(),
    );
    let mut names: Vec<_> = (source.lines())
        .filter_map(|line| line.split_once(" = \"")?.1.strip_suffix("\","))
        .collect();
    let mut rows: Vec<_> = (page.lines())
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("` |")?.0))
        .filter(|name| !name.contains('('))
        .collect();
    names.sort_unstable();
    rows.sort_unstable();
    assert!(names.len() >= 17);
    assert_eq!(names, rows);
}
