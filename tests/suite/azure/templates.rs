//! Looking at what a template writes, and at its problems.

use ironform::Problem;
use ironform::arm::Template;
use serde_json::Value;

/// The template as data. It must have no warning.
#[track_caller]
pub fn written(template: &Template) -> Value {
    written_with_warnings(template, &[])
}

/// Likewise, where each warning starts as given: `name subject: path: message`.
#[track_caller]
pub fn written_with_warnings(template: &Template, starts: &[&str]) -> Value {
    let line = |it: &Problem| {
        first_line(it)
            .replacen("warning[", "", 1)
            .replacen("]:", "", 1)
    };
    assert_start(
        &Vec::from_iter(template.warnings().iter().map(line)),
        starts,
    );
    template.to_json().unwrap().parse().unwrap()
}

/// Each error starts as given: `subject: path: message`.
#[track_caller]
pub fn assert_problems(template: &Template, starts: &[&str]) {
    let error = template.to_json().unwrap_err();
    assert_start(
        &Vec::from_iter(error.problems().iter().map(first_line)),
        starts,
    );
}

fn first_line(problem: &Problem) -> String {
    // The problems of a whole section, such as `resources`, have no one line of Rust.
    if problem.subject().contains('.') {
        assert!(problem.file().unwrap().parent().unwrap().ends_with("azure"));
    }
    problem.to_string().lines().next().unwrap().to_owned()
}

#[track_caller]
fn assert_start(found: &[String], starts: &[&str]) {
    let mut pairs = found.iter().zip(starts);
    let agree = pairs.all(|(line, start)| line.starts_with(start));
    assert!(agree && found.len() == starts.len(), "{found:#?}");
}
