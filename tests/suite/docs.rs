//! The README and the guides agree with the code.

fn read(relative: &str) -> String {
    std::fs::read_to_string(ironform_tests::path(relative)).unwrap()
}

#[test]
fn the_readmes_first_program_prints_what_it_shows() {
    let readme = read("../README.md");
    let example = read("examples/readme.rs");
    let (_, program) = example.split_once("\n\n").unwrap();
    let output = ironform_tests::run_example("readme");
    let shown = format!("```rust\n{program}```\n\n```hcl\n{output}```\n");
    assert!(readme.contains(&shown), "the README should have:\n{shown}");
}

#[test]
fn the_readmes_mistake_gets_the_error_that_it_shows() {
    let readme = read("../README.md");
    let example = read("examples/mistake.rs");
    let lines = example.lines().filter_map(|line| line.strip_prefix("    "));
    let lines = Vec::from_iter(lines.filter(|line| line.contains("network")));
    let error = ironform_tests::run_example("mistake");
    let shown = format!("{}\n```\n\n```text\n{error}```\n", lines.join("\n"));
    assert!(readme.contains(&shown), "the README should have:\n{shown}");
}

/// The conformance checks run the steps of the guide, so this makes them cover the README too.
#[test]
fn the_readmes_steps_for_a_new_project_are_those_of_the_guide() {
    let (readme, guide) = (read("../README.md"), read("../docs/projects.md"));
    let (_, steps) = guide.split_once("## From an empty folder").unwrap();
    let (steps, _) = steps.split_once("\n## ").unwrap();
    let blocks: Vec<_> = steps.split("```").skip(1).step_by(2).collect();
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        assert!(readme.contains(block), "the README should have:\n{block}");
    }
}

/// The Rust in a page is compiled only if `tests/src/lib.rs` lists the page.
#[test]
fn every_guide_with_rust_in_it_is_compiled() {
    let listed = read("src/lib.rs");
    let mut guides = files_below("../docs");
    // The tutorial needs providers that are not checked in, and a conformance check follows it.
    guides.retain(|(name, text)| text.contains("```rust") && name != "tutorial.md");
    assert!(guides.len() >= 7);
    for (name, _) in guides {
        assert!(
            listed.contains(&format!("/{name}\")]")),
            "list {name} in tests/src/lib.rs"
        );
    }
}

#[test]
fn the_page_on_testing_names_every_conformance_check() {
    let page = read("../docs/testing.md");
    let sources = files_below("conformance/src/checks");
    let names: Vec<&str> = (sources.iter())
        .flat_map(|(_, source)| source.split("Check::new(").skip(1))
        .filter_map(|arguments| arguments.split('"').nth(1))
        .collect();
    assert!(names.len() >= 62, "only these were found: {names:?}");
    for name in names {
        assert!(
            page.contains(&format!("`{name}`")),
            "say in docs/testing.md what `{name}` proves"
        );
    }
}

/// The name and the text of each file.
fn files_below(relative: &str) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(ironform_tests::path(relative)).into_iter();
    (entries.map(Result::unwrap))
        .filter(|entry| entry.file_type().is_file())
        .map(|file| {
            let text = std::fs::read_to_string(file.path()).unwrap();
            (file.file_name().display().to_string(), text)
        })
        .collect()
}
