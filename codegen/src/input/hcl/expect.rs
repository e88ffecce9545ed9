//! Values that Terraform takes only as literals, such as `sensitive = true`.

use super::tree::{Kind, Node, Outcome};

/// A literal `true` or `false`.
pub(crate) fn flag(node: &Node) -> Outcome<bool> {
    match &node.kind {
        Kind::Bool(value) => Ok(*value),
        _ => (node.text().and_then(|text| text.parse().ok()))
            .ok_or_else(|| node.at.mistake("expected `true` or `false`")),
    }
}

/// A string with no `${…}` in it.
pub(crate) fn literal_text(node: &Node) -> Outcome<&str> {
    (node.text()).ok_or_else(|| {
        node.at
            .mistake("expected a string with no expression in it")
    })
}

/// The items of a list that is written out in brackets.
pub(crate) fn list(node: &Node) -> Outcome<&[Node]> {
    match &node.kind {
        Kind::List(items) => Ok(items),
        _ => Err(node.at.mistake("expected a list in `[` and `]`")),
    }
}

/// A plain reference, such as `google_x.name[0]`, as text.
pub(crate) fn address(node: &Node) -> Outcome<String> {
    (node.address()).ok_or_else(|| {
        node.at
            .mistake("expected an address, such as `google_x.name`")
    })
}
