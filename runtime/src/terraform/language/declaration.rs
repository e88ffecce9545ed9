//! A resource with its meta-arguments.

use std::fmt;
use std::marker::PhantomData;

use super::parts::{Parts, Repeat, Subject};
use super::provider::{Configures, ProviderRef};
use super::{Address, Block, module, typed_module};
use crate::generated::Resource;
use crate::terraform::document::{Change, Patch};
use crate::terraform::wrapped;
use crate::tree::terraform::{Binder, call};
use crate::tree::{Cause, Family, Mode, Number, Term};
use crate::typed::{
    Dynamic, Expr, IntoExpr, IntoLiteral, IntoOptional, IntoValue, List, Map, Set, Type, Value,
    expression_of, term_of, value_of,
};

/// A resource `R` with meta-arguments, from [`declare`], [`count`] or [`for_each`].
///
/// `H` is the type of its handle: the resource, or a list or map of its instances.
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::{TerraformData, count};
///
/// let mut stack = Stack::new();
/// let setup = stack.add("setup", TerraformData::builder());
/// let workers = stack.add(
///     "worker",
///     count(3, |index| TerraformData::builder().input(template!("worker-{}", index)))
///         .depends_on(&setup)
///         .ignore_changes(|worker| worker.input()),
/// );
/// stack.output("ids", workers.map(|worker| worker.id()));
/// assert!(stack.to_hcl()?.contains("value = terraform_data.worker[*].id"));
/// # Ok::<(), ironform::Error>(())
/// ```
#[must_use = "add it to a stack"]
pub struct Declaration<R, H = R> {
    pub(crate) parts: Parts,
    types: PhantomData<fn() -> (R, H)>,
}

/// What [`Stack::add`](crate::Stack::add) takes: a resource, its complete builder, a
/// [`Module`](super::Module) or a [`Declaration`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "a builder counts as one once every required field is set"
)]
pub trait IntoDeclaration {
    /// The type of one instance.
    type Resource: Type;

    /// The type of the handle that adding it gives.
    type Handle: Type;

    /// Converts it.
    fn into_declaration(self) -> Declaration<Self::Resource, Self::Handle>;
}

impl<L: IntoLiteral<Literal: Resource>> IntoDeclaration for L {
    type Resource = L::Literal;
    type Handle = L::Literal;

    fn into_declaration(self) -> Declaration<L::Literal> {
        let (family, kind, rules) = (L::Literal::FAMILY, L::Literal::KIND, L::Literal::RULES);
        // Only an object needs its struct here. The constant spares the others the code for that.
        let (scope, value) = if const { matches!(L::Literal::FAMILY, Family::Kubernetes) } {
            let object = self.into_literal();
            (object.kubernetes_scope(), Value::literal(object).slot)
        } else {
            (None, self.into_literal_slot())
        };
        Declaration::new(Parts::typed(family, kind, rules, scope, value))
    }
}

impl<R: Type, H: Type> IntoDeclaration for Declaration<R, H> {
    type Resource = R;
    type Handle = H;

    fn into_declaration(self) -> Self {
        self
    }
}

/// Wraps one resource, to give it meta-arguments such as `depends_on`.
pub fn declare<D: IntoDeclaration>(resource: D) -> Declaration<D::Resource, D::Handle> {
    resource.into_declaration()
}

/// Makes this many instances of a resource or a module. `each` gets the index, counted from 0.
pub fn count<R: Type, D: IntoDeclaration<Resource = R, Handle = R>>(
    count: impl IntoValue<Number>,
    each: impl FnOnce(Expr<Number>) -> D,
) -> Declaration<R, List<R>> {
    let binder = Binder::default();
    let mut parts = each(Expr::new(binder.value())).into_declaration().parts;
    let mut count = term_of(count);
    if matches!(count.unmarked(), Term::Number(n) if n.as_i64().is_none_or(|n| n < 0)) {
        count = Term::mistake(
            Cause::InvalidValue,
            "this must be a whole number, and not negative",
            Some(count),
        );
    }
    parts.repeat = Some(Repeat::Count(binder, count));
    Declaration::new(parts)
}

/// Makes an instance of a resource or a module for each key. `each` gets the key and its value.
///
/// Terraform must know the keys when it plans, so take them from variables or literals.
pub fn for_each<C: Keyed, R: Type, D: IntoDeclaration<Resource = R, Handle = R>>(
    collection: impl IntoExpr<Type = C>,
    each: impl FnOnce(Expr<String>, Expr<C::Item>) -> D,
) -> Declaration<R, Map<R>> {
    let binder = Binder::default();
    let (collection, value) = keyed(collection, &binder);
    let mut parts = (each(Expr::new(binder.key()), value).into_declaration()).parts;
    parts.repeat = Some(Repeat::ForEach(binder, collection));
    Declaration::new(parts)
}

/// What `for_each` takes: a map, or a set or list of strings, each of which is its own key.
///
/// It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`for_each` needs keys, and a `{Self}` has none",
    note = "give each item one with `.iter().to_map(|item| (key, item))`"
)]
pub trait Keyed: Type {
    /// The type of each key's value.
    type Item: Type;

    #[doc(hidden)]
    const IS_SET: bool;
}

macro_rules! keyed {
    ($(impl[$($generics:tt)*] $ty:ty => $item:ty, $is_set:literal;)*) => {$(
        impl<$($generics)*> Keyed for $ty {
            type Item = $item;

            const IS_SET: bool = $is_set;
        }
    )*};
}

keyed! {
    impl[T: Type] Map<T> => T, false;
    impl[] Set<String> => String, true;
    impl[] List<String> => String, true;
    impl[] Dynamic => Dynamic, false;
}

/// The argument of `for_each`, and `each.value`.
pub(crate) fn keyed<C: Keyed>(
    collection: impl IntoExpr<Type = C>,
    binder: &Binder,
) -> (Term, Expr<C::Item>) {
    let (mut collection, value) = wrapped::iterate(expression_of(collection), binder);
    let is_list = C::IS_SET || matches!(collection.unmarked(), Term::List(_));
    if is_list && collection.arguments_of("toset").is_none() {
        collection = call("toset", vec![collection]);
    }
    (collection, Expr::new(value))
}

/// A resource of a provider for which there is no generated crate.
///
/// Unless the provider is `hashicorp/…`, name it with
/// [`require_provider`](crate::Stack::require_provider).
pub fn untyped_resource(resource_type: &str, arguments: Block) -> Declaration<Dynamic> {
    untyped(Mode::Managed, resource_type, arguments)
}

/// A data source, as [`untyped_resource`] gives a resource.
pub fn untyped_data(resource_type: &str, arguments: Block) -> Declaration<Dynamic> {
    untyped(Mode::Data, resource_type, arguments)
}

/// An ephemeral resource, as [`untyped_resource`] gives a resource.
pub fn untyped_ephemeral(resource_type: &str, arguments: Block) -> Declaration<Dynamic> {
    untyped(Mode::Ephemeral, resource_type, arguments)
}

fn untyped(mode: Mode, resource_type: &str, arguments: Block) -> Declaration<Dynamic> {
    Declaration::new(Parts::new(Subject::Untyped {
        mode,
        resource_type: resource_type.to_owned(),
        body: arguments.0,
    }))
}

impl<R, H> Declaration<R, H> {
    pub(crate) fn new(parts: Parts) -> Self {
        Self {
            parts,
            types: PhantomData,
        }
    }

    /// Uses this configuration of its provider instead of the default one.
    ///
    /// A generated module takes one for each of its providers.
    pub fn provider<P: Configures<R>>(mut self, provider: &ProviderRef<P>) -> Self {
        if let Some(module) = self.parts.module_type() {
            return self.provider_as(typed_module::name_for(module, &provider.name), provider);
        }
        self.parts.provider = Some(provider.name.clone());
        self
    }

    /// Passes a configuration to a generated module, under the name that the module has for it, such
    /// as `google.replica`.
    pub fn provider_as<P: Configures<R>>(mut self, name: &str, provider: &ProviderRef<P>) -> Self {
        module::pass(&mut self.parts.passed_providers, name, &provider.name);
        self
    }

    /// Waits for another resource or module, although it uses none of its values.
    pub fn depends_on(mut self, other: impl Into<Address>) -> Self {
        self.parts.depends_on.push(other.into().whole());
        self
    }

    /// Waits for each of these, such as the handles from [`add_all`](crate::Stack::add_all).
    pub fn depends_on_all(self, others: impl IntoIterator<Item = impl Into<Address>>) -> Self {
        others.into_iter().fold(self, Self::depends_on)
    }

    /// Sets an attribute in what is written, whatever the schema says.
    ///
    /// `path` leads through blocks, objects and lists, by wire names: `&["node_config", "labels",
    /// "team"]`. After a block's name, a number picks one of those blocks; without one, all of them
    /// change. `lifecycle`, and a block that the schema allows only once, are added if need be. A
    /// key set on a map that is an expression goes in through `merge`. Writing reports a path that
    /// leads nowhere.
    pub fn set_attribute(self, path: &[&str], value: impl IntoOptional<Dynamic>) -> Self {
        self.patch(path, Change::Set(value_of(value)))
    }

    /// Appends a block to what is written. The last step of `path` is its name. With an empty path,
    /// what is in `block` joins the resource's own arguments, as a `dynamic` block must.
    ///
    /// ```
    /// use ironform::prelude::*;
    /// use ironform::terraform::{Block, TerraformData, declare};
    ///
    /// let rules = Block::new().dynamic("rule", [80], |_, port| Block::new().attribute("port", port));
    /// let mut stack = Stack::new();
    /// stack.add("web", declare(TerraformData::builder()).add_block(&[], rules));
    /// assert!(stack.to_hcl()?.contains("\n  dynamic \"rule\" {"));
    /// # Ok::<(), ironform::Error>(())
    /// ```
    pub fn add_block(self, path: &[&str], block: Block) -> Self {
        self.patch(path, Change::Append(block.0))
    }

    /// Removes an attribute, a key, or all the blocks of one name from what is written.
    pub fn remove(self, path: &[&str]) -> Self {
        self.patch(path, Change::Remove)
    }

    fn patch(mut self, path: &[&str], change: Change) -> Self {
        self.parts.patches.push(Patch::new(path, change));
        self
    }
}

impl<R, H> Clone for Declaration<R, H> {
    fn clone(&self) -> Self {
        Self::new(self.parts.clone())
    }
}

impl<R, H> fmt::Debug for Declaration<R, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.parts.mode_and_type().map_or("module", |(_, ty)| ty);
        f.debug_tuple("Declaration").field(&name).finish()
    }
}
