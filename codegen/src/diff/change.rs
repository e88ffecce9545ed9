//! One difference between two schemas, and what the differences do to a program.

use std::collections::BTreeSet;

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Change {
    pub class: Class,
    #[serde(flatten)]
    pub at: Location,
    /// Such as `string → number`; often empty.
    pub detail: String,
    pub breaks: Breaks,
    /// The other places that have this anonymous type, and so this change.
    pub also_at: Vec<Location>,
    /// The resources that reach this named type.
    pub used_by: Vec<String>,
    /// The lines of the program that it matters to. `None` if no trial's record can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_at: Option<Vec<String>>,
}

/// A change to a member, before it is known where that is.
pub(super) type Finding = (Class, String, Breaks);

#[derive(Clone, Debug, Serialize)]
pub(super) struct Location {
    pub schema_path: String,
    /// From the crate's root. For what was removed or renamed, it is the old path.
    pub rust_path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Breaks {
    /// A configuration that the old schema accepted may be refused.
    pub configurations: bool,
    /// A program that compiled against the old crate may not compile.
    pub rust: bool,
}

impl Breaks {
    pub const NOTHING: Self = Self::new(false, false);
    pub const CONFIGURATIONS: Self = Self::new(true, false);
    pub const RUST: Self = Self::new(false, true);
    pub const BOTH: Self = Self::new(true, true);

    pub const fn new(configurations: bool, rust: bool) -> Self {
        Self {
            configurations,
            rust,
        }
    }

    pub fn anything(self) -> bool {
        self.configurations || self.rust
    }

    pub fn words(self) -> &'static str {
        match (self.configurations, self.rust) {
            (true, true) => "configurations and Rust",
            (true, false) => "configurations",
            (false, true) => "Rust",
            (false, false) => "nothing",
        }
    }
}

/// In the order in which reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Class {
    ProviderChanged,
    FeaturesChanged,
    ResourceRemoved,
    ApiVersionRemoved,
    ApiVersionChanged,
    ScopeChanged,
    FunctionRemoved,
    SignatureChanged,
    FieldRemoved,
    MadeRequired,
    MadeReadOnly,
    MadeWriteOnly,
    MadeConstant,
    ConstantChanged,
    ManyToOne,
    OneToMany,
    Retyped,
    SyntaxChanged,
    NullRefused,
    MadeSensitive,
    LimitsChanged,
    CombinationsChanged,
    RuleTightened,
    EnumValueRemoved,
    EnumClosed,
    VariantRemoved,
    TypeRemoved,
    Renamed,
    Deprecated,
    DefaultChanged,
    ResourceAdded,
    ApiVersionAdded,
    FunctionAdded,
    TypeAdded,
    FieldAdded,
    EnumValueAdded,
    EnumOpened,
    VariantAdded,
    MadeOptional,
    MadeWritable,
    MadeReadable,
    NullAllowed,
    NoLongerConstant,
    NoLongerSensitive,
    NoLongerDeprecated,
    RuleLoosened,
    RulesLearnt,
    RulesDropped,
}

impl Class {
    pub fn words(self) -> String {
        let words = heck::ToSnakeCase::to_snake_case(&*format!("{self:?}"));
        (words.replace('_', " ").replace("api ", "API ")).replace(" only", "-only")
    }
}

impl Change {
    pub fn is_used(&self) -> bool {
        self.used_at.as_ref().is_some_and(|lines| !lines.is_empty())
    }

    pub fn new(class: Class, at: Location, detail: impl Into<String>, breaks: Breaks) -> Self {
        Self {
            class,
            at,
            detail: detail.into(),
            breaks,
            also_at: Vec::new(),
            used_by: Vec::new(),
            used_at: None,
        }
    }
}

/// How the program fares with the new version.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Impact {
    pub compiles: bool,
    pub writes: bool,
    /// Whether the record has every use of this source's fields.
    #[serde(skip)]
    pub is_traced: bool,
    pub errors: Vec<NewError>,
    pub written_differently: Vec<Difference>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct NewError {
    pub at: Option<String>,
    pub message: String,
    /// The position among the changes of the one that caused it.
    pub change: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Difference {
    pub part: String,
    pub address: String,
    /// `added`, `removed` or `changed`.
    pub state: &'static str,
    pub fields: BTreeSet<String>,
}
