//! A selection that follows the project's code.

use serde_json::json;

use crate::scratch::{CRD, PROVIDER, Scratch, assert_has, provider_with};

/// Which of the sample provider's parts are generated for this program.
fn selected(project: &Scratch, main: &str) -> Vec<&'static str> {
    project.write("src/main.rs", main);
    project.run(0, "generate");
    let is_there = |name: &&str| project.path(&format!("out/src/{name}.rs")).exists();
    Vec::from_iter(["disk", "server", "functions"].into_iter().filter(is_there))
}

#[test]
fn every_way_to_name_a_resource_selects_it() {
    let project = Scratch::project("by_use = true");
    for main in [
        "use demo::disk::Disk;",
        "use ::demo::disk;",
        "pub(crate) use demo::{disk::{self, Disk as D}};",
        "use {std::fmt, demo::r#disk::*};",
        "use demo::{self as cloud}; fn f() { cloud::disk::Disk::builder(); }",
        "extern crate demo as cloud; type D = cloud::disk::Disk;",
        "use demo::*; fn f(server: u8) { disk::Disk::builder(); }",
        "use demo::{*}; use disk::Disk;",
        "fn f() { vec![stack.add::<demo::disk::Disk>()]; }",
        "fn f() -> impl Sized + use<> { <demo::disk::Disk as Clone>::clone }",
        "extern \"C\" fn f() { demo::disk::Disk::builder(); }",
        "macro_rules! m { () => { use demo::disk::Disk; }; }",
        "\u{feff}// demo::server::Server\r\nuse demo :: /* server */ disk\r\n::Disk;\r\n",
        "use demo::disk::Disk; const A: &str = r#\"demo::server\"#; use other::server::Server;",
    ] {
        assert_eq!(selected(&project, main), ["disk"], "{main}");
        assert_eq!(selected(&project, "fn main() {}"), [""; 0]);
    }
    let call = "use demo::functions::*; fn f() { parse(); }";
    assert_eq!(selected(&project, call), ["functions"]);
}

#[test]
fn names_are_followed_through_files_and_manifests() {
    let project = Scratch::project("by_use = true");
    project.write("src/prelude.rs", "pub use cloud_api as cloud;");
    let dependency = "[dependencies]\ncloud-api = { package = \"demo\", path = \"out\" }";
    project.write("Cargo.toml", dependency);
    project.write("target/CACHEDIR.TAG", "");
    project.write("target/built.rs", "use demo::server::Server;");
    let main = "use crate::prelude::cloud::disk::Disk;";
    assert_eq!(selected(&project, main), ["disk"]);
    project.write("src/target/mod.rs", "use demo::server::Server;");
    assert_eq!(selected(&project, main), ["disk", "server"]);
}

#[test]
fn include_adds_to_what_the_code_names() {
    let project = Scratch::project("by_use = true\ninclude = [\"demo_server\"]");
    assert_eq!(selected(&project, "use demo::disk;"), ["disk", "server"]);
}

#[test]
fn check_holds_the_crate_to_the_code() {
    let project = Scratch::project("by_use = true");
    selected(&project, "use demo::disk::Disk;");
    project.run(0, "generate --check");
    project.write("src/main.rs", "use demo::server::Server;");
    let said = project.run(1, "generate --check").stdout;
    assert_has(
        &said,
        &["missing  out/src/server.rs", "orphaned out/src/disk.rs"],
    );
}

#[test]
fn a_misspelt_name_gets_its_line_and_the_nearest_one() {
    let project = Scratch::project("by_use = true");
    project.write(
        "src/main.rs",
        "// sevrer\nuse demo::sevrer::Server;\nuse demo::Provider;",
    );
    for _ in 0..2 {
        let said = project.run(0, "generate").stderr;
        let warning = "src/main.rs:2:11: `demo` has no `sevrer`";
        assert_has(&said, &[warning, "did you mean `server`?"]);
        assert_eq!(said.matches("warning").count(), 1, "{said}");
    }
}

#[test]
fn a_file_in_the_middle_of_an_edit_removes_nothing() {
    let project = Scratch::project("by_use = true");
    project.write("notes/broken.rs", "fn unrelated( {");
    assert_eq!(selected(&project, "use demo::disk::Disk;"), ["disk"]);
    project.write("src/main.rs", "use demo::disk::Disk; fn main() {");
    project.refuses("generate", &["src/main.rs: a bracket, a quote"]);
}

#[test]
fn a_name_does_not_depend_on_what_else_is_used() {
    let project = Scratch::project("by_use = true");
    let twins = provider_with(|all| all["demo_Disk"] = json!({"block": {}}));
    project.write("demo.json", twins);
    let found = project.run(0, "search disk").stdout;
    assert_has(&found, &["use demo::disk_pascal::Disk;"]);
    selected(&project, "use demo::disk_pascal::Disk;");
    assert_has(&project.read("out/src/disk_pascal.rs"), &["demo_Disk"]);
}

#[test]
fn a_kind_is_selected_by_its_type_or_its_module() {
    let project = Scratch::started();
    project.write("crd.yaml", CRD);
    project.run(0, "add crds crd.yaml --by-use");
    let found = project.run(0, "search cart").stdout;
    let path = found
        .split("use ")
        .nth(1)
        .unwrap()
        .split(';')
        .next()
        .unwrap();
    let (module, _) = path.rsplit_once("::").unwrap();
    let has_cart = || (project.below("generated/crds").iter()).any(|it| it.ends_with("cart.rs"));
    for (main, is_selected) in [
        (format!("use {path};"), true),
        (
            format!("use {module}::*; use ironform_crds::Object;"),
            false,
        ),
        (format!("use {module}::*; type A = Cart;"), true),
        (format!("use {module}::cart::Spec;"), true),
    ] {
        project.write("src/main.rs", &main);
        assert!(!project.run(0, "generate").stderr.contains("warning"));
        assert_eq!(has_cart(), is_selected, "{main}");
    }
}

#[test]
fn add_and_upgrade_keep_to_the_code() {
    let project = Scratch::started();
    project.write("1.json", PROVIDER);
    project.write("src/main.rs", "use ironform_provider_demo::disk::Disk;");
    project.run(0, "add provider acme/demo 1.0.0 --from 1.json --by-use");
    assert_has(&project.read("ironform.toml"), &["by_use = true"]);
    let optional = json!({"type": "string", "optional": true});
    let second = provider_with(|all| {
        all["demo_disk"]["block"]["attributes"]["zone"] = optional.clone();
        all["demo_server"]["block"]["attributes"]["rack"] = optional;
    });
    project.write("2.json", second);
    let report = project.run(0, "upgrade demo 2.0.0 --from 2.json").stdout;
    assert!(
        report.contains("zone") && !report.contains("rack"),
        "{report}"
    );
    project.run(0, "add provider acme/demo --include demo_server");
    assert!(project.path("generated/demo/src/server.rs").exists());
    project.run(0, "generate --check");
}
