//! Helpers for values that may be expressions. No check can judge an expression, so those pass.

use ironform::{List, Type, Value};

pub(crate) fn is_absent<T>(value: &Value<T>) -> bool {
    value.is_unset() || value.is_null()
}

pub(crate) fn is_expression<T: Type>(value: &Value<T>) -> bool {
    !is_absent(value) && value.get().is_none()
}

pub(crate) fn set_default<T: Type>(value: &mut Value<T>, default: impl ironform::IntoValue<T>) {
    if value.is_unset() {
        value.set(default);
    }
}

/// The items that are literals.
pub(crate) fn items<T: Type>(list: &Value<List<T>>) -> impl Iterator<Item = &T> {
    let values = list.get().into_iter().flat_map(|list| list.iter());
    values.filter_map(Value::get)
}

pub(crate) fn items_mut<T: Type>(list: &mut Value<List<T>>) -> impl Iterator<Item = &mut T> {
    let values = list.get_mut().into_iter().flat_map(|list| list.iter_mut());
    values.filter_map(Value::get_mut)
}

/// Whether the list, or one of its items, is an expression, which [`items`] does not give.
pub(crate) fn hides_items<T: Type>(list: &Value<List<T>>) -> bool {
    is_expression(list)
        || list
            .get()
            .is_some_and(|list| list.iter().any(is_expression))
}

/// The value as a message shows it.
pub(crate) fn show<T: Type + ToString>(value: &Value<T>) -> String {
    match value.get() {
        Some(_) if value.is_sensitive() => "<sensitive>".to_owned(),
        Some(literal) => literal.to_string(),
        None if is_absent(value) => "<unset>".to_owned(),
        None => "<expression>".to_owned(),
    }
}

/// Joins a prefix to a name, which stays a literal if it was one.
pub(crate) fn prefixed(prefix: &str, name: &Value<String>) -> Value<String> {
    match name.get() {
        Some(name) => Value::new(format!("{prefix}-{name}")),
        None => Value::new(ironform::template!("{}-{}", prefix, name)),
    }
}
