//! The parts of Azure's answers that a stack reads, which azapi must be told to keep.
//!
//! If the stack uses `identity.properties().client_id()`, that resource gets
//! `response_export_values = ["properties.clientId"]`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::azapi;
use crate::terraform::document::{Body, Reading};
use crate::tree::terraform::{Instances, TerraformOp};
use crate::tree::{Op, Term, Wrapper};

const EVERYTHING: &str = "*";

/// The paths that are read, by the resource's address.
#[derive(Default)]
pub(crate) struct Exports(BTreeMap<String, BTreeSet<String>>);

impl Exports {
    /// Notes what the block at `owner` reads.
    pub fn collect(&mut self, body: &Body, owner: &str) {
        let values = body.attributes().filter(|a| a.reading != Reading::Bare);
        values.for_each(|attribute| self.term(&attribute.value, owner));
        (body.blocks()).for_each(|section| self.collect(&section.body, owner));
    }

    /// Tells the resource at `address` what to keep, unless the program has set that itself.
    pub fn declare(&self, address: &str, arguments: &mut Body) {
        const ARGUMENT: &str = "response_export_values";
        let Some(paths) = self.0.get(address) else {
            return;
        };
        let covers = |outer: &str, path: &str| {
            let is_inside = path
                .strip_prefix(outer)
                .is_some_and(|rest| rest.starts_with('.'));
            is_inside || (outer == EVERYTHING && path != EVERYTHING)
        };
        let outermost = (paths.iter()).filter(|path| !paths.iter().any(|o| covers(o, path)));
        if arguments.attributes().all(|given| given.name != ARGUMENT) {
            let list = Term::List(outermost.cloned().map(Term::String).collect());
            arguments.set(ARGUMENT, list, Reading::Expression);
        }
    }

    /// Notes each chain of attributes in `root` that starts at an Azure resource.
    fn term(&mut self, root: &Term, owner: &str) {
        // Each term comes with the attributes that are read from its value, the last one first.
        let mut pending = vec![(root, Vec::new())];
        // An expression may use another many times over, so each is looked into only once.
        let mut seen = HashSet::new();
        let whole = |term| (term, Vec::new());
        while let Some((term, mut then)) = pending.pop() {
            let op = match term {
                Term::List(items) => {
                    pending.extend(items.iter().map(whole));
                    continue;
                }
                Term::Object(entries) => {
                    pending.extend(entries.iter().map(|(_, value)| whole(value)));
                    continue;
                }
                Term::Op(op) => op,
                _ => continue,
            };
            match &**op {
                _ if then.is_empty() && !seen.insert(op.id()) => {}
                Op::Marked(_, inner) if inner.op().is_some() => pending.push((inner, then)),
                Op::Attribute(base, name) => {
                    then.push(&**name);
                    pending.push((base, then));
                }
                Op::Index(base, index) if has_instances(base) => {
                    pending.extend([(base, then), whole(index)]);
                }
                Op::Terraform(TerraformOp::Wrapped {
                    wrapper: Wrapper::Azapi(_),
                    address,
                    ..
                }) => {
                    then.reverse();
                    self.read(address.as_deref().unwrap_or(owner), &then);
                }
                // Nothing says which part of any other operation's operands the attributes are in.
                _ if !then.is_empty() => pending.push(whole(term)),
                _ => pending.extend(op.operands().into_iter().map(whole)),
            }
        }
    }

    fn read(&mut self, address: &str, attributes: &[&str]) {
        if attributes
            .first()
            .is_some_and(|field| !azapi::is_in_output(field))
        {
            return;
        }
        // The provider splits a path at each dot, so one ends before a name that has a dot.
        let plain = attributes.iter().take_while(|name| !name.contains('.'));
        let path = plain.copied().collect::<Vec<_>>().join(".");
        let path = if path.is_empty() {
            EVERYTHING.to_owned()
        } else {
            path
        };
        self.0.entry(address.to_owned()).or_default().insert(path);
    }
}

/// Whether `term` is a resource with `count` or `for_each`, so that an index picks an instance.
fn has_instances(term: &Term) -> bool {
    matches!(
        term.unmarked().terraform_op(),
        Some(TerraformOp::Wrapped { instances, .. }) if *instances != Instances::One
    )
}
