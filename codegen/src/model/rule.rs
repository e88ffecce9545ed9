//! What a value must be, beyond its type.
//!
//! A rule has one spelling everywhere: as a line of JSON in a provider's rules file and in generated
//! code, where the runtime reads it, and with the same keys in a patch. Stored rules outlive the
//! generator that wrote them, so a key never changes its meaning.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

/// One rule of a definition: `{"at":"/routing_mode","one_of":["GLOBAL","REGIONAL"]}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rule {
    /// The way from the definition to the value, as a JSON Pointer of wire names. A `*` is every
    /// item of a list, set or map, and a block that can appear only once takes none. It never goes
    /// into another definition, which has rules of its own.
    pub at: String,
    /// The rule holds only if the field at this pointer, from `at`, is set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// It is about each key of the map at `at`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub keys: bool,
    #[serde(flatten)]
    pub test: Test,
    /// For `one_of` and `none_of`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub ignore_case: bool,
    /// A length is counted in bytes of UTF-8, and not in characters.
    #[serde(default, skip_serializing_if = "is_false")]
    pub bytes: bool,
    /// Values that pass whatever the test says, such as `""`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<Value>,
    /// The schema's or the provider's own words for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// For `cel`: a failure is reported in the field at this pointer, from `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blames: Option<String>,
}

/// A test passes for an expression, for null, and for a value of a type that it is not about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Test {
    OneOf(Vec<Value>),
    NoneOf(Vec<Value>),
    Min(Number),
    Max(Number),
    Above(Number),
    Below(Number),
    MultipleOf(Number),
    MinLength(u64),
    MaxLength(u64),
    /// Of a list, a set or a map.
    MinItems(u64),
    MaxItems(u64),
    /// No two items agree in all of these keys; with none, no two items are equal.
    UniqueBy(Vec<String>),
    /// In the syntax of Go's RE2. It may match anywhere in the text.
    Pattern(String),
    NotPattern(String),
    /// A name that the runtime knows, such as `cidr`. Any other passes.
    Format(String),
    // These four name fields by pointers from `at`. The first two go with `when`.
    ConflictsWith(Vec<String>),
    Requires(Vec<String>),
    ExactlyOneOf(Vec<String>),
    AtLeastOneOf(Vec<String>),
    /// An expression about `self`, in the Kubernetes API server's CEL, that must not be false.
    Cel(String),
    // These two demand nothing. They say how the server sees a value that another rule is about.
    /// What it fills in if the field is unset.
    Default(Value),
    /// `double`, `bytes`, `duration` or `timestamp`, where JSON has another type for it.
    CelType(String),
}

/// The keys of a rule beside that of its test.
const QUALIFIERS: [&str; 8] = [
    "at",
    "when",
    "keys",
    "ignore_case",
    "bytes",
    "except",
    "message",
    "blames",
];

fn is_false(flag: &bool) -> bool {
    !flag
}

impl Rule {
    /// A test of the value at `at`, with no further keys.
    pub fn new(at: impl Into<String>, test: Test) -> Self {
        Self {
            at: at.into(),
            when: None,
            keys: false,
            test,
            ignore_case: false,
            bytes: false,
            except: Vec::new(),
            message: None,
            blames: None,
        }
    }

    /// The rule with these keys, or what is wrong with them. A misspelt key that was passed over
    /// could make a rule stricter than it was meant.
    pub fn from_keys(keys: Map<String, Value>) -> Result<Self, String> {
        let mut tests = Vec::new();
        for (key, value) in keys.iter().filter(|it| !QUALIFIERS.contains(&&**it.0)) {
            let alone = Value::Object(Map::from_iter([(key.clone(), value.clone())]));
            Test::deserialize(alone).map_err(|cause| match cause.to_string() {
                text if text.starts_with("unknown variant") => text.replacen("variant", "key", 1),
                text => format!("in `{key}`: {text}"),
            })?;
            tests.push(key);
        }
        match tests[..] {
            [_] => {}
            [] => return Err("a rule needs a test, such as `one_of` or `max`".to_owned()),
            [a, b, ..] => return Err(format!("`{a}` and `{b}` must be two rules")),
        }
        let rule = Self::deserialize(Value::Object(keys)).map_err(|cause| cause.to_string())?;
        let is_bad = |it: &&String| !it.is_empty() && !it.starts_with('/');
        let bad = rule.relatives().chain([&rule.at]).find(is_bad);
        match bad {
            Some(path) => Err(format!("the path `{path}` must start with `/`")),
            None => Ok(rule),
        }
    }

    /// The pointers, from `at`, to the other fields that it names.
    pub fn relatives(&self) -> impl Iterator<Item = &String> {
        let fields = self.test.fields().unwrap_or_default();
        self.when.iter().chain(&self.blames).chain(fields)
    }

    /// The pointer to the field `name` of what is at `parent`. A name that is just `*` is `~2`.
    pub fn pointer(parent: &str, name: &str) -> String {
        match name {
            "*" => format!("{parent}/~2"),
            _ => format!("{parent}/{}", name.replace('~', "~0").replace('/', "~1")),
        }
    }

    /// Whether it is about the value at `pointer`, or about a part of that.
    pub fn is_within(&self, pointer: &str) -> bool {
        (self.at.strip_prefix(pointer)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The line of JSON that stands for it.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a rule holds only what JSON can")
    }
}

impl Test {
    /// Whether a value can break it.
    pub fn is_demand(&self) -> bool {
        !matches!(self, Self::Default(_) | Self::CelType(_))
    }

    /// The fields that it names, if it is about which ones are set together.
    pub fn fields(&self) -> Option<&[String]> {
        match self {
            Self::ConflictsWith(fields)
            | Self::Requires(fields)
            | Self::ExactlyOneOf(fields)
            | Self::AtLeastOneOf(fields) => Some(fields),
            _ => None,
        }
    }
}

/// The first wire name of a rule's pointer, or `None` for a `*`, and the pointer after it.
pub(crate) fn first_step(pointer: &str) -> Option<(Option<String>, &str)> {
    let pointer = pointer.strip_prefix('/')?;
    let (step, rest) = pointer.split_at(pointer.find('/').unwrap_or(pointer.len()));
    // `~2` is a `*` that is a name.
    let unescaped = || (step.replace("~1", "/").replace("~2", "*")).replace("~0", "~");
    Some(((step != "*").then(unescaped), rest))
}

/// Each wire name of a rule's pointer, or `None` for a `*`.
pub(crate) fn steps(mut pointer: &str) -> impl Iterator<Item = Option<String>> {
    std::iter::from_fn(move || {
        let step;
        (step, pointer) = first_step(pointer)?;
        Some(step)
    })
}
