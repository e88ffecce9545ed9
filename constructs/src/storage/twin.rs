//! The schema gives volumes and claims an enum each for the same values.

use ironform::{Expr, IntoValue, List, Type, Value};
use ironform_k8s::core::v1::persistent_volume_spec as of_volume;

use super::{AccessMode, VolumeMode};

/// Converts between the two.
pub(super) trait Twin<T> {
    fn twin(&self) -> T;
}

macro_rules! twins {
    ($($left:ty, $right:ty: $variants:tt;)*) => {$(
        twins!(@one $left, $right, $variants);
        twins!(@one $right, $left, $variants);
    )*};
    (@one $from:ty, $to:ty, [$($variant:ident),*]) => {
        impl Twin<$to> for $from {
            fn twin(&self) -> $to {
                match self {
                    $(Self::$variant => <$to>::$variant,)*
                    other => <$to>::Unlisted(other.as_str().to_owned()),
                }
            }
        }
    };
}

twins! {
    AccessMode, of_volume::AccessModes: [ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod];
    VolumeMode, of_volume::VolumeMode: [Block, Filesystem];
}

impl<A: Type, B: Type> Twin<List<B>> for List<A>
where
    Value<A>: Twin<Value<B>>,
{
    fn twin(&self) -> List<B> {
        self.iter().map(|item| item.twin()).collect()
    }
}

impl<A: Type + Twin<B>, B: Type + IntoValue<B>> Twin<Value<B>> for Value<A>
where
    Expr<B>: IntoValue<B>,
{
    fn twin(&self) -> Value<B> {
        match self.get() {
            Some(literal) => Value::new(literal.twin()),
            None => Value::new(self.expr().map(|expression| expression.cast::<B>())),
        }
    }
}
