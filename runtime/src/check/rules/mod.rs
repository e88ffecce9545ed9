//! Applying the rules that a schema states, or that a provider has shown to have.
//!
//! A rule judges only what is certain. It passes for an expression, for null, for a value of a type
//! that it is not about, and if it cannot be evaluated.

#[cfg(feature = "cel")]
mod cel;
mod combination;
mod format;
mod parse;
mod pattern;
mod validations;
mod value;
#[cfg(feature = "patterns")]
mod verdicts;

use std::borrow::Cow;

use super::Findings;
use crate::tree::{Cause, Field, FieldPath, Mark, Op, Problem, Rules, Step, Term};
use parse::{Branch, Rule, Test};

/// The rules of one type, and how they hold for one value.
#[derive(Clone, Copy)]
pub(crate) struct Application {
    pub rules: Rules,
    /// Whether the real tool has exactly these rules. If not, breaking one is a warning.
    pub is_certain: bool,
    /// The type's table if it is a provider's, which says where an empty list means no block.
    pub fields: &'static [Field],
    /// Whether the whole value is inside a secret.
    pub is_secret: bool,
}

/// Why a value does not pass.
enum Failure {
    Broken(String),
    /// The rule needs this feature of the runtime, which is off.
    #[cfg_attr(feature = "cel", allow(dead_code))]
    Unchecked(&'static str),
}

impl Application {
    /// For rules that a schema states, which hold whatever a stack pins.
    pub fn stated(rules: Rules) -> Self {
        Self {
            rules,
            is_certain: !rules.is_advice(),
            fields: &[],
            is_secret: false,
        }
    }

    /// `path` leads to `value` from the subject.
    pub fn apply<'t>(self, value: &'t Term, path: &mut FieldPath<'t>, findings: &mut Findings) {
        if !self.rules.is_empty() {
            self.below(parse::tree(self.rules), value, path, findings);
        }
    }

    /// Applies the rules at one place in the type, and those inside it.
    fn below<'t>(
        mut self,
        branch: &Branch,
        mut value: &'t Term,
        path: &mut FieldPath<'t>,
        findings: &mut Findings,
    ) {
        let mut is_reported = false;
        while let Some(Op::Marked(mark, inner)) = value.op() {
            is_reported |= matches!(mark, Mark::Mistake(it) if it.cause == Cause::InvalidValue);
            self.is_secret |= *mark == Mark::Sensitive;
            value = inner;
        }
        for rule in &branch.rules {
            // A type sees to the number of a list's items and to the layout of a time by itself.
            if !is_reported || !matches!(rule.test, Test::Items(..) | Test::Format(_)) {
                self.rule(rule, branch, value, path, findings);
            }
        }
        if !matches!(value, Term::Null | Term::Op(_)) {
            for (rule, failure) in validations::judge(branch, value) {
                let mut path = path.clone();
                (path.0).extend(rule.blames.iter().map(|key| Step::Key(key.clone().into())));
                findings.add(self.problem(rule, failure).in_field(path));
            }
        }
        let mut descend = |this: Self, branch: &Branch, step: Step<'t>, value: &'t Term| {
            path.0.push(step);
            this.below(branch, value, path, findings);
            path.0.pop();
        };
        match value {
            Term::Object(entries) => {
                for (key, value) in entries {
                    let step = || Step::Key(Cow::Borrowed(key));
                    if let Some(field) = branch.fields.get(&**key) {
                        descend(self.in_field(key, value), field, step(), value);
                    }
                    if let Some(each) = &branch.each {
                        descend(self, each, step(), value);
                    }
                }
            }
            Term::List(items) => {
                for (each, (index, item)) in
                    branch.each.iter().cycle().zip(items.iter().enumerate())
                {
                    descend(self, each, Step::Index(index), item);
                }
            }
            _ => {}
        }
    }

    fn in_field(self, name: &str, value: &Term) -> Self {
        if matches!(value, Term::String(_) | Term::Number(_) | Term::Bool(_)) {
            return self;
        }
        let inner = Field::find(self.fields, name).and_then(|field| field.kind.struct_fields());
        Self {
            fields: inner.unwrap_or_default(),
            ..self
        }
    }

    fn rule(
        self,
        rule: &Rule,
        branch: &Branch,
        value: &Term,
        path: &FieldPath<'_>,
        findings: &mut Findings,
    ) {
        let mut report = |failure: Option<Failure>, path: &FieldPath<'_>| {
            findings.extend(failure.map(|failure| self.problem(rule, failure).in_field(path)));
        };
        match (&rule.test, value) {
            (_, Term::Null | Term::Op(_)) => {}
            _ if !combination::applies(rule, value, self.fields) => {}
            // Advice comes in other dialects, which have their own ideas of a letter or a space.
            (Test::Pattern(pattern), Term::String(text))
                if self.rules.is_advice() && pattern.depends_on_dialect(text) => {}
            (Test::UniqueBy(keys), Term::List(items)) => {
                let failure = value::repeated_item(items, keys, branch.each.as_deref());
                report(failure.map(Failure::Broken), path);
            }
            (Test::Fields(demand, members), _) => {
                let failure = combination::judge(rule, *demand, members, value, self.fields);
                report(failure.map(Failure::Broken), path);
            }
            (_, Term::Object(entries)) if rule.is_about_keys => {
                for (key, _) in entries {
                    let failure = value::judge(rule, &Term::String(key.to_string()), false);
                    if failure.is_some() {
                        let mut path = path.clone();
                        path.0.push(Step::Key(Cow::Borrowed(key)));
                        report(failure, &path);
                    }
                }
            }
            _ if rule.is_about_keys => {}
            _ => report(value::judge(rule, value, self.is_secret), path),
        }
    }

    fn problem(self, rule: &Rule, failure: Failure) -> Problem {
        match failure {
            Failure::Broken(message) => {
                Problem::new(Cause::BrokenRule, message).breaking(&rule.name, self.is_certain)
            }
            Failure::Unchecked(feature) => {
                let message = format!(
                    "some rules were not checked, since they need this feature of the `ironform` \
                     crate; add `features = [\"{feature}\"]` to that dependency"
                );
                Problem::new(Cause::UncheckedRules, message).breaking(feature, false)
            }
        }
    }
}
