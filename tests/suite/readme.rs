//! The README says what the programs do.

fn read(relative: &str) -> String {
    std::fs::read_to_string(ironform_tests::path(relative)).unwrap()
}

#[test]
fn its_first_program_prints_what_it_shows() {
    let readme = read("../README.md");
    let example = read("examples/readme.rs");
    let (_, program) = example.split_once("\n\n").unwrap();
    let output = ironform_tests::run_example("readme");
    let shown = format!("```rust\n{program}```\n\n```hcl\n{output}```\n");
    assert!(readme.contains(&shown), "the README should have:\n{shown}");
}

/// The conformance checks follow the guide.
#[test]
fn its_steps_for_a_new_project_are_those_of_the_guide() {
    let (readme, guide) = (read("../README.md"), read("../docs/projects.md"));
    let (_, steps) = guide.split_once("## From an empty folder").unwrap();
    let (steps, _) = steps.split_once("\n## ").unwrap();
    let blocks: Vec<_> = steps.split("```").skip(1).step_by(2).collect();
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        assert!(readme.contains(block), "the README should have:\n{block}");
    }
}
