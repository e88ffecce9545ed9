//! The objects in a document, which may be a `List` of them.

use super::Node;
use crate::tree::Term;
use crate::tree::read::ReadError;

pub(crate) const TYPE_FIELDS: [&str; 2] = ["apiVersion", "kind"];

/// The first key of this object that does not belong in a `List`.
fn stray_key(list: &Node) -> Option<&str> {
    let mut keys = list.entries()?.iter().map(|(key, _)| key.as_str());
    keys.find(|key| !matches!(*key, "apiVersion" | "kind" | "metadata" | "items"))
}

/// What is wrong with `node`, if it is a `List` that [`unlist`] could not take apart.
pub(crate) fn malformed_list(node: &Node) -> Option<ReadError> {
    let is_list = node.get("kind").and_then(Node::as_str) == Some("List");
    is_list.then(|| match stray_key(node) {
        Some(key) => {
            ReadError::new(format!("unknown field `{key}`; a `List` has only `items`")).in_key(key)
        }
        None => ReadError::new("expected a list of objects").in_key("items"),
    })
}

/// Calls `each` on `node`, or on its items if it is a list. `implied` is the `apiVersion` and
/// `kind` that a list such as `PodList` gives to items that have neither.
pub(crate) fn unlist(
    node: &Node,
    implied: Option<[&str; 2]>,
    wanted: Option<&str>,
    each: &mut dyn FnMut(&Node, Term),
) {
    let [api_version, kind] = TYPE_FIELDS.map(|name| node.get(name).and_then(Node::as_str));
    if let Some(item_kind) = kind
        .filter(|_| kind != wanted)
        .and_then(|kind| kind.strip_suffix("List"))
        && let Some(items) = node
            .get("items")
            .filter(|items| items.is_null() || items.items().is_some())
        && stray_key(node).is_none()
    {
        let implied = api_version
            .filter(|_| !item_kind.is_empty())
            .map(|version| [version, item_kind]);
        for item in items.items().unwrap_or_default() {
            unlist(item, implied, wanted, each);
        }
        return;
    }
    let mut term = node.to_term();
    if let (Term::Object(entries), Some(implied)) = (&mut term, implied)
        && TYPE_FIELDS.iter().all(|name| node.get(name).is_none())
    {
        let values = implied.map(|value| Term::String(value.to_owned()));
        entries.splice(..0, TYPE_FIELDS.map(Into::into).into_iter().zip(values));
    }
    each(node, term);
}
