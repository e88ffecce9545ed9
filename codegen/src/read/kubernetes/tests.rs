use super::*;

#[test]
fn the_pinned_documents_lower_without_an_error_or_a_warning() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas/kubernetes");
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| SourceFile::load(&path).unwrap()).collect();
    let model = read(&files).unwrap();
    assert!(model.definitions.len() > 500);
    for (id, definition) in &model.definitions {
        assert!(definition.body.is_ok(), "{id}: {:?}", definition.body);
        assert_eq!(definition.warnings, []);
    }
}
