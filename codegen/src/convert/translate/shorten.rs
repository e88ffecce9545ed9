//! Keeps one resource or one value short, by giving its long parts functions of their own.

use std::collections::HashSet;

use super::{CodeKind, Translator, Typed};
use crate::convert::rust::{Apart, Code, Link, Passed, Statement, word};
use crate::convert::types::{Field, Ty};

/// What to try for [`Translator::longest`]. Lines are only estimated here, and a function has more
/// than one value, so the first may leave one too long.
pub(in crate::convert) const LONGEST: [usize; 3] = [90, 60, 30];
/// A field with fewer lines is not worth a function.
const SHORTEST_APART: usize = 6;

/// The setters for one field of a builder.
pub(super) struct Setters<'f> {
    pub field: &'f Field,
    pub links: Vec<Link>,
}

impl Translator<'_> {
    /// The `let`s before the current statement that these need, and all the variables that are used.
    fn needed_by<'k>(
        &self,
        codes: impl IntoIterator<Item = &'k Code>,
    ) -> (Vec<&Statement>, HashSet<String>) {
        let (mut lets, mut used) = (Vec::new(), HashSet::new());
        codes.into_iter().for_each(|it| it.locals(&mut used));
        for statement in self.statements.iter().rev().filter(|it| !it.has_effect) {
            if (statement.name.as_ref()).is_some_and(|it| used.contains(it)) {
                statement.code.locals(&mut used);
                lets.insert(0, statement);
            }
        }
        (lets, used)
    }

    /// About how many lines these take, with the `let`s that they need.
    pub(super) fn lines(&self, links: &[Link]) -> usize {
        let (lets, _) = self.needed_by(links.iter().flat_map(|it| &it.arguments));
        let lets = lets.iter().map(|it| it.code.lines() + 1);
        lets.chain(links.iter().map(Link::lines)).sum()
    }

    /// The call of a function that gives `result`. That gets copies of the `let`s which it needs, and
    /// the originals go if nothing else uses them.
    fn apart(&mut self, hint: &str, returns: Code, result: Code) -> Code {
        let (lets, used) = self.needed_by([&result]);
        let mut scope: Vec<Passed> = Vec::new();
        for (_, typed) in self.scope.iter().rev() {
            if let Code::Local(name) = &typed.code
                && used.contains(name)
                && self.names.is_open(name)
                && !scope.iter().any(|it| it.name == *name)
            {
                let is_reference = typed.code_kind == CodeKind::Borrowed;
                let ty = word("Expr").of("<", self.catalog.spell(&typed.ty));
                let passed = Passed {
                    name: name.clone(),
                    ty: ty.prefixed(if is_reference { "&" } else { "" }),
                    is_reference,
                };
                scope.insert(0, passed);
            }
        }
        let statements = lets.into_iter().cloned().collect();
        let owner = if self.owner == hint { "" } else { &self.owner };
        Code::Apart(Box::new(Apart {
            name: self.names.function(&format!("{owner} {hint}")),
            scope,
            returns,
            statements,
            result,
        }))
    }

    /// `start` with these calls, each of which gives a `ty` again. If they are many, each function
    /// makes some of them and goes on from the one before.
    pub fn chained(&mut self, hint: &str, ty: &Code, mut start: Code, links: Vec<Link>) -> Code {
        if self.lines(&links) <= self.longest {
            return start.chain(links);
        }
        let mut lines = 0;
        for link in links {
            let own = self.lines(std::slice::from_ref(&link));
            if lines > 0 && lines + own > self.longest {
                (start, lines) = (self.apart(hint, ty.clone(), start), 0);
            }
            (start, lines) = (start.chain([link]), lines + own);
        }
        self.apart(hint, ty.clone(), start)
    }

    /// A list, a set or a map, from a call of `with` for each item.
    pub(super) fn filled(&mut self, hint: &str, ty: &Ty, links: Vec<Link>) -> Typed {
        let (spelled, start) = (self.catalog.spell(ty), self.empty(ty).code);
        let code = self.chained(hint, &spelled, start, links);
        Typed::new(code, ty.clone(), CodeKind::Collection)
    }

    /// The setters of one builder, with its longest fields apart.
    pub(super) fn shortened(&mut self, mut all: Vec<Setters<'_>>) -> Vec<Link> {
        let lines = all.iter().map(|it| self.lines(&it.links));
        let mut longest_last: Vec<(usize, usize)> = lines.zip(0..).collect();
        longest_last.sort();
        let mut total: usize = longest_last.iter().map(|(lines, _)| lines).sum();
        while let Some((lines, index)) = longest_last.pop()
            && total > self.longest
            && lines >= SHORTEST_APART
        {
            let Setters { field, links } = &mut all[index];
            *links = vec![self.setter_apart(field, std::mem::take(links))];
            total = total - lines + self.lines(links).min(lines);
        }
        all.into_iter().flat_map(|it| it.links).collect()
    }

    fn setter_apart(&mut self, field: &Field, mut links: Vec<Link>) -> Link {
        let (ty, hint) = (self.catalog.spell(&field.ty), &field.wire);
        let remarks = std::mem::take(&mut links[0].remarks);
        let value = match (links[0].name == field.method, &field.ty) {
            (true, _) => {
                let value = Code::Path("ironform::Value".into());
                let result = value.clone().item("new").call(links.remove(0).arguments);
                self.apart(hint, value.of("<", ty), result)
            }
            (false, Ty::Struct(_)) => {
                let mut builder = self.as_item(&field.ty, links.remove(0)).arguments;
                self.apart(hint, ty, builder.remove(0).method("build", Vec::new()))
            }
            (false, collection) => {
                let item = |link| self.as_item(&collection.item(), link);
                let links = links.into_iter().map(item).collect();
                match self.filled(hint, collection, links).code {
                    apart @ Code::Apart(_) => apart,
                    other => self.apart(hint, ty, other),
                }
            }
        };
        Link {
            remarks,
            ..Link::new(&field.method, vec![value])
        }
    }

    /// Turns `.ports_with(|p| p.port(80))` into `.with(Port::builder().port(80))`.
    fn as_item(&self, ty: &Ty, mut link: Link) -> Link {
        if let Some(last) = link.arguments.last_mut()
            && let Code::Closure(_, _, body) = last
        {
            let setters = match &mut **body {
                Code::Chain(_, setters) => std::mem::take(setters),
                _ => Vec::new(),
            };
            *last = (self.catalog.spell(ty).item("builder").call(Vec::new())).chain(setters);
        }
        "with".clone_into(&mut link.name);
        link
    }
}
