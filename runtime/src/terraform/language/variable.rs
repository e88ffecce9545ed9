//! Typed input variables.

use std::fmt;
use std::marker::PhantomData;

use crate::terraform::document::{Binding, Body, Item, Reading, Section};
use crate::tree::terraform::{Binder, call, keyword};
use crate::tree::{Field, Kind, Presence, Syntax, Term};
use crate::typed::{Expr, IntoOptional, IntoValue, Type, value_of};

/// An input variable of type `T`, for [`Stack::variable`](crate::Stack::variable).
///
/// For an object type, use a provider's struct or define one with [`object!`](crate::object).
///
/// ```
/// use ironform::prelude::*;
///
/// let mut stack = Stack::new();
/// let nodes = Variable::<Number>::new()
///     .default(3)
///     .validation(|nodes| nodes.at_least(1), "A cluster needs a node.");
/// stack.variable("nodes", nodes);
/// assert!(stack.to_hcl()?.contains("condition     = var.nodes >= 1"));
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "add it to a stack"]
pub struct Variable<T> {
    body: Body,
    binder: Binder,
    pub(crate) is_sensitive: bool,
    pub(crate) is_ephemeral: bool,
    ty: PhantomData<fn() -> T>,
}

impl<T: Type> Variable<T> {
    /// A variable that must be given a value.
    #[expect(
        clippy::new_without_default,
        reason = "`default` sets the default value"
    )]
    pub fn new() -> Self {
        let mut body = Body::default();
        body.bare("type", constraint(T::KIND, &[]));
        Self {
            body,
            binder: Binder::default(),
            is_sensitive: false,
            is_ephemeral: false,
            ty: PhantomData,
        }
    }

    /// The literal that it has when none is given. That may be [`Null`](crate::Null).
    pub fn default(self, value: impl IntoOptional<T>) -> Self {
        let value = value.into_value();
        if value.is_unset() {
            return self;
        }
        self.with("default", value_of::<T>(value))
    }

    /// What it is for.
    pub fn description(self, text: impl Into<String>) -> Self {
        self.with("description", Term::String(text.into()))
    }

    /// Hides its value, and all that is computed from it, in plans.
    pub fn sensitive(mut self) -> Self {
        self.is_sensitive = true;
        self.with("sensitive", Term::Bool(true))
    }

    /// Keeps its value out of the state and of saved plans.
    pub fn ephemeral(mut self) -> Self {
        self.is_ephemeral = true;
        self.with("ephemeral", Term::Bool(true))
    }

    /// Whether it may be null. If not, a null that is given becomes the default.
    pub fn nullable(self, nullable: bool) -> Self {
        self.with("nullable", Term::Bool(nullable))
    }

    /// Refuses a value with `message` unless the condition, which gets the value, holds.
    pub fn validation<C: IntoValue<bool>>(
        self,
        condition: impl FnOnce(Expr<T>) -> C,
        message: impl IntoValue<String>,
    ) -> Self {
        self.validation_with(|value| (condition(value), message))
    }

    /// Likewise, where the message needs the value too: the closure gives the condition and the message.
    pub fn validation_with<C: IntoValue<bool>, M: IntoValue<String>>(
        mut self,
        rule: impl FnOnce(Expr<T>) -> (C, M),
    ) -> Self {
        let (condition, message) = rule(Expr::new(self.binder.value()));
        (self.body).block(Section::condition("validation", condition, message));
        self
    }

    /// Writes this type constraint instead of the one for `T`, such as
    /// `object({ size = optional(number, 10) })`. It is not checked.
    pub fn raw_type(mut self, constraint: impl Into<String>) -> Self {
        self.body
            .set("type", keyword(constraint.into()), Reading::Bare);
        self
    }

    /// Writes no type constraint. Unlike with `any`, what `-var` and `TF_VAR_…` give is then taken
    /// as text, and not as an expression.
    pub fn without_type(mut self) -> Self {
        let is_type = |item: &Item| matches!(item, Item::Attribute(it) if it.name == "type");
        self.body.items.retain(|item| !is_type(item));
        self
    }

    fn with(mut self, name: &'static str, value: Term) -> Self {
        self.body.set(name, value, Reading::Literal);
        self
    }

    pub(crate) fn into_body(mut self, address: &str) -> Body {
        self.body.binding = Some(Binding::value(&self.binder, address));
        self.body
    }
}

// The default may be a secret.
impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variable").finish_non_exhaustive()
    }
}

/// The type constraint for a kind, such as `list(object({ … }))`. `outer` are the field tables of
/// the objects around it, by which a type that contains itself is noticed.
fn constraint(kind: Kind, outer: &[*const Field]) -> Term {
    let inner = |kind: Kind| constraint(kind, outer);
    let of = |name, item: Term| call(name, vec![item]);
    match kind {
        // A constraint cannot name itself, and `list(any)` would want all its items alike.
        _ if (kind.struct_fields()).is_some_and(|it| outer.contains(&it.as_ptr())) => {
            keyword("any")
        }
        Kind::String => keyword("string"),
        Kind::Bool => keyword("bool"),
        Kind::Integer | Kind::Number => keyword("number"),
        Kind::List(item) => of("list", inner(*item)),
        Kind::Set(item) => of("set", inner(*item)),
        Kind::Map(item) => of("map", inner(*item)),
        Kind::Tuple(kinds) => of(
            "tuple",
            Term::List(kinds.iter().copied().map(inner).collect()),
        ),
        Kind::Struct(fields) if Field::are_terraforms(fields()) => {
            let outer = [outer, &[fields().as_ptr()]].concat();
            let fields = Field::settable(fields()).iter();
            of(
                "object",
                Term::Object(fields.map(|f| (f.name.into(), member(f, &outer))).collect()),
            )
        }
        // An object type would fill in nulls, which a manifest or a request body must not get.
        Kind::Struct(_) | Kind::Dynamic => keyword("any"),
    }
}

/// A field's type as a reference to it has it: a one-item block is a list.
fn member(field: &Field, outer: &[*const Field]) -> Term {
    let no_blocks = Term::List(Vec::new());
    let ty = constraint(field.kind, outer);
    let (ty, absent) = match (field.syntax, field.kind) {
        (Syntax::OneItemListBlock, _) => (call("list", vec![ty]), Some(no_blocks)),
        (Syntax::OneItemSetBlock, _) => (call("set", vec![ty]), Some(no_blocks)),
        (Syntax::Block, Kind::List(_) | Kind::Set(_)) => (ty, Some(no_blocks)),
        (Syntax::Block, Kind::Map(_)) => (ty, Some(Term::Object(Vec::new()))),
        _ => (ty, None),
    };
    match field.presence {
        Presence::Required => ty,
        _ => call("optional", [ty].into_iter().chain(absent).collect()),
    }
}
