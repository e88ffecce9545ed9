//! Puts questions to a provider, many in one block, and gives each the errors that are about it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::batch::{Batches, Validate};
use super::combination::{self, Claim, Demand};
use super::outline::{Element, NodeId, Outline, ROOT};
use super::path;
use super::trial::{Content, FILLER, Trial};
use super::{OnProgress, Progress};
use crate::error::Result;

/// A question that stays hidden for this many rounds gets no answer.
const MOST_ROUNDS: usize = 7;

/// The most fields that are tried one by one for an error that names none.
const MOST_SUSPECTS: usize = 40;

#[derive(Clone)]
pub(super) struct Question {
    /// An index into the outlines.
    pub outline: usize,
    /// The field that the provider must get to.
    pub focus: NodeId,
    pub set: Vec<(NodeId, Content)>,
    pub unset: Vec<NodeId>,
    pub company: Company,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    /// It may share a block with the questions of the same number.
    Lane(usize),
    /// It has a block to itself, so an error that names no field is about it.
    Alone,
}

pub(super) struct Answer {
    /// The errors about the focus, sorted. With none, its value is accepted.
    pub errors: Vec<String>,
    /// The block had an error that names no field, and that may be about the focus.
    pub is_suspect: bool,
    /// What was said about combinations, anywhere in the block.
    pub claims: Rc<BTreeSet<Claim>>,
}

/// What has been heard of one resource's combinations, confirmed or not.
#[derive(Default)]
pub(super) struct Hearsay {
    pub claims: BTreeSet<Claim>,
    rivals: BTreeMap<NodeId, BTreeSet<NodeId>>,
    needs: BTreeMap<NodeId, BTreeSet<NodeId>>,
}

impl Hearsay {
    fn note(&mut self, claim: &Claim) {
        if !self.claims.insert(claim.clone()) {
            return;
        }
        match (claim.demand, &claim.members[..]) {
            (Demand::Requires, [field, needed @ ..]) => {
                self.needs.entry(*field).or_default().extend(needed);
            }
            (Demand::Conflict | Demand::ExactlyOne, members) => {
                for member in members {
                    let others = members.iter().filter(|other| *other != member);
                    self.rivals.entry(*member).or_default().extend(others);
                }
            }
            _ => {}
        }
    }
}

pub(super) struct Interview<'a> {
    pub outlines: &'a [Outline<'a>],
    /// By outline.
    pub hearsay: Vec<Hearsay>,
    batches: Batches<'a>,
    progress: OnProgress<'a>,
    round: usize,
}

/// A trial, and the questions that it holds.
struct Packed {
    outline: usize,
    company: Company,
    trial: Trial,
    questions: Vec<usize>,
}

impl<'a> Interview<'a> {
    pub fn new(
        outlines: &'a [Outline<'a>],
        validate: Validate<'a>,
        progress: OnProgress<'a>,
    ) -> Self {
        Self {
            outlines,
            hearsay: outlines.iter().map(|_| Hearsay::default()).collect(),
            batches: Batches::new(validate, outlines),
            progress,
            round: 0,
        }
    }

    /// The answer to each question, if the provider could be brought to give one.
    ///
    /// The SDK does not look at a field, or into a block, that breaks a rule about combinations.
    /// What is hidden in that way is asked again, with that rule kept.
    pub fn ask(&mut self, questions: &[Question]) -> Result<Vec<Option<Answer>>> {
        let mut answers: Vec<_> = questions.iter().map(|_| None).collect();
        let mut open: Vec<usize> = (0..questions.len()).collect();
        for _ in 0..MOST_ROUNDS {
            let packed = self.pack(questions, &open);
            if packed.is_empty() {
                break;
            }
            self.round += 1;
            let (round, total, progress) = (self.round, packed.len(), self.progress);
            let advance = |done| progress(Progress { round, done, total });
            advance(0)?;
            let outlines = self.outlines;
            let jobs: Vec<_> = (packed.iter())
                .map(|it| (&outlines[it.outline], &it.trial))
                .collect();
            let known: Vec<usize> = self.hearsay.iter().map(|it| it.claims.len()).collect();
            open.clear();
            for (packed, errors) in packed.iter().zip(self.batches.run(&jobs, &advance)?) {
                let Some(errors) = errors else { continue };
                let heard = Heard::new(&outlines[packed.outline], &packed.trial, errors);
                (heard.claims.iter()).for_each(|it| self.hearsay[packed.outline].note(it));
                for &index in &packed.questions {
                    answers[index] = heard.answer(&questions[index]);
                    open.extend(answers[index].is_none().then_some(index));
                }
            }
            // With nothing new to go by, the same would happen again.
            open.retain(|&index| {
                let outline = questions[index].outline;
                self.hearsay[outline].claims.len() > known[outline]
            });
            open.sort_unstable();
        }
        Ok(answers)
    }

    fn pack(&self, questions: &[Question], open: &[usize]) -> Vec<Packed> {
        let mut by_outline: BTreeMap<usize, Vec<Packed>> = BTreeMap::new();
        for &index in open {
            let question = &questions[index];
            let (outline, company) = (question.outline, question.company);
            let Hearsay { rivals, needs, .. } = &self.hearsay[outline];
            let mut trial = Trial::default();
            trial.absent.extend(&question.unset);
            let focus = (question.focus, Content::Filler);
            for (node, content) in question.set.iter().chain([&focus]) {
                trial.set(&self.outlines[outline], needs, *node, content.clone());
            }
            if !trial.is_possible() {
                continue;
            }
            let packed = by_outline.entry(outline).or_default();
            let mut shared =
                (packed.iter_mut()).filter(|it| it.company == company && company != Company::Alone);
            let takes = |it: &Trial| {
                it.admits(&trial, rivals) && it.has_room_for(&trial, &self.outlines[outline])
            };
            match shared.find(|it| takes(&it.trial)) {
                Some(shared) => {
                    shared.trial.merge(trial);
                    shared.questions.push(index);
                }
                None => packed.push(Packed {
                    outline,
                    company,
                    trial,
                    questions: vec![index],
                }),
            }
        }
        by_outline.into_values().flatten().collect()
    }
}

/// The errors of one trial, sorted by what they are about.
struct Heard<'a> {
    outline: &'a Outline<'a>,
    claims: Rc<BTreeSet<Claim>>,
    /// The fields that the provider did not look into.
    hidden: BTreeSet<NodeId>,
    named: BTreeMap<NodeId, Vec<String>>,
    unnamed: Vec<String>,
    suspects: BTreeSet<NodeId>,
}

impl<'a> Heard<'a> {
    fn new(outline: &'a Outline<'a>, trial: &Trial, errors: Vec<(NodeId, String)>) -> Self {
        let mut claims = BTreeSet::new();
        let mut heard = Self {
            outline,
            claims: Rc::default(),
            hidden: BTreeSet::new(),
            named: BTreeMap::new(),
            unnamed: Vec::new(),
            suspects: BTreeSet::new(),
        };
        for (line, text) in errors {
            if let Some(said) = combination::parse(outline, line, &text) {
                heard.hidden.extend(said.hides);
                claims.extend(said.claims);
            } else if let Some(node) = path::subject(outline, line, &text) {
                heard.named.entry(node).or_default().push(text);
            } else if text.contains("must be a whole number") {
                for (node, content) in &trial.present {
                    if matches!(content, Content::Probe(_, value) if value.is_f64()) {
                        heard.named.entry(*node).or_default().push(text.clone());
                    }
                }
            } else if !text.starts_with("Missing required argument") && !text.contains(FILLER) {
                heard.suspects.extend(suspects(outline, trial, line));
                heard.unnamed.push(text);
            }
        }
        heard.claims = Rc::new(claims);
        heard
    }

    fn answer(&self, question: &Question) -> Option<Answer> {
        let focus = question.focus;
        if (self.outline.lineage(focus)).any(|it| self.hidden.contains(&it)) {
            return None;
        }
        let mut errors = self.named.get(&focus).cloned().unwrap_or_default();
        if question.company == Company::Alone {
            errors.extend(self.unnamed.iter().cloned());
        }
        errors.sort();
        errors.dedup();
        Some(Answer {
            is_suspect: errors.is_empty() && self.suspects.contains(&focus),
            errors,
            claims: self.claims.clone(),
        })
    }
}

/// The fields that an error on this line may be about. In a nested block the SDK gives the line
/// of any one of its fields, and in a set that of the set.
fn suspects(outline: &Outline<'_>, trial: &Trial, line: NodeId) -> Vec<NodeId> {
    let node = &outline.nodes[line];
    let is_near = |it: NodeId| {
        outline.nodes[it].parent == node.parent && node.parent != ROOT
            || line != ROOT && node.element == Element::Struct && outline.is_within(it, line)
    };
    let probed = (trial.present.iter()).filter(|(_, it)| matches!(it, Content::Probe(..)));
    let near = probed.map(|(it, _)| *it).filter(|it| is_near(*it));
    near.take(MOST_SUSPECTS).collect()
}
