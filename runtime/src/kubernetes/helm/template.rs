//! Runs the user's `helm template`.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::{Duration, SystemTime};

use super::{Release, Values};
use crate::kubernetes::read::Source;
use crate::kubernetes::yaml::Repeats;
use crate::output::Temporary;
use crate::tree::{Cause, Problem, Term};

const ARCHIVE: &str = "chart.tgz";

pub(super) struct Template<'a> {
    release: &'a Release,
    namespace: &'a str,
    values: &'a Values,
    /// It holds the chart's archive, and never the values.
    folder: Temporary,
}

pub(super) struct Rendered {
    pub objects: Vec<Term>,
    /// What Helm warned of, such as a mapping where the chart has a string.
    pub warning: Option<Problem>,
}

impl<'a> Template<'a> {
    pub fn new(
        release: &'a Release,
        namespace: &'a str,
        values: &'a Values,
    ) -> Result<Self, Problem> {
        // Helm would take an empty one for none, and assume the version that it was built with.
        if release.kubernetes_version.is_empty() {
            return Err(failure("the version of Kubernetes is empty".to_owned()));
        }
        let archive = release.chart.archive()?;
        let unwritable = |cause: io::Error| {
            let message = format!("cannot write the chart to a temporary folder: {cause}");
            Problem::new(Cause::FileAccess, message)
        };
        let folder = Temporary::folder().map_err(unwritable)?;
        std::fs::write(folder.path().join(ARCHIVE), archive).map_err(unwritable)?;
        Ok(Self {
            release,
            namespace,
            values,
            folder,
        })
    }

    /// Two runs, which differ if the chart uses randomness or the time.
    pub fn run_twice(&self) -> Result<[Rendered; 2], Problem> {
        if !self.release.chart.reads_clock {
            return thread::scope(|scope| {
                let other = scope.spawn(|| self.run(&mut self.command()));
                let first = self.run(&mut self.command())?;
                let other = (other.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                Ok([first, other?])
            });
        }
        let first = self.run(&mut self.command())?;
        // The second run is in a later second, and in a zone where the date is not that of UTC.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        thread::sleep(Duration::from_secs(1) - Duration::from_nanos(now.subsec_nanos().into()));
        let zone = match now.as_secs() / 3600 % 24 {
            0..11 => "Etc/GMT+12",
            _ => "Etc/GMT-14",
        };
        Ok([first, self.run(self.command().env("TZ", zone))?])
    }

    fn command(&self) -> Command {
        let release = self.release;
        let mut helm = Command::new("helm");
        helm.args(["template", "--include-crds", "--skip-tests", "--values=-"])
            .arg(format!("--namespace={}", self.namespace))
            .arg(format!("--kube-version={}", release.kubernetes_version))
            .args((release.api_versions.iter()).map(|it| format!("--api-versions={it}")))
            .args((release.chart.has_remote_schema).then_some("--skip-schema-validation"))
            .args(["--", &release.name])
            .arg(self.folder.path().join(ARCHIVE))
            // There is no such file, so the user's clusters have no part in the result.
            .env("KUBECONFIG", self.folder.path().join("kubeconfig"))
            .env_remove("HELM_KUBECONTEXT")
            .env_remove("HELM_DEBUG");
        helm
    }

    fn run(&self, helm: &mut Command) -> Result<Rendered, Problem> {
        let output = run_with_input(helm, &self.values.yaml).map_err(|cause| {
            failure(match cause.kind() {
                ErrorKind::NotFound => {
                    "`helm` is not on PATH; install Helm 3.16 or later to render a chart".to_owned()
                }
                _ => format!("cannot run `helm`: {cause}"),
            })
        })?;
        let said = self.values.redact(&String::from_utf8_lossy(&output.stderr));
        let chart = format!("{} {}", self.release.chart.name, self.release.chart.version);
        if !output.status.success() {
            // The flag is not the user's to give.
            let said = indented(said.lines().filter(|it| !it.starts_with("Use --debug")));
            return Err(failure(format!(
                "`helm template` failed for {chart} ({}):{said}",
                output.status
            )));
        }
        let text = String::from_utf8(output.stdout)
            .map_err(|_| failure(format!("what {chart} renders is not UTF-8 text")))?;
        // Helm merges the values more than once, and warns each time.
        let is_warning = |line: &&str| line.to_lowercase().contains("warn");
        let warnings = indented(BTreeSet::from_iter(said.lines().filter(is_warning)).into_iter());
        Ok(Rendered {
            objects: objects(&text).map_err(|message| failure(self.values.redact(&message)))?,
            warning: (!warnings.is_empty())
                .then(|| Problem::new(Cause::HelmWarning, format!("Helm warns:{warnings}"))),
        })
    }
}

fn failure(message: String) -> Problem {
    Problem::new(Cause::FailedRelease, message)
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    (lines.filter(|line| !line.trim().is_empty()))
        .flat_map(|line| ["\n    ", line])
        .collect()
}

/// A pipe is the one way to a program that other users cannot look into, as they can into arguments.
fn run_with_input(command: &mut Command, input: &str) -> io::Result<Output> {
    let mut child = (command.stdin(Stdio::piped()))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // A program that stops reading says why in its own output.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    })
}

fn objects(text: &str) -> Result<Vec<Term>, String> {
    let mut objects = Vec::new();
    let read = Source { text, file: None }.objects_with(Repeats::LastWins, None, &mut |term, _| {
        objects.push(term);
        Vec::new()
    });
    let Some(problem) = read.as_ref().err().and_then(|it| it.problems().first()) else {
        return Ok(objects);
    };
    let before = text.lines().take(problem.line().unwrap_or(0) as usize);
    let template = before.filter_map(|it| it.strip_prefix("# Source: ")).last();
    Err(format!(
        "what {} renders cannot be read: {}",
        template.unwrap_or("the chart"),
        problem.message()
    ))
}
