//! Calls of functions, by the signatures that the runtime gives them.

use super::signatures::{self, Pattern, Signature, as_list, as_sequence};
use super::{Translator, Typed};
use crate::convert::rust::{Code, quoted, terraform, word};
use crate::convert::types::Ty;
use crate::input::hcl::{Kind, Node, Outcome};
use crate::model::Syntax;
use crate::passes::name::spell;

fn apply(name: &str, arguments: Vec<Code>, ty: Ty) -> Typed {
    let function = terraform(&format!("functions::{}", spell(name)));
    Typed::owned(function.call(arguments), ty)
}

impl Translator<'_> {
    /// `name(arguments)`, where the last argument `expands` if `...` follows it. A call that fits no
    /// signature is written untyped.
    pub(super) fn call(&mut self, name: &str, arguments: &[Node], expands: bool) -> Outcome<Typed> {
        let outer = self.may_fail;
        self.may_fail |= name == "try" || name == "can";
        let typed = self.any_call(name, arguments, expands);
        self.may_fail = outer;
        typed
    }

    fn any_call(&mut self, name: &str, arguments: &[Node], expands: bool) -> Outcome<Typed> {
        if let Some(typed) = self.typed_call(name, arguments, expands)? {
            return Ok(typed);
        }
        let Some(list) = rest(arguments, expands) else {
            let holes = vec!["{}"; arguments.len()].join(", ");
            return self.raw_with(&format!("{name}({holes}...)"), arguments.iter());
        };
        let list = self.argument(&list, &Ty::Dynamic.list())?;
        let function = terraform("functions::call").of("::<", word("Dynamic"));
        Ok(self.unchecked(function.call(vec![quoted(name), list])))
    }

    fn typed_call(
        &mut self,
        name: &str,
        arguments: &[Node],
        expands: bool,
    ) -> Outcome<Option<Typed>> {
        if let Some(signature) = signatures::find(name) {
            return self.by_signature(&signature, arguments, expands);
        }
        // These need more than a signature can say.
        match (name, arguments) {
            _ if expands => Ok(None),
            ("lookup", [map, key, default]) => {
                self.lookup([map, key, default], &Ty::Dynamic).map(Some)
            }
            ("contains" | "index", [list, value]) => self.search(name, list, value).map(Some),
            ("flatten", [lists]) => self.flatten(lists).map(Some),
            ("one", [set]) => self.one(set).map(Some),
            _ => self.provided(name, arguments),
        }
    }

    fn by_signature(
        &mut self,
        signature: &Signature,
        arguments: &[Node],
        expands: bool,
    ) -> Outcome<Option<Typed>> {
        let Signature {
            name,
            parameters,
            result,
        } = signature;
        let mut nodes = arguments.to_vec();
        match parameters.as_slice() {
            [first @ .., Pattern::Rest(_)] => {
                let Some(list) = (arguments.get(first.len()..)).and_then(|it| rest(it, expands))
                else {
                    return Ok(None);
                };
                nodes.splice(first.len().., [list]);
            }
            _ if expands => return Ok(None),
            [first, Pattern::OneOrMore(_)] if arguments.len() >= 2 => {
                // The runtime would make one call of the two, and the inner could no longer fail.
                if matches!(&arguments[0].kind, Kind::Call { name: inner, .. } if inner == name) {
                    return Ok(None);
                }
                return self.joined(name, arguments, first);
            }
            [first, second] if first == second && first.is_generic() && arguments.len() == 2 => {
                return self.joined(name, arguments, first);
            }
            _ => {}
        }
        // The runtime's `range` takes all three arguments. `range(3)` is `range(0, 3, 1)`, but the
        // step is -1 for a negative limit, so only a literal one can be filled in.
        if let ("range", [limit]) = (*name, arguments)
            && matches!(&limit.kind, Kind::Number(n) if n.to_f64() >= 0.0)
        {
            let [start, step] = [0, 1].map(|n| limit.at.node(Kind::Number(n.into())));
            nodes = vec![start, limit.clone(), step];
        }
        if parameters.len() != nodes.len() {
            return Ok(None);
        }
        let (mut t, mut codes) = (Ty::Dynamic, Vec::new());
        for (node, parameter) in nodes.iter().zip(parameters) {
            if parameter.is_generic() {
                let typed = self.infer(node)?.pinned();
                let ty = parameter.nearest(&typed.ty);
                t = parameter.t_in(&ty);
                codes.push(self.cast(typed, &ty).argument());
            } else {
                codes.push(self.argument(node, &parameter.with(&t))?);
            }
        }
        Ok(Some(apply(name, codes, result.with(&t))))
    }

    /// `one(a.metadata)` is the block itself if that is a set of at most one.
    fn one(&mut self, set: &Node) -> Outcome<Typed> {
        let found = self.block_or_value(set, Some(Syntax::OneItemSetBlock))?;
        Ok(found.unwrap_or_else(|items| {
            let ty = as_sequence(&items.ty);
            apply("one", vec![self.cast(items, &ty).argument()], ty.item())
        }))
    }

    /// A provider's function, such as `provider::google::name_from_id`.
    fn provided(&mut self, name: &str, nodes: &[Node]) -> Outcome<Option<Typed>> {
        let signature = self.catalog.functions.get(name).cloned();
        let Some(signature) = signature.filter(|it| it.parameters.len() == nodes.len()) else {
            return Ok(None);
        };
        let arguments =
            (nodes.iter().zip(&signature.parameters)).map(|(node, ty)| self.argument(node, ty));
        let code = Code::Path(signature.path.clone()).call(arguments.collect::<Outcome<_>>()?);
        Ok(Some(Typed::owned(code, signature.result.clone())))
    }

    /// A call whose arguments all have the type `pattern`. The runtime takes two at a time, and writes
    /// `merge(merge(a, b), c)` as `merge(a, b, c)`.
    fn joined(&mut self, name: &str, nodes: &[Node], pattern: &Pattern) -> Outcome<Option<Typed>> {
        let nodes: Vec<&Node> = nodes.iter().collect();
        let mut alternatives = self.alternatives(&nodes, None)?;
        alternatives.ty = pattern.nearest(&alternatives.ty);
        let ty = alternatives.ty.clone();
        let arguments = self.arguments(&nodes, alternatives, true, !ty.is_sequence())?;
        let join = |left, right| apply(name, vec![left, right], Ty::Dynamic).code;
        Ok((arguments.into_iter().reduce(join)).map(|code| Typed::owned(code, ty)))
    }

    /// If the type of the map's items is not known, they are taken to be what is `wanted`.
    pub(super) fn lookup(
        &mut self,
        [map, key, default]: [&Node; 3],
        wanted: &Ty,
    ) -> Outcome<Typed> {
        let map = self.infer(map)?;
        let attribute = match (&map.ty, key.text()) {
            (Ty::Struct(id), Some(name)) => (self.catalog.accessors(*id).field(name))
                .filter(|field| field.syntax == Syntax::Attribute)
                .map(|field| field.ty.clone()),
            _ => None,
        };
        let item = attribute.unwrap_or_else(|| match &map.ty {
            Ty::Map(item) => (**item).clone(),
            _ => wanted.clone(),
        });
        let key = self.argument(key, &Ty::String)?;
        let other = self.alternatives(&[default], Some(item))?;
        let ty = other.ty.clone();
        let mut arguments = vec![self.cast(map, &ty.clone().map()).argument(), key];
        arguments.extend(self.arguments(&[default], other, false, true)?);
        Ok(apply("lookup", arguments, ty))
    }

    fn search(&mut self, name: &str, list: &Node, value: &Node) -> Outcome<Typed> {
        let list = self.infer(list)?;
        let other = self.alternatives(&[value], Some(as_list(&list.ty).item()))?;
        let (ty, result) = match (name, &list.ty) {
            ("contains", Ty::Set(_)) => (other.ty.clone().set(), Ty::Bool),
            ("contains", _) => (other.ty.clone().list(), Ty::Bool),
            _ => (other.ty.clone().list(), Ty::Number),
        };
        let mut arguments = vec![self.cast(list, &ty).argument()];
        arguments.extend(self.arguments(&[value], other, false, false)?);
        Ok(apply(name, arguments, result))
    }

    /// The runtime's type is for two levels, but Terraform flattens any number.
    fn flatten(&mut self, lists: &Node) -> Outcome<Typed> {
        let lists = self.infer(lists)?;
        let mut item = as_list(&lists.ty).item();
        let lists = match item.is_sequence() || item == Ty::Dynamic {
            true => self.cast(lists.clone(), &as_sequence(&lists.ty)),
            false => self.cast(lists, &item.clone().list().list()),
        };
        let given = lists.ty.item().item().list();
        while item.is_sequence() {
            item = item.item();
        }
        Ok(self.cast(
            apply("flatten", vec![lists.argument()], given),
            &item.list(),
        ))
    }
}

/// The arguments as one list: `a, b` gives `[a, b]`, and `list...` gives `list`. `a, list...` gives `None`.
fn rest(arguments: &[Node], expands: bool) -> Option<Node> {
    match (arguments, expands) {
        ([list], true) => Some(list.clone()),
        (_, true) => None,
        _ => {
            let at = arguments.first().map(|first| first.at).unwrap_or_default();
            Some(at.node(Kind::List(arguments.to_vec())))
        }
    }
}
