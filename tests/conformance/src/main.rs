//! Has the real tools judge what Ironform writes. Run it with `cargo xtask conformance`.

mod bench;
mod checks;
mod harness;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use checks::Check;
use harness::Context;

const USAGE: &str = "\
Usage: cargo xtask conformance [--corpus DIR] [--list] [CHECK]...
       cargo xtask bench [--list] [BENCHMARK]...

Runs the checks named, or all but the long ones. The start of a name, such as `terraform`, stands for
every `terraform-…` that is not long.

  --corpus DIR  The folder that holds corpus/ and parity/; checks that need it are skipped without it
  --list        Show the checks

The tools are installed under target/ with micromamba, unless IRONFORM_TOOLS names a conda prefix
that already has them.";

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).peekable();
    let (all, task) = match arguments.next_if_eq("bench") {
        Some(_) => (bench::ALL.to_vec(), "bench"),
        None => (checks::all(), "conformance"),
    };
    let mut corpus = None;
    let mut selected: Vec<&Check> = Vec::new();
    let mut names = Vec::new();
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--help" | "-h" => {
                println!("{USAGE}");
                return ExitCode::SUCCESS;
            }
            "--list" => {
                all.iter().for_each(|check| println!("{check}"));
                return ExitCode::SUCCESS;
            }
            "--corpus" => match arguments.next().map(std::fs::canonicalize) {
                Some(Ok(folder)) => corpus = Some(folder),
                _ => return wrong_call("--corpus needs a folder that exists"),
            },
            name if all.iter().any(|check| check.answers_to(name)) => {
                selected.extend(all.iter().filter(|check| check.answers_to(name)));
                names.push(argument);
            }
            name => return wrong_call(&format!("there is no check or option `{name}`")),
        }
    }
    let needs_corpus = |name: &&String| {
        let mut named = all.iter().filter(|check| check.answers_to(name));
        named.all(|check| check.needs_corpus)
    };
    // Skipping all that a name asks for would look like a pass.
    if let Some(name) = names.iter().find(needs_corpus).filter(|_| corpus.is_none()) {
        return wrong_call(&format!("`{name}` needs --corpus"));
    }
    if selected.is_empty() {
        selected.extend(all.iter().filter(|check| !check.long));
    }
    run(task, &selected, corpus)
}

fn wrong_call(message: &str) -> ExitCode {
    eprintln!("error: {message}\n\n{USAGE}");
    ExitCode::from(2)
}

fn run(task: &str, checks: &[&Check], corpus: Option<PathBuf>) -> ExitCode {
    let has_corpus = corpus.is_some();
    let context = Context::new(corpus);
    let started = Instant::now();
    let (mut failed, mut skipped) = (Vec::new(), 0);
    for check in checks {
        if check.needs_corpus && !has_corpus {
            println!("skipped {}: it needs --corpus", check.name);
            skipped += 1;
            continue;
        }
        println!("running {}: {}", check.name, check.about);
        let started = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(|| (check.run)(&context)))
            .unwrap_or_else(|_| Err(anyhow::anyhow!("it panicked")));
        let seconds = started.elapsed().as_secs_f32();
        match result {
            Ok(()) => println!("passed  {} in {seconds:.1} s", check.name),
            Err(error) => {
                println!("FAILED  {} in {seconds:.1} s: {error:#}", check.name);
                failed.push(check.name);
            }
        }
    }
    println!(
        "\n{} passed, {} failed, {skipped} skipped in {:.0} s",
        checks.len() - failed.len() - skipped,
        failed.len(),
        started.elapsed().as_secs_f32()
    );
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("to try again: cargo xtask {task} {}", failed.join(" "));
    ExitCode::FAILURE
}
