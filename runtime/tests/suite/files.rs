//! What writing does to the files that are there already.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use ironform::arm::Template;
use ironform::prelude::*;
use tempfile::TempDir;

use crate::summary;

fn stack(name: &str) -> Stack {
    let mut stack = Stack::new();
    stack.output(name, true);
    stack
}

fn chart(name: &str) -> Chart {
    let mut chart = Chart::new();
    let yaml = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}");
    chart.include_yaml(&yaml).unwrap();
    chart
}

fn template(name: &str) -> Template {
    let mut template = Template::new();
    template.output(name, true);
    template
}

fn read(file: impl AsRef<Path>) -> String {
    fs::read_to_string(file).unwrap()
}

#[test]
fn undoing_another_write_of_this_run_is_a_warning_with_both_lines() {
    let root = tempfile::tempdir().unwrap();
    let [hcl, folder, file] = ["hcl", "folder", "file"].map(|name| root.path().join(name));
    let line = line!() + 1;
    stack("first").write_hcl(&hcl).unwrap();
    chart("first").write_dir(&folder).unwrap();
    let first = template("first");
    first.write(&file).unwrap();

    let (mut stack, mut chart, mut template) = (stack("second"), chart("second"), first.clone());
    template.output("second", true);
    stack.deny_warnings();
    chart.deny_warnings();
    template.deny_warnings();
    for (result, target, line) in [
        (stack.write_hcl(&hcl), &hcl, line),
        (stack.write_json(hcl.join(".")), &hcl.join("."), line),
        (chart.write_dir(&folder), &folder, line + 1),
        (chart.write(&file), &file, line + 3),
        (template.write(&file), &file, line + 3),
    ] {
        let error = result.unwrap_err();
        let expected = format!("overwritten-output {}", target.display());
        assert_eq!(summary(error.problems()), [expected]);
        assert!(
            error.to_string().contains(&format!("{}:{line}:", file!())),
            "{error}"
        );
    }
    assert!(read(hcl.join("main.tf")).contains("first") && !read(&file).contains("second"));

    // Nothing is lost when a chart goes beside a stack, or when a stack is written again.
    chart.write_dir(&hcl).unwrap();
    let own = root.path().join("own");
    stack.write_hcl(&own).unwrap();
    stack.write_json(&own).unwrap();
}

#[test]
fn writing_prints_warnings_to_standard_error() {
    const CHILD: &str = "IRONFORM_TEST_PRINTS_WARNINGS";
    if std::env::var_os(CHILD).is_some() {
        let mut stack = Stack::new();
        stack.moved("terraform_data.old", "terraform_data.gone");
        return stack.write_hcl(tempfile::tempdir().unwrap()).unwrap();
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["--nocapture", "writing_prints_warnings_to_standard_error"])
        .env(CHILD, "1")
        .output()
        .unwrap();
    let printed = String::from_utf8(child.stderr).unwrap();
    assert!(child.status.success());
    assert!(
        printed.starts_with("warning[moved-to-nowhere]: moved: to: "),
        "{printed}"
    );
    assert!(printed.contains(r#"`.allow("moved-to-nowhere", "moved")`"#));
}

/// A folder with `source.sh`, and the path of its copy.
struct Asset(TempDir, PathBuf);

impl Asset {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let copy = root.path().join("out/start.sh");
        let asset = Self(root, copy);
        asset.write(Some("one\n")).unwrap();
        asset
    }

    /// Writes a stack that copies a source of this content, or that has no asset.
    fn write(&self, content: Option<&str>) -> ironform::Result<()> {
        let (source, out) = (self.0.path().join("source.sh"), self.0.path().join("out"));
        let mut stack = Stack::new();
        stack.allow("overwritten-output", out.to_str().unwrap());
        if let Some(content) = content {
            fs::write(&source, content).unwrap();
            stack.asset(&source, "start.sh");
        }
        stack.write_hcl(out)
    }
}

#[test]
fn a_copy_that_was_changed_is_neither_replaced_nor_removed() {
    let asset = Asset::new();
    fs::write(&asset.1, "# by hand\n").unwrap();
    let error = asset.write(Some("two\n")).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("was changed after it was copied")
    );
    asset.write(None).unwrap();
    asset.write(None).unwrap();
    assert_eq!(read(&asset.1), "# by hand\n");
}

#[test]
fn a_copy_with_other_line_endings_is_still_a_copy() {
    let asset = Asset::new();
    fs::write(&asset.1, "one\r\n").unwrap();
    asset.write(Some("two\n")).unwrap();
    assert_eq!(read(&asset.1), "two\n");
    asset.write(None).unwrap();
    assert!(!asset.1.exists());
}

#[test]
fn a_record_without_fingerprints_goes_by_the_time_of_each_copy() {
    let listed = |age: u64| {
        let asset = Asset::new();
        let record = asset.1.with_file_name(".ironform-assets.json");
        fs::write(&record, "[\n  \"start.sh\"\n]\n").unwrap();
        let time = SystemTime::now() - Duration::from_secs(age);
        let record = fs::File::options().write(true).open(record).unwrap();
        record.set_modified(time).unwrap();
        asset
    };
    let untouched = listed(0);
    untouched.write(Some("two\n")).unwrap();
    assert_eq!(read(&untouched.1), "two\n");

    let dropped = listed(0);
    dropped.write(None).unwrap();
    assert!(!dropped.1.exists());

    let edited_later = listed(60);
    edited_later.write(None).unwrap();
    assert!(edited_later.1.exists());
}

#[cfg(unix)]
#[test]
fn every_writer_goes_through_a_link() {
    let root = tempfile::tempdir().unwrap();
    let (real, out) = (root.path().join("real"), root.path().join("out"));
    fs::create_dir(&real).unwrap();
    fs::create_dir(&out).unwrap();
    fs::write(real.join("chart.yaml"), "old").unwrap();
    let names = ["main.tf", "chart.yaml", "template.json"];
    for name in names {
        std::os::unix::fs::symlink(format!("../real/{name}"), out.join(name)).unwrap();
    }
    stack("fresh").write_hcl(&out).unwrap();
    chart("fresh").write(out.join("chart.yaml")).unwrap();
    template("fresh").write(out.join("template.json")).unwrap();
    for name in names {
        assert!(out.join(name).is_symlink() && read(real.join(name)).contains("fresh"));
    }

    std::os::unix::fs::symlink("circle", out.join("circle")).unwrap();
    let error = chart("fresh").write(out.join("circle")).unwrap_err();
    assert!(error.to_string().contains("form a circle"));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let root = tempfile::tempdir().unwrap();
    let pipe = root.path().join("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| read(&pipe));
        chart("piped").write(&pipe).unwrap();
        assert!(reader.join().unwrap().contains("piped"));
    });
    assert!(!pipe.is_file());
}
