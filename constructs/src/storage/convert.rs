//! Converts access modes and volume modes between a claim's types and a volume's.
//!
//! The schema lists the same values for both, but in two places, so each has an enum of its own.

use ironform::{Expr, IntoValue, List, Type, Value};
use ironform_k8s::core::v1::persistent_volume_spec as of_volume;

use super::{AccessMode, VolumeMode};

/// Gives the same value in the other one's type.
pub(super) trait Convert<T> {
    fn convert(&self) -> T;
}

macro_rules! convertible {
    ($($left:ty, $right:ty: $variants:tt;)*) => {$(
        convertible!(@one $left, $right, $variants);
        convertible!(@one $right, $left, $variants);
    )*};
    (@one $from:ty, $to:ty, [$($variant:ident),*]) => {
        impl Convert<$to> for $from {
            fn convert(&self) -> $to {
                match self {
                    $(Self::$variant => <$to>::$variant,)*
                    other => <$to>::Unlisted(other.as_str().to_owned()),
                }
            }
        }
    };
}

convertible! {
    AccessMode, of_volume::AccessModes: [ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod];
    VolumeMode, of_volume::VolumeMode: [Block, Filesystem];
}

impl<A: Type, B: Type> Convert<List<B>> for List<A>
where
    Value<A>: Convert<Value<B>>,
{
    fn convert(&self) -> List<B> {
        self.iter().map(|item| item.convert()).collect()
    }
}

impl<A: Type + Convert<B>, B: Type + IntoValue<B>> Convert<Value<B>> for Value<A>
where
    Expr<B>: IntoValue<B>,
{
    fn convert(&self) -> Value<B> {
        match self.get() {
            Some(literal) => Value::new(literal.convert()),
            None => Value::new(self.expr().map(|expression| expression.cast::<B>())),
        }
    }
}
