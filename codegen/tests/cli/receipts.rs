//! `generate` passes over a provider's crate only while nothing that decides it has changed.

use std::process::Command;

use crate::scratch::{IRONFORM, Scratch, assert_has};

fn generate(project: &Scratch, cache: &Scratch) -> String {
    let mut command = Command::new(IRONFORM);
    command
        .arg("generate")
        .env("XDG_CACHE_HOME", cache.path(""));
    project.finish(Some(0), &mut command).stderr
}

#[test]
fn any_change_to_the_inputs_or_the_crate_is_seen() {
    let (project, cache) = (Scratch::project("version = \"1.0.0\""), Scratch::new());
    let heading = r#"{"format":1,"provider":"acme/demo","version":"1.0.0"}"#;
    let rule = r#"{"in":"demo_disk","at":"/size","min":10}"#;
    let changes: [&dyn Fn(); 7] = [
        &|| {},
        &|| project.edit("demo.json", "Its name.", "Its Name."),
        &|| project.write("demo.rules.jsonl", format!("{heading}\n{rule}\n")),
        &|| project.edit("ironform.toml", "crate = \"demo\"", "crate = \"other\""),
        &|| project.edit("out/src/disk.rs", "size", "sise"),
        &|| std::fs::remove_file(project.path("out/src/disk.rs")).unwrap(),
        &|| project.write("out/src/old.rs", project.read("out/src/disk.rs")),
    ];
    for change in changes {
        change();
        assert_has(&generate(&project, &cache), &[" written, "]);
        project.run(0, "generate --check");
        assert_has(&generate(&project, &cache), &["2 resources", "up to date"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_receipt_is_used_and_a_damaged_one_is_not() {
    let (project, cache) = (Scratch::project(""), Scratch::new());
    generate(&project, &cache);
    let (name, _) = cache.files().pop_first().unwrap();
    cache.edit(&name, "\"counts\":[2,", "\"counts\":[7,");
    assert_has(&generate(&project, &cache), &["7 resources"]);
    cache.write(&name, "{");
    assert_has(&generate(&project, &cache), &["2 resources"]);
}

#[test]
fn a_warning_comes_every_time() {
    let (project, cache) = (Scratch::project(""), Scratch::new());
    generate(&project, &cache);
    project.write("out/src/mine.rs", "");
    for _ in 0..2 {
        assert_has(&generate(&project, &cache), &["mine.rs"]);
    }
}
