//! Gives the iterator of a `dynamic` block the one spelling that has a handle.
//!
//! It is an object, so `rule["value"]` is `rule.value`, and `rule` by itself is
//! `{ key = rule.key, value = rule.value }`.

use crate::input::hcl::{Block, Item, Kind, Node};

const PARTS: [&str; 2] = ["key", "value"];

/// The names in scope, innermost last, each with whether it is an iterator or a `for`'s variable.
type Scope = Vec<(String, bool)>;

pub(super) fn spell_out(block: &mut Block) {
    in_block(block, &mut Scope::new());
}

fn in_block(block: &mut Block, scope: &mut Scope) {
    let iterator = block.body.get("iterator").and_then(Node::address);
    let iterator = (block.kind == "dynamic").then(|| iterator.unwrap_or(block.labels.concat()));
    for item in &mut block.body.items {
        let outer = scope.len();
        let own = iterator
            .iter()
            .filter(|_| !["for_each", "iterator"].contains(&item.name()));
        scope.extend(own.map(|it| (it.clone(), true)));
        match item {
            Item::Attribute(it) if it.name == "iterator" && iterator.is_some() => {}
            Item::Attribute(_) if scope.is_empty() => {}
            Item::Attribute(attribute) => in_node(&mut attribute.value, scope),
            Item::Block(inner) => in_block(inner, scope),
        }
        scope.truncate(outer);
    }
}

fn is_iterator(node: &Node, scope: &Scope) -> bool {
    let is_it = |name: &str| matches!(&node.kind, Kind::Name(own) if own == name);
    (scope.iter().rfind(|(name, _)| is_it(name))).is_some_and(|it| it.1)
}

fn in_node(node: &mut Node, scope: &mut Scope) {
    if is_iterator(node, scope) {
        let entry = |part: &str| {
            let value = Kind::Attribute(node.clone().into(), part.to_owned());
            (
                node.at.node(Kind::Text(part.to_owned())),
                node.at.node(value),
            )
        };
        node.kind = Kind::Object(PARTS.map(entry).into());
        return;
    }
    match &mut node.kind {
        Kind::Attribute(base, _) if matches!(base.kind, Kind::Name(_)) => {}
        Kind::Index(base, index)
            if is_iterator(base, scope) && index.text().is_some_and(|it| PARTS.contains(&it)) =>
        {
            let part = index.text().unwrap_or_default().to_owned();
            node.kind = Kind::Attribute(base.clone(), part);
        }
        Kind::For(each) => {
            in_node(&mut each.collection, scope);
            let outer = scope.len();
            let names = each.key_name.iter().chain([&each.value_name]);
            scope.extend(names.map(|name| (name.clone(), false)));
            let inside = each.key.iter_mut().chain(&mut each.condition);
            (inside.chain([&mut each.value])).for_each(|it| in_node(it, scope));
            scope.truncate(outer);
        }
        _ => (node.children_mut().into_iter()).for_each(|it| in_node(it, scope)),
    }
}
