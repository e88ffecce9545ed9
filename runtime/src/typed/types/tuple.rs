//! Terraform's tuples.

use crate::tree::{Kind, Term};
use crate::typed::{
    Assignable, Dynamic, Expr, IntoOptional, IntoValue, Mode, ReadError, Slot, Type, Value,
};

/// A fixed number of values, each of its own type: `Tuple<(String, Number)>`.
///
/// Setters take Rust tuples of one to eight items.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuple<T>(Vec<Slot>, std::marker::PhantomData<fn() -> T>);

macro_rules! tuples {
    ($(($($item:ident $given:ident $index:tt),+))*) => {$(
        impl<$($item: Type),+> Type for Tuple<($($item,)+)> {
            const KIND: Kind = Kind::Tuple(&[$($item::KIND),+]);
            no_accessors!();

            fn to_term(&self) -> Term {
                Term::List(self.0.iter().map(Slot::to_term_or_null).collect())
            }

            fn read(term: &Term, mode: Mode) -> Result<Self, ReadError> {
                let length = [$($index),+].len();
                match term.unmarked() {
                    Term::List(items) if items.len() == length => Ok(Self(
                        vec![$(Slot::read(&items[$index], mode, Slot::read_literal::<$item>).map_err(|error| error.in_item($index))?),+],
                        Default::default(),
                    )),
                    _ => Err(ReadError::expected(&format!("a list of {length} items"), term)),
                }
            }
        }

        impl<$($item: Type),+> Tuple<($($item,)+)> {
            /// Its items.
            pub fn items(&self) -> ($(Value<$item>,)+) {
                ($(Value::from_slot(self.0[$index].clone()),)+)
            }
        }

        impl<$($item: Type),+> Expr<Tuple<($($item,)+)>> {
            /// A reference to each item.
            pub fn items(&self) -> ($(Expr<$item>,)+) {
                ($(Expr::new(self.term().clone().index(i32::to_term(&$index))),)+)
            }
        }

        impl<$($item: Type, $given: IntoOptional<$item>),+> IntoOptional<Tuple<($($item,)+)>> for ($($given,)+) {
            fn into_value(self) -> Value<Tuple<($($item,)+)>> {
                Value::literal(Tuple(vec![$(self.$index.into_value().slot),+], Default::default()))
            }
        }

        impl<$($item: Type, $given: IntoOptional<$item>),+> IntoValue<Tuple<($($item,)+)>> for ($($given,)+) {}
    )*};
}

tuples! {
    (A VA 0)
    (A VA 0, B VB 1)
    (A VA 0, B VB 1, C VC 2)
    (A VA 0, B VB 1, C VC 2, D VD 3)
    (A VA 0, B VB 1, C VC 2, D VD 3, E VE 4)
    (A VA 0, B VB 1, C VC 2, D VD 3, E VE 4, F VF 5)
    (A VA 0, B VB 1, C VC 2, D VD 3, E VE 4, F VF 5, G VG 6)
    (A VA 0, B VB 1, C VC 2, D VD 3, E VE 4, F VF 5, G VG 6, H VH 7)
}

impl<T> Assignable<Tuple<T>> for Tuple<T> {}
impl<T> Assignable<Dynamic> for Tuple<T> {}
