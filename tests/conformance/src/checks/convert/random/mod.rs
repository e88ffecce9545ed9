//! Seeded random modules of `terraform_data`, judged against the state that applying them leaves.
//!
//! A plan from an empty state cannot show that a value's type has changed, as from a list to a
//! tuple. A plan against the old state does, since `terraform_data` keeps the type with the value.

mod expressions;

use std::ops::Range;
use std::process::Command;

use anyhow::{Context as _, ensure};

use super::{adopt, build_all, comparison, convert, for_all, ironform};
use crate::harness::{Context, Result, Run, at_least, files};
use expressions::{Generator, VARIABLES};

const RESOURCES: usize = 30;

pub fn few(context: &Context) -> Result {
    check(context, "convert-random", 0..4)
}

pub fn many(context: &Context) -> Result {
    check(context, "convert-random-many", 4..44)
}

fn module(seed: u64) -> String {
    let (mut generator, mut text) = (Generator::new(seed), VARIABLES.to_owned());
    for number in 0..RESOURCES {
        text += &generator.local(&format!("l{number}"));
        text += &generator.resource(&format!("r{number}"));
    }
    text
}

fn check(context: &Context, name: &str, seeds: Range<u64>) -> Result {
    let (scratch, tofu) = (context.scratch(name)?, context.tofu()?);
    let (ironform, runtime) = (ironform(context)?, context.root().join("runtime"));
    let seeds: Vec<u64> = seeds.collect();
    let folders = |seed: &u64| {
        ["original", "project", "written"].map(|it| scratch.join(it).join(format!("seed-{seed}")))
    };
    for_all(&seeds, |seed| {
        let [original, project, _] = folders(seed);
        files::write(original.join("main.tf"), module(*seed))?;
        tofu.run(&original, "apply", &["-auto-approve"])?;
        convert(Command::new(&ironform), &[&original], &runtime, &project)
    })?;
    let mut workspace = context.workspace(name)?;
    for seed in &seeds {
        adopt(&mut workspace, &folders(seed)[1])?;
    }
    let programs = build_all(&workspace)?;
    let counts = for_all(&seeds, |seed| {
        let [original, _, written] = folders(seed);
        Command::new(programs.join(format!("seed-{seed}")))
            .arg(&written)
            .run()?;
        comparison(&ironform, &tofu, &[&original], &written).run()?;
        let state = written.join("terraform.tfstate");
        std::fs::rename(original.join("terraform.tfstate"), &state)?;
        tofu.run(&written, "plan", &["-detailed-exitcode"])?;
        let state: serde_json::Value = files::read(state)?.parse()?;
        let resources = state["resources"]
            .as_array()
            .context("a state has resources")?;
        let instances = resources.iter().filter_map(|it| it["instances"].as_array());
        let inputs: Vec<_> = instances
            .flatten()
            .map(|it| &it["attributes"]["input"]["value"])
            .collect();
        Ok([
            inputs.len(),
            inputs.iter().filter(|it| **it == "failed").count(),
        ])
    })?;
    let [instances, failed] = [0, 1].map(|index| counts.iter().map(|it| it[index]).sum::<usize>());
    ensure!(
        failed * 3 < instances,
        "{failed} inputs are only the fallback of a `try`"
    );
    at_least(
        "instances with no change",
        instances,
        seeds.len() * RESOURCES * 3 / 4,
    )
}
