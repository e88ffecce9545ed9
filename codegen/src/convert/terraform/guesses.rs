//! Types that a module does not state, for the Rust side only. Each is tried, and is kept if it
//! spares a cast. What is written stays the same.

use std::collections::BTreeMap;

use super::stack::Stack;
use super::variable::{fields_of, singular};
use super::{Module, Site, Translated};
use crate::convert::catalog::Catalog;
use crate::convert::rust::{Code, Remark};
use crate::convert::translate::{Rules, Tally, Typed};
use crate::convert::types::Ty;
use crate::error::Result;
use crate::input::hcl::{Kind, Node, Outcome};
use crate::model::Presence;

/// Each costs a translation of the whole module.
const MOST_TRIED: usize = 64;

#[derive(Clone, PartialEq)]
pub(super) enum Guess {
    /// A variable has the type that its uses ask for.
    Used(Ty),
    /// The objects in a local value are structs.
    Structs,
}

/// By the addresses of variables and local values.
#[derive(Clone, Default)]
pub(in crate::convert) struct Guesses(pub(super) BTreeMap<String, Guess>);

/// Whether it has no struct. The runtime would add a provider's missing keys to one.
fn is_plain(ty: &Ty) -> bool {
    match ty {
        Ty::List(item) | Ty::Set(item) | Ty::Map(item) => is_plain(item),
        _ => matches!(ty, Ty::String | Ty::Bool | Ty::Number | Ty::Dynamic),
    }
}

/// Whether `ty` says all that `stated` does, and more.
pub(super) fn refines(ty: &Ty, stated: &Ty) -> bool {
    match (ty, stated) {
        (Ty::List(a), Ty::List(b)) | (Ty::Set(a), Ty::Set(b)) | (Ty::Map(a), Ty::Map(b)) => {
            refines(a, b)
        }
        _ => *stated == Ty::Dynamic && *ty != Ty::Dynamic && is_plain(ty),
    }
}

/// The type of a default that is all of one kind, such as a list of strings.
fn type_of(default: &Node) -> Option<Ty> {
    let common = |items: Vec<&Node>| {
        let types = items.into_iter().map(type_of);
        types.reduce(|a, b| a.filter(|it| Some(it) == b.as_ref()))?
    };
    Some(match &default.kind {
        Kind::Text(_) => Ty::String,
        Kind::Number(_) => Ty::Number,
        Kind::Bool(_) => Ty::Bool,
        Kind::List(items) => common(items.iter().collect())?.list(),
        Kind::Object(entries) => common(entries.iter().map(|it| &it.1).collect())?.map(),
        _ => return None,
    })
}

fn has_object(node: &Node) -> bool {
    match &node.kind {
        Kind::List(items) => items.iter().any(has_object),
        other => matches!(other, Kind::Object(entries) if !entries.is_empty()),
    }
}

impl Module {
    pub fn guess(&self, site: &Site<'_>, catalog: &Catalog) -> Result<Guesses> {
        let translate = |guesses: &Guesses| {
            self.translate(site, guesses, &mut catalog.clone(), &mut Tally::default())
        };
        let mut kept = Guesses::default();
        let first = translate(&kept)?;
        let mut least = first.draft.casts();
        for (address, guess) in self.candidates(&first).take(MOST_TRIED) {
            if least == 0 {
                break;
            }
            let mut tried = kept.clone();
            tried.0.insert(address.to_owned(), guess);
            let casts = translate(&tried).map(|it| it.draft.casts());
            if let Some(casts) = casts.ok().filter(|it| *it < least) {
                (kept, least) = (tried, casts);
            }
        }
        Ok(kept)
    }

    fn candidates<'m>(&'m self, first: &'m Translated) -> impl Iterator<Item = (&'m str, Guess)> {
        self.entries.iter().flat_map(|entry| {
            let (body, mut guesses) = (&entry.block.body, Vec::new());
            match (&*entry.block.kind, first.casts.get(&entry.address)) {
                ("variable", Some((stated, wanted))) => {
                    let default = body.get("default").and_then(type_of);
                    for ty in default
                        .iter()
                        .chain(wanted)
                        .filter(|it| refines(it, stated))
                    {
                        let guess = Guess::Used(ty.clone());
                        guesses.extend((!guesses.contains(&guess)).then_some(guess));
                    }
                }
                ("locals", _) if body.values().into_iter().any(has_object) => {
                    guesses.push(Guess::Structs);
                }
                _ => {}
            }
            guesses.into_iter().map(|it| (&*entry.address, it))
        })
    }
}

impl Stack<'_> {
    /// A local value, with a struct for each object whose values differ in their types.
    pub(super) fn with_structs(&mut self, name: &str, node: &Node) -> Outcome<Typed> {
        let ty = self.shape(node, name)?;
        let value =
            (self.translator).value(name, |it| it.check(node, &ty, Rules::Converting, true))?;
        let start =
            Code::Path("ironform::Value".into()).of("::<", self.translator.catalog.spell(&ty));
        Ok(Typed::collection(
            start.item("new").call(vec![value.argument()]),
            ty,
        ))
    }

    fn shape(&mut self, node: &Node, name: &str) -> Outcome<Ty> {
        let common = |types: &[Ty]| {
            let first = types
                .first()
                .filter(|it| types.iter().all(|other| other == *it));
            first.cloned().unwrap_or(Ty::Dynamic)
        };
        if let Kind::List(items) = &node.kind {
            let types = items.iter().map(|it| self.shape(it, singular(name)));
            return Ok(common(&types.collect::<Outcome<Vec<_>>>()?).list());
        }
        let Some(body) = node.body(false).filter(|it| !it.items.is_empty()) else {
            return Ok(match self.translator.type_of(node)? {
                number if number.is_numeric() => Ty::Number,
                plain if is_plain(&plain) => plain,
                _ => Ty::Dynamic,
            });
        };
        let is_of_objects = body.values().into_iter().all(|it| it.body(false).is_some());
        let mut types = Vec::new();
        for it in body.attributes() {
            let hint = if is_of_objects {
                singular(name)
            } else {
                &it.name
            };
            types.push(self.shape(&it.value, hint)?);
        }
        let item = common(&types);
        if item != Ty::Dynamic || fields_of(node).is_none() {
            return Ok(item.map());
        }
        let field = |(it, ty): (&crate::input::hcl::Attribute, Ty)| {
            (
                (it.name.clone(), ty, Presence::Required),
                Vec::<Remark>::new(),
            )
        };
        Ok(self.declare(
            name,
            node.at.file,
            body.attributes().zip(types).map(field).collect(),
        ))
    }
}
