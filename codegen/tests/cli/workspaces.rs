//! `init`, `convert`, `add` and `remove` inside a Cargo workspace, as Cargo judges them.

use std::process::Command;

use serde_json::Value;

use crate::scratch::{CRD, JSON_SCHEMA, PROVIDER, RUNTIME, Scratch, assert_has};

/// A workspace whose table ends with `settings`, with the package `app` in `crates/app`.
fn workspace(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        format!("[workspace]\nresolver = \"3\"\n{settings}\n"),
    );
    package(&scratch, "crates/app", "app", "");
    scratch.write("main.tf", "output \"greeting\" { value = \"hello\" }");
    scratch.write("settings.json", JSON_SCHEMA);
    scratch
}

fn package(scratch: &Scratch, folder: &str, name: &str, more: &str) {
    let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{more}");
    scratch.write(&format!("{folder}/Cargo.toml"), manifest);
    scratch.write(&format!("{folder}/src/lib.rs"), "");
}

/// The members of the workspace that `folder` is in. Cargo must resolve it, and warn of nothing.
#[track_caller]
fn members(scratch: &Scratch, folder: &str) -> Vec<String> {
    let cargo = |arguments: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(arguments.split(' '))
            .arg("--offline")
            .arg("--manifest-path");
        let said = scratch.finish(Some(0), cargo.arg(format!("{folder}/Cargo.toml")));
        assert!(!said.stderr.contains("warning"), "{}", said.stderr);
        said.stdout
    };
    cargo("generate-lockfile");
    let metadata: Value = cargo("metadata --no-deps --format-version 1")
        .parse()
        .unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let mut names: Vec<_> = packages
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

#[test]
fn a_new_project_becomes_a_member() {
    for command in ["init", "convert main.tf --out"] {
        for (settings, folder, after) in [
            (
                "members = ['crates/*']",
                "crates/infra",
                "members = ['crates/*']",
            ),
            (
                "members = ['./crates/*/']",
                "crates/infra",
                "members = ['./crates/*/']",
            ),
            (
                "members = ['crates/app', 'infra']",
                "infra",
                "members = ['crates/app', 'infra']",
            ),
            (
                "members = ['crates/*']",
                "ops/infra",
                "members = ['crates/*', \"ops/infra\"]",
            ),
            (
                "members = [\r\n  'crates/app', # Ours.\r\n]\r\n[profile.dev]\r\nopt-level = 1\r",
                "infra",
                "members = [\r\n  'crates/app', # Ours.\r\n  \"infra\",\r\n]\r\n[profile.dev]\r\nopt-level = 1\r",
            ),
            (
                "members = ['crates/*']",
                "crates/cloud/infra",
                "members = ['crates/*', \"crates/cloud/infra\"]\nexclude = [\"crates/cloud\"]",
            ),
        ] {
            let scratch = workspace(settings);
            assert_has(
                &scratch.run(0, &format!("{command} {folder}")).stderr,
                &["Joined"],
            );
            assert!(
                scratch
                    .read("Cargo.toml")
                    .ends_with(&format!("\n{after}\n")),
                "{}",
                scratch.read("Cargo.toml")
            );
            assert_eq!(members(&scratch, "."), ["app", "infra", "ironform"]);
            assert_eq!(members(&scratch, folder), members(&scratch, "."));
        }
    }
}

#[test]
fn generated_crates_come_and_go_as_members() {
    let scratch = workspace("members = ['crates/*']");
    scratch.run(0, "init crates/infra");
    let config = "--config crates/infra/ironform.toml";
    scratch.run(
        0,
        &format!("add json-schema settings.json --name settings {config}"),
    );
    assert_eq!(
        members(&scratch, "."),
        ["app", "infra", "ironform", "ironform-settings"]
    );

    let uses = "[dependencies]\nmine = { package = 'ironform-settings', path = '../infra/generated/settings' }";
    package(&scratch, "crates/app", "app", uses);
    scratch.refuses(
        &format!("remove settings {config}"),
        &["crates/app/Cargo.toml: this needs"],
    );
    package(&scratch, "crates/app", "app", "");
    scratch.run(0, &format!("remove settings {config}"));
    assert_eq!(members(&scratch, "."), ["app", "infra", "ironform"]);
}

#[test]
fn the_nearest_workspace_is_joined_unless_it_excludes_the_folder() {
    let scratch = workspace("members = ['crates/*']\nexclude = ['tools', 'crates/apart']");
    let outer = scratch.read("Cargo.toml");
    package(
        &scratch,
        "tools",
        "tools",
        "[workspace]\nexclude = ['old']\n",
    );
    for folder in ["tools/infra", "tools/old/infra", "crates/apart"] {
        scratch.run(0, &format!("init {folder}"));
    }
    assert_eq!(scratch.read("Cargo.toml"), outer);
    assert_eq!(members(&scratch, "."), ["app"]);
    assert_eq!(members(&scratch, "tools"), ["infra", "ironform", "tools"]);
    assert_eq!(members(&scratch, "tools/old/infra"), ["infra", "ironform"]);
    assert_eq!(members(&scratch, "crates/apart"), ["apart", "ironform"]);
}

#[test]
fn the_projects_of_a_workspace_share_one_runtime() {
    let scratch = workspace("members = ['crates/*']");
    scratch.write("cart.yaml", CRD);
    std::thread::scope(|scope| {
        for command in ["init prod/app", "convert main.tf --out test/app"] {
            scope.spawn(|| scratch.run(0, command));
        }
    });
    scratch.run(0, "init crates/app");
    assert_has(
        &scratch.read("crates/app/ironform.toml"),
        &["runtime = \"../../"],
    );
    scratch.run(0, "add crds cart.yaml --config crates/app/ironform.toml");
    assert_eq!(
        members(&scratch, "."),
        [
            "app",
            "app-2",
            "app-3",
            "ironform",
            "ironform-crds",
            "ironform-k8s"
        ]
    );

    let second = "add crds cart.yaml --config prod/app/ironform.toml";
    scratch.refuses(
        second,
        &["has this package `ironform-crds` already", "--crate"],
    );
}

#[test]
fn a_project_that_would_break_the_workspace_stands_apart() {
    let scratch = workspace("members = ['crates/*']");
    scratch.write("demo.json", PROVIDER);
    let module = "terraform {\n required_providers {\n demo = { source = \"acme/demo\" }\n }\n}\n\
                  resource \"demo_disk\" \"a\" { name = \"a\" }";
    scratch.write("main.tf", module);
    let convert = "convert main.tf --schema demo.json --out";
    scratch.run(0, &format!("{convert} crates/first"));
    for (command, reason) in [
        (
            format!("{convert} crates/second"),
            "a package `ironform-provider-demo` already",
        ),
        (
            format!("init crates/third --runtime {RUNTIME}"),
            "another runtime",
        ),
    ] {
        assert_has(
            &scratch.run(0, &command).stderr,
            &["not made a member", reason],
        );
    }
    assert_eq!(
        members(&scratch, "."),
        ["app", "first", "ironform", "ironform-provider-demo"]
    );
    assert_eq!(
        members(&scratch, "crates/second"),
        ["ironform", "ironform-provider-demo", "second"]
    );
    assert_eq!(members(&scratch, "crates/third"), ["third"]);

    let scratch = workspace("members = ['crates/app', 'groups/*/*']");
    package(&scratch, "groups/web/server", "server", "");
    scratch.run(0, "init groups/infra");
    assert_eq!(members(&scratch, "."), ["app", "server"]);
    assert_eq!(members(&scratch, "groups/infra"), ["infra", "ironform"]);

    let scratch = workspace("members = [");
    assert_has(
        &scratch.run(0, "init infra").stderr,
        &["warning: Cargo.toml:"],
    );
    assert_eq!(members(&scratch, "infra"), ["infra", "ironform"]);
}

#[test]
fn a_project_at_the_root_keeps_its_folders_out_of_a_glob() {
    let scratch = workspace("members = ['*', 'crates/app']\nexclude = ['crates']");
    scratch.run(0, "init");
    scratch.run(0, "add json-schema settings.json --name settings");
    package(
        &scratch,
        "crates/app",
        "app",
        "[dependencies]\nironform-settings.workspace = true",
    );
    assert_eq!(members(&scratch, "."), ["app"]);
    scratch.refuses("remove settings", &["crates/app/Cargo.toml: this needs"]);
}

#[test]
fn a_checkout_inside_the_workspace_stays_its_own() {
    let scratch = workspace("members = ['crates/*']");
    scratch.write(
        "vendor/Cargo.toml",
        "[workspace]\nmembers = ['runtime']\npackage.version = '0.1.0'",
    );
    package(
        &scratch,
        "vendor/runtime",
        "ironform",
        "version.workspace = true",
    );
    scratch.run(0, "init crates/infra --runtime vendor/runtime");
    assert_eq!(members(&scratch, "."), ["app", "infra"]);
}
