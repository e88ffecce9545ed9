//! Timing a process, with everything that it starts.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context as _, ensure};
use wait4::Wait4;

use crate::harness::Result;

#[derive(Clone, Copy)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    /// The peak of the largest single process.
    pub mib: f64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.2} s wall, {:.2} s CPU, {:.0} MiB",
            self.wall, self.cpu, self.mib
        )
    }
}

pub fn measure(command: &mut Command) -> Result<Usage> {
    let started = Instant::now();
    let used = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    ensure!(used.status.success(), "{command:?}: {}", used.status);
    Ok(Usage {
        wall: started.elapsed().as_secs_f64(),
        cpu: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

/// The quickest of several runs, which is the one that other work disturbed least.
pub fn best_of(runs: usize, mut run: impl FnMut() -> Result<Usage>) -> Result<Usage> {
    let usages = (0..runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
    usages
        .into_iter()
        .min_by(|a, b| a.wall.total_cmp(&b.wall))
        .context("no runs")
}

/// Prints each figure beside its target, and remembers the ones that miss.
#[derive(Default)]
pub struct Targets {
    missed: Vec<String>,
}

impl Targets {
    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.record(
            format!("{what}: {figure:.2} (at least {target})"),
            figure >= target,
        );
    }

    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.record(
            format!("{what}: {figure:.2} (at most {target})"),
            figure <= target,
        );
    }

    fn record(&mut self, line: String, is_met: bool) {
        println!(
            "        {} {line}",
            if is_met { "met   " } else { "MISSED" }
        );
        self.missed.extend(Some(line).filter(|_| !is_met));
    }

    pub fn finish(self) -> Result {
        ensure!(self.missed.is_empty(), "{}", self.missed.join("; "));
        Ok(())
    }
}

pub fn show(who: &str, usage: Usage) -> Usage {
    println!("        {who}: {usage}");
    usage
}
