//! The type that a parameter or an output is declared with.
//!
//! ARM refuses a value of another type than the declared one. A Rust `String` or `List<T>` says
//! which to declare, but a `Dynamic` or a `Number` does not, so for those the value has to.

use std::any::TypeId;

use crate::tree::{Kind, Term};
use crate::typed::{Dynamic, IntOrString, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueType {
    String,
    Bool,
    Int,
    /// A number such as 0.5. ARM can hold one, but has no type to declare for it.
    Fraction,
    Array,
    Object,
}

/// What a Rust type says about the type to declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RustType {
    Exactly(ValueType),
    Number,
    /// A generated enum of variants. Azure's are objects with a discriminator.
    Union,
    Untyped,
}

impl RustType {
    pub fn of<T: Type>() -> Self {
        let untyped = [TypeId::of::<Dynamic>(), TypeId::of::<IntOrString>()];
        match T::KIND {
            Kind::String => Self::Exactly(ValueType::String),
            Kind::Bool => Self::Exactly(ValueType::Bool),
            Kind::Integer => Self::Exactly(ValueType::Int),
            Kind::List(_) | Kind::Set(_) | Kind::Tuple(_) => Self::Exactly(ValueType::Array),
            Kind::Map(_) | Kind::Struct(_) => Self::Exactly(ValueType::Object),
            Kind::Number => Self::Number,
            Kind::Dynamic if untyped.contains(&TypeId::of::<T>()) => Self::Untyped,
            Kind::Dynamic => Self::Union,
        }
    }

    /// The type to declare for a value whose own type may be known. `Err` holds a guess.
    pub fn choose(self, found: Option<ValueType>) -> Result<ValueType, ValueType> {
        match (self, found) {
            (Self::Exactly(declared), _) | (_, Some(declared)) => Ok(declared),
            (Self::Union, None) => Ok(ValueType::Object),
            (Self::Number, None) => Err(ValueType::Int),
            (Self::Untyped, None) => Err(ValueType::Object),
        }
    }
}

/// The functions whose result always has one type, in lower case.
const RESULTS: [(ValueType, &str); 5] = [
    (
        ValueType::String,
        "base64 base64tostring cidrhost cidrsubnet datauri datauritostring datetimeadd \
         datetimefromepoch extensionresourceid format guid join managementgroupresourceid newguid \
         padleft replace resourceid string subscriptionresourceid substring tenantresourceid \
         tolower toupper trim uniquestring uri uricomponent uricomponenttostring utcnow",
    ),
    (
        ValueType::Bool,
        "and bool contains empty endswith equals false greater greaterorequals less lessorequals \
         not or startswith true",
    ),
    (
        ValueType::Int,
        "add copyindex datetimetoepoch div indexof int lastindexof length max min mod mul sub",
    ),
    (
        ValueType::Array,
        "array createarray filter flatten items map objectkeys pickzones range sort split",
    ),
    (
        ValueType::Object,
        "createobject deployment environment groupby listkeys mapvalues parsecidr reference \
         resourcegroup shallowmerge subscription tenant toobject",
    ),
];

impl ValueType {
    pub fn of_literal(literal: &Term) -> Option<Self> {
        match literal {
            Term::String(_) => Some(Self::String),
            Term::Bool(_) => Some(Self::Bool),
            Term::Number(number) if number.as_i64().is_some() => Some(Self::Int),
            Term::Number(_) => Some(Self::Fraction),
            Term::List(_) => Some(Self::Array),
            Term::Object(_) => Some(Self::Object),
            Term::Null | Term::Op(_) => None,
        }
    }

    pub fn of_result(function: &str) -> Option<Self> {
        let is_it = |name: &str| name.eq_ignore_ascii_case(function);
        let mut results = RESULTS.into_iter();
        Some(results.find(|(_, names)| names.split(' ').any(is_it))?.0)
    }

    /// The type of a field of a function's result, such as `resourceGroup().location`.
    pub fn of_result_field(function: &str, field: &str) -> Option<Self> {
        let is_scope =
            ["resourceGroup", "subscription", "tenant", "deployment"].contains(&function);
        let is_text = ["id", "name", "location", "subscriptionId", "tenantId"].contains(&field);
        (is_scope && is_text).then_some(Self::String)
    }

    /// ARM's word for it, or why it has none.
    pub fn keyword(self, is_secure: bool) -> Result<&'static str, &'static str> {
        match (self, is_secure) {
            (Self::Fraction, _) => {
                Err("ARM has no type for fractions; use a string, and `json` to read it")
            }
            (Self::String, false) => Ok("string"),
            (Self::Bool, false) => Ok("bool"),
            (Self::Int, false) => Ok("int"),
            (Self::Array, false) => Ok("array"),
            (Self::Object, false) => Ok("object"),
            (Self::String, true) => Ok("securestring"),
            (Self::Object, true) => Ok("secureObject"),
            (_, true) => Err("ARM keeps only strings and objects secret; put this in a map"),
        }
    }
}
