//! What a subject sets and reads, for `ironform upgrade` to say which changes matter to a program.
//!
//! The command asks for this with a second variable, which makes the run a trial: nothing is written
//! but the record. The variable's value salts the fingerprints by which two trials are compared.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use crate::tree::terraform::{Binder, ItemPart, TerraformOp};
use crate::tree::{Caller, Op, Term};

/// How many operations are followed to find what one attribute is read from.
const MOST_STEPS: u32 = 500;

/// The salt, if this run is a trial.
pub(crate) fn trial() -> Option<String> {
    let salt = std::env::var("IRONFORM_TRIAL").ok();
    salt.filter(|it| !it.is_empty() && super::record::is_wanted())
}

/// In a trial, records the values of a Helm release. Only the objects that they give are written.
pub(crate) fn note_release(
    address: &str,
    chart: &str,
    values: &[Term],
    caller: Caller,
) -> crate::Result<()> {
    let Some(salt) = trial() else {
        return Ok(());
    };
    let mut usage = Usage::new(&salt, address, &|_| None);
    usage.schema_type = format!("chart {chart}");
    values.iter().for_each(|it| usage.set(it, &mut Vec::new()));
    let release = json!({"address": address, "at": caller.to_string(), "usage": usage.into_json()});
    super::record::append(&mut std::iter::once(json!({"release": release})))
}

/// Keys, and a number for each item of a collection.
type Path = Vec<Value>;

pub(crate) struct Usage<'a> {
    salt: &'a str,
    address: &'a str,
    /// As the schema calls it: `data.google_project`, `apps/v1 Deployment`.
    pub schema_type: String,
    /// Some of it was given without its type.
    pub is_raw: bool,
    /// What each closure loops over.
    pub collections: Vec<(Binder, Term)>,
    /// The value of a local or the like, by its address.
    named: &'a dyn Fn(&str) -> Option<&'a Term>,
    sets: Vec<Value>,
    reads: Vec<(String, Path)>,
    /// The words of its raw code that may be addresses.
    raw_reads: Vec<String>,
}

impl<'a> Usage<'a> {
    pub fn new(
        salt: &'a str,
        address: &'a str,
        named: &'a dyn Fn(&str) -> Option<&'a Term>,
    ) -> Self {
        Self {
            salt,
            address,
            schema_type: String::new(),
            is_raw: false,
            collections: Vec::new(),
            named,
            sets: Vec::new(),
            reads: Vec::new(),
            raw_reads: Vec::new(),
        }
    }

    pub fn into_json(mut self) -> Value {
        self.reads.dedup();
        json!({
            "type": self.schema_type,
            "raw": self.is_raw,
            "sets": self.sets,
            "reads": self.reads,
            "raw_reads": self.raw_reads,
        })
    }

    /// Notes each field of the subject's value, as its path, its fingerprint, and whether it is an
    /// expression, which may give a whole struct.
    pub fn set(&mut self, value: &Term, path: &mut Path) {
        let mut below = |this: &mut Self, step: Value, inner: &Term| {
            path.push(step);
            this.set(inner, path);
            path.pop();
        };
        match value.unmarked() {
            // It may hold one part so many times over that it cannot be taken apart.
            _ if value.weight() > 1_000_000 => self.note(value, path, true),
            Term::Object(entries) if !entries.is_empty() => {
                entries
                    .iter()
                    .for_each(|(key, it)| below(self, (**key).into(), it));
            }
            Term::List(items) if !items.is_empty() => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(at, it)| below(self, at.into(), it));
            }
            Term::Op(op) => {
                // These are made of literals whose fields are known.
                let parts = match &**op {
                    Op::Terraform(TerraformOp::For(each)) => {
                        below(self, 0.into(), &each.value);
                        Some(Vec::new())
                    }
                    Op::Conditional {
                        then, otherwise, ..
                    } => Some(vec![then, otherwise]),
                    Op::Only(list) => Some(vec![list]),
                    Op::Call {
                        name, arguments, ..
                    } if name == "concat" => Some(arguments.iter().collect()),
                    _ => None,
                };
                self.note(value, path, parts.is_none());
                parts
                    .into_iter()
                    .flatten()
                    .for_each(|part| self.set(part, path));
            }
            _ => self.note(value, path, false),
        }
    }

    fn note(&mut self, value: &Term, path: &Path, is_open: bool) {
        let mut hasher = DefaultHasher::new();
        self.salt.hash(&mut hasher);
        hash_data(value, &mut hasher);
        value.each_op(&mut |op| hash_operation(op, &mut hasher));
        self.sets
            .push(json!([path, hasher.finish().to_string(), is_open]));
    }

    /// Notes what the expressions in `term` read.
    pub fn read(&mut self, term: &Term) {
        term.each_op(&mut |op| match op {
            Op::Terraform(TerraformOp::For(each)) => {
                self.collections
                    .push((each.binder.clone(), each.collection.clone()));
            }
            Op::Terraform(TerraformOp::Raw { code, holes }) => {
                let is_in_address = |c: char| c.is_alphanumeric() || "._-".contains(c);
                let words = code.iter().flat_map(|it| it.split('"').step_by(2));
                let words = words.flat_map(|it| it.split(|c| !is_in_address(c)));
                self.raw_reads
                    .extend(words.filter(|it| it.contains('.')).map(str::to_owned));
                let given = holes
                    .iter()
                    .flat_map(|it| self.sources(it, &mut { MOST_STEPS }));
                let whole: Vec<_> = given.filter(|(_, path)| path.is_empty()).collect();
                self.raw_reads
                    .extend(whole.into_iter().map(|(address, _)| address));
            }
            Op::Call { name, .. } if name.starts_with("provider::") => {
                self.reads.push((name.to_string(), Vec::new()));
            }
            Op::Attribute(base, name) => {
                let sources = self.attribute(base, name, &mut { MOST_STEPS });
                self.reads.extend(sources);
            }
            _ => {}
        });
    }

    /// Notes what an output gives whole to readers that the record cannot follow.
    pub fn pass_on(&mut self, value: &Term) {
        let steps = &mut { MOST_STEPS };
        let sources = match value.unmarked() {
            Term::Object(entries) => self.any_of(entries.iter().map(|(_, it)| it), steps),
            _ => self.sources(value, steps),
        };
        self.reads.extend(sources);
    }

    /// The subjects and the fields in them that `term` may stand for.
    fn sources(&self, term: &Term, steps: &mut u32) -> Vec<(String, Path)> {
        *steps = steps.saturating_sub(1);
        let Some(op) = term.op().filter(|_| *steps > 0) else {
            return match term {
                Term::List(items) if *steps > 0 => self.any_of(items.iter(), steps),
                _ => Vec::new(),
            };
        };
        let own = || vec![(self.address.to_owned(), Vec::new())];
        let item = |found: Vec<(String, Path)>| then(found, 0.into());
        match op {
            Op::Symbol(symbol) => match (self.named)(&symbol.address) {
                Some(value) => self.sources(value, steps),
                None => vec![(symbol.address.clone(), Vec::new())],
            },
            Op::Attribute(base, name) => self.attribute(base, name, steps),
            Op::Index(base, _) | Op::Only(base) => item(self.sources(base, steps)),
            Op::Terraform(TerraformOp::For(each)) => self.sources(&each.value, steps),
            Op::Terraform(TerraformOp::Bound(binder, ItemPart::Value)) => {
                match self.collections.iter().find(|(known, _)| known == binder) {
                    Some((_, collection)) => item(self.sources(collection, steps)),
                    // `self` in a provisioner, or the resource in `ignore_changes`.
                    None => own(),
                }
            }
            Op::Terraform(TerraformOp::Builtin(_)) => own(),
            Op::Conditional {
                then, otherwise, ..
            } => self.any_of([then, otherwise].into_iter(), steps),
            Op::Marked(..) | Op::Call { .. } | Op::Terraform(TerraformOp::Wrapped { .. }) => {
                self.any_of(op.operands().into_iter(), steps)
            }
            _ => Vec::new(),
        }
    }

    fn any_of<'t>(
        &self,
        terms: impl Iterator<Item = &'t Term>,
        steps: &mut u32,
    ) -> Vec<(String, Path)> {
        terms.flat_map(|term| self.sources(term, steps)).collect()
    }

    fn attribute(&self, base: &Term, name: &str, steps: &mut u32) -> Vec<(String, Path)> {
        match base.get(name) {
            Some(value) => self.sources(value, steps),
            None => then(self.sources(base, steps), name.into()),
        }
    }
}

fn then(mut found: Vec<(String, Path)>, step: Value) -> Vec<(String, Path)> {
    found
        .iter_mut()
        .for_each(|(_, path)| path.push(step.clone()));
    found
}

/// Hashes all of a term but its operations. Marks are not written, so they make no difference.
fn hash_data(term: &Term, hasher: &mut DefaultHasher) {
    match term.unmarked() {
        Term::Op(_) => {}
        _ if term.weight() > 1_000_000 => term.weight().hash(hasher),
        Term::List(items) => items.iter().for_each(|item| hash_data(item, hasher)),
        Term::Object(entries) => entries.iter().for_each(|(key, value)| {
            key.hash(hasher);
            hash_data(value, hasher);
        }),
        plain => serde_json::to_string(plain)
            .unwrap_or_default()
            .hash(hasher),
    }
}

fn hash_operation(op: &Op, hasher: &mut DefaultHasher) {
    match op {
        Op::Marked(..) => return,
        Op::Symbol(symbol) | Op::Terraform(TerraformOp::Remote { output: symbol, .. }) => {
            symbol.address.hash(hasher);
        }
        Op::Attribute(_, name)
        | Op::Call { name, .. }
        | Op::Terraform(TerraformOp::Builtin(name)) => {
            name.hash(hasher);
        }
        Op::Binary(_, operator, _) => (*operator as u8).hash(hasher),
        Op::Terraform(TerraformOp::Raw { code, .. }) => code.hash(hasher),
        _ => std::mem::discriminant(op).hash(hasher),
    }
    op.operands()
        .into_iter()
        .for_each(|it| hash_data(it, hasher));
}
