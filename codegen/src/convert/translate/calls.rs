//! Calls of functions, by the signatures that the runtime gives them.

use super::{Translator, Typed};
use crate::convert::rust::{Code, quoted, terraform, word};
use crate::convert::types::Ty;
use crate::input::hcl::{Kind, Node, Outcome};
use crate::model::Syntax;
use crate::passes::name::spell;

/// The functions whose types are fixed: a letter for each parameter and one for the result, as
/// [`letter`] reads them. `.` makes a list of the remaining arguments.
const FIXED: &[(&str, char, &str)] = &[
    ("", 's', "plantimestamp timestamp uuid"),
    ("B", 'b', "alltrue anytrue"),
    (".N", 'n', "max min"),
    (".D", 'P', "setproduct"),
    ("L", 'L', "transpose"),
    ("N", 'n', "sum"),
    ("S", 'S', "compact sort"),
    ("d", 'b', "can issensitive tobool"),
    ("d", 'n', "length tonumber"),
    ("d", 's', "jsonencode tostring yamlencode"),
    ("n", 'n', "abs ceil floor signum"),
    ("nn", 'n', "log pow"),
    ("nnn", 'N', "range"),
    ("ns", 's', "indent"),
    ("s", 'b', "fileexists"),
    ("s", 'd', "jsondecode yamldecode"),
    ("s", 'R', "csvdecode"),
    (
        "s",
        's',
        "abspath base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 \
         basename bcrypt chomp cidrnetmask dirname file filebase64 filebase64sha256 \
         filebase64sha512 filemd5 filesha1 filesha256 filesha512 lower md5 pathexpand sha1 sha256 \
         sha512 strrev title trimspace upper urldecode urlencode",
    ),
    ("s.D", 's', "format"),
    ("s.D", 'S', "formatlist"),
    ("s.N", 'S', "cidrsubnets"),
    ("sM", 's', "templatefile templatestring"),
    ("sS", 's', "join"),
    ("sn", 'n', "parseint"),
    ("sn", 's', "cidrhost"),
    ("snn", 's', "cidrsubnet substr"),
    ("ss", 'b', "cidrcontains endswith startswith strcontains"),
    ("ss", 'd', "regex"),
    ("ss", 'D', "regexall"),
    ("ss", 'n', "timecmp"),
    ("ss", 'S', "split"),
    ("ss", 'U', "fileset"),
    (
        "ss",
        's',
        "formatdate rsadecrypt textdecodebase64 textencodebase64 timeadd trim trimprefix \
         trimsuffix uuidv5",
    ),
    ("sss", 's', "replace"),
];

fn letter(letter: char) -> Ty {
    match letter {
        's' => Ty::String,
        'n' => Ty::Number,
        'b' => Ty::Bool,
        'S' | 'N' | 'B' | 'D' => self::letter(letter.to_ascii_lowercase()).list(),
        'U' => Ty::String.set(),
        'M' => Ty::Dynamic.map(),
        'L' => Ty::String.list().map(),
        'R' => Ty::String.map().list(),
        'P' => Ty::Dynamic.list().list(),
        _ => Ty::Dynamic,
    }
}

fn apply(name: &str, arguments: Vec<Code>, ty: Ty) -> Typed {
    let function = terraform(&format!("functions::{}", spell(name)));
    Typed::owned(function.call(arguments), ty)
}

fn as_list(ty: &Ty) -> Ty {
    (if ty.is_sequence() {
        ty.item()
    } else {
        Ty::Dynamic
    })
    .list()
}

fn as_map(ty: &Ty) -> Ty {
    (if matches!(ty, Ty::Map(_)) {
        ty.item()
    } else {
        Ty::Dynamic
    })
    .map()
}

fn as_sequence(ty: &Ty) -> Ty {
    if ty.is_sequence() {
        ty.clone()
    } else {
        Ty::Dynamic
    }
}

impl Translator<'_> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Node], expands: bool) -> Outcome<Typed> {
        let outer = self.may_fail;
        self.may_fail |= name == "try" || name == "can";
        let typed = match self.fixed(name, arguments, expands) {
            Ok(None) if !expands => self.generic(name, arguments),
            other => other,
        };
        self.may_fail = outer;
        if let Some(typed) = typed? {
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

    fn fixed(&mut self, name: &str, arguments: &[Node], expands: bool) -> Outcome<Option<Typed>> {
        let has = |names: &str| names.split(' ').any(|known| known == name);
        let Some((letters, result, _)) = FIXED.iter().find(|(_, _, names)| has(names)) else {
            return Ok(None);
        };
        let mut nodes = arguments.to_vec();
        if let Some(spread) = letters.find('.') {
            let Some(list) = (arguments.get(spread..)).and_then(|it| rest(it, expands)) else {
                return Ok(None);
            };
            nodes.splice(spread.., [list]);
        } else if expands {
            return Ok(None);
        }
        // Only an upward range is sure to have the step 1.
        if let ("range", [limit]) = (name, arguments)
            && matches!(&limit.kind, Kind::Number(n) if n.to_f64() >= 0.0)
        {
            let [start, step] = [0, 1].map(|n| limit.at.node(Kind::Number(n.into())));
            nodes = vec![start, limit.clone(), step];
        }
        let types: Vec<Ty> = letters.replace('.', "").chars().map(letter).collect();
        if types.len() != nodes.len() {
            return Ok(None);
        }
        let arguments = (nodes.iter().zip(&types)).map(|(node, ty)| self.argument(node, ty));
        let arguments = arguments.collect::<Outcome<_>>()?;
        Ok(Some(apply(name, arguments, letter(*result))))
    }

    /// The argument whose type decides the function's, with the type that `shape` makes of it.
    fn deciding(&mut self, node: &Node, shape: fn(&Ty) -> Ty) -> Outcome<(Code, Ty)> {
        let typed = self.infer(node)?.pinned();
        let ty = shape(&typed.ty);
        Ok((self.cast(typed, &ty).argument(), ty))
    }

    fn generic(&mut self, name: &str, arguments: &[Node]) -> Outcome<Option<Typed>> {
        type Change = fn(&Ty) -> Ty;
        let same: Change = Ty::clone;
        // What the first argument must be, the other parameters, and what that makes the result.
        let (shape, others, result): (Change, &str, Change) = match (name, arguments) {
            ("coalesce" | "try", [_, _, ..]) => return self.joined(name, arguments, same),
            ("coalescelist" | "concat", [_, _, ..]) => {
                return self.joined(name, arguments, as_list);
            }
            ("merge", [_, _, ..]) => return self.joined(name, arguments, as_map),
            ("setintersection" | "setunion", [_, _, ..]) | ("setsubtract", [_, _]) => {
                return self.joined(name, arguments, |ty| as_list(ty).item().set());
            }
            ("lookup", [map, key, default @ ..]) if default.len() < 2 => {
                return self.lookup(map, key, default.first()).map(Some);
            }
            ("contains" | "index", [list, value]) => {
                return self.search(name, list, value).map(Some);
            }
            ("flatten", [lists]) => return self.flatten(lists).map(Some),
            ("one", [set]) => {
                let found = self.block_or_value(set, Some(Syntax::OneItemSetBlock))?;
                return Ok(Some(found.unwrap_or_else(|items| {
                    let ty = as_sequence(&items.ty);
                    apply(name, vec![self.cast(items, &ty).argument()], ty.item())
                })));
            }
            ("zipmap", [keys, values]) => {
                let keys = self.argument(keys, &Ty::String.list())?;
                let (values, ty) = self.deciding(values, as_list)?;
                return Ok(Some(apply(name, vec![keys, values], ty.item().map())));
            }
            ("ephemeralasnull" | "nonsensitive" | "sensitive", _) => (same, "", same),
            ("distinct" | "reverse" | "tolist", _) => (as_sequence, "", as_list),
            ("toset", _) => (as_sequence, "", |ty| ty.item().set()),
            ("chunklist", _) => (as_list, "n", |ty| ty.clone().list()),
            ("element", _) => (as_list, "n", Ty::item),
            ("matchkeys", _) => (as_list, "DD", same),
            ("slice", _) => (as_list, "nn", same),
            ("keys", _) => (as_map, "", |_| Ty::String.list()),
            ("tomap", _) => (as_map, "", same),
            ("values", _) => (as_map, "", |ty| ty.item().list()),
            _ => return self.provided(name, arguments),
        };
        let Some((first, rest)) = arguments
            .split_first()
            .filter(|it| it.1.len() == others.len())
        else {
            return Ok(None);
        };
        let (first, ty) = self.deciding(first, shape)?;
        let mut arguments = vec![first];
        for (node, ty) in rest.iter().zip(others.chars().map(letter)) {
            arguments.push(self.argument(node, &ty)?);
        }
        Ok(Some(apply(name, arguments, result(&ty))))
    }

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

    /// The runtime takes two arguments at a time, and joins nested calls into one.
    fn joined(
        &mut self,
        name: &str,
        nodes: &[Node],
        shape: fn(&Ty) -> Ty,
    ) -> Outcome<Option<Typed>> {
        let nodes: Vec<&Node> = nodes.iter().collect();
        let mut alternatives = self.alternatives(&nodes, None)?;
        alternatives.ty = shape(&alternatives.ty);
        let ty = alternatives.ty.clone();
        let arguments = self.arguments(&nodes, alternatives, true, !ty.is_sequence())?;
        let join = |left, right| apply(name, vec![left, right], Ty::Dynamic).code;
        Ok((arguments.into_iter().reduce(join)).map(|code| Typed::owned(code, ty)))
    }

    fn lookup(&mut self, map: &Node, key: &Node, default: Option<&Node>) -> Outcome<Typed> {
        let map = self.infer(map)?;
        // An object always has the attributes of its type, so the default never counts.
        if let (Ty::Struct(id), Some(name)) = (&map.ty, key.text())
            && self.catalog.shape(*id).field(name).is_some()
        {
            return self.attribute(map, name, key);
        }
        let Some(default) = default else {
            return self.index(map, key);
        };
        let key = self.argument(key, &Ty::String)?;
        let other = self.alternatives(&[default], Some(as_map(&map.ty).item()))?;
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
            false => self.cast(lists, &Ty::Dynamic),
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

/// The arguments as one list, if they can be.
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
