//! The rules that the keywords of one schema object state, without those of its subschemas.
//!
//! A keyword of the wrong form states nothing, and so does one that cannot be applied exactly.

use serde_json::{Number, Value};

use crate::model::{Rule, Test};

/// Who gives the keywords their meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// The Kubernetes API server.
    Crd,
    JsonSchema,
    Azure,
}

/// What a value is, if it is a collection at all. One test counts both items and keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    List,
    Object,
    /// It is neither, or it may be either.
    Other,
}

/// The formats that every API server since 1.19 enforces, without their dashes as it reads them.
const SERVER_FORMATS: [&str; 23] = [
    "bsonobjectid",
    "byte",
    "cidr",
    "creditcard",
    "date",
    "datetime",
    "duration",
    "email",
    "hexcolor",
    "hostname",
    "ipv4",
    "ipv6",
    "isbn",
    "isbn10",
    "isbn13",
    "mac",
    "rgbcolor",
    "ssn",
    "uri",
    "uuid",
    "uuid3",
    "uuid4",
    "uuid5",
];

/// Past this, a float no longer holds every integer, and tools disagree on a limit.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

pub(crate) fn rules(schema: &Value, dialect: Dialect, shape: Shape, at: &str) -> Vec<Rule> {
    let least = |keyword| count(&schema[keyword]).filter(|count| *count > 0);
    let most = |keyword| count(&schema[keyword]);
    let pattern = schema["pattern"].as_str();
    let mut tests = vec![
        allowed_values(schema, dialect),
        bound(
            schema,
            "minimum",
            "exclusiveMinimum",
            Test::Min,
            Test::Above,
        ),
        number(&schema["exclusiveMinimum"]).map(Test::Above),
        bound(
            schema,
            "maximum",
            "exclusiveMaximum",
            Test::Max,
            Test::Below,
        ),
        number(&schema["exclusiveMaximum"]).map(Test::Below),
        (number(&schema["multipleOf"]).filter(Number::is_u64)).map(Test::MultipleOf),
        least("minLength").map(Test::MinLength),
        most("maxLength").map(Test::MaxLength),
        match dialect {
            Dialect::Crd => pattern.map(|pattern| Test::Pattern(pattern.to_owned())),
            _ => pattern.and_then(ecma_pattern),
        },
        server_format(schema).filter(|_| dialect == Dialect::Crd),
    ];
    match shape {
        Shape::List => tests.extend([
            least("minItems").map(Test::MinItems),
            most("maxItems").map(Test::MaxItems),
            uniqueness(schema, dialect),
        ]),
        Shape::Object => {
            // The API server counts the keys after it has filled in the defaults.
            let mut properties = schema["properties"].as_object().into_iter().flatten();
            let may_grow = dialect == Dialect::Crd
                && (schema["type"] != "object"
                    || properties.any(|(_, it)| it.get("default").is_some()));
            tests.extend([
                (least("minProperties").filter(|_| !may_grow)).map(Test::MinItems),
                most("maxProperties").map(Test::MaxItems),
            ]);
        }
        Shape::Other => {}
    }
    let tests = tests.into_iter().flatten();
    let mut rules: Vec<Rule> = tests.map(|test| Rule::new(at, test)).collect();
    if dialect == Dialect::Crd {
        rules.iter_mut().for_each(round_as_the_server_does);
        let validations = schema["x-kubernetes-validations"].as_array();
        rules.extend(
            validations
                .into_iter()
                .flatten()
                .filter_map(|it| cel(it, at)),
        );
    }
    rules
}

/// A pattern of ECMAScript, unless it has syntax that RE2 lacks or reads otherwise.
pub(crate) fn ecma_pattern(pattern: &str) -> Option<Test> {
    const FOREIGN: [&str; 12] = [
        "(?=", "(?!", "(?<=", "(?<!", "[]", "[^]", "[:", "-[", r"\c", r"\k", r"\p", r"\P",
    ];
    // Some specs give a pattern as JavaScript writes one, which as it stands matches nothing.
    let is_literal = pattern.starts_with("/^");
    // Outside a class, `-[` is a dash and then a class. Inside one, .NET subtracts.
    let is_foreign = |syntax: &&str| match *syntax {
        "-[" => pattern.match_indices("-[").any(|(at, _)| {
            let before = &pattern[..at];
            before.rfind('[') > before.rfind(']')
        }),
        _ => pattern.replace(r"\[", "").contains(syntax),
    };
    (!is_literal && !FOREIGN.iter().any(is_foreign)).then(|| Test::Pattern(pattern.to_owned()))
}

fn count(value: &Value) -> Option<u64> {
    number(value)?.as_u64()
}

/// `1e3` and `1000.0` are `1000`.
fn number(value: &Value) -> Option<Number> {
    let number = value.as_f64().filter(|it| it.abs() < MAX_EXACT)?;
    if number.fract() == 0.0 {
        return Some((number as i64).into());
    }
    Number::from_f64(number)
}

/// In draft 4 and OpenAPI 3.0, `exclusive` is a flag on the limit.
fn bound(
    schema: &Value,
    limit: &str,
    exclusive: &str,
    inclusive_test: fn(Number) -> Test,
    exclusive_test: fn(Number) -> Test,
) -> Option<Test> {
    let test = match schema[exclusive] {
        Value::Bool(true) => exclusive_test,
        _ => inclusive_test,
    };
    number(&schema[limit]).map(test)
}

/// Against an integer, the API server drops a limit's fraction: 0 passes a minimum of 0.5.
fn round_as_the_server_does(rule: &mut Rule) {
    let rounded = match &rule.test {
        Test::Min(limit) => limit.as_f64().filter(|it| it.fract() > 0.0),
        Test::Max(limit) => limit.as_f64().filter(|it| it.fract() < 0.0),
        _ => None,
    };
    rule.except.extend(rounded.map(|it| Value::from(it as i64)));
}

fn allowed_values(schema: &Value, dialect: Dialect) -> Option<Test> {
    let values = match (dialect, schema.get("const")) {
        // Azure takes any letter case, and adds values to a version that is published.
        (Dialect::Azure, _) => return None,
        // The API server converts a number to the type of the listed one, so 1.5 passes for 1.
        (Dialect::Crd, _) if schema["type"] == "number" => return None,
        (Dialect::JsonSchema, Some(only)) => std::slice::from_ref(only),
        _ => schema["enum"].as_array()?,
    };
    let scalars = values.iter().filter_map(|value| match value {
        Value::String(_) | Value::Bool(_) => Some(value.clone()),
        Value::Number(_) => Some(number(value).map_or_else(|| value.clone(), Value::Number)),
        _ => None,
    });
    let scalars: Vec<Value> = scalars.collect();
    (!scalars.is_empty()).then_some(Test::OneOf(scalars))
}

fn server_format(schema: &Value) -> Option<Test> {
    let name = schema["format"].as_str()?.replace('-', "");
    // Providers have formats of the same names, which accept other texts.
    (SERVER_FORMATS.contains(&&*name)).then(|| Test::Format(format!("openapi-{name}")))
}

fn uniqueness(schema: &Value, dialect: Dialect) -> Option<Test> {
    let keys = match (dialect, schema["x-kubernetes-list-type"].as_str()) {
        (Dialect::Crd, Some("set")) => Vec::new(),
        (Dialect::Crd, Some("map")) => {
            let keys = schema["x-kubernetes-list-map-keys"].clone();
            serde_json::from_value(keys)
                .ok()
                .filter(|it: &Vec<_>| !it.is_empty())?
        }
        (Dialect::JsonSchema | Dialect::Azure, _) if schema["uniqueItems"] == true => Vec::new(),
        _ => return None,
    };
    Some(Test::UniqueBy(keys))
}

fn cel(validation: &Value, at: &str) -> Option<Rule> {
    let expression = validation["rule"].as_str()?.trim();
    // The object that is there already is not known, and nor is a name that the server makes up.
    let unknowable = ["oldSelf", "has(self.metadata", "metadata.?"];
    if unknowable.iter().any(|part| expression.contains(part)) {
        return None;
    }
    let text = |key| Some(validation[key].as_str()?.trim()).filter(|it| !it.is_empty());
    Some(Rule {
        message: text("message").map(str::to_owned),
        blames: text("fieldPath").and_then(field_path),
        ..Rule::new(at, Test::Cel(expression.to_owned()))
    })
}

/// The pointer for a path such as `.limits['example.com/gpu']`.
fn field_path(mut path: &str) -> Option<String> {
    let mut pointer = String::new();
    while !path.is_empty() {
        let (name, rest) = match path.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => {
                let plain = path.strip_prefix('.')?;
                plain.split_at(plain.find(['.', '[']).unwrap_or(plain.len()))
            }
        };
        pointer = Rule::pointer(&pointer, name);
        path = rest;
    }
    Some(pointer)
}
