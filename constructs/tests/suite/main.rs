//! One test binary, because linking one for each topic would take longer than running them all.

mod access;
mod adding;
mod entries;
mod lifecycle;
mod links;
mod names;
mod network;
mod scaling;
mod scheduling;
mod stack;
mod storage;
mod workloads;

use ironform::kubernetes::{Bundle, Chart};
use ironform::{Problem, Result};
use ironform_constructs::Container;
use serde_json::Value;

fn app() -> Container {
    Container::new("app", "example.com/app:1")
}

fn write(objects: impl Into<Bundle>) -> Result<Vec<Value>> {
    let mut chart = Chart::new();
    chart.add_all(objects);
    chart.to_values()
}

/// The only object of this kind that is written.
#[track_caller]
fn written(kind: &str, objects: impl Into<Bundle>) -> Value {
    let mut objects = write(objects).unwrap();
    objects.retain(|object| object["kind"] == kind);
    assert_eq!(objects.len(), 1, "{objects:?}");
    objects.remove(0)
}

/// The only problem, which must say all of `parts` and point into the calling test's file.
#[track_caller]
fn refused(objects: impl Into<Bundle>, parts: &[&str]) -> Problem {
    let error = write(objects).unwrap_err();
    let [problem] = error.problems() else {
        panic!("{error}");
    };
    for part in parts.iter().chain([&std::panic::Location::caller().file()]) {
        assert!(
            problem.to_string().contains(part),
            "no `{part}` in: {problem}"
        );
    }
    problem.clone()
}
