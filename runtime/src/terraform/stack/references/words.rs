//! The words in the names of fields and of resource types.

/// Words that say how a thing is referred to, and not what it is.
const FORMS: [&str; 10] = [
    "arn",
    "id",
    "identifier",
    "link",
    "name",
    "ref",
    "reference",
    "self",
    "uri",
    "url",
];

/// Words for a part that anything can play, such as the `target` of a rule.
const ROLES: [&str; 25] = [
    "alias",
    "comment",
    "content",
    "data",
    "description",
    "destination",
    "display",
    "endpoint",
    "entity",
    "filter",
    "input",
    "label",
    "member",
    "object",
    "origin",
    "owner",
    "parent",
    "prefix",
    "principal",
    "resource",
    "scope",
    "source",
    "tag",
    "target",
    "value",
];

/// The words of a type, the first of which is its provider's, with no version such as `v1`.
pub(super) fn of_type(name: &str) -> Vec<&str> {
    let is_version = |word: &str| {
        (word.strip_prefix('v')).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let words = name.split(['_']).enumerate();
    (words.filter(|(index, word)| *index == 0 || !is_version(word)))
        .map(|(_, word)| stem(word))
        .collect()
}

/// What a field holds: `security group` for `security_group_ids`, and nothing for `name`.
pub(super) fn of_field(name: &str) -> Vec<&str> {
    let mut words: Vec<_> = name.split(['_']).map(stem).collect();
    while words.pop_if(|word| is_among(word, &FORMS)).is_some() {}
    words
}

pub(super) fn is_role(word: &str) -> bool {
    is_among(word, &ROLES)
}

/// Whether one is the other or short for it, as `subnet` is for `subnetwork`.
pub(super) fn are_alike(a: &str, b: &str) -> bool {
    let is_short_for = |short: &str, long: &str| {
        short.len() > 2 && short.len() + 2 < long.len() && long.starts_with(short)
    };
    a == b || is_short_for(a, b) || is_short_for(b, a)
}

fn is_among(stemmed: &str, words: &[&str]) -> bool {
    // Few words start with the same letter, and this is asked for each reference of a stack.
    let is_near = |word: &&&str| word.as_bytes().first() == stemmed.as_bytes().first();
    (words.iter().filter(is_near)).any(|word| stem(word) == stemmed)
}

/// What a word's singular and its plural have in common.
fn stem(word: &str) -> &str {
    let stem = word.trim_end_matches(['s', 'e', 'i', 'y']);
    match stem.len() {
        0 | 1 => word.trim_end_matches('s'),
        _ => stem,
    }
}
