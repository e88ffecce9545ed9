//! What every generated builder does.

use std::marker::PhantomData;

use crate::tree::{Field, Kind, StructType, Unbuilt};
use crate::typed::{
    IntoOptional, IntoValue, Map, Slot, Struct, Type, Value, initial_slots, struct_type,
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
pub struct Draft<State = ()>(Content, PhantomData<fn() -> State>);

/// What does not depend on a builder's type, and so is compiled once.
#[derive(Clone)]
struct Content {
    ty: fn() -> StructType,
    fields: &'static [Field],
    slots: Vec<Slot>,
}

impl<State> Draft<State> {
    pub fn new<S: Struct>() -> Self {
        Self(Content::new(struct_type::<S>), PhantomData)
    }

    pub fn finish<S: Struct>(self) -> S {
        S::from_slots(&mut self.0.slots.into())
    }

    pub fn into_slot(self) -> Slot {
        Unbuilt::of_struct(self.0.ty, self.0.slots)
    }

    pub fn set<T, Next>(self, name: &str, value: impl IntoOptional<T>) -> Draft<Next> {
        Draft(self.0.set(name, value.into_value().slot), PhantomData)
    }

    /// Appends to a list.
    pub fn push<T: Type, Next>(self, name: &str, item: impl IntoValue<T>) -> Draft<Next> {
        Draft(self.0.push(name, item.into_value().slot), PhantomData)
    }

    /// Adds to a set.
    pub fn add<T: Type, Next>(self, name: &str, item: impl IntoValue<T>) -> Draft<Next> {
        Draft(self.0.push(name, item.into_value().slot), PhantomData)
    }

    /// Puts a value into a map.
    pub fn insert<T: Type, Next>(
        mut self,
        name: &str,
        key: &str,
        value: impl IntoValue<T>,
    ) -> Draft<Next> {
        let slot = self.0.slot(Some(name));
        let mut map = Value::<Map<T>>::from_slot(std::mem::take(slot));
        map.insert(key, value);
        *slot = map.slot;
        Draft(self.0, PhantomData)
    }

    /// Sets the keys that the schema does not list.
    pub fn additional<T: Type>(mut self, value: impl IntoOptional<Map<T>>) -> Self {
        self.0.slot(None).assign(value.into_value().slot);
        self
    }
}

impl Content {
    fn new(ty: fn() -> StructType) -> Self {
        let fields = ty().fields;
        let slots = initial_slots(fields);
        Self { ty, fields, slots }
    }

    fn slot(&mut self, name: Option<&str>) -> &mut Slot {
        &mut self.slots[position(self.fields, name)]
    }

    fn set(mut self, name: &str, value: Slot) -> Self {
        let position = position(self.fields, Some(name));
        match self.fields[position].kind {
            Kind::Struct(_) | Kind::Map(_) => self.slots[position].replace(value),
            _ => self.slots[position].assign(value),
        }
        self
    }

    fn push(mut self, name: &str, item: Slot) -> Self {
        self.slot(Some(name)).push(item);
        self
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
        Self(self.0.clone(), PhantomData)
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

            #[inline]
            fn into_literal_slot(self) -> $crate::generated::private::Slot {
                $crate::generated::Draft::into_slot(self.0)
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
