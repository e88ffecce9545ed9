//! What every generated builder does.

use std::marker::PhantomData;

use crate::tree::{Field, Kind};
use crate::typed::{
    IntoOptional, IntoValue, List, Map, Set, Slot, Struct, Type, Value, initial_slots,
};

/// The state of a required field that has been set.
pub enum Provided {}

#[diagnostic::on_unimplemented(
    message = "the required field `{Self}` is not set",
    label = "this builder is incomplete",
    note = "call the setter of that name"
)]
pub trait IsProvided {}

#[diagnostic::do_not_recommend]
impl IsProvided for Provided {}

/// The inside of a builder. `State` records which required fields are set.
///
/// Setters find their slot by its wire name, which keeps each of them one short call, and a builder
/// small enough to pass by value in debug builds.
pub struct Draft<State = ()> {
    fields: &'static [Field],
    slots: Vec<Slot>,
    state: PhantomData<fn() -> State>,
}

impl<State> Draft<State> {
    pub fn new<S: Struct>() -> Self {
        Self {
            fields: S::fields(),
            slots: initial_slots(S::fields()),
            state: PhantomData,
        }
    }

    pub fn finish<S: Struct>(self) -> S {
        S::from_slots(&mut self.slots.into())
    }

    pub fn set<T, Next>(mut self, name: &str, value: impl IntoOptional<T>) -> Draft<Next> {
        set(self.fields, &mut self.slots, name, value.into_value().slot);
        self.into_next()
    }

    /// Appends to a list.
    pub fn push<T: Type, Next>(self, name: &str, item: impl IntoValue<T>) -> Draft<Next> {
        self.change(name, |list: &mut Value<List<T>>| list.push(item))
    }

    /// Adds to a set.
    pub fn add<T: Type, Next>(self, name: &str, item: impl IntoValue<T>) -> Draft<Next> {
        self.change(name, |set: &mut Value<Set<T>>| set.push(item))
    }

    /// Puts a value into a map.
    pub fn insert<T: Type, Next>(
        self,
        name: &str,
        key: &str,
        value: impl IntoValue<T>,
    ) -> Draft<Next> {
        self.change(name, |map: &mut Value<Map<T>>| map.insert(key, value))
    }

    /// Sets the keys that the schema does not list.
    pub fn additional<T: Type>(mut self, value: impl IntoOptional<Map<T>>) -> Self {
        self.slots[position(self.fields, None)].assign(value.into_value().slot);
        self
    }

    fn change<T, Next>(mut self, name: &str, change: impl FnOnce(&mut Value<T>)) -> Draft<Next> {
        let slot = &mut self.slots[position(self.fields, Some(name))];
        let mut value = Value::from_slot(std::mem::take(slot));
        change(&mut value);
        *slot = value.slot;
        self.into_next()
    }

    fn into_next<Next>(self) -> Draft<Next> {
        Draft {
            fields: self.fields,
            slots: self.slots,
            state: PhantomData,
        }
    }
}

fn set(fields: &'static [Field], slots: &mut [Slot], name: &str, value: Slot) {
    let position = position(fields, Some(name));
    match fields[position].kind {
        Kind::Struct(_) | Kind::Map(_) => slots[position].replace(value),
        _ => slots[position].assign(value),
    }
}

/// Where the field with this wire name is, or with `None` the one for the keys that have no field.
///
/// A setter and its table are generated together, so no input can make this fail. If they have come
/// apart, going on would drop the setter's value without a word.
fn position(fields: &'static [Field], name: Option<&str>) -> usize {
    let is_wanted = |field: &Field| name.map_or(field.is_overflow(), |name| field.name == name);
    match Field::settable(fields).iter().position(is_wanted) {
        Some(position) => position,
        None => panic!(
            "a setter names `{}`, which is not in its struct's field table; generate the crate again",
            name.unwrap_or("additional properties")
        ),
    }
}

impl<State> Clone for Draft<State> {
    fn clone(&self) -> Self {
        Self {
            fields: self.fields,
            slots: self.slots.clone(),
            state: PhantomData,
        }
    }
}

/// Ties a struct to its builder, whose type parameters are the states of the required fields.
/// Each starts as a marker named after its field, which is how errors come to name it.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_builder {
    ($name:ident, $builder:ident) => {
        $crate::__impl_builder!(@with $name, $builder, $builder, []);
    };
    ($name:ident, $builder:ident, $missing:ident[$($field:ident),+]) => {
        #[allow(non_camel_case_types)]
        mod $missing {
            $(pub enum $field {})+
        }

        $crate::__impl_builder!(@with $name, $builder, $builder<$($missing::$field),+>, [$($field),+]);
    };
    (@with $name:ident, $builder:ident, $start:ty, [$($state:ident),*]) => {
        impl $name {
            /// Starts a builder with nothing set.
            #[inline]
            pub fn builder() -> $start {
                $builder($crate::generated::Draft::new::<Self>())
            }
        }

        impl $crate::Buildable for $name {
            type Builder = $start;
        }

        #[allow(non_camel_case_types)]
        impl<$($state),*> $builder<$($state),*> {
            /// Gives the struct. This is rarely needed: a complete builder is accepted wherever
            /// its struct is.
            #[inline]
            pub fn build(self) -> $name
            where
                $($state: $crate::generated::private::IsProvided),*
            {
                $crate::generated::Draft::finish(self.0)
            }
        }

        #[allow(non_camel_case_types)]
        impl<$($state: $crate::generated::private::IsProvided),*> $crate::IntoLiteral for $builder<$($state),*> {
            type Literal = $name;

            #[inline]
            fn into_literal(self) -> $name {
                $crate::generated::Draft::finish(self.0)
            }
        }

        #[allow(non_camel_case_types)]
        impl<$($state),*> ::core::clone::Clone for $builder<$($state),*> {
            #[inline]
            fn clone(&self) -> Self {
                Self(::core::clone::Clone::clone(&self.0))
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::object! {
        struct Disk {
            size: Option<i64>,
        }
    }

    #[test]
    #[should_panic(expected = "a setter names `sise`")]
    fn a_setter_that_is_not_in_the_table_is_loud() {
        let _: Draft = Draft::<()>::new::<Disk>().set::<i64, _>("sise", 1);
    }
}
