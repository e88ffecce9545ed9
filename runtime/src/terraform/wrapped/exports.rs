//! The parts of Azure's answers that a stack reads, which azapi must be told to keep.

use std::collections::{BTreeMap, BTreeSet};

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
        values.for_each(|attribute| self.term(&attribute.value, owner, &[]));
        (body.blocks()).for_each(|section| self.collect(&section.body, owner));
    }

    /// Tells the resource at `address` what to keep, unless the user did.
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

    /// `then` are the attributes that are read from the term's value.
    fn term(&mut self, term: &Term, owner: &str, then: &[&str]) {
        match term.unmarked() {
            Term::List(items) => items.iter().for_each(|item| self.term(item, owner, &[])),
            Term::Object(entries) => entries.iter().for_each(|(_, v)| self.term(v, owner, &[])),
            Term::Op(op) => match &**op {
                Op::Attribute(base, name) => self.term(base, owner, &[&[&**name], then].concat()),
                Op::Index(base, index) => {
                    let picks_instance = matches!(
                        base.unmarked().terraform_op(),
                        Some(TerraformOp::Wrapped { instances, .. }) if *instances != Instances::One
                    );
                    self.term(base, owner, if picks_instance { then } else { &[] });
                    self.term(index, owner, &[]);
                }
                Op::Terraform(TerraformOp::Wrapped {
                    wrapper: Wrapper::Azapi(_),
                    address,
                    ..
                }) => self.read(address.as_deref().unwrap_or(owner), then),
                _ => (op.operands().into_iter()).for_each(|inner| self.term(inner, owner, &[])),
            },
            _ => {}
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
