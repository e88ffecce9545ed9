//! A release's values as the one text that Helm is given.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::check::{Findings, Format, Walk};
use crate::kubernetes::entry::entries_mut;
use crate::kubernetes::yaml;
use crate::tree::{Cause, Op, Problem, REDACTED, Term};

pub(super) struct Values {
    pub yaml: String,
    /// Each spelling in which Helm might repeat a secret, the longest first.
    secrets: Vec<String>,
}

impl Values {
    /// With an error among the problems, the values are not to be used.
    pub fn merge(layers: &[Term]) -> (Self, Vec<Problem>) {
        let mut findings = Findings::default();
        let mut merged = Term::Object(Vec::new());
        for layer in layers {
            findings.walk().term(layer, &mut Literals);
            match layer.unmarked() {
                Term::Object(_) => merge(&mut merged, layer),
                Term::Op(_) => {}
                other => {
                    let message = format!("values are a mapping, not {}", other.describe());
                    findings.add(Problem::new(Cause::InvalidValue, message));
                }
            }
        }
        let spellings = |secret: &String| {
            let quoted = serde_json::Value::from(&**secret).to_string();
            [
                secret.clone(),
                quoted.trim_matches('"').to_owned(),
                BASE64_STANDARD.encode(secret),
            ]
        };
        let mut secrets: Vec<String> = findings.secrets().iter().flat_map(spellings).collect();
        secrets.retain(|secret| !secret.is_empty());
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));

        let mut text = String::new();
        if !findings.has_errors() {
            yaml::print(&merged, &mut text);
        }
        let values = Self {
            yaml: text,
            secrets,
        };
        (values, findings.finish())
    }

    /// What Helm said, without the values that are marked as secret.
    pub fn redact(&self, text: &str) -> String {
        (self.secrets.iter()).fold(text.to_owned(), |text, it| text.replace(it, REDACTED))
    }
}

/// A null stays, since it tells Helm to drop the chart's default.
fn merge(base: &mut Term, over: &Term) {
    let (Some(entries), Term::Object(others)) = (entries_mut(base), over.unmarked()) else {
        return base.clone_from(over);
    };
    for (key, value) in others {
        match entries.iter_mut().find(|(name, _)| name == key) {
            Some((_, own)) => merge(own, value),
            None => entries.push((key.clone(), value.clone())),
        }
    }
}

struct Literals;

impl<'t> Format<'t> for Literals {
    fn operation(&mut self, _: &'t Op, walk: &mut Walk<'t, '_>) {
        walk.report(
            Cause::NotAllowed,
            "`helm template` runs now, so it cannot be given an expression; give a literal, or put \
             these values in a `helm_release`",
        );
    }
}
