//! Running programs, with errors that show the command and what it said.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context as _, bail, ensure};

use super::{Result, files};

pub trait Run {
    /// Its standard output, if it succeeds.
    fn run(&mut self) -> Result<String>;

    /// The same, with `input` as its standard input.
    fn run_with(&mut self, input: &str) -> Result<String>;

    /// Its standard output and then its standard error, if it succeeds.
    fn run_for_log(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<String> {
        self.run_with("")
    }

    fn run_with(&mut self, input: &str) -> Result<String> {
        let output = finish(self, input)?;
        let (command, status) = (describe(self), output.status);
        ensure!(status.success(), "{command}: {status}\n{}", said(&output));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn run_for_log(&mut self) -> Result<String> {
        let output = finish(self, "")?;
        let (command, status, said) = (describe(self), output.status, said(&output));
        ensure!(status.success(), "{command}: {status}\n{said}");
        Ok(said)
    }
}

fn finish(command: &mut Command, input: &str) -> Result<Output> {
    let spawned = (command.stdin(Stdio::piped()))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = spawned.with_context(|| format!("cannot start {}", describe(command)))?;
    let mut stdin = child.stdin.take().context("no standard input")?;
    std::thread::scope(|scope| {
        // A program that stops reading says why in its own output.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        Ok(child.wait_with_output()?)
    })
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    match command.get_current_dir() {
        Some(folder) => format!("`{}` in {}", words.join(" "), folder.display()),
        None => format!("`{}`", words.join(" ")),
    }
}

pub(super) fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

/// A background program that cannot outlive this process, even if this process is killed.
pub(super) struct Daemon {
    child: Child,
    log: PathBuf,
}

/// Ends its own process group once standard input closes, which the kernel does when we end.
const WATCHDOG: &str = r#"exec 3<&0; (read _ <&3; kill -s KILL 0) & exec "$@" </dev/null"#;

const START_TIMEOUT: Duration = Duration::from_secs(240);

impl Daemon {
    pub fn start(program: &Command, log: PathBuf) -> Result<Self> {
        let file = std::fs::File::create(&log)?;
        let child = Command::new("sh")
            .args(["-c", WATCHDOG, "sh"])
            .arg(program.get_program())
            .args(program.get_args())
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(file.try_clone()?)
            .stderr(file)
            .spawn()?;
        Ok(Self { child, log })
    }

    pub fn wait_until(&mut self, mut is_ready: impl FnMut() -> bool) -> Result {
        let started = Instant::now();
        while !is_ready() {
            if self.child.try_wait()?.is_some() || started.elapsed() > START_TIMEOUT {
                let log = files::read(&self.log)?;
                let last = log.lines().last().unwrap_or_default();
                bail!(
                    "a server did not start; {} ends: {last}",
                    self.log.display()
                );
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        Ok(())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        let _ = self.child.wait();
    }
}
