//! The list of checks. Each area has a module with a `CHECKS` constant.

mod azure;
mod constructs;
mod contract;
mod convert;
mod crates;
mod estate;
mod example;
mod helm;
mod kubernetes;
mod modules;
mod project;
mod release;
mod rust;
mod scale;
mod schemas;
mod terraform;
mod tutorial;
mod upgrade;
mod warnings;

use std::fmt;

use crate::harness::{Context, Result};

pub fn all() -> Vec<Check> {
    let areas: &[&[Check]] = &[
        // In the order in which they run.
        contract::CHECKS,
        terraform::CHECKS,
        modules::CHECKS,
        crates::CHECKS,
        scale::CHECKS,
        schemas::CHECKS,
        kubernetes::CHECKS,
        helm::CHECKS,
        constructs::CHECKS,
        estate::CHECKS,
        example::CHECKS,
        upgrade::CHECKS,
        project::CHECKS,
        tutorial::CHECKS,
        release::CHECKS,
        azure::CHECKS,
        convert::CHECKS,
        warnings::CHECKS,
        rust::CHECKS,
    ];
    areas.concat()
}

#[derive(Clone, Copy)]
pub struct Check {
    /// `area-topic`.
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(&Context) -> Result,
    pub needs_corpus: bool,
    pub long: bool,
}

impl Check {
    pub const fn new(name: &'static str, about: &'static str, run: fn(&Context) -> Result) -> Self {
        Self {
            name,
            about,
            run,
            needs_corpus: false,
            long: false,
        }
    }

    /// It is skipped, with a notice, without `--corpus`.
    pub const fn needs_corpus(mut self) -> Self {
        self.needs_corpus = true;
        self
    }

    /// It runs only when named in full.
    pub const fn long(mut self) -> Self {
        self.long = true;
        self
    }

    pub fn answers_to(&self, name: &str) -> bool {
        (self.name.strip_prefix(name))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-') && !self.long)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let corpus = if self.needs_corpus { " [corpus]" } else { "" };
        let long = if self.long { " [long]" } else { "" };
        write!(f, "{:<28} {}{corpus}{long}", self.name, self.about)
    }
}
