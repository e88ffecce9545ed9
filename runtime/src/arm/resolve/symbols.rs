//! Resolves what refers to another entry of the template: a parameter, a variable or a handle.

use super::{Meaning, Resolver, unknown};
use crate::arm::handles::{self, Source};
use crate::arm::syntax::{self, at_index};
use crate::arm::{reads, scope};
use crate::azure::{Access, Scope, follow};
use crate::tree::{Cause, Mark, Op, Symbol, Term};

impl Resolver<'_> {
    /// Resolves a chain of attributes and indices, such as `apps[0].properties.clientId`.
    pub(super) fn access(&mut self, mut term: &Term) -> Term {
        let (mut steps, mut is_marked_secret) = (Vec::new(), false);
        loop {
            term = match term.op() {
                Some(Op::Attribute(base, name)) => {
                    steps.push(Access::Attribute(name.clone()));
                    base
                }
                Some(Op::Index(base, index)) => {
                    steps.push(Access::Index(self.term(index)));
                    base
                }
                Some(Op::Marked(mark, inner)) if *mark != Mark::InOwnGroup => {
                    is_marked_secret |= *mark == Mark::Sensitive;
                    inner
                }
                _ => break,
            };
        }
        steps.reverse();
        let source = match term.op() {
            Some(Op::Symbol(symbol)) => self.symbol(symbol, &steps, is_marked_secret),
            _ => Some(Source::new(self.term(term), &steps)),
        };
        let Some(Source { start, rest, .. }) = source else {
            return unknown();
        };
        let is_deployment = |op: &Op| syntax::is_call(op, "deployment");
        let lacks_location = self.context.scope == Scope::ResourceGroup
            && (rest.first().and_then(Access::key))
                .is_some_and(|it| it.eq_ignore_ascii_case("location"))
            && (self.context.known.value(&start).op()).is_some_and(is_deployment);
        let resolved = follow(start, rest);
        if lacks_location {
            return self.out_of_scope(scope::NO_DEPLOYMENT_LOCATION, resolved);
        }
        resolved
    }

    /// Where the value at `steps` from `symbol` comes from. `None` after a problem.
    fn symbol<'s>(
        &mut self,
        symbol: &Symbol,
        steps: &'s [Access],
        is_marked_secret: bool,
    ) -> Option<Source<'s>> {
        if let Some((_, value)) = self.locals.iter().find(|(local, _)| local == symbol) {
            return Some(Source::new(value.clone(), steps));
        }
        let inline_variables = self.inline_variables;
        let source = match self.look_up(symbol)? {
            Meaning::Variable { inlined, .. } if inline_variables => {
                inlined.clone().map(|value| Source::new(value, steps))
            }
            Meaning::Parameter(term) | Meaning::Variable { term, .. } => {
                Some(Source::new(term.clone(), steps))
            }
            Meaning::Existing { ty, id, .. } => Some(handles::existing(ty, id, steps)),
            Meaning::Resource(_) => return self.resource(symbol, steps, is_marked_secret),
            Meaning::Nothing => return None,
        };
        if source.is_none() {
            self.room.exhaust();
        }
        source.filter(|source| self.room.take(&source.start))
    }

    /// Likewise, where `symbol` is a resource that the template deploys, or a loop of them.
    fn resource<'s>(
        &mut self,
        symbol: &Symbol,
        steps: &'s [Access],
        is_marked_secret: bool,
    ) -> Option<Source<'s>> {
        let Some(Meaning::Resource(resource)) = self.context.meanings.get(&symbol.address) else {
            return None;
        };
        let (index, steps) = match steps {
            _ if !resource.is_loop => (None, steps),
            [Access::Index(index), rest @ ..] => (Some(index), rest),
            _ => {
                let message = format!(
                    "`{}` is a loop; pick one resource with `at`",
                    symbol.address
                );
                self.report(Cause::InvalidReference, message);
                return None;
            }
        };
        let mut source = handles::deployed(resource, steps);
        if source.is_nested_output {
            let is_certain = !self.may_be_skipped && !self.may_be_unused;
            let reads = self.context.reads.entry(resource.position).or_default();
            reads.note(steps, is_certain);
            if let Some((cause, message)) = reads::exposure(resource, steps, is_marked_secret) {
                self.findings.report(cause, &self.path, message);
            }
        }
        if !self.room.take(&source.start) {
            return None;
        }
        // Only the start is about the loop that is picked from. A `copyIndex()` in the remaining
        // steps is the index of the loop that picks, and must stay.
        if let Some(index) = index {
            source.start = at_index(&source.start, &mut || match self.room.take(index) {
                true => index.clone(),
                false => unknown(),
            });
        }
        Some(source)
    }

    /// What `symbol` means. The resources that it stands on are noted as needed.
    pub(super) fn look_up(&mut self, symbol: &Symbol) -> Option<&Meaning> {
        let known = self.context.meanings.contains_key(&symbol.address);
        if symbol.origin != self.context.origin || !known {
            self.fail(
                Cause::InvalidReference,
                format!(
                    "this uses {} (from {}), which belongs to another template, stack or loop",
                    symbol.address, symbol.declared_at
                ),
            );
            return None;
        }
        let meaning = self.context.meanings.get(&symbol.address)?;
        match meaning {
            Meaning::Variable { needs, .. } | Meaning::Existing { needs, .. } => {
                self.needs.extend(needs);
            }
            Meaning::Resource(it) => drop(self.needs.insert(it.position)),
            Meaning::Parameter(_) | Meaning::Nothing => {}
        }
        Some(meaning)
    }
}
