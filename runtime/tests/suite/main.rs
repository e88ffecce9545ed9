//! What the runtime does by itself. The tests that need a generated crate are in the root's `tests/`.

mod app;
mod expressions;
mod files;
mod moves;
mod overlays;
mod parameter_files;
mod problems;
mod record;
mod rules;
mod scopes;
mod setters;

use ironform::Problem;

/// Each problem as `name subject path`.
fn summary(problems: &[Problem]) -> Vec<String> {
    let line = |it: &Problem| format!("{} {} {}", it.name(), it.subject(), it.path());
    (problems.iter().map(line))
        .map(|line| line.trim_end().to_owned())
        .collect()
}
