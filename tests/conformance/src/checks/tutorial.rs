//! The tutorial, step by step as it is written.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, bail, ensure};

use super::Check;
use crate::harness::{Context, Result, at_least, files};

pub const CHECKS: &[Check] = &[Check::new(
    "project-tutorial",
    "the tutorial goes from an empty folder to an applied stack, and prints what it shows",
    follow,
)];

/// Runs each shell block. A text block after one is in what it prints, and starts with `error` if it fails.
fn follow(context: &Context) -> Result {
    let home = tempfile::Builder::new().prefix("user").tempdir()?;
    let folder = files::fresh_folder(home.path().join("tutorial"))?;
    let main = folder.join("src/main.rs");
    let (ironform, tofu) = (context.ironform()?, context.tofu()?);
    let commands = Path::new(ironform.get_program()).parent();
    let mut path = commands.context("no folder")?.as_os_str().to_owned();
    path.extend([":".into(), context.tools()?.search_path()]);

    let page = files::read(context.root().join("docs/tutorial.md"))?;
    let blocks = page.split("```").skip(1).step_by(2);
    let mut blocks = blocks.filter_map(|it| it.split_once('\n')).peekable();
    let mut steps = 0;
    while let Some((language, text)) = blocks.next() {
        match language {
            "rust" => files::write(&main, text)?,
            "diff" => {
                let (old, new) = text[1..]
                    .trim_end()
                    .split_once("\n+")
                    .context("no new line")?;
                files::write(&main, files::read(&main)?.replace(old, new))?;
            }
            "sh" => {
                let shown = blocks
                    .next_if(|(it, _)| *it == "text")
                    .map_or("", |it| it.1);
                let mut shell = Command::new("sh");
                tofu.configure(context.share_builds(&mut shell));
                let output = (shell.env("PATH", &path).current_dir(&folder))
                    .env("KUBECONFIG", home.path().join("kubeconfig"))
                    .args(["-e", "-c", &format!("exec 2>&1\n{text}")])
                    .output()?;
                let said = String::from_utf8(output.stdout)?;
                let fails = shown.starts_with("error");
                ensure!(output.status.success() != fails, "{text}{said}");
                for line in shown.lines() {
                    ensure!(
                        words(&said).contains(&words(line)),
                        "`{line}` is not in:\n{said}"
                    );
                }
                steps += 1;
            }
            other => bail!("a block of `{other}` is no step"),
        }
    }
    at_least("steps", steps, 7)
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
