//! `init`, `add` and `upgrade`, with schemas from files. The conformance checks fetch real ones.

use std::process::Command;

use serde_json::json;

use crate::scratch::{
    AZURE, CRD, JSON_SCHEMA, PROVIDER, RUNTIME, Scratch, assert_has, provider_with, replaced,
};

/// A project with `demo` 1.0.0, and `next.json`, in which `demo_server` has become `demo_host`.
fn pinned() -> Scratch {
    let project = Scratch::started();
    project.write("download.json", PROVIDER);
    let next = provider_with(|all| {
        all["demo_host"] = all.as_object_mut().unwrap().remove("demo_server").unwrap();
    });
    project.write("next.json", next);
    project.run(0, "add provider acme/demo 1.0.0 --from download.json");
    project
}

const LOCK: &str = ".terraform.lock.hcl";

const UPGRADE: &str = "upgrade demo 2.0.0 --from next.json";

#[test]
fn init_copies_the_runtime_and_keeps_what_is_there() {
    let project = Scratch::new();
    project.write("Cargo.toml", "# Mine.\r\n[package]\r\nname = \"mine\"\r\n");
    project.write("src/main.rs", "fn main() {}");
    project.write(".gitattributes", "*.png binary");
    project.run(0, "init");
    assert_has(
        &project.read(".gitattributes"),
        &["*.png binary\n#", "\n/generated/** linguist-generated\n"],
    );
    assert_eq!(
        project.read("Cargo.toml"),
        "# Mine.\r\n[package]\r\nname = \"mine\"\r\n\r\n[dependencies]\r\n\
         ironform = { path = \"ironform/runtime\", version = \"0.1.0\" }\r\n"
    );
    assert_eq!(project.read("src/main.rs"), "fn main() {}");
    let original = std::fs::read_to_string(format!("{RUNTIME}/src/lib.rs")).unwrap();
    assert!(
        project
            .read("ironform/runtime/src/lib.rs")
            .ends_with(&original)
    );
    project.run(0, "generate --check");
    project.refuses("init", &["a project already"]);
    Scratch::new().refuses(
        "init --runtime elsewhere",
        &["`runtime` folder of a checkout"],
    );
}

#[test]
fn generated_crates_take_the_runtime_from_where_the_project_does() {
    let project = Scratch::new();
    project.write("cart.yaml", CRD);
    project.run(0, "init --git file:///ironform --rev abc");
    project.run(0, "add crds cart.yaml --name shop --include */Cart");
    let location = r#"{ git = "file:///ironform", rev = "abc", version = "0.1.0" }"#;
    for manifest in ["Cargo.toml", "generated/shop/Cargo.toml"] {
        let lines = [
            format!("ironform = {location}"),
            format!("ironform-k8s = {location}"),
        ];
        assert_has(&project.read(manifest), &[&lines[0], &lines[1]]);
    }
    let only_the_crd = &CRD[CRD.find("---").unwrap()..];
    assert_eq!(project.read("schemas/shop/cart.yaml"), only_the_crd);
    project.run(0, "generate --check");
}

#[test]
fn git_ignores_the_output_and_the_state_but_not_the_lock_files() {
    let project = Scratch::started();
    project.write("in/main.tf", "output \"a\" { value = 1 }");
    project.run(
        0,
        &format!("convert in --out converted --runtime {RUNTIME}"),
    );
    let git =
        |arguments: &str| project.finish(Some(0), Command::new("git").args(arguments.split(' ')));
    git("init --quiet");
    for out in ["out", "converted/out"] {
        for folder in [out.to_owned(), format!("{out}/prod/network")] {
            for name in [
                "main.tf",
                "terraform.tfstate",
                LOCK,
                &format!(".terraform/modules/vpc/{LOCK}"),
            ] {
                project.write(&format!("{folder}/{name}"), "");
            }
        }
        assert_eq!(
            git(&format!("ls-files --others --exclude-standard {out}")).stdout,
            format!("{out}/{LOCK}\n{out}/prod/network/{LOCK}\n")
        );
    }
}

#[test]
fn a_registrys_host_is_written_if_it_was_given() {
    let written = |project: &Scratch| project.read("generated/demo/src/provider.rs");
    for (given, source) in [
        ("acme/demo", "acme/demo"),
        (
            "registry.opentofu.org/acme/demo",
            "registry.opentofu.org/acme/demo",
        ),
        (
            "Registry.Terraform.io/acme/demo",
            "registry.terraform.io/acme/demo",
        ),
    ] {
        let project = Scratch::started();
        project.write("download.json", PROVIDER);
        project.run(
            0,
            &format!("add provider {given} 1.0.0 --from download.json"),
        );
        assert_has(
            &written(&project),
            &[&format!("{source:?}"), "/providers/acme/demo/1.0.0/"],
        );
        let report = project.run(0, "upgrade demo 2.0.0 --from download.json --deny breaking");
        assert!(!report.stdout.contains("provider changed"));
        assert_has(&written(&project), &[&format!("{source:?}")]);
        project.run(0, "generate --check");
    }

    let mut both: serde_json::Value = PROVIDER.parse().unwrap();
    both["provider_schemas"]["registry.terraform.io/acme/demo"] =
        json!({"provider": {"block": {}}});
    let project = Scratch::started();
    project.write("both.json", both.to_string());
    let add = "add provider registry.opentofu.org/acme/demo 1.0.0 --from both.json";
    project.run(0, add);
    assert!(project.path("generated/demo/src/disk.rs").exists());
}

#[test]
fn add_refuses_what_would_not_work() {
    let project = pinned();
    project.write("types.json", AZURE);
    project.refuses(
        "add provider acme/demo 1.0.0 --from download.json",
        &["`demo` already"],
    );
    project.refuses(
        "add crds types.json",
        &["this is an Azure schema, not a CRD"],
    );
    project.refuses(
        "add azure types.json --include nothing",
        &["matches nothing"],
    );
    project.refuses("add azure types.json --name ../up", &["cannot be a name"]);
    project.refuses(
        "add azure types.json --crate ironform-provider-demo",
        &["clashes"],
    );
    project.write("cart.yaml", CRD);
    project.refuses(
        "add crds cart.yaml --name k8s",
        &["depends on `ironform-k8s`"],
    );
    project.write("schemas/azure/types.json", "mine");
    project.refuses("add azure types.json", &["did not write this file"]);
}

#[test]
fn a_snapshot_takes_along_the_files_that_it_refers_to() {
    let project = pinned();
    let root = replaced(
        JSON_SCHEMA,
        r##""root": {"$ref": "#/definitions/Node""##,
        r#""root": {"$ref": "../common/one.json""#,
    );
    let part = r#"{"type": "object", "properties": {"size": {"type": "number"}}}"#;
    project.write("upstream/app/settings.json", root);
    project.write("upstream/common/one.json", part);
    project.run(0, "add json-schema upstream/app/settings.json --name app");

    project.edit("upstream/app/settings.json", "one.json", "two.json");
    project.write("upstream/common/two.json", part);
    project.run(0, "upgrade app 2 --from upstream/app/settings.json");
    std::fs::remove_dir_all(project.path("upstream")).unwrap();
    project.run(0, "generate --check");
    let files = project.files();
    let stored: Vec<_> = files
        .keys()
        .filter_map(|name| name.strip_prefix("schemas/app/"))
        .collect();
    assert_eq!(stored, ["app/settings.json", "common/two.json"]);
}

#[test]
fn a_snapshot_is_indented_and_holds_nothing_but_schemas() {
    let project = pinned();
    let one_line = AZURE.parse::<serde_json::Value>().unwrap().to_string();
    project.write("types.json", one_line);
    project.run(0, "add azure types.json");
    assert_has(
        &project.read("schemas/azure/types.json"),
        &["\n    \"$type\": \"StringType\"\n"],
    );

    project.write("notes.txt", "Private");
    let example = r#""examples": [{"$ref": "notes.txt"}], "required""#;
    project.write(
        "settings.json",
        replaced(JSON_SCHEMA, "\"required\"", example),
    );
    project.run(0, "add json-schema settings.json --name app");
    assert!(!project.path("schemas/app/notes.txt").exists());
    project.run(0, "generate --check");
}

#[test]
fn a_snapshot_too_large_to_push_goes_without_indentation() {
    let project = pinned();
    let (open, items, close) = ("[".repeat(120), "0,".repeat(220_000), "]".repeat(120));
    let padding = format!("\"padding\": {open}{items}0{close}, \"provider_schemas\"");
    project.write(
        "next.json",
        replaced(PROVIDER, "\"provider_schemas\"", &padding),
    );
    project.run(0, UPGRADE);
    let snapshot = project.read("schemas/demo.json");
    assert!(snapshot.len() < 1 << 20 && snapshot.contains("\n\"demo_disk\": {\n"));
    project.run(0, "generate --check");
}

#[test]
fn a_providers_version_may_be_spelled_as_its_tag() {
    let project = pinned();
    project.run(0, "upgrade demo v2.0.0 --from next.json");
    assert_has(&project.read("ironform.toml"), &["version = \"2.0.0\""]);
}

#[test]
fn upgrade_moves_the_pin_the_snapshot_and_the_code() {
    let project = pinned();
    project.edit("ironform.toml", "\"1.0.0\"", "\"1.0.0\" # Ask first.");
    let before = project.read("ironform.toml");
    let said = project.run(0, &format!("{UPGRADE} --report report.md"));
    assert_has(
        &said.stdout,
        &["demo 1.0.0 → 2.0.0", "resource removed: demo_server"],
    );
    assert_has(
        &project.read("report.md"),
        &["| resource added | `demo_host` | `host::Host` | nothing |"],
    );

    let after = project.read("ironform.toml");
    let changed: Vec<_> = after
        .lines()
        .filter(|line| !before.contains(line))
        .collect();
    assert!(
        matches!(changed[..], ["version = \"2.0.0\" # Ask first.", sum] if sum.starts_with("checksum"))
    );
    assert_has(
        &project.read("schemas/demo.json"),
        &["\n        \"demo_host\": {\n"],
    );
    assert!(!project.path("generated/demo/src/server.rs").exists());
    assert_has(&project.read("generated/demo/src/provider.rs"), &["2.0.0"]);
    project.run(0, "generate --check");
}

#[test]
fn an_upgrade_that_does_not_go_through_changes_nothing() {
    let project = pinned();
    project.write("cut.json", &PROVIDER[..500]);
    project.write("types.json", AZURE);
    let broken =
        provider_with(|all| all["demo_disk"]["block"]["attributes"]["id"]["type"] = json!(1));
    project.write("broken.json", broken);
    for (arguments, expected) in [
        ("2.0.0 --from cut.json", "cut.json:"),
        ("2.0.0 --from broken.json", "broken.json:1:"),
        ("2.0.0 --from types.json", "the new one is an Azure one"),
        ("2.0.0 --from next.json --deny breaking", "breaking changes"),
        ("2.0.0 --from next.json --report schemas", "schemas"),
        (
            "2.0.0 --terraform no-such-program",
            "`no-such-program` was not found",
        ),
        (
            "latest --from next.json",
            "give the version that the file has",
        ),
        ("\"2 --from next.json", "is not a version"),
    ] {
        project.refuses(&format!("upgrade demo {arguments}"), &[expected]);
    }
    let before = project.files();
    assert_has(
        &project.run(0, &format!("{UPGRADE} --dry-run")).stdout,
        &["demo_host"],
    );
    assert_eq!(project.files(), before);

    project.edit(
        "ironform.toml",
        "features",
        "include = ['demo_server']\nfeatures",
    );
    project.refuses(UPGRADE, &["`demo_server` matches nothing"]);
    project.edit("ironform.toml", "demo_server", "demo_host");
    project.run(0, UPGRADE);
}

#[test]
fn upgrade_leaves_a_file_that_another_source_reads() {
    let project = Scratch::project(
        "[[source]]\nname = 'twin'\nfiles = ['demo.json']\nout = 'twin'\ncrate = 'twin'",
    );
    project.write("next.json", replaced(PROVIDER, "demo_server", "demo_host"));
    project.run(0, "generate");
    project.run(0, UPGRADE);
    assert_eq!(project.read("demo.json"), PROVIDER);
    assert_has(&project.read("schemas/demo.json"), &["demo_host"]);
    project.run(0, "generate --check");
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_fetching_changes_nothing() {
    use std::os::unix::fs::PermissionsExt;
    let project = pinned();
    project.write("slow", "#!/bin/sh\nkill -s INT $PPID\nsleep 1\nexit 1\n");
    std::fs::set_permissions(project.path("slow"), PermissionsExt::from_mode(0o755)).unwrap();
    project.refuses("upgrade demo 2.0.0 --terraform ./slow", &["interrupted"]);
}

#[test]
fn the_next_run_completes_an_upgrade_that_was_killed_between_snapshot_and_pin() {
    let project = pinned();
    let old_pin = project.read("ironform.toml");
    project.run(0, UPGRADE);
    let complete = project.files();

    project.write("ironform.toml.ironform-new", project.read("ironform.toml"));
    project.write("ironform.toml", old_pin);
    let journal = json!({"replace": ["schemas/demo.json", "ironform.toml"], "remove": []});
    project.write("ironform.journal", journal.to_string());
    for command in ["generate --check", &format!("{UPGRADE} --dry-run")] {
        project.refuses(command, &["ironform.journal", "run `ironform generate`"]);
    }
    project.run(0, "generate");
    assert_eq!(project.files(), complete);
}
