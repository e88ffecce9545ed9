//! A translated stack, and how it is cut into functions that are short enough.

use std::collections::BTreeSet;
use std::ops::Range;

use super::wiring::Wiring;
use crate::convert::program::{Ending, Files};
use crate::convert::rust::{
    Code, Formatter, MOST_LINES, Passed, Remark, Statement, Struct, are_functions_short,
    function_length,
};
use crate::convert::translate::Names;

/// What a cut aims at. Each part has lines of its own too, for what it takes and returns.
const AIM: usize = 125;

/// The statements of a stack, before they are in functions.
pub(in crate::convert) struct Draft {
    /// The Rust module of the whole stack: `crate`, or `crate::network` in an app.
    pub(super) home: String,
    pub(super) units: Vec<Unit>,
    /// What comes before all steps.
    pub(super) preface: Vec<Statement>,
    pub(super) steps: Vec<Step>,
    pub(super) constants: Vec<(String, Code)>,
    pub(super) names: Names,
    /// The other stacks whose outputs it reads.
    pub(super) given: Vec<Passed>,
    /// Their positions among the stacks.
    pub upstream: Vec<usize>,
    /// The struct that it is returned in, with the outputs that other stacks read.
    pub(super) exported: Option<(String, Vec<(String, String)>)>,
    pub needs_json: bool,
}

/// What one `.tf` file becomes.
pub(super) struct Unit {
    pub stem: String,
    /// Its Rust module. The one that has none shares the file of the stack's own function.
    pub module: Option<String>,
    pub header: Vec<Remark>,
    pub footer: Vec<Remark>,
    pub objects: Vec<Struct>,
}

/// The statements for one entry.
pub(super) struct Step {
    pub unit: usize,
    /// Steps with the same number are under one heading of their file.
    pub section: usize,
    /// What to call a function that starts with it.
    pub title: String,
    pub statements: Vec<Statement>,
    /// The variable that it sets, and its type.
    pub handle: Option<(String, Code)>,
}

/// The steps at which another function starts.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Cuts {
    /// Of the functions that the stack's own calls. Each is a *run* of one file's steps.
    pub runs: BTreeSet<usize>,
    /// Of the *pieces*, the functions that a long run calls.
    pub pieces: BTreeSet<usize>,
}

/// A function that can be cut.
pub(super) struct Extent {
    /// Its position among the files.
    pub file: usize,
    pub name: String,
    pub steps: Range<usize>,
}

impl Draft {
    /// Only `rustfmt` knows how long a function is, so this cuts and formats until all are short.
    /// The flag is off if one is still too long, which then has only one step.
    pub fn print(&self, ending: &Ending, formatter: &mut Formatter) -> (Files, bool) {
        let changes = |it: &usize| self.steps[*it].unit != self.steps[*it - 1].unit;
        let mut cuts = Cuts {
            runs: (1..self.steps.len()).filter(changes).collect(),
            ..Cuts::default()
        };
        loop {
            let (mut files, extents) = Wiring::new(self, &cuts).print(ending);
            formatter.format(&mut files);
            let before = cuts.clone();
            for Extent { file, name, steps } in extents {
                let lines = function_length(&files[file].1, &name);
                if lines > MOST_LINES {
                    self.cut(steps, lines, &mut cuts);
                }
            }
            if cuts == before {
                let is_short = files.iter().all(|(_, text)| are_functions_short(text));
                return (files, is_short);
            }
        }
    }

    /// How many casts it has.
    pub(super) fn casts(&self) -> usize {
        let mut count = 0;
        for statement in self.steps.iter().flat_map(|it| &it.statements) {
            statement.code.visit(&mut |code| {
                if let Code::Chain(_, links) = code {
                    count += links.iter().filter(|it| it.name == "cast").count();
                }
            });
        }
        count
    }

    fn cut(&self, steps: Range<usize>, lines: usize, cuts: &mut Cuts) {
        let inside = steps.start + 1..steps.end.max(steps.start + 1);
        let pieces: Vec<usize> = cuts.pieces.range(inside.clone()).copied().collect();
        if let Some(middle) = pieces.get(pieces.len() / 2) {
            cuts.runs.insert(*middle);
            return;
        }
        let is_heading = |it: &usize| self.steps[*it].section != self.steps[*it - 1].section;
        let headings: Vec<usize> = inside.filter(is_heading).collect();
        if !headings.is_empty() {
            return cuts.pieces.extend(headings);
        }
        let weight = |step: &Step| {
            let lines = step.statements.iter().map(|it| {
                it.code.lines() + it.remarks.iter().map(|it| it.lines.len()).sum::<usize>()
            });
            lines.sum::<usize>() + 1
        };
        let weights: Vec<usize> = self.steps[steps.clone()].iter().map(weight).collect();
        let (share, mut sum) = (weights.iter().sum::<usize>() / lines.div_ceil(AIM), 0);
        for (position, weight) in steps.zip(weights) {
            if sum > 0 && sum + weight / 2 >= share {
                cuts.pieces.insert(position);
                sum = 0;
            }
            sum += weight;
        }
    }
}
