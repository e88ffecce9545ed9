//! Confirms what was heard about combinations, and makes rules of it.

use std::collections::{BTreeMap, BTreeSet};

use super::combination::{Claim, Demand};
use super::interview::{Answer, Company, Interview, Question};
use super::outline::{NodeId, Outline};
use super::trial::Content;
use crate::error::Result;
use crate::model::{Rule, Test};

/// The rules, each with the index of its outline.
pub(super) fn learn(interview: &mut Interview<'_>) -> Result<Vec<(usize, Rule)>> {
    let outlines = interview.outlines;
    let (mut questions, mut cases) = (Vec::new(), Vec::new());
    for (index, outline) in outlines.iter().enumerate() {
        for claim in candidates(outline, &interview.hearsay[index].claims) {
            let start = questions.len();
            let (asked, expected): (Vec<_>, Vec<_>) =
                experiments(index, outline, &claim).into_iter().unzip();
            questions.extend(asked);
            cases.push((index, claim, start, expected));
        }
    }
    let answers = interview.ask(&questions)?;
    let mut confirmed: BTreeMap<usize, Vec<Claim>> = BTreeMap::new();
    for (index, claim, start, expected) in cases {
        let mut outcomes = answers[start..]
            .iter()
            .map(|answer| (answer.as_ref()).map(|answer| is_refused(answer, &claim)));
        if (expected.iter()).all(|&expected| outcomes.next() == Some(Some(expected))) {
            confirmed.entry(index).or_default().push(claim);
        }
    }
    let rules = confirmed.iter().flat_map(|(&index, claims)| {
        (rules(&outlines[index], claims).into_iter()).map(move |rule| (index, rule))
    });
    Ok(rules.collect())
}

/// What was claimed, and what that suggests. The SDK names only a field's first conflict, so two
/// fields that conflict with a third may conflict too. And it words "exactly one" as "one" while
/// none is set.
fn candidates(outline: &Outline<'_>, heard: &BTreeSet<Claim>) -> BTreeSet<Claim> {
    let mut all = heard.clone();
    let conflicts = || heard.iter().filter(|it| it.demand == Demand::Conflict);
    for (one, other) in conflicts().flat_map(|one| conflicts().map(move |other| (one, other))) {
        let [ones, others] = [one, other].map(|it| BTreeSet::from_iter(it.members.clone()));
        let ends = Vec::from_iter(&ones ^ &others);
        if ends.len() == 2 {
            all.insert(Claim::new(outline, one.demand, ends, None, one.is_of_sdk));
        }
    }
    all
}

/// Blocks on both sides of a claim, and whether the provider should refuse each.
fn experiments(index: usize, outline: &Outline<'_>, claim: &Claim) -> Vec<(Question, bool)> {
    let members = &claim.members[..];
    let with = |set: &[NodeId], is_refused: bool| {
        let holds_one = |it: NodeId| {
            let mut inner = set.iter().chain([&claim.scope]);
            inner.any(|&inner| outline.is_within(inner, it))
        };
        let question = Question {
            outline: index,
            focus: claim.scope,
            set: set.iter().map(|&it| (it, Content::Set)).collect(),
            unset: (members.iter().copied().filter(|&it| !holds_one(it))).collect(),
            company: Company::Lane(0),
        };
        (question, is_refused)
    };
    let Some((&first, rest)) = members.split_first() else {
        return Vec::new();
    };
    let mut experiments = match claim.demand {
        Demand::Conflict => return vec![with(members, true), with(&[first], false)],
        Demand::Requires => {
            let without = |left_out: &NodeId| {
                let set = members.iter().copied().filter(|it| it != left_out);
                with(&set.collect::<Vec<_>>(), true)
            };
            return (rest.iter().map(without).chain([with(members, false)])).collect();
        }
        Demand::ExactlyOne => rest.iter().map(|&it| with(&[first, it], true)).collect(),
        Demand::AtLeastOne => Vec::new(),
    };
    experiments.extend([with(&[], true), with(&[first], false)]);
    if !claim.is_of_sdk {
        // The list may lack the field whose validator this is, which would satisfy it too.
        let beside = outline.nodes[claim.scope].children.iter().copied();
        let others = beside.filter(|it| !members.contains(it));
        experiments.push(with(&others.collect::<Vec<_>>(), true));
    }
    experiments
}

fn is_refused(answer: &Answer, claim: &Claim) -> bool {
    let is_count = |it: &Claim| matches!(it.demand, Demand::ExactlyOne | Demand::AtLeastOne);
    answer.claims.iter().any(|heard| {
        // While no member is set, the framework does not tell whose validator speaks.
        let is_part = !heard.is_of_sdk && heard.members.iter().all(|it| claim.members.contains(it));
        heard == claim
            || is_count(heard)
                && is_count(claim)
                && heard.scope == claim.scope
                && (heard.members == claim.members || is_part)
    })
}

fn rules(outline: &Outline<'_>, confirmed: &[Claim]) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    let is_implied = |claim: &Claim| {
        let mut exact = confirmed
            .iter()
            .filter(|it| it.demand == Demand::ExactlyOne);
        match claim.demand {
            Demand::AtLeastOne => {
                exact.any(|it| it.members == claim.members && it.scope == claim.scope)
            }
            Demand::Conflict => exact.any(|it| {
                outline.is_within(claim.scope, it.scope)
                    && claim.members.iter().all(|one| it.members.contains(one))
            }),
            _ => false,
        }
    };
    let needed = confirmed.iter().filter(|claim| !is_implied(claim));
    for rule in needed.filter_map(|claim| rule(outline, claim)) {
        let mut alike = (rules.iter_mut()).filter(|it| it.at == rule.at && it.when == rule.when);
        let merged = alike.any(|other| match (&mut other.test, &rule.test) {
            (Test::ConflictsWith(held), Test::ConflictsWith(more))
            | (Test::Requires(held), Test::Requires(more)) => {
                held.extend(more.iter().cloned());
                held.sort();
                held.dedup();
                true
            }
            _ => false,
        });
        rules.extend((!merged).then_some(rule));
    }
    rules
}

/// `None` if it is about one item of a list and not about the others.
fn rule(outline: &Outline<'_>, claim: &Claim) -> Option<Rule> {
    let parents = claim.members.iter().map(|&it| outline.nodes[it].parent);
    let home = outline.common(&parents.chain([claim.scope]).collect::<Vec<_>>());
    let at = outline.nodes[home].element_pointer();
    let relative = |pointer: &str| {
        let rest = pointer.strip_prefix(&at)?;
        (!rest.contains('*')).then(|| rest.to_owned())
    };
    if claim.is_of_sdk && at.contains('*') {
        return None;
    }
    let members = claim.members.iter();
    let mut members: Vec<String> =
        (members.map(|&it| relative(&outline.nodes[it].pointer))).collect::<Option<_>>()?;
    let when = match claim.demand {
        Demand::Conflict | Demand::Requires => Some(members.remove(0)),
        _ if claim.scope == home => None,
        _ => Some(relative(&outline.nodes[claim.scope].element_pointer())?),
    };
    members.sort();
    let test = match claim.demand {
        Demand::Conflict => Test::ConflictsWith(members),
        Demand::Requires => Test::Requires(members),
        Demand::ExactlyOne => Test::ExactlyOneOf(members),
        Demand::AtLeastOne => Test::AtLeastOneOf(members),
    };
    Some(Rule {
        when,
        ..Rule::new(at, test)
    })
}
