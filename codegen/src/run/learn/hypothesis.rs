//! A rule that a field may have, and what it takes to believe it.

use serde_json::Value;

use super::evidence::Evidence;
use super::message;
use crate::model::{Rule, Test};

pub(super) struct Hypothesis {
    /// It is not placed yet, and has no exceptions.
    pub rule: Rule,
    /// Whether the rule refuses a value.
    refuses: Box<dyn Fn(&Value) -> bool>,
    /// Each of these must have been tried.
    pub probes: Vec<Value>,
    /// For each of these groups, the provider must accept a value in it.
    pub witnesses: Vec<Vec<Value>>,
    /// What the provider may accept although the test fails, without disproving it.
    pub exceptions: Vec<Value>,
}

impl Hypothesis {
    pub fn new(test: Test, refuses: impl Fn(&Value) -> bool + 'static) -> Self {
        Self {
            rule: Rule::new(String::new(), test),
            refuses: Box::new(refuses),
            probes: Vec::new(),
            witnesses: Vec::new(),
            exceptions: Vec::new(),
        }
    }

    pub fn of_text(test: Test, refuses: impl Fn(&str) -> bool + 'static) -> Self {
        Self::new(test, move |value| value.as_str().is_some_and(&refuses))
    }

    pub fn refuses(&self, value: &Value) -> bool {
        (self.refuses)(value)
    }

    /// Adds those of `values` that the rule refuses. Only they can show it to be wrong.
    pub fn trying(mut self, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let values = values.into_iter().map(Into::into);
        let refused: Vec<Value> = values.filter(|it| self.refuses(it)).collect();
        self.probes.extend(refused);
        self
    }

    pub fn accepting(mut self, any_of: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        (self.witnesses).push(any_of.into_iter().map(Into::into).collect());
        self
    }

    pub fn is_disproved(&self, evidence: &Evidence) -> bool {
        let is_refused = |it: &Value| evidence.accepts(it) == Some(false);
        (evidence.accepted()).any(|it| self.refuses(it) && !self.exceptions.contains(it))
            || (self.witnesses.iter()).any(|group| group.iter().all(is_refused))
    }

    /// The values that are still to be tried.
    pub fn open<'a>(&'a self, evidence: &'a Evidence) -> impl Iterator<Item = &'a Value> {
        let is_met =
            |group: &&Vec<Value>| group.iter().any(|it| evidence.accepts(it) == Some(true));
        let witnesses = self
            .witnesses
            .iter()
            .filter(move |it| !is_met(it))
            .flatten();
        (witnesses.chain(&self.probes)).filter(|it| evidence.accepts(it).is_none())
    }

    /// The rule, if the evidence bears it out on both sides.
    pub fn confirmed(&self, evidence: &Evidence) -> Option<Rule> {
        let holds = !self.is_disproved(evidence)
            && self.open(evidence).next().is_none()
            && evidence.accepted().any(|it| !self.refuses(it))
            && self.decisive(evidence).next().is_some();
        let except = evidence.accepted().filter(|it| self.refuses(it));
        holds.then(|| Rule {
            except: except.chain(&self.rule.except).cloned().collect(),
            ..self.rule.clone()
        })
    }

    /// The values that break the rule and got a single complaint.
    ///
    /// `validation.Any` complains once for each of its alternatives, one of which may accept what
    /// was never tried. An alternative that lists its values is no such risk.
    pub fn decisive<'a>(&'a self, evidence: &'a Evidence) -> impl Iterator<Item = &'a Value> {
        let is_list = matches!(self.rule.test, Test::OneOf(_));
        let is_open_ended = move |text: &&String| {
            let is_listed = message::allowed(text).is_some_and(|listed| {
                let mut spelt = self.exceptions.iter().map(spelling);
                listed.values.len() <= self.exceptions.len()
                    && listed
                        .values
                        .iter()
                        .all(|it| spelt.clone().any(|known| known == *it))
                    && spelt.next().is_some()
            });
            !text.contains("to be an empty string") && (is_list || !is_listed)
        };
        let refusals = evidence.refusals().filter(move |(value, errors)| {
            self.refuses(value) && errors.iter().filter(is_open_ended).count() == 1
        });
        refusals.map(|(value, _)| value)
    }
}

fn spelling(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
