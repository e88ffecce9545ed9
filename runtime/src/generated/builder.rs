//! What every generated builder does.

use std::marker::PhantomData;

use crate::tree::Field;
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

    pub fn set<T, Next>(self, name: &str, value: impl IntoOptional<T>) -> Draft<Next> {
        self.change(name, |slot: &mut Value<T>| {
            slot.slot.assign(value.into_value().slot)
        })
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
        if let Some(index) = self.fields.iter().position(Field::is_overflow) {
            self.slots[index].assign(value.into_value().slot);
        }
        self
    }

    fn change<T, Next>(mut self, name: &str, change: impl FnOnce(&mut Value<T>)) -> Draft<Next> {
        if let Some(slot) = find_slot(self.fields, &mut self.slots, name) {
            let mut value = Value::from_slot(std::mem::take(slot));
            change(&mut value);
            *slot = value.slot;
        }
        Draft {
            fields: self.fields,
            slots: self.slots,
            state: PhantomData,
        }
    }
}

fn find_slot<'a>(fields: &[Field], slots: &'a mut [Slot], name: &str) -> Option<&'a mut Slot> {
    slots.get_mut(fields.iter().position(|field| field.name == name)?)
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
