//! Finds what a plan destroys at one address and creates again at another.

use serde_json::Value;

use super::plan::ResourceChange;

/// Where resources have the name by which their provider knows them.
const NAMES: [&str; 4] = [
    "/name",
    "/filename",
    "/metadata/0/name",
    "/manifest/metadata/name",
];

/// The lines of Rust that would keep those resources.
pub(super) fn suggest(changes: &[ResourceChange]) -> Vec<String> {
    let doing = |action: &'static str| {
        (changes.iter()).filter(move |it| it.change.actions == [action] && it.deposed.is_none())
    };
    let mut pairs = Vec::new();
    for old in doing("delete") {
        for new in doing("create").filter(|new| new.ty == old.ty) {
            let (before, after) = (&old.change.before, &new.change.after);
            let is_same = agrees(before, after);
            if is_same || has_same_name(before, after) {
                // Among equals, such as two passwords, the addresses are all there is to go by.
                let distance = strsim::levenshtein(&old.address, &new.address);
                pairs.push((!is_same, distance, &*old.address, &*new.address));
            }
        }
    }
    pairs.sort_unstable();
    let mut moves: Vec<(&str, &str)> = Vec::new();
    for (_, _, from, to) in pairs {
        if moves.iter().all(|taken| taken.0 != from && taken.1 != to) {
            moves.push((from, to));
        }
    }

    // One line moves all the instances of a resource, if they keep their keys and none stays.
    let moves_whole = |from: &str, to: &str| {
        let mut instances = changes.iter().map(|it| split_key(&it.address));
        instances.all(|(base, key)| {
            let has_move = || moves.contains(&(&format!("{from}{key}"), &format!("{to}{key}")));
            base != from || has_move()
        })
    };
    let mut lines: Vec<_> = (moves.iter())
        .map(|&(from, to)| match (split_key(from).0, split_key(to).0) {
            (from, to) if moves_whole(from, to) => (from, to),
            _ => (from, to),
        })
        .map(|(from, to)| format!("stack.moved({from:?}, {to:?});"))
        .collect();
    lines.sort();
    lines.dedup();
    lines
}

/// `a.b["c"]` as `a.b` and `["c"]`.
fn split_key(address: &str) -> (&str, &str) {
    let start = match address.ends_with("\"]") {
        true => address.rfind("[\""),
        false => address.rfind('[').filter(|_| address.ends_with(']')),
    };
    address.split_at(start.unwrap_or(address.len()))
}

/// Whether all that is known of the new resource is true of the old one.
fn agrees(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (_, Value::Null) => true,
        (_, Value::Object(fields)) => fields.iter().all(|(key, it)| agrees(&before[key], it)),
        (Value::Array(old), Value::Array(new)) => {
            new.iter().all(|new| old.iter().any(|old| agrees(old, new)))
        }
        (Value::Null, Value::Array(new)) => new.is_empty(),
        _ => before == after,
    }
}

fn has_same_name(before: &Value, after: &Value) -> bool {
    let is_same = |at: &str| before.pointer(at) == after.pointer(at);
    let is_given = |at: &str| after.pointer(at).is_some_and(Value::is_string);
    let places = [
        "/project",
        "/region",
        "/zone",
        "/location",
        "/metadata/0/namespace",
    ];
    let in_manifest = ["/manifest/kind", "/manifest/metadata/namespace"];
    NAMES.iter().any(|at| is_given(at) && is_same(at))
        && (places.iter().chain(&in_manifest)).all(|at| !is_given(at) || is_same(at))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn suggested(old: &[(&str, Value)], new: &[(&str, Value)]) -> Vec<String> {
        let change = |action, (address, value): &(&str, Value)| {
            let ty = address.split('.').next();
            let change = json!({"actions": [action], "before": value, "after": value});
            serde_json::from_value(json!({"address": address, "type": ty, "change": change}))
                .unwrap()
        };
        let changes = (old.iter().map(|it| change("delete", it)))
            .chain(new.iter().map(|it| change("create", it)));
        suggest(&changes.collect::<Vec<_>>())
    }

    #[test]
    fn only_a_like_resource_is_a_move() {
        let old = [
            ("disk.a", json!({"name": "a", "size": 1, "id": "1"})),
            ("disk.b", json!({"name": "b", "size": 1})),
            ("pet.a", json!({"length": 2})),
        ];
        let new = [
            ("disk.c", json!({"name": "c", "size": 1})),
            ("disk.d", json!({"name": "a", "size": 2})),
            ("key.a", json!({"length": 2})),
        ];
        assert_eq!(
            suggested(&old, &new),
            [r#"stack.moved("disk.a", "disk.d");"#]
        );
    }

    #[test]
    fn instances_move_together_only_if_they_keep_their_keys() {
        let old = [("pet.a[0]", json!({"n": 0})), ("pet.a[1]", json!({"n": 1}))];
        let new = [("pet.b[0]", json!({"n": 0})), ("pet.b[1]", json!({"n": 1}))];
        assert_eq!(suggested(&old, &new), [r#"stack.moved("pet.a", "pet.b");"#]);
        let keyed = [("pet.a[\"x\"]", json!({"n": 1}))];
        assert_eq!(
            suggested(&old, &keyed),
            [r#"stack.moved("pet.a[1]", "pet.a[\"x\"]");"#]
        );
    }
}
