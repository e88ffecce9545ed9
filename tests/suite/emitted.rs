//! The Rust that small schemas give.

use ironform_codegen::Project;

#[test]
fn the_golden_crates_are_what_the_generator_emits() {
    let project = Project::open(ironform_tests::path("goldens/ironform.toml")).unwrap();
    let output = project.generate().unwrap();
    let stale = output.stale_files();
    assert!(
        stale.is_empty(),
        "if this is right, run `cargo run --bin ironform -- generate --config tests/goldens/ironform.toml`\n{stale:#?}"
    );
}
