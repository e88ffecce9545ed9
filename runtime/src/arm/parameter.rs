//! Typed template parameters.

use std::fmt;
use std::marker::PhantomData;

use crate::tree::{Kind, Term};
use crate::typed::{IntoValue, List, Type};

/// A parameter of type `T`, for [`Template::parameter`](super::Template::parameter).
///
/// ```
/// use ironform::arm::{Parameter, Template};
///
/// let mut template = Template::new();
/// let password = template.parameter("password", Parameter::<String>::new().secure());
/// let nodes = template.parameter("nodes", Parameter::<i64>::new().default(3).min_value(1));
/// ```
#[derive(Clone)]
#[must_use = "add it to a template"]
pub struct Parameter<T> {
    pub(super) settings: Settings,
    ty: PhantomData<fn() -> T>,
}

#[derive(Clone)]
pub(super) struct Settings {
    pub kind: Kind,
    pub secure: bool,
    pub default: Option<Term>,
    pub allowed: Vec<Term>,
    pub description: Option<String>,
    /// `minValue` and the like.
    pub limits: Vec<(&'static str, i64)>,
}

impl<T: Type> Parameter<T> {
    /// A parameter that every deployment must give.
    #[expect(
        clippy::new_without_default,
        reason = "`default` sets the default value"
    )]
    pub fn new() -> Self {
        Self {
            settings: Settings {
                kind: T::KIND,
                secure: false,
                default: None,
                allowed: Vec::new(),
                description: None,
                limits: Vec::new(),
            },
            ty: PhantomData,
        }
    }

    /// The value when a deployment gives none. It may use other parameters and functions.
    pub fn default(mut self, value: impl IntoValue<T>) -> Self {
        self.settings.default = Some(value.into_value().slot.to_term_or_null());
        self
    }

    /// The only values that a deployment may give.
    pub fn allowed(mut self, values: impl IntoIterator<Item = impl IntoValue<T>>) -> Self {
        let terms = values
            .into_iter()
            .map(|value| value.into_value().slot.to_term_or_null());
        self.settings.allowed = terms.collect();
        self
    }

    /// What the portal and the CLI show.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.settings.description = Some(text.into());
        self
    }

    /// Keeps the value out of Azure's logs and deployment history. For strings and objects.
    pub fn secure(mut self) -> Self {
        self.settings.secure = true;
        self
    }

    fn limit(mut self, keyword: &'static str, value: i64) -> Self {
        self.settings.limits.retain(|(known, _)| *known != keyword);
        self.settings.limits.push((keyword, value));
        self
    }
}

impl Parameter<i64> {
    /// The least value that a deployment may give.
    pub fn min_value(self, value: i64) -> Self {
        self.limit("minValue", value)
    }

    /// The greatest value that a deployment may give.
    pub fn max_value(self, value: i64) -> Self {
        self.limit("maxValue", value)
    }
}

macro_rules! lengths {
    ($(impl[$($generics:tt)*] $ty:ty;)*) => {$(
        impl<$($generics)*> Parameter<$ty> {
            /// The least length that a deployment may give.
            pub fn min_length(self, length: u32) -> Self {
                self.limit("minLength", length.into())
            }

            /// The greatest length that a deployment may give.
            pub fn max_length(self, length: u32) -> Self {
                self.limit("maxLength", length.into())
            }
        }
    )*};
}

lengths! {
    impl[] String;
    impl[T: Type] List<T>;
}

// The default may be a secret.
impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parameter").finish_non_exhaustive()
    }
}

/// ARM's word for a type. `sample` tells what an untyped value is, if it is a literal.
pub(super) fn type_name(
    kind: Kind,
    secure: bool,
    sample: Option<&Term>,
) -> Result<&'static str, &'static str> {
    let name = match (kind, sample.map(Term::unmarked)) {
        (Kind::Number | Kind::Dynamic, Some(Term::Number(number))) if number.as_i64().is_none() => {
            return Err("ARM has no type for fractions; use a string, and `json` to read it");
        }
        (Kind::String, _) | (Kind::Dynamic, Some(Term::String(_))) => "string",
        (Kind::Bool, _) | (Kind::Dynamic, Some(Term::Bool(_))) => "bool",
        (Kind::Integer | Kind::Number, _) | (Kind::Dynamic, Some(Term::Number(_))) => "int",
        (Kind::List(_) | Kind::Set(_) | Kind::Tuple(_), _)
        | (Kind::Dynamic, Some(Term::List(_))) => "array",
        (Kind::Map(_) | Kind::Struct(_) | Kind::Dynamic, _) => "object",
    };
    match (secure, name) {
        (false, _) => Ok(name),
        (true, "string") => Ok("securestring"),
        (true, "object") => Ok("secureObject"),
        (true, _) => Err("ARM keeps only strings and objects secret; put this in a map"),
    }
}
