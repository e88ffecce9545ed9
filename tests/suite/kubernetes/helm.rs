//! A chart's values, as far as they need no `helm`. The `helm` conformance checks have the rest.

use ironform::kubernetes::helm::Release;
use ironform::kubernetes::{from_yaml_file, to_yaml};
use ironform::prelude::*;
use ironform::terraform::functions::{upper, yamlencode};
use ironform_chart_shop::{NAME, VERSION, Values};

use super::assert_problems;

#[test]
fn keys_that_the_chart_does_not_list_are_kept_at_every_level() {
    let file = ironform_tests::path("goldens/schemas/shop/values-large.yaml");
    let values: Vec<Values> = from_yaml_file(file).unwrap();
    assert_eq!(
        to_yaml(&values[0]).unwrap(),
        "cache:\n  enabled: true\nreplicas: 5\nsettings:\n  debug: verbose\n  workers: 8\n\
         notInTheChart:\n- kept\n"
    );
}

#[test]
fn values_that_helm_cannot_be_given_are_refused_before_it_runs() {
    let values = Values::builder().image_with(|i| i.tag(upper("a")));
    let release = Release::new("web", "1.34.3", values).values("text");
    let mut chart = Chart::new();
    let outcome = chart.include_release(release);
    let first = outcome.clone().unwrap_err().problems()[0].clone();
    assert_eq!(first.subject(), "release web");
    assert!(first.location().unwrap().contains("helm.rs"));
    assert_problems(
        outcome,
        &[("image.tag", "`helm_release`"), ("", "not a string")],
    );
    assert_eq!(chart.to_yaml().unwrap(), "");
}

#[test]
fn a_release_does_not_show_its_values() {
    let values = Values::builder().labels([("token", "planted")]);
    let shown = format!("{:?}", Release::new("web", "1.34.3", values));
    assert!(shown.contains("shop") && !shown.contains("planted"));
}

#[test]
fn a_stack_takes_the_archive_along_until_it_is_not_needed() {
    let mut stack = Stack::new();
    let tag = stack.variable("tag", Variable::<String>::new());
    let [chart, again] = [(); 2].map(|()| stack.helm_chart::<Values>());
    stack.output("charts", [chart, again]);
    stack.output(
        "values",
        yamlencode(Values::builder().image_with(|i| i.tag(tag))),
    );
    let folder = tempfile::tempdir().unwrap();
    stack.write_hcl(folder.path()).unwrap();

    let charts = std::fs::read_dir(folder.path().join("charts")).unwrap();
    let [archive] = &Vec::from_iter(charts.map(Result::unwrap))[..] else {
        panic!("there should be one archive");
    };
    let name = archive.file_name().into_string().unwrap();
    assert!(name.starts_with(&format!("{NAME}-{VERSION}-")), "{name}");
    assert!(
        std::fs::read(archive.path())
            .unwrap()
            .starts_with(b"\x1f\x8b")
    );
    let hcl = stack.to_hcl().unwrap();
    assert!(
        hcl.contains(&format!("${{path.module}}/charts/{name}")),
        "{hcl}"
    );
    assert!(
        hcl.contains("tag = var.tag") && !hcl.contains("null"),
        "{hcl}"
    );

    Stack::new().write_hcl(folder.path()).unwrap();
    assert!(!archive.path().exists());
}
