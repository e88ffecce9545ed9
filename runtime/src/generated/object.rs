//! Object types that users define.

/// Defines an object type, for Terraform's variables, locals and outputs.
///
/// It gets what a generated struct has: public fields, a builder that knows which are required,
/// and an accessor for each on an [`Expr`](crate::Expr). An `Option` field is `optional(…)`.
///
/// ```
/// use ironform::prelude::*;
///
/// ironform::object! {
///     /// What a firewall lets through.
///     pub struct Rule {
///         protocol: String,
///         ports: Option<List<String>>,
///     }
/// }
///
/// let mut stack = Stack::new();
/// let web = Rule::builder().protocol("tcp").ports(["80", "443"]);
/// let rules = stack.variable("rules", Variable::<List<Rule>>::new().default([web]));
/// stack.output("protocols", rules.map(|rule| rule.protocol()));
/// assert!(stack.to_hcl()?.contains("ports    = optional(list(string))"));
/// # Ok::<(), ironform::Error>(())
/// ```
#[macro_export]
macro_rules! object {
    ($($(#[$meta:meta])* $visibility:vis struct $name:ident { $($fields:tt)* })+) => {$(
        $crate::__object!(@sort [$(#[$meta])* $visibility $name] [] [] [] $($fields)*);
    )+};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __object {
    // Sorts the fields into three lists: all, the optional ones and the required ones.
    (@sort $head:tt [$($all:tt)*] [$($optional:tt)*] $required:tt
        $(#[$meta:meta])* $_visibility:vis $field:ident: Option<$ty:ty> $(, $($rest:tt)*)?) => {
        $crate::__object!(@sort $head [$($all)* ($(#[$meta])* $field: $ty)]
            [$($optional)* ($field: $ty)] $required $($($rest)*)?);
    };
    (@sort $head:tt [$($all:tt)*] $optional:tt [$($required:tt)*]
        $(#[$meta:meta])* $_visibility:vis $field:ident: $ty:ty $(, $($rest:tt)*)?) => {
        $crate::__object!(@sort $head [$($all)* ($(#[$meta])* $field: $ty, required)]
            $optional [$($required)* ($field: $ty)] $($($rest)*)?);
    };
    (@sort [$(#[$meta:meta])* $visibility:vis $name:ident]
        [$(($(#[$field_meta:meta])* $field:ident: $ty:ty $(, $flag:ident)?))*]
        [$(($optional:ident: $optional_ty:ty))*]
        [$(($required:ident: $required_ty:ty))*]
    ) => {
        $(#[$meta])*
        #[allow(non_snake_case)]
        $visibility struct $name {
            $($(#[$field_meta])* pub $field: $crate::Value<$ty>,)*
        }

        #[allow(dead_code, missing_docs, non_camel_case_types, non_snake_case, clippy::wrong_self_convention)]
        const _: () = {
            static FIELDS: &[$crate::generated::Field] = &[$(
                $crate::generated::Field::attribute::<$ty>($crate::__object!(@wire $field))$(.$flag())?
            ),*];

            $visibility struct __Handle($crate::generated::Path<$name>);

            impl __Handle {$(
                pub fn $field(&self) -> $crate::Expr<$ty> {
                    self.0.field($crate::__object!(@wire $field))
                }
            )*}

            #[must_use]
            $visibility struct __Builder<$($required),*>($crate::generated::Draft<($($required,)*)>);

            impl<$($required),*> __Builder<$($required),*> {
                $(
                    pub fn $optional(self, value: impl $crate::IntoOptional<$optional_ty>) -> Self {
                        Self(self.0.set($crate::__object!(@wire $optional), value))
                    }
                )*

                $crate::__object!(@required [] $(($required: $required_ty))*);
            }

            $crate::__impl_struct!($name, __Handle, [$($field),*]);
            $crate::__object!(@builder $name [$($required),*]);
        };
    };
    (@required [$($before:ident)*]) => {};
    (@required [$($before:ident)*] ($field:ident: $ty:ty) $(($after:ident: $after_ty:ty))*) => {
        pub fn $field(
            self,
            value: impl $crate::IntoValue<$ty>,
        ) -> __Builder<$($before,)* $crate::generated::Provided, $($after),*> {
            __Builder(self.0.set($crate::__object!(@wire $field), value))
        }

        $crate::__object!(@required [$($before)* $field] $(($after: $after_ty))*);
    };
    (@builder $name:ident []) => {
        $crate::__impl_builder!($name, __Builder);
    };
    (@builder $name:ident [$($required:ident),+]) => {
        $crate::__impl_builder!($name, __Builder, __missing[$($required),+]);
    };
    (@wire $field:ident) => {
        $crate::generated::private::wire_name(::core::stringify!($field))
    };
}

/// An identifier without its `r#`.
#[doc(hidden)]
pub const fn wire_name(identifier: &str) -> &str {
    match identifier.as_bytes() {
        [b'r', b'#', ..] => identifier.split_at(2).1,
        _ => identifier,
    }
}
