//! The commands that run a program, as far as they go without the real tools.
//!
//! The program here has no dependencies, and passes on a record that the test wrote.

use std::process::Command;

use serde_json::{Value, json};

use crate::scratch::{IRONFORM, Said, Scratch, assert_has};

const PROGRAM: &str = r#"fn main() {
    let _ = ("db", "hunter2-planted");
    std::fs::copy("record", std::env::var("IRONFORM_RECORD").unwrap()).unwrap();
    println!("{:?}", Vec::from_iter(std::env::args().skip(1)));
}
"#;

fn project(lines: &[Value]) -> Scratch {
    let project = Scratch::new();
    project.write(
        "Cargo.toml",
        "[package]\nname = \"demo\"\nedition = \"2024\"\n[workspace]\n",
    );
    project.write("src/main.rs", PROGRAM);
    project.write("ironform.toml", "format = 1\n[run]\nargs = [\"a b\"]\n");
    let mut record = String::new();
    for mut line in lines.iter().cloned() {
        if let Some(path) = line.pointer_mut("/part/path") {
            let folder = path.as_str().unwrap().to_owned();
            project.write(
                &format!("{folder}/main.tf"),
                "locals {\n  key = \"hunter2-planted\"\n}\n",
            );
            *path = json!(project.path(&folder));
        }
        record += &format!("{line}\n");
    }
    project.write("record", record);
    project
}

fn stack(name: &str, needs: &[&str]) -> Value {
    let subject = json!({"address": "local.key", "block": ["locals", "key"], "secrets": [[]]});
    json!({"part": {
        "name": name, "kind": "stack", "path": format!("out/{name}"),
        "provides": [name], "needs": needs, "subjects": [subject],
    }})
}

fn command(project: &Scratch, arguments: &str) -> Command {
    let mut command = Command::new(IRONFORM);
    (command.args(arguments.split(' ')))
        .current_dir(project.path("."))
        .env("CARGO_TARGET_DIR", project.path("target"));
    command
}

#[track_caller]
fn run(project: &Scratch, code: i32, arguments: &str) -> Said {
    project.finish(Some(code), &mut command(project, arguments))
}

#[test]
fn projects_that_share_a_target_folder_each_run_their_own_program() {
    let [first, second] = ["first", "second"].map(|name| {
        let project = project(&[stack("app", &[])]);
        let marks = format!("std::fs::write({name:?}, \"\").unwrap();\n    let _");
        project.write("src/main.rs", PROGRAM.replace("let _", &marks));
        project
    });
    let shared = Scratch::new();
    for (project, name) in [(&first, "first"), (&second, "second")] {
        let mut list = command(project, "list");
        project.finish(Some(0), list.env("CARGO_TARGET_DIR", shared.path("target")));
        assert!(project.path(name).exists(), "{name} did not run");
    }
}

#[test]
fn parts_are_listed_in_order_and_chosen_by_glob() {
    let nameless = json!({"part": {"kind": "stack", "path": "plain"}});
    let project = project(&[
        stack("prod/db", &["prod/net", "nobody's"]),
        nameless,
        stack("prod/net", &[]),
    ]);
    let said = run(&project, 0, "list");
    let expected = "plain     stack  plain\n\
                    prod/net  stack  out/prod/net\n\
                    prod/db   stack  out/prod/db   after prod/net\n";
    assert_eq!(said.stdout, expected);
    assert_has(&said.stderr, &["[\"a b\"]"]);

    let graph = "flowchart TD\n  p0[\"prod/net\"]\n  p1[\"prod/db\"]\n  p0 --> p1\n";
    assert_eq!(
        run(&project, 0, "list prod/* --format mermaid").stdout,
        graph
    );
    let listed: Value = run(&project, 0, "list */db --format json")
        .stdout
        .parse()
        .unwrap();
    assert_eq!(listed["parts"][0]["after"], json!(["prod/net"]));
    assert_has(
        &run(&project, 1, "list prod/bd").stderr,
        &["did you mean `prod/db`?"],
    );
    assert_has(&run(&project, 1, "list prod").stderr, &["'prod/*'"]);
}

#[test]
fn what_stops_a_command_is_said_with_its_remedy() {
    let refusal = |project: &Scratch, arguments| run(project, 1, arguments).stderr;
    assert_has(
        &refusal(&project(&[]), "list"),
        &["wrote no stack", "older"],
    );
    let cycle = project(&[stack("a", &["b"]), stack("b", &["a"])]);
    assert_has(&refusal(&cycle, "list"), &["cycle among `a`, `b`"]);

    let project = project(&[stack("a", &[])]);
    assert_has(
        &refusal(&project, "check --terraform ./absent"),
        &["opentofu.org"],
    );
    assert_has(
        &refusal(&project, "apply"),
        &["no terminal", "--auto-approve"],
    );
    run(&project, 2, "destroy --auto-approve");
    project.edit("ironform.toml", "args", "arsg");
    assert_has(
        &refusal(&project, "list"),
        &["ironform.toml:3:1", "did you mean `args`?"],
    );
}

#[test]
fn a_quoted_line_shows_no_secret_however_far_the_program_got() {
    let problem = |severity| {
        json!({"problem": {
            "severity": severity, "name": "odd", "subject": "a.db", "path": "size",
            "message": "it is 100% odd", "at": "src/main.rs:2:9",
        }})
    };
    let warned = run(&project(&[problem("warning"), stack("a", &[])]), 0, "list").stderr;
    let expected = [
        "warning[odd]",
        "src/main.rs:2:9",
        "(\"db\", \"(sensitive)\")",
        "a.db, field `size`",
    ];
    assert_has(&warned, &expected);

    let project = project(&[problem("error")]);
    let Said { stdout, stderr } = run(&project, 1, "check --format github");
    assert_has(&stderr, &["(\"db\", \"***************\")"]);
    assert_has(
        &stdout,
        &["src/main.rs,line=2,col=9,title=odd::a.db, field `size`%0Ait is 100%25 odd\n"],
    );

    project.edit("src/main.rs", "let _ =", "let _: u8 =");
    let unbuilt = run(&project, 1, "list").stderr;
    assert_has(&unbuilt, &["mismatched types", "could not be built"]);
    assert!(!(warned + &stdout + &stderr + &unbuilt).contains("hunter2"));
}

/// No real tool can say how many signals it got, so a script counts them.
#[cfg(unix)]
#[test]
fn three_interrupts_reach_the_tool_as_one() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;

    let project = project(&[stack("a", &[]), stack("b", &[])]);
    let script = "#!/bin/sh\n[ \"$1\" = plan ] || exit 0\ntrap 'echo signal >> ../../log' INT\n\
                  : > ../../log\nuntil [ -e ../../end ]; do sleep 0.05; done\n\
                  echo saved >> ../../log\nexit 1\n";
    project.write("tool", script);
    std::fs::set_permissions(project.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = command(&project, "apply --auto-approve --terraform ./tool");
    let piped = std::process::Stdio::piped;
    let mut child = (command
        .process_group(0)
        .stdout(piped())
        .stderr(piped())
        .spawn())
    .unwrap();
    let group = child.id();
    let mut wait_for = |text: &str| {
        let log = || std::fs::read_to_string(project.path("log"));
        while !log().is_ok_and(|log| log.contains(text)) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    };
    wait_for("");
    for _ in 0..3 {
        let signal = format!("kill -s INT -- -{group}; sleep 0.2");
        Command::new("sh").args(["-c", &signal]).status().unwrap();
        wait_for("signal");
    }
    project.write("end", "");
    let output = child.wait_with_output().unwrap();
    assert_eq!(project.read("log"), "signal\nsaved\n");
    assert_eq!(output.status.code(), Some(1));
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &["interrupted", "Not applied: a, b"],
    );
}
