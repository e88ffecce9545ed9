//! Finds the secrets in what a program wrote, and in what a tool says exists already.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::super::parts::Part;
use super::super::record::Step;
use super::super::written::{Identity, Written};
use super::{Secrets, stack, texts};

/// `arguments` are those that the command passes on to the tool.
pub(in super::super) fn gather(part: &Part, arguments: &[String], secrets: &mut Secrets) {
    match &part.written {
        Written::Stack(configuration) => stack::gather(part, configuration, arguments, secrets),
        Written::Chart(objects) => {
            for object in objects {
                secrets.add_object(object);
                for path in secret_paths(part, &Identity::of(object).to_string()) {
                    secrets.add_at(object, path);
                }
            }
        }
        Written::Template { body, parameters } => {
            for (name, declared) in body["parameters"].as_object().into_iter().flatten() {
                let ty = declared["type"].as_str().unwrap_or_default();
                if ty.to_lowercase().starts_with("secure") {
                    secrets.add_at(&declared["defaultValue"], &[]);
                    secrets.add_at(&parameters["parameters"][name]["value"], &[]);
                }
            }
            for subject in &part.entry.subjects {
                let (section, name) = subject.address.split_once('.').unwrap_or_default();
                // Resources are a list, in which their names from the program do not appear.
                let candidates = match &body[section] {
                    Value::Array(items) => items.iter().collect(),
                    named => vec![&named[name]],
                };
                for path in &subject.secrets {
                    candidates.iter().for_each(|it| secrets.add_at(it, path));
                }
            }
        }
    }
}

fn secret_paths<'a>(part: &'a Part, address: &'a str) -> impl Iterator<Item = &'a Vec<Step>> {
    let subjects = part.entry.subjects.iter();
    (subjects.filter(move |it| it.address == address)).flat_map(|it| &it.secrets)
}

impl Secrets {
    fn add_at(&mut self, value: &Value, path: &[Step]) {
        let value = path.iter().fold(value, |value, step| match step {
            Step::Index(index) => &value[index],
            Step::Key(key) => &value[key],
        });
        self.add_value(value);
        texts(value).into_iter().for_each(|text| self.add(text));
    }

    /// The data of a Secret, also as `kubectl apply` once noted it in an annotation.
    pub fn add_object(&mut self, object: &Value) {
        let Identity { group, kind, .. } = Identity::of(object);
        if (group, kind) != ("", "Secret") {
            return;
        }
        self.add_at(&object["stringData"], &[]);
        for encoded in texts(&object["data"]) {
            self.add_encoded(encoded);
        }
        for note in texts(&object["metadata"]["annotations"]) {
            self.add_object(&note.parse().unwrap_or_default());
        }
    }

    pub(super) fn add_encoded(&mut self, encoded: &str) {
        self.add(encoded);
        let decoded = BASE64_STANDARD.decode(encoded).unwrap_or_default();
        self.add(&String::from_utf8(decoded).unwrap_or_default());
    }

    /// What a change to the subject at `address` takes out of its secret fields.
    /// The old value of a secret is no less secret, and is in none of the program's files.
    pub fn add_replaced(&mut self, part: &Part, address: &str, before: &Value, after: &Value) {
        for path in secret_paths(part, address) {
            let (old, new) = (in_any_item(before, path), in_any_item(after, path));
            for value in old.iter().filter(|value| !new.contains(value)) {
                self.add_at(value, &[]);
            }
        }
    }
}

/// The values at `path`, whatever its indices: items move, and a single block is a list in a plan.
fn in_any_item<'a>(value: &'a Value, path: &[Step]) -> Vec<&'a Value> {
    match (value, path) {
        (Value::Array(items), _) => items.iter().flat_map(|it| in_any_item(it, path)).collect(),
        (Value::Object(_), [Step::Key(key), rest @ ..]) => in_any_item(&value[key], rest),
        (Value::Object(_), [Step::Index(_), rest @ ..]) => in_any_item(value, rest),
        _ => vec![value],
    }
}
