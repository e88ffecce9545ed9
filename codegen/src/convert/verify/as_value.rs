//! Blocks as the value that they give to a field which is an attribute, such as a table's `route`.

use super::expressions::{call, conditional};
use crate::convert::types::{Field, Ty};
use crate::input::hcl::{At, Attribute, Block, Body, Kind, Loop, Node};

/// The item of `condition ? [item] : []`, whichever branch it is in.
pub(super) fn only_item(collection: &mut Node) -> Option<&mut Node> {
    let Kind::Conditional(parts) = &mut collection.kind else {
        return None;
    };
    let [_, then, otherwise] = &mut **parts;
    let (Kind::List(then), Kind::List(otherwise)) = (&mut then.kind, &mut otherwise.kind) else {
        return None;
    };
    match (&mut then[..], &mut otherwise[..]) {
        ([item], []) | ([], [item]) => Some(item),
        _ => None,
    }
}

fn object(body: &Body) -> Node {
    let entry = |it: &Attribute| (it.at.node(Kind::Text(it.name.clone())), it.value.clone());
    let mut entries: Vec<_> = body.attributes().map(entry).collect();
    entries.sort_by(|a, b| a.0.text().cmp(&b.0.text()));
    body.at.node(Kind::Object(entries))
}

/// The value that blocks give to a field that is an attribute. With no block it is null, not empty.
pub(super) fn as_value(blocks: &[Block], field: &Field, at: At) -> Node {
    let is_dynamic = |block: &Block| block.kind == "dynamic";
    if let (Ty::Struct(_), [only]) = (&field.ty, blocks) {
        return object(&only.body);
    }
    let list = |run: &[Block]| match run {
        [only] if is_dynamic(only) => looped(only),
        _ => at.node(Kind::List(run.iter().map(|it| object(&it.body)).collect())),
    };
    let runs = blocks.chunk_by(|a, b| !is_dynamic(a) && !is_dynamic(b));
    let mut lists: Vec<Node> = runs.map(list).collect();
    let all = match lists.len() {
        1 => lists.remove(0),
        _ => call(at, "concat", lists),
    };
    if !blocks.iter().all(is_dynamic) {
        return all;
    }
    let sides = [
        call(at, "length", vec![all.clone()]),
        at.node(Kind::Number(0.into())),
    ];
    let has_any = at.node(Kind::Binary(">", Box::new(sides)));
    conditional(at, has_any, all, at.node(Kind::Null))
}

/// A `dynamic` block as the list of its objects.
fn looped(block: &Block) -> Node {
    let at = block.body.at;
    let value = (block.body.blocks().next()).map_or(at.node(Kind::Null), |it| object(&it.body));
    let mut collection = (block.body.get("for_each").cloned()).unwrap_or(at.node(Kind::Null));
    if let Some(item) = only_item(&mut collection)
        && matches!(item.kind, Kind::Bool(true))
    {
        *item = value;
        return collection;
    }
    at.node(Kind::For(Box::new(Loop {
        key_name: None,
        value_name: String::new(),
        collection,
        key: None,
        value,
        groups: false,
        condition: None,
    })))
}
