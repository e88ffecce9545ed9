//! What lands on disk, and what is left alone there.

use std::fs;
use std::path::Path;

use ironform::prelude::*;

use super::keeping;

fn listing(folder: &Path) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn one_format_replaces_the_other_and_nothing_else() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let mut stack = Stack::new();
    fs::write(folder.join("extra.tf"), "# mine").unwrap();
    stack.write_json(folder).unwrap();
    stack.write_hcl(folder).unwrap();
    assert_eq!(listing(folder), ["extra.tf", "main.tf"]);

    let as_windows_saves_it = format!("\u{feff}{}", stack.to_hcl().unwrap().replace('\n', "\r\n"));
    fs::write(folder.join("main.tf"), as_windows_saves_it).unwrap();
    stack.write_json(folder).unwrap();
    assert_eq!(listing(folder), ["extra.tf", "main.tf.json"]);

    fs::write(folder.join("main.tf"), "# mine").unwrap();
    stack.write_json(folder).unwrap();
    let error = stack.write_hcl(folder).unwrap_err().to_string();
    assert!(error.contains("did not write"), "{error}");
    assert_eq!(
        fs::read_to_string(folder.join("main.tf")).unwrap(),
        "# mine"
    );

    stack.add("no name", keeping(1));
    assert!(stack.write_hcl(folder.join("new")).is_err());
    assert_eq!(listing(folder), ["extra.tf", "main.tf", "main.tf.json"]);
}

#[test]
fn assets_follow_their_source_and_spare_other_files() {
    let temporary = tempfile::tempdir().unwrap();
    let (source, out) = (
        temporary.path().join("source"),
        temporary.path().join("out"),
    );
    fs::create_dir_all(source.join(".terraform")).unwrap();
    for name in ["a.tf", "b.tf", ".terraform/cache"] {
        fs::write(source.join(name), [0xff]).unwrap();
    }
    let mut stack = Stack::new();
    stack.asset(&source, "module");
    stack.write_hcl(&out).unwrap();
    assert_eq!(listing(&out.join("module")), ["a.tf", "b.tf"]);

    fs::write(out.join("module/mine.tf"), "mine").unwrap();
    fs::remove_file(source.join("b.tf")).unwrap();
    fs::write(source.join("a.tf"), "new").unwrap();
    stack.write_hcl(&out).unwrap();
    assert_eq!(listing(&out.join("module")), ["a.tf", "mine.tf"]);
    assert_eq!(fs::read_to_string(out.join("module/a.tf")).unwrap(), "new");

    fs::write(source.join("mine.tf"), "theirs").unwrap();
    stack.asset(source.join("absent"), "absent");
    let error = stack.write_hcl(&out).unwrap_err().to_string();
    assert!(
        error.contains("which is not an asset") && error.contains("cannot read"),
        "{error}"
    );

    Stack::new().write_hcl(&out).unwrap();
    assert_eq!(listing(&out), ["main.tf", "module"]);
    assert_eq!(
        fs::read_to_string(out.join("module/mine.tf")).unwrap(),
        "mine"
    );

    let mut stack = Stack::new();
    stack.asset(&source, "../elsewhere");
    assert!(
        stack
            .write_hcl(&out)
            .unwrap_err()
            .to_string()
            .contains("relative path")
    );
}

fn write_asset(source: &Path, destination: &str, out: &Path) {
    let mut stack = Stack::new();
    stack.asset(source, destination);
    stack.write_hcl(out).unwrap();
}

#[test]
fn an_original_is_never_removed_as_a_stale_copy() {
    let temporary = tempfile::tempdir().unwrap();
    let [source, out] = ["source", "out"].map(|name| temporary.path().join(name));
    fs::write(&source, "text").unwrap();
    // An earlier copy is now the source: first of a copy at its own path, then of one at another.
    for (copy, next) in [("a", "a"), ("b", "c")] {
        write_asset(&source, copy, &out);
        write_asset(&out.join(copy), next, &out);
    }
    fs::write(out.join("mine"), "text").unwrap();
    write_asset(&source, "mine", &out);
    Stack::new().write_hcl(&out).unwrap();
    assert_eq!(listing(&out), ["a", "b", "main.tf", "mine"]);
}

#[test]
fn a_file_can_take_the_place_of_a_copied_folder() {
    let temporary = tempfile::tempdir().unwrap();
    let [source, out] = ["source", "out"].map(|name| temporary.path().join(name));
    fs::write(&source, "text").unwrap();
    write_asset(&source, "a/b/c", &out);
    write_asset(&source, "a", &out);
    assert_eq!(fs::read_to_string(out.join("a")).unwrap(), "text");
}
