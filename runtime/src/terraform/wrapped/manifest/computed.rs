//! The `computed_fields` argument: the fields whose stored value may differ from the planned one.

use super::optional::choose;
use crate::tree::Term;
use crate::tree::terraform::call;

/// What the provider assumes when the argument is absent, and forgets when it is there.
const DEFAULTS: [&str; 2] = ["metadata.annotations", "metadata.labels"];

/// Stands in the list when a condition does not hold. The server makes this field anyway.
const PLACEHOLDER: &str = "metadata.uid";

#[derive(Default)]
pub(super) struct ComputedFields(Vec<Term>);

impl ComputedFields {
    pub fn always(&mut self, path: String) {
        let path = Term::String(path);
        if !self.0.contains(&path) {
            self.0.push(path);
        }
    }

    /// Lists a field only while a condition holds, since a plan shows no drift in a listed field.
    ///
    /// The list keeps its length. If that were unknown in a plan, the provider would ignore it all.
    pub fn when(&mut self, condition: Term, path: String) {
        let is_listed = self.0.iter().any(|listed| listed.as_str() == Some(&path));
        if !is_listed && !DEFAULTS.contains(&&*path) {
            let placeholder = Term::String(PLACEHOLDER.to_owned());
            self.0
                .push(choose(condition, Term::String(path), placeholder));
        }
    }

    /// These fields after the user's own, or after the defaults. `None` if there are none to add.
    pub fn joined_to(mut self, own: Option<&Term>) -> Option<Term> {
        if self.0.is_empty() {
            return None;
        }
        let mut paths = match own.map(Term::unmarked) {
            None => DEFAULTS.map(|path| Term::String(path.to_owned())).to_vec(),
            Some(Term::List(own)) => own.clone(),
            Some(own) => return Some(call("concat", vec![own.clone(), Term::List(self.0)])),
        };
        self.0.retain(|path| !paths.contains(path));
        paths.append(&mut self.0);
        Some(Term::List(paths))
    }
}
