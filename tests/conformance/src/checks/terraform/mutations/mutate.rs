//! Single mistakes. Every place gets each kind that fits it, and the seed picks the form.
//!
//! Nothing here looks at a schema or a rule.

use fastrand::Rng;
use serde_json::Value;

use super::body::{Body, Item};
use crate::checks::terraform::providers::UNKNOWN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    Word,
    Number,
    Name,
    DroppedBlock,
    DoubledBlock,
}

pub struct Mutant {
    pub mistake: Mistake,
    /// The blocks that lead to the field, and the field.
    pub path: Vec<String>,
    pub body: Body,
}

pub fn mutants(body: &Body, rng: &mut Rng) -> Vec<Mutant> {
    let mut all = Vec::new();
    for (index, (name, item)) in body.0.iter().enumerate() {
        let mut add = |mistake, inside: Vec<String>, items: Vec<Item>| {
            let mut body = body.clone();
            let items = items.into_iter().map(|item| (name.clone(), item));
            body.0.splice(index..=index, items);
            all.push(Mutant {
                mistake,
                path: [vec![name.clone()], inside].concat(),
                body,
            });
        };
        match item {
            Item::Attribute(value) => {
                let is_name = name.ends_with("name") || name.ends_with("_id");
                for (mistake, value) in values(value, is_name, rng) {
                    add(mistake, Vec::new(), vec![Item::Attribute(value)]);
                }
            }
            Item::Block(inner) => {
                add(Mistake::DroppedBlock, Vec::new(), Vec::new());
                add(Mistake::DoubledBlock, Vec::new(), vec![item.clone(); 2]);
                for it in mutants(inner, rng) {
                    add(it.mistake, it.path, vec![Item::Block(it.body)]);
                }
            }
            // `validate` does not know whether there will be any such block.
            Item::Dynamic(_) => add(Mistake::DroppedBlock, Vec::new(), Vec::new()),
        }
    }
    all
}

fn values(value: &Value, is_name: bool, rng: &mut Rng) -> Vec<(Mistake, Value)> {
    let mut all = Vec::new();
    match value {
        Value::Null | Value::Bool(_) => {}
        Value::String(text) if text == UNKNOWN => {}
        Value::String(text) => {
            all.push((Mistake::Word, wrong_word(text, rng).into()));
            if is_name {
                all.push((Mistake::Name, wrong_name(text, rng).into()));
            }
            if let Some(text) = wrong_digits(text, rng) {
                all.push((Mistake::Number, text.into()));
            }
        }
        Value::Number(number) => {
            let wrong = wrong_number(&number.to_string(), rng).parse().ok();
            all.extend(wrong.map(|number| (Mistake::Number, number)));
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                for (mistake, item) in values(item, is_name, rng) {
                    let mut list = value.clone();
                    list[index] = item;
                    all.push((mistake, list));
                }
            }
        }
        Value::Object(entries) => {
            for (key, item) in entries {
                let mut renamed = entries.clone();
                renamed.remove(key);
                renamed.insert(wrong_name(key, rng), item.clone());
                all.push((Mistake::Name, renamed.into()));
                for (mistake, item) in values(item, key.ends_with("name"), rng) {
                    let mut map = value.clone();
                    map[key] = item;
                    all.push((mistake, map));
                }
            }
        }
    }
    all.retain(|(_, mutated)| mutated != value);
    all
}

/// A slip of the finger, or the other letter case.
fn wrong_word(text: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let at = rng.usize(..letters.len().max(1));
    match rng.u8(..5) {
        _ if letters.is_empty() => letters.push(rng.lowercase()),
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 if at > 0 => letters.swap(at - 1, at),
        3 if text.contains(char::is_uppercase) => return text.to_lowercase(),
        3 => return text.to_uppercase(),
        _ => letters[at] = rng.lowercase(),
    }
    letters.into_iter().collect()
}

fn wrong_name(name: &str, rng: &mut Rng) -> String {
    match rng.u8(..6) {
        0 => format!("My{name}"),
        1 => format!("{name}_new"),
        2 => format!("{name} 2"),
        3 => format!("1-{name}"),
        4 => format!("{name}-"),
        _ => name.to_owned() + &"-long".repeat(rng.usize(6..60)),
    }
}

fn wrong_number(number: &str, rng: &mut Rng) -> String {
    match rng.u8(..5) {
        0 => format!("-{number}"),
        1 => "0".to_owned(),
        2 => format!("{number}0"),
        3 => format!("{number}0000"),
        _ => format!("{number}.5"),
    }
}

/// The last number in a text that starts with one, such as `8080`, `30s` or `10.0.0.0/24`.
fn wrong_digits(text: &str, rng: &mut Rng) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let end = text
        .rfind(is_digit)
        .filter(|_| text.starts_with(is_digit))?
        + 1;
    let start = text[..end].trim_end_matches(is_digit).len();
    let number = wrong_number(&text[start..end], rng);
    Some(format!("{}{number}{}", &text[..start], &text[end..]))
}
