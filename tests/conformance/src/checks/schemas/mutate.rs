//! Single mistakes in a custom resource.

use fastrand::Rng;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    /// A slip of the keyboard, or another of the field's allowed values.
    Word,
    /// A text that no name may be.
    Name,
    Number,
    Type,
    Dropped,
    Doubled,
    /// A field of the schema that the object did not have, which may not go with the others.
    Added,
}

pub struct Mutant {
    pub mistake: Mistake,
    /// The JSON Pointer of the field.
    pub at: String,
    /// `None` removes it.
    pub value: Option<Value>,
}

impl Mutant {
    /// The JSON Patch, and `object` after it.
    pub fn apply(&self, object: &Value) -> Option<(Value, Value)> {
        let mut changed = object.clone();
        let (parent, key) = self.at.rsplit_once('/')?;
        let key = key.replace("~1", "/").replace("~0", "~");
        let operation = match (changed.pointer_mut(parent)?, self.value.clone()) {
            (Value::Object(fields), Some(value)) => {
                fields.insert(key, value);
                "add"
            }
            (Value::Object(fields), None) => fields.remove(&key).map(|_| "remove")?,
            (Value::Array(items), Some(value)) => {
                *items.get_mut(key.parse::<usize>().ok()?)? = value;
                "replace"
            }
            (Value::Array(items), None) => {
                items.remove(key.parse().ok()?);
                "remove"
            }
            _ => return None,
        };
        let patch = json!([{"op": operation, "path": self.at, "value": self.value}]);
        Some((patch, changed))
    }
}

/// Some mutants of the name, and of each value in the `spec`.
pub fn mutants(object: &Value, schema: &Value, rng: &mut Rng) -> Vec<Mutant> {
    let mut mutator = Mutator {
        rng,
        mutants: Vec::new(),
    };
    mutator.value(&object["metadata"]["name"], &Value::Null, "/metadata/name");
    mutator.value(&object["spec"], &schema["properties"]["spec"], "/spec");
    mutator.mutants
}

const WORDS: [&str; 8] = [
    "web",
    "Web",
    "5m",
    "/cart",
    "https://example.com/a",
    "*.example.com",
    "10.0.0.1",
    "50%",
];
const NUMBERS: [i64; 8] = [-1, 0, 1, 80, 301, 65_536, 2_000_000, 3_000_000_000];

struct Mutator<'r> {
    rng: &'r mut Rng,
    mutants: Vec<Mutant>,
}

impl Mutator<'_> {
    fn value(&mut self, value: &Value, schema: &Value, at: &str) {
        self.add(Mistake::Dropped, at, None);
        match value {
            Value::Null => {}
            Value::Bool(flag) => self.set(Mistake::Type, at, flag.to_string()),
            Value::Number(number) => {
                for _ in 0..2 {
                    let other = self.pick(&NUMBERS);
                    self.set(Mistake::Number, at, other);
                }
                self.set(Mistake::Type, at, number.to_string());
            }
            Value::String(text) => self.text(text, schema, at),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(item, &schema["items"], &format!("{at}/{index}"));
                }
                let again = Vec::from_iter(self.rng.choice(items).cloned());
                self.set(Mistake::Doubled, at, [&items[..], &again].concat());
            }
            Value::Object(fields) => self.object(fields, schema, at),
        }
    }

    fn text(&mut self, text: &str, schema: &Value, at: &str) {
        let mut letters: Vec<char> = text.chars().collect();
        let place = self.rng.usize(..letters.len().max(1));
        let slip = match self.rng.u8(..4) {
            0 => text.to_uppercase(),
            1 => text.to_lowercase(),
            _ if letters.is_empty() => "x".to_owned(),
            2 => {
                letters.remove(place);
                String::from_iter(letters)
            }
            _ => {
                letters.insert(place, letters[place]);
                String::from_iter(letters)
            }
        };
        self.set(Mistake::Word, at, slip);
        if schema["enum"].is_array() {
            let other = self.sample(schema);
            self.set(Mistake::Word, at, other);
        }
        let name = self.pick(&[
            String::new(),
            format!("{text}_X"),
            format!("-{text}"),
            format!("{text} 2"),
            text.repeat(300 / text.len().max(1) + 1),
        ]);
        self.set(Mistake::Name, at, name);
        if self.rng.u8(..4) == 0 {
            let other = self.pick(&[json!(1), json!(true), json!([text])]);
            self.set(Mistake::Type, at, other);
        }
    }

    fn object(&mut self, fields: &Map<String, Value>, schema: &Value, at: &str) {
        let below = |key: &str| format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
        for (key, value) in fields {
            let inner = schema["properties"].get(key);
            let inner = inner.unwrap_or(&schema["additionalProperties"]);
            self.value(value, inner, &below(key));
        }
        let properties = schema["properties"].as_object().into_iter().flatten();
        let absent = properties.filter(|(key, _)| !fields.contains_key(*key));
        for (key, inner) in self.rng.choose_multiple(absent, 4) {
            let value = self.sample(inner);
            self.set(Mistake::Added, &below(key), value);
        }
    }

    /// A value of the schema's type, with the fields that it requires and a few others.
    fn sample(&mut self, schema: &Value) -> Value {
        if let Some(allowed) = schema["enum"].as_array() {
            return self.pick(allowed);
        }
        match schema["type"].as_str() {
            Some("boolean") => self.rng.bool().into(),
            Some("integer" | "number") => self.pick(&NUMBERS).into(),
            Some("array") => json!([self.sample(&schema["items"])]),
            Some("object") => {
                let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
                let mut fields = Map::new();
                for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
                    if required.iter().any(|it| it == key) || self.rng.u8(..8) == 0 {
                        fields.insert(key.clone(), self.sample(inner));
                    }
                }
                fields.into()
            }
            _ => self.pick(&WORDS).into(),
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn set(&mut self, mistake: Mistake, at: &str, value: impl Into<Value>) {
        self.add(mistake, at, Some(value.into()));
    }

    fn add(&mut self, mistake: Mistake, at: &str, value: Option<Value>) {
        let at = at.to_owned();
        self.mutants.push(Mutant { mistake, at, value });
    }
}
