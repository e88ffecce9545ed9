//! User-assigned identities, which Azure takes as the keys of a map.

use super::with_marks_of;
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Term};
use crate::typed::{Dynamic, IntoOptional, IntoValue, List, Map, Type, Value};

/// The value of a `user_assigned_identities` field, from the identities' IDs.
///
/// Azure wants the IDs as the keys of a map, and a [`Map`]'s keys cannot be expressions.
///
/// ```
/// # use ironform::{Value, azure, prelude::*};
/// # let identity_id = "/subscriptions/…".into_expr();
/// # let mut field = Value::<Map<Dynamic>>::default();
/// field.set(azure::identities([&identity_id]));
/// ```
pub fn identities(ids: impl IntoValue<List<String>>) -> Identities {
    let ids = ids.into_value().slot.to_term_or_null();
    Identities(match ids.unmarked() {
        Term::List(items) => {
            let entries = items
                .iter()
                .map(|id| (id.clone(), Term::Object(Vec::new())));
            with_marks_of(&ids, TerraformOp::Entries(entries.collect()).into())
        }
        _ => {
            let message = "list the identities one by one, as an array or with `list![]`";
            Term::mistake(Cause::InvalidValue, message, Some(ids))
        }
    })
}

/// What [`identities`] returns. It fits the field of every resource type.
#[derive(Clone, Debug)]
pub struct Identities(Term);

impl<T: Type> IntoOptional<Map<T>> for Identities {
    fn into_value(self) -> Value<Map<T>> {
        Value::from_term(self.0)
    }
}

impl IntoOptional<Dynamic> for Identities {
    fn into_value(self) -> Value<Dynamic> {
        Value::from_term(self.0)
    }
}

impl<T: Type> IntoValue<Map<T>> for Identities {}
impl IntoValue<Dynamic> for Identities {}
