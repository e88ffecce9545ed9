//! Commands and programs that use one project at the same time.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use ironform_codegen::{Bindings, Project};

use crate::scratch::{
    IRONFORM, JSON_SCHEMA, PROVIDER, RUNTIME, Scratch, assert_has, provider_with,
};

fn start(project: &Scratch, arguments: &str) -> Child {
    let mut command = Command::new(IRONFORM);
    command
        .args(arguments.split(' '))
        .current_dir(project.path(""));
    command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[track_caller]
fn succeeds(child: Child) {
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// Takes the lock as another command would.
fn hold(project: &Scratch, folder: &str) -> File {
    fs::create_dir_all(project.path(folder)).unwrap();
    let file = File::open(project.path(folder)).unwrap();
    file.lock().unwrap();
    file
}

#[track_caller]
fn start_waiting(project: &Scratch, arguments: &str) -> Child {
    let mut child = start(project, arguments);
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert_has(&line, &["Waiting for another command"]);
    child
}

/// With the source `demo` 1.0.0, and `next.json`, which has one more resource.
fn pinned() -> Scratch {
    let project = Scratch::started();
    project.write("dump.json", PROVIDER);
    project.write(
        "next.json",
        provider_with(|all| all["demo_host"] = all["demo_server"].clone()),
    );
    project.write("settings.json", JSON_SCHEMA);
    project.run(0, "add provider acme/demo 1.0.0 --from dump.json");
    project
}

/// A stand-in for `tofu` that runs `ironform meanwhile` in the project while it "downloads".
fn tool_that_runs(project: &Scratch, meanwhile: &str) {
    let script = format!(
        "#!/bin/sh\ncase \"$2 $3\" in\n\
         init*) timeout 60 '{IRONFORM}' {meanwhile} ;;\n\
         providers*) cat next.json ;;\n\
         *) echo '{{}}' ;;\nesac\n"
    );
    // A shell writes it: a file that this process had open might still be open in another test's fork.
    project.write("tool.txt", script);
    project.finish(Some(0), Command::new("cp").args(["tool.txt", "tool"]));
    fs::set_permissions(project.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn commands_at_the_same_time_lose_nothing() {
    let project = pinned();
    let mut commands = ["a", "b", "c", "d"]
        .map(|it| format!("add json-schema settings.json --name {it}"))
        .to_vec();
    commands.extend(["upgrade demo 2.0.0 --from next.json", "generate"].map(str::to_owned));
    let children: Vec<_> = commands.iter().map(|it| start(&project, it)).collect();
    children.into_iter().for_each(succeeds);
    for name in ["a", "b", "c", "d"] {
        assert_has(
            &project.read("ironform.toml"),
            &[&format!("name = \"{name}\"")],
        );
        assert_has(
            &project.read("Cargo.toml"),
            &[&format!("ironform-{name} = ")],
        );
    }
    assert_has(&project.read("ironform.toml"), &["version = \"2.0.0\""]);
    project.run(0, "generate --check");
}

#[test]
fn every_command_waits_its_turn() {
    let project = pinned();
    project.write("module/main.tf", "output \"a\" { value = 1 }");
    for (folder, command) in [
        ("", "generate --check".to_owned()),
        ("", "generate".to_owned()),
        ("", "add json-schema settings.json".to_owned()),
        ("", "upgrade demo 2.0.0 --from next.json".to_owned()),
        ("", "remove demo".to_owned()),
        (
            "lone",
            format!("generate dump.json --out lone --name lone --runtime {RUNTIME}"),
        ),
        ("new", "init new".to_owned()),
        ("converted", "convert module --out converted".to_owned()),
        // These change the manifest of the workspace around them.
        ("", "init member".to_owned()),
        ("", "convert module --out another".to_owned()),
    ] {
        let (lock, before) = (hold(&project, folder), project.files());
        let child = start_waiting(&project, &command);
        assert!(project.files() == before, "{command} did not wait");
        drop(lock);
        succeeds(child);
    }
}

#[test]
fn ctrl_c_ends_the_wait() {
    let project = pinned();
    let _lock = hold(&project, "");
    let child = start_waiting(&project, "remove demo");
    project.finish(
        Some(0),
        Command::new("sh").args(["-c", &format!("kill -s INT {}", child.id())]),
    );
    let said = child.wait_with_output().unwrap().stderr;
    assert_has(&String::from_utf8_lossy(&said), &["interrupted"]);
}

#[test]
fn what_is_done_while_a_tool_runs_is_kept() {
    let project = pinned();
    tool_that_runs(&project, "add json-schema settings.json --name first");
    project.run(
        0,
        "add provider acme/demo 2.0.0 --name second --terraform ./tool",
    );
    tool_that_runs(&project, "add json-schema settings.json --name third");
    project.run(0, "upgrade demo 2.0.0 --terraform ./tool");
    for file in ["ironform.toml", "Cargo.toml"] {
        assert_has(&project.read(file), &["first", "second", "third"]);
    }
    project.run(0, "generate --check");

    tool_that_runs(&project, "upgrade demo 3.0.0 --from dump.json");
    let report = project
        .run(0, "upgrade demo 4.0.0 --terraform ./tool")
        .stdout;
    assert_has(&report, &["3.0.0 → 4.0.0", "resource added: demo_host"]);
    project.run(0, "generate --check");

    tool_that_runs(&project, "remove demo");
    let said = project
        .run(1, "upgrade demo 5.0.0 --terraform ./tool")
        .stderr;
    assert_has(&said, &["no source is named `demo`"]);
    assert!(!project.path("generated/demo").exists());
}

#[test]
fn a_program_waits_too_and_cannot_undo_an_upgrade() {
    let project = pinned();
    let generate = || {
        Project::open(project.path("ironform.toml"))
            .unwrap()
            .generate()
            .unwrap()
    };
    fs::remove_file(project.path("generated/demo/src/disk.rs")).unwrap();
    let (output, outdated) = (generate(), generate());
    // Neither holds a lock, and a change to another source does not concern them.
    project.run(0, "add json-schema settings.json");
    std::thread::scope(|scope| {
        let lock = hold(&project, "");
        let writer = scope.spawn(|| output.write());
        std::thread::sleep(std::time::Duration::from_millis(300));
        assert!(!project.path("generated/demo/src/disk.rs").exists());
        drop(lock);
        writer.join().unwrap().unwrap();
    });
    project.run(0, "generate --check");

    project.run(0, "upgrade demo 2.0.0 --from next.json");
    assert_has(
        &outdated.write().unwrap_err().to_string(),
        &["`demo` has changed"],
    );
    project.run(0, "generate --check");
}

#[test]
fn of_two_programs_that_write_one_crate_the_later_leaves_it_whole() {
    let project = pinned();
    let generate = |dump: &str| {
        let bindings = Bindings::new([project.path(dump)]).runtime(RUNTIME);
        bindings.generate("lone", project.path("lone")).unwrap()
    };
    generate("dump.json").write().unwrap();
    let (first, second) = (generate("next.json"), generate("dump.json"));
    first.write().unwrap();
    second.write().unwrap();
    assert_eq!(generate("dump.json").stale_files(), []);
}

#[test]
fn a_command_that_changes_nothing_leaves_no_trace() {
    let project = pinned();
    let modified = || project.path("").metadata().unwrap().modified().unwrap();
    let before = modified();
    project.run(0, "generate --check");
    project.run(0, "upgrade demo 2.0.0 --from next.json --dry-run");
    project.run(1, "generate dump.json --out new/lone --name lone --check");
    assert_eq!(modified(), before);
    project.run(1, "init new/project --runtime nowhere");
    project.run(1, "generate missing.json --out new/lone --name lone");
    assert!(!project.path("new").exists());
}
