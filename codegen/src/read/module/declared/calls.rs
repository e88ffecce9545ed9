//! The types that Terraform's built-in functions give.

use crate::input::hcl::for_each_function;
use crate::read::module::interface::Constraint;

/// `arguments` leave out each literal `null`, which says nothing about a type.
pub(super) fn result(function: &str, arguments: &[Constraint]) -> Constraint {
    let function = function.trim_start_matches("core::");
    let items = || Constraint::common(arguments.iter().flat_map(Constraint::items));
    match (function, arguments) {
        ("try" | "coalesce", _) => Constraint::common(arguments.iter().cloned()),
        ("sensitive" | "nonsensitive" | "ephemeralasnull", [value]) => value.clone(),
        ("element" | "one", [list, ..]) => list.item(),
        ("lookup", [map, _, default @ ..]) => {
            Constraint::common([map.item()].into_iter().chain(default.iter().cloned()))
        }
        ("concat" | "coalescelist", _) => items().list(),
        ("tolist" | "distinct" | "reverse" | "slice" | "values" | "matchkeys", [first, ..]) => {
            first.item().list()
        }
        ("chunklist", [list, _]) => list.item().list().list(),
        ("flatten", [list]) => leaves(list).list(),
        ("toset" | "setunion" | "setintersection" | "setsubtract", _) => items().set(),
        ("tomap", [map]) => map.item().map(),
        ("zipmap", [_, values]) => values.item().map(),
        ("merge", _) => merged(arguments).unwrap_or_else(|| items().map()),
        ("contains", _) => Constraint::Bool,
        ("index", _) => Constraint::Number,
        // A template that is only an interpolation keeps the type of that, and a product of sets is a set.
        ("templatefile" | "templatestring" | "setproduct", _) => Constraint::Any,
        _ => fixed_result(function),
    }
}

fn leaves(ty: &Constraint) -> Constraint {
    let inner = |item: Constraint| {
        if item.is_sequence() {
            leaves(&item)
        } else {
            item
        }
    };
    let items = ty.items().into_iter();
    Constraint::common(
        items
            .filter(|it| *it != Constraint::Tuple(Vec::new()))
            .map(inner),
    )
}

/// Of objects only. One of them may be null, so a key that two have may come from either.
fn merged(arguments: &[Constraint]) -> Option<Constraint> {
    let mut all = std::collections::BTreeMap::<&str, Vec<Constraint>>::new();
    for argument in arguments {
        let Constraint::Object(attributes) = argument else {
            return None;
        };
        for (name, attribute) in attributes {
            all.entry(name).or_default().push(attribute.ty.clone());
        }
    }
    let attributes = all.into_iter();
    Some(Constraint::object(
        attributes.map(|(name, types)| (name, Constraint::common(types))),
    ))
}

/// For a function whose result has the same type whatever it is given.
fn fixed_result(function: &str) -> Constraint {
    macro_rules! rows {
        ($($function:ident($($parameter:ty),*) -> $result:ty;)*) => {
            &[$((stringify!($function), stringify!($result))),*]
        };
    }
    const ROWS: &[(&str, &str)] = for_each_function!(rows);
    let row = ROWS.iter().find(|(name, _)| *name == function);
    row.map_or(Constraint::Any, |(_, result)| spelled(result))
}

/// A type as the table spells it: `List<String>`.
fn spelled(text: &str) -> Constraint {
    let (name, item) = text.split_once('<').unwrap_or((text, ""));
    match name.trim_matches([' ', '>']) {
        "String" => Constraint::String,
        "Number" => Constraint::Number,
        "bool" => Constraint::Bool,
        "List" => spelled(item).list(),
        "Set" => spelled(item).set(),
        "Map" => spelled(item).map(),
        _ => Constraint::Any,
    }
}
