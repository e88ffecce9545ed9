//! Typed template parameters.

use std::fmt;
use std::marker::PhantomData;

use super::value_type::RustType;
use crate::tree::Term;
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
    pub ty: RustType,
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
                ty: RustType::of::<T>(),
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

// This shows no settings, since the default may be a secret.
impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parameter").finish_non_exhaustive()
    }
}
