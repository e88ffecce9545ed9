//! Several parts, checked and written together.

use std::fs;
use std::path::Path;

use ironform::arm::{Parameter, ParameterFile, Template};
use ironform::prelude::*;
use ironform::terraform::{Block, untyped_data};
use ironform::{App, Policy};

use crate::summary;

fn errors(app: &App) -> Vec<String> {
    (app.validate().err()).map_or_else(Vec::new, |error| summary(error.problems()))
}

fn backed(kind: &str, settings: &[(&str, &str)]) -> Stack {
    let mut stack = Stack::new();
    let set = |block: Block, (name, value): &(&str, &str)| block.attribute(name, *value);
    stack.backend(kind, settings.iter().fold(Block::new(), set));
    stack
}

fn app_of<const N: usize>(stacks: [(&str, Stack); N]) -> App {
    let mut app = App::new();
    for (name, stack) in stacks {
        app.add(name, stack);
    }
    app
}

fn reader_of(other: &Stack) -> Stack {
    let mut stack = Stack::new();
    stack.remote_state("other", other);
    stack
}

fn files(root: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => found.extend(files(&entry.path()).iter().map(|it| format!("{name}/{it}"))),
            false => found.push(name),
        }
    }
    found.sort();
    found
}

/// The lines of a stack's file, with single spaces.
fn lines(root: &Path, folder: &str) -> Vec<String> {
    let text = fs::read_to_string(root.join(folder).join("main.tf")).unwrap();
    let squeezed = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    text.lines().map(squeezed).collect()
}

fn has_line(root: &Path, folder: &str, line: &str) -> bool {
    lines(root, folder).iter().any(|it| it.contains(line))
}

#[test]
fn each_part_gets_a_folder() {
    let mut chart = Chart::new();
    let flags = "{apiVersion: v1, kind: ConfigMap, metadata: {name: flags}}";
    chart.include_yaml(flags).unwrap();
    let mut template = Template::new();
    let size = template.parameter("size", Parameter::<i64>::new());
    let mut app = app_of([("prod", Stack::new()), ("prod/network", Stack::new())]);
    app.add("prod/web", chart);
    (app.add("azure", template)).parameters(ParameterFile::new().value(&size, 2));

    let root = tempfile::tempdir().unwrap();
    app.write(&root).unwrap();
    let mut written = files(root.path());
    assert!(written.pop().unwrap().ends_with("_configmap_flags.yaml"));
    let expected = [
        ".ironform-parts.json",
        "azure/parameters.json",
        "azure/template.json",
        "prod/main.tf",
        "prod/network/main.tf",
    ];
    assert_eq!(written, expected);
}

#[test]
fn an_error_in_any_part_leaves_the_disk_alone() {
    let mut wrong = Stack::new();
    wrong.output("not a name", 1);
    let root = tempfile::tempdir().unwrap();
    let error = (app_of([("a", Stack::new()), ("b", wrong)]).write(&root)).unwrap_err();
    assert_eq!(error.problems()[0].part(), Some("b"));
    assert!(
        error.to_string().starts_with("b: output.not a name: "),
        "{error}"
    );
    assert_eq!(files(root.path()), [""; 0]);

    fs::create_dir(root.path().join("b")).unwrap();
    fs::write(root.path().join("b/main.tf"), "# mine").unwrap();
    let app = app_of([("a", Stack::new()), ("b", Stack::new())]);
    assert_eq!(
        app.write(&root).unwrap_err().problems()[0].name(),
        "file-access"
    );
    assert_eq!(files(root.path()), ["b/main.tf"]);
}

#[test]
fn names_and_folders_are_plain_and_distinct() {
    for name in [
        "", "/a", "a/", "a//b", "../a", ".a", "-a", "a b", "a*", r"a\b",
    ] {
        let found = errors(&app_of([(name, Stack::new())]));
        assert_eq!(found, [format!("invalid-name {name}").trim_end()]);
    }
    for second in ["prod", "Prod"] {
        let app = app_of([("prod", Stack::new()), (second, Stack::new())]);
        assert_eq!(errors(&app), [format!("duplicate {second}")]);
    }
    let mut app = app_of([("a", Stack::new())]);
    app.add("b", Chart::new()).folder("x/../a/");
    app.add("c", Chart::new()).workspace("prod");
    assert_eq!(errors(&app), ["duplicate b", "not-allowed c"]);
}

#[test]
fn a_cycle_is_named() {
    let network = backed("gcs", &[("bucket", "state"), ("prefix", "network")]);
    let cluster = reader_of(&network);
    // The order also follows from a data source that only names the place.
    let place = map! { "bucket" => "state", "prefix" => "database/" };
    let arguments = Block::new()
        .attribute("backend", "gcs")
        .attribute("config", place);
    let mut web = Stack::new();
    web.add("db", untyped_data("terraform_remote_state", arguments));

    let mut app = app_of([
        ("bystander", reader_of(&cluster)),
        ("cluster", cluster),
        ("web", web),
    ]);
    let database = backed("gcs", &[("bucket", "state"), ("prefix", "database")]);
    app.add("database", database).after("cluster");
    app.add("network", network).after("web");
    let message = app.validate().unwrap_err().to_string();
    let cycle = "`cluster` comes after `network` comes after `web` comes after `database` comes after `cluster`;";
    assert!(message.contains(cycle), "{message}");
}

#[test]
fn after_names_another_part() {
    let mut app = app_of([("network", Stack::new())]);
    app.add("web", Chart::new()).after("netwrok").after("web");
    assert_eq!(errors(&app), ["invalid-reference web"; 2]);
    let message = app.validate().unwrap_err().to_string();
    assert!(message.contains("the nearest is `network`"), "{message}");
}

#[test]
fn two_stacks_cannot_have_one_state() {
    type Settings<'a> = &'a [(&'a str, &'a str)];
    let clash = |kind, a: Settings, b: Settings| {
        let app = app_of([("a", backed(kind, a)), ("b", backed(kind, b))]);
        [errors(&app), summary(&app.warnings())].concat().concat()
    };
    let (bucket, key, prefix) = (("bucket", "state"), ("key", "prod"), ("prefix", "prod"));
    assert_eq!(
        clash("gcs", &[bucket, prefix], &[("prefix", "prod/"), bucket]),
        "duplicate b"
    );
    assert_eq!(
        clash("s3", &[bucket, key], &[bucket, key, ("profile", "ci")]),
        "duplicate b"
    );
    assert_eq!(
        clash("local", &[("path", "../s")], &[("path", "./../s")]),
        "duplicate b"
    );
    assert_eq!(
        clash("local", &[], &[("path", "../a/terraform.tfstate")]),
        "duplicate b"
    );
    assert_eq!(clash("gcs", &[bucket], &[bucket]), "shared-state b");

    assert_eq!(
        clash("gcs", &[bucket, prefix], &[bucket, ("prefix", "dev")]),
        ""
    );
    assert_eq!(
        clash("s3", &[bucket, key], &[bucket, key, ("endpoint", "other")]),
        ""
    );
    assert_eq!(clash("s3", &[bucket], &[bucket]), "");
    assert_eq!(clash("local", &[("path", "s")], &[("path", "s")]), "");

    for (workspace, expected) in [("dev", &[][..]), ("default", &["duplicate b"])] {
        let mut app = app_of([("a", backed("gcs", &[bucket, prefix]))]);
        app.add("b", backed("gcs", &[bucket, prefix]))
            .workspace(workspace);
        assert_eq!(errors(&app), expected);
    }

    let cloud = |name: &str| {
        let workspaces = Block::new().attribute("name", name);
        let mut stack = Stack::new();
        stack.cloud(
            Block::new()
                .attribute("organization", "acme")
                .block("workspaces", workspaces),
        );
        stack
    };
    let app = app_of([("a", cloud("x")), ("b", cloud("y")), ("c", cloud("x"))]);
    assert_eq!(errors(&app), ["duplicate c"]);
}

#[test]
fn a_stack_alone_warns_when_it_reads_the_place_of_its_own_state() {
    let at = |prefix| backed("gcs", &[("bucket", "state"), ("prefix", prefix)]);
    let mut stack = at("prod");
    stack.remote_state("same", &at("prod"));
    stack.remote_state("other", &at("dev"));
    stack.remote_workspace("workspace", &at("prod"), "dev");
    assert_eq!(
        summary(&stack.warnings()),
        ["shared-state data.terraform_remote_state.same"]
    );
}

#[test]
fn a_local_state_is_read_from_its_own_parts_folder() {
    let root = tempfile::tempdir().unwrap();
    let out = root.path().join("out");
    let (plain, named) = (Stack::new(), backed("local", &[("path", "states/x")]));
    let (absolute, spaced) = (backed("local", &[("path", "/var/x")]), Stack::new());
    let mut late = Stack::new();
    let mut app = app_of([
        ("a/plain", reader_of(&plain)),
        ("a/b/named", reader_of(&named)),
        ("c", reader_of(&absolute)),
        ("d", reader_of(&spaced)),
        ("e", reader_of(&late)),
        ("plain", plain),
        ("absolute", absolute),
    ]);
    late.backend("gcs", Block::new().attribute("bucket", "late"));
    app.add("late", late);
    app.add("named", named).folder("../before");
    app.add("spaced", spaced).workspace("prod");
    app.write(&out).unwrap();

    for (folder, line) in [
        ("a/plain", r#"path = "../../plain/terraform.tfstate""#),
        ("a/b/named", r#"path = "../../../../before/states/x""#),
        ("c", r#"path = "/var/x""#),
        ("d", r#"workspace_dir = "../spaced/terraform.tfstate.d""#),
        ("d", r#"workspace = "prod""#),
        ("e", r#"bucket = "late""#),
        ("../before", r#"path = "states/x""#),
    ] {
        assert!(has_line(&out, folder, line), "{:?}", lines(&out, folder));
    }
}

/// What writing says when warnings are denied.
fn refusal(mut app: App, root: &Path) -> String {
    app.deny_warnings();
    app.write(root)
        .err()
        .map_or_else(String::new, |it| it.to_string())
}

#[test]
fn a_vanished_part_keeps_its_folder_and_is_reported_until_that_is_deleted() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    app_of([("old", Stack::new()), ("old/inner", Stack::new())])
        .write(root)
        .unwrap();
    fs::write(root.join("old/terraform.tfstate"), "{}").unwrap();
    let before = files(root);

    let without = || app_of([("old/inner", Stack::new())]);
    without().write(root).unwrap();
    assert_eq!(files(root), before);
    let message = refusal(without(), root);
    assert!(message.contains("[vanished-part]: old: "), "{message}");

    let mut other_kind = without();
    other_kind.add("old", Chart::new());
    assert!(refusal(other_kind, root).contains("still holds the stack `old`"));

    let mut renamed = without();
    renamed.add("new", Stack::new()).folder("old");
    assert_eq!(refusal(renamed, root), "");
    assert_eq!(files(root), before);

    fs::remove_file(root.join("old/terraform.tfstate")).unwrap();
    fs::remove_file(root.join("old/main.tf")).unwrap();
    assert_eq!(refusal(without(), root), "");
}

#[test]
fn a_renamed_stack_with_a_remote_state_must_not_be_destroyed() {
    let root = tempfile::tempdir().unwrap();
    let named = |name| app_of([(name, backed("s3", &[("bucket", "b"), ("key", "k")]))]);
    named("old").write(&root).unwrap();
    let message = refusal(named("new"), root.path());
    assert!(
        message.contains("`new` has this stack's state now"),
        "{message}"
    );
}

#[test]
fn an_index_is_read_as_editors_save_it_or_refused_with_a_remedy() {
    let root = tempfile::tempdir().unwrap();
    let index = root.path().join(".ironform-parts.json");
    app_of([("old", Stack::new())]).write(&root).unwrap();
    let text = fs::read_to_string(&index).unwrap();
    fs::write(&index, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert!(refusal(App::new(), root.path()).contains("vanished-part"));
    fs::write(&index, format!("<<<<<<< ours\n{text}")).unwrap();
    let message = refusal(App::new(), root.path());
    assert!(
        message.contains("line 1") && message.contains("mend it"),
        "{message}"
    );
}

#[test]
fn an_apps_policy_and_its_word_on_warnings_hold_for_every_part() {
    let data = || {
        let mut stack = Stack::new();
        stack.add("x", ironform::terraform::TerraformData::builder());
        stack
    };
    let mut exempt = data();
    exempt.exempt("noisy", "terraform_data.x", "it is known");
    let mut app = app_of([("early", data()), ("exempt", exempt)]);
    app.policy(Policy::for_all("noisy", |_, review| review.warn("hello")));
    app.add("late", data());
    let warnings = app.warnings();
    let parts: Vec<_> = warnings.iter().filter_map(|it| it.part()).collect();
    assert_eq!(parts, ["early", "late"]);

    app.deny_warnings();
    assert_eq!(errors(&app), ["policy terraform_data.x"; 2]);
    app.allow("policy", "terraform_data.x");
    assert_eq!(errors(&app), [""; 0]);
}
