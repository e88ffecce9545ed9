//! Tries the hypotheses about each field's value, and keeps those that hold.
//!
//! A provider uses one validator in many places. Fields that have answered alike form a family, if
//! they have one name or a stock validator. One of them is examined in depth, and each is then held
//! to the decisive values.

use std::collections::BTreeMap;

use serde_json::Value;

use super::evidence::Evidence;
use super::guess::{self, Alternatives};
use super::hypothesis::Hypothesis;
use super::interview::Interview;
use super::message;
use super::outline::Outline;
use super::survey::Site;
use super::trial::Aspect;
use crate::error::Result;
use crate::model::{Rule, Test};

/// A validator may speak only once another is satisfied, so each round can bring new claims.
const MOST_ROUNDS: usize = 5;

/// Each value for the provider's own block starts the provider once more.
const MOST_PROBES_OF_PROVIDER: usize = 12;

struct Family {
    /// The first is in the smallest resource, which is the quickest to validate.
    sites: Vec<Site>,
    /// Of the first.
    evidence: Evidence,
    is_settled: bool,
}

/// The rules, each with the index of its outline.
pub(super) fn learn(
    interview: &mut Interview<'_>,
    found: BTreeMap<Site, Evidence>,
) -> Result<Vec<(usize, Rule)>> {
    let outlines = interview.outlines;
    let mut families = families(outlines, found);
    for _ in 0..MOST_ROUNDS {
        let mut probes = Vec::new();
        for (index, family) in families.iter_mut().enumerate() {
            let values = family.next_values(outlines);
            family.is_settled = values.is_empty();
            probes.extend(values.into_iter().map(|it| (index, family.sites[0], it)));
        }
        for ((index, _, value), errors) in probes.iter().zip(ask(interview, &probes)?) {
            match errors {
                Some(errors) => families[*index].evidence.record(value.clone(), errors),
                None => families[*index].is_settled = true,
            }
        }
    }

    let (mut probes, mut conclusions) = (Vec::new(), Vec::new());
    for (index, family) in families.iter().enumerate() {
        let (rules, decisive) = family.conclude(outlines);
        for &site in &family.sites {
            let start = probes.len();
            let asked = decisive.iter().filter(|_| site != family.sites[0]);
            probes.extend(asked.map(|it| (index, site, it.clone())));
            conclusions.push((site, rules.clone(), start..probes.len()));
        }
    }
    let answers = ask(interview, &probes)?;
    let agrees = |at: usize| {
        let ((family, _, value), errors) = (&probes[at], &answers[at]);
        errors.as_ref().map(Vec::is_empty) == families[*family].evidence.accepts(value)
    };
    conclusions.retain(|(_, _, asked)| asked.clone().all(agrees));
    let placed = conclusions.into_iter().flat_map(|(site, rules, _)| {
        (rules.into_iter()).map(move |rule| (site.outline, place(rule, site, outlines)))
    });
    Ok(placed.collect())
}

fn families(outlines: &[Outline<'_>], found: BTreeMap<Site, Evidence>) -> Vec<Family> {
    let mut families: BTreeMap<_, Family> = BTreeMap::new();
    for (site, evidence) in found {
        let node = &outlines[site.outline].nodes[site.node];
        let is_stock = (evidence.refusals().flat_map(|it| it.1)).all(|it| message::is_stock(it));
        let name = (!is_stock).then_some(node.name);
        let key = (name, site.aspect, evidence.fingerprint());
        let family = families.entry(key).or_insert(Family {
            sites: Vec::new(),
            evidence,
            is_settled: false,
        });
        family.sites.push(site);
    }
    for family in families.values_mut() {
        family.sites.sort_by_key(|site| {
            let outline = &outlines[site.outline];
            (outline.type_name().is_none(), outline.nodes.len())
        });
    }
    families.into_values().collect()
}

/// The errors for each value, if there was an answer.
fn ask(
    interview: &mut Interview<'_>,
    probes: &[(usize, Site, Value)],
) -> Result<Vec<Option<Vec<String>>>> {
    let questions = (probes.iter()).map(|(_, site, value)| site.question(value.clone(), 0));
    let answers = interview.ask(&questions.collect::<Vec<_>>())?;
    let errors = probes
        .iter()
        .zip(answers)
        .map(|((_, site, _), answer)| Some(site.errors(interview.outlines, &answer?)));
    Ok(errors.collect())
}

impl Family {
    fn hypotheses(&self, outlines: &[Outline<'_>]) -> Vec<Alternatives> {
        let site = self.sites[0];
        let node = &outlines[site.outline].nodes[site.node];
        guess::hypotheses(node, site.aspect, &self.evidence)
    }

    fn next_values(&self, outlines: &[Outline<'_>]) -> Vec<Value> {
        let mut values = Vec::new();
        if self.is_settled {
            return values;
        }
        for hypothesis in self.hypotheses(outlines).iter().flatten() {
            if !hypothesis.is_disproved(&self.evidence) {
                for value in hypothesis.open(&self.evidence) {
                    if !values.contains(value) {
                        values.push(value.clone());
                    }
                }
            }
        }
        let is_provider = outlines[self.sites[0].outline].type_name().is_none();
        if is_provider && values.len() > MOST_PROBES_OF_PROVIDER {
            values.clear();
        }
        values
    }

    /// The rules that hold, and values on both sides of them.
    fn conclude(&self, outlines: &[Outline<'_>]) -> (Vec<Rule>, Vec<Value>) {
        let evidence = &self.evidence;
        let mut held: Vec<(Hypothesis, Rule)> = Vec::new();
        for alternatives in self.hypotheses(outlines) {
            let mut confirmed = alternatives.into_iter().filter_map(|hypothesis| {
                let rule = hypothesis.confirmed(evidence)?;
                Some((hypothesis, rule))
            });
            let refuses_empty = held.iter().any(|(it, _)| it.refuses(&"".into()));
            held.extend(confirmed.next().filter(|(_, rule)| {
                !(refuses_empty && rule.test == Test::MinLength(1))
                    && held.iter().all(|(_, other)| other != rule)
            }));
        }
        let mut decisive = Vec::new();
        let passes = |it: &&Value| held.iter().all(|(hypothesis, _)| !hypothesis.refuses(it));
        decisive.extend(
            evidence
                .accepted()
                .find(passes)
                .filter(|_| !held.is_empty()),
        );
        for (hypothesis, _) in &held {
            // The first probes are the nearest to the rule, such as a value in the other case.
            let refused = |it: &&Value| evidence.accepts(it) == Some(false);
            let nearest = hypothesis.probes.iter().find(refused);
            let zero = (hypothesis.probes.iter()).filter(|it| **it == 0);
            for value in nearest.into_iter().chain(zero) {
                if !decisive.contains(&value) {
                    decisive.push(value);
                }
            }
        }
        let decisive = decisive.into_iter().cloned().collect();
        (held.into_iter().map(|(_, rule)| rule).collect(), decisive)
    }
}

fn place(rule: Rule, site: Site, outlines: &[Outline<'_>]) -> Rule {
    let node = &outlines[site.outline].nodes[site.node];
    Rule {
        at: match site.aspect {
            Aspect::Value => node.element_pointer(),
            Aspect::Key | Aspect::Count => node.pointer.clone(),
        },
        keys: site.aspect == Aspect::Key,
        ..rule
    }
}
