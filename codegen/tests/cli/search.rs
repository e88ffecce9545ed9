//! `ironform search`.

use crate::scratch::{Scratch, assert_has};

#[test]
fn prints_the_use_line_and_the_required_fields() {
    let project = Scratch::project("");
    for words in ["disk", "DISK demo", "demo_disk", "DemoDisk"] {
        assert_eq!(
            project.run(0, &format!("search {words}")).stdout,
            "demo_disk\n    use demo::disk::Disk;\n    required: name\n"
        );
    }
    assert_has(&project.run(0, "search demo").stdout, &["Disk;", "Server;"]);
}

#[test]
fn says_what_a_resource_needs_before_it_compiles() {
    for (selection, need) in [
        (
            "include = [\"demo_server\"]",
            "added to the `include` of `demo`",
        ),
        ("exclude = [\"demo_disk\"]", "taken out of the `exclude`"),
        ("features = true", "the feature `disk` of demo"),
    ] {
        assert_has(
            &Scratch::project(selection).run(0, "search disk").stdout,
            &[need],
        );
    }
    let found = Scratch::project("by_use = true").run(0, "search disk");
    assert!(!found.stdout.contains("needs"));
}

#[test]
fn suggests_a_word_when_nothing_is_found() {
    Scratch::project("").refuses("search sevrer", &["did you mean `server`?"]);
}
