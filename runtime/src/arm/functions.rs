//! ARM's template functions.
//!
//! They belong to a [`Template`](super::Template); in a stack, one is an error that names the
//! field. Arithmetic, comparison, [`conditional`](crate::conditional) and
//! [`template!`](crate::template) need no function, and work in both.

use super::declaration::local;
use super::scope;
use super::syntax::{self, text};
use crate::azure::{self, Resource};
use crate::tree::{Cause, Mark, Op, Term};
use crate::typed::{Dynamic, Expr, IntoExpr, IntoOptional, IntoValue, List, Map, Ref, Type};

fn term<T>(value: impl IntoOptional<T>) -> Term {
    value.into_value().slot.to_term_or_null()
}

fn typed<T: Type>(name: &'static str, arguments: impl IntoIterator<Item = Term>) -> Expr<T> {
    Expr::new(syntax::call(name, arguments))
}

/// Gives `make` the items of a literal list, for a function that takes any number of arguments.
/// The list's marks move to the result, so that a secret list makes a secret.
fn spread<T: Type, R: Type>(
    list: impl IntoValue<List<T>>,
    make: impl FnOnce(Vec<Term>) -> Term,
) -> Expr<R> {
    let list = term(list);
    Expr::new(match list.unmarked() {
        Term::List(items) => azure::with_marks_of(&list, make(items.clone())),
        _ => {
            let message = "list the arguments one by one, as an array or with `list![]`";
            Term::mistake(Cause::InvalidValue, message, Some(list))
        }
    })
}

/// Any function, for those that this module lacks. Its arguments and its result type are not checked.
///
/// ```
/// # use ironform::{arm::functions, prelude::*};
/// let padded: Expr<String> = functions::call("padLeft", list!["7", 3, "0"]);
/// ```
pub fn call<T: Type>(name: &str, arguments: impl IntoValue<List<Dynamic>>) -> Expr<T> {
    spread(arguments, |items| syntax::call(name.to_owned(), items))
}

macro_rules! scopes {
    ($($(#[$doc:meta])* $function:ident = $name:literal -> $ty:ident {
        $($(#[$field_doc:meta])* $field:ident = $wire:literal,)*
    })*) => {$(
        $(#[$doc])*
        pub fn $function() -> $ty {
            $ty(())
        }

        #[doc = concat!("What [`", stringify!($function), "`] knows.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $ty(());

        impl $ty {$(
            $(#[$field_doc])*
            pub fn $field(self) -> Expr<String> {
                Expr::new(syntax::call($name, []).attribute($wire))
            }
        )*}
    )*};
}

scopes! {
    /// The resource group that the template is deployed to. A subscription's template has none.
    resource_group = "resourceGroup" -> ResourceGroup {
        /// Its full ID.
        id = "id",
        /// Its name.
        name = "name",
        /// Its region.
        location = "location",
    }
    /// The subscription that the template is deployed to.
    subscription = "subscription" -> Subscription {
        /// Its full ID: `/subscriptions/…`.
        id = "id",
        /// Its GUID.
        subscription_id = "subscriptionId",
        /// The GUID of its tenant.
        tenant_id = "tenantId",
    }
    /// The deployment of the template.
    deployment = "deployment" -> Deployment {
        /// Its name.
        name = "name",
        /// Its region. Only a subscription's deployment has one.
        location = "location",
    }
}

macro_rules! functions {
    ($($(#[$doc:meta])* $function:ident = $name:literal($($argument:ident: $ty:ty),*) -> $output:ty;)*) => {$(
        $(#[$doc])*
        pub fn $function($($argument: impl IntoValue<$ty>),*) -> Expr<$output> {
            typed($name, [$(term($argument)),*])
        }
    )*};
}

functions! {
    /// `text` in lower case.
    to_lower = "toLower"(text: String) -> String;
    /// `text` in upper case.
    to_upper = "toUpper"(text: String) -> String;
    /// `text` without white space at its ends.
    trim = "trim"(text: String) -> String;
    /// `text` with every `old` replaced by `new`.
    replace = "replace"(text: String, old: String, new: String) -> String;
    /// `length` characters from `start` on. It is an error if there are fewer.
    substring = "substring"(text: String, start: i64, length: i64) -> String;
    /// Whether `text` starts with `prefix`, whatever their letter case.
    starts_with = "startsWith"(text: String, prefix: String) -> bool;
    /// Whether `text` ends with `suffix`, whatever their letter case.
    ends_with = "endsWith"(text: String, suffix: String) -> bool;
    /// The parts of `text` between separators.
    split = "split"(text: String, separator: String) -> List<String>;
    /// `parts` with a separator between them.
    join = "join"(parts: List<String>, separator: String) -> String;
    /// `text` in Base64.
    base64 = "base64"(text: String) -> String;
    /// `relative` resolved against `base`.
    uri = "uri"(base: String, relative: String) -> String;
    /// `text` encoded as part of a URI.
    uri_component = "uriComponent"(text: String) -> String;
    /// The integer that `text` spells.
    int = "int"(text: String) -> i64;
    /// The value that the JSON `text` spells.
    json = "json"(text: String) -> Dynamic;
    /// `value` as text; a list or an object as JSON.
    string = "string"(value: Dynamic) -> String;
    /// `count` integers from `start` on.
    range = "range"(start: i64, count: i64) -> List<i64>;
    /// The smaller of two integers.
    min = "min"(left: i64, right: i64) -> i64;
    /// The greater of two integers.
    max = "max"(left: i64, right: i64) -> i64;
    /// The number of characters, items or keys.
    length = "length"(value: Dynamic) -> i64;
    /// Whether there are no characters, items or keys.
    empty = "empty"(value: Dynamic) -> bool;
    /// Whether a string has a substring, a list an item, or a map a key.
    contains = "contains"(container: Dynamic, item: Dynamic) -> bool;
    /// Subnet number `index` among those of `prefix_length` bits in `network`.
    cidr_subnet = "cidrSubnet"(network: String, prefix_length: i64, index: i64) -> String;
}

/// A hash of 13 characters that depends on `seeds` alone, for names that must be unique.
pub fn unique_string(seeds: impl IntoValue<List<String>>) -> Expr<String> {
    spread(seeds, |seeds| syntax::call("uniqueString", seeds))
}

/// A GUID that depends on `seeds` alone, as the name of a role assignment should.
pub fn guid(seeds: impl IntoValue<List<String>>) -> Expr<String> {
    spread(seeds, |seeds| syntax::call("guid", seeds))
}

/// The ID of an `R` in the template's resource group. A child's names start with its parents'.
pub fn resource_id<R: Resource>(names: impl IntoValue<List<String>>) -> Expr<String> {
    spread(names, |names| {
        let id = syntax::call("resourceId", id_arguments::<R>(names));
        match scope::needs_group(&R::TYPE) {
            true => id.marked(Mark::InOwnGroup),
            false => id,
        }
    })
}

/// The ID of an `R` in the template's subscription, such as a built-in role definition.
pub fn subscription_resource_id<R: Resource>(names: impl IntoValue<List<String>>) -> Expr<String> {
    spread(names, |names| {
        let id = syntax::call("subscriptionResourceId", id_arguments::<R>(names));
        if !scope::needs_group(&R::TYPE) {
            return id;
        }
        let message = format!(
            "a `{}` is in a resource group, which this ID leaves out; use `resource_id`",
            R::TYPE.name
        );
        Term::mistake(Cause::DoubtfulScope, message, Some(id))
    })
}

fn id_arguments<R: Resource>(mut names: Vec<Term>) -> Vec<Term> {
    let (ty, levels) = (R::TYPE.name, R::TYPE.name.matches('/').count());
    if names.len() != levels {
        let message = format!(
            "the ID of a `{ty}` takes {levels} names, not {}",
            names.len()
        );
        names.push(Term::mistake(Cause::InvalidValue, message, None));
    }
    names.insert(0, text(ty));
    names
}

/// A resource's keys, as a secret. Their shape depends on the resource's type.
pub fn list_keys<R: Resource>(resource: &Ref<R>) -> Expr<Dynamic> {
    let id = resource.term().clone().attribute("id");
    Expr::new(syntax::call("listKeys", [id, text(R::TYPE.api_version)]).sensitive())
}

/// A string or a list, which [`take`] and [`skip`] cut. It is not for implementing by hand.
pub trait Sequence: Type {}

impl Sequence for String {}
impl<T: Type> Sequence for List<T> {}

/// At most the first `count` characters or items.
pub fn take<V: IntoExpr<Type: Sequence>>(value: V, count: impl IntoValue<i64>) -> Expr<V::Type> {
    typed("take", [value.into_expr().into_term(), term(count)])
}

/// What follows the first `count` characters or items.
pub fn skip<V: IntoExpr<Type: Sequence>>(value: V, count: impl IntoValue<i64>) -> Expr<V::Type> {
    typed("skip", [value.into_expr().into_term(), term(count)])
}

/// The first item.
pub fn first<T: Type>(list: impl IntoExpr<Type = List<T>>) -> Expr<T> {
    typed("first", [list.into_expr().into_term()])
}

/// The last item.
pub fn last<T: Type>(list: impl IntoExpr<Type = List<T>>) -> Expr<T> {
    typed("last", [list.into_expr().into_term()])
}

/// The items of `left`, then those of `right`. For strings there is [`template!`](crate::template).
pub fn concat<T: Type>(
    left: impl IntoExpr<Type = List<T>>,
    right: impl IntoValue<List<T>>,
) -> Expr<List<T>> {
    typed("concat", [left.into_expr().into_term(), term(right)])
}

/// The keys of both maps. Where both have one, `right` wins.
pub fn union<T: Type>(
    left: impl IntoExpr<Type = Map<T>>,
    right: impl IntoValue<Map<T>>,
) -> Expr<Map<T>> {
    typed("union", [left.into_expr().into_term(), term(right)])
}

/// `value`, or `fallback` if that is null.
pub fn coalesce<V: IntoExpr>(value: V, fallback: impl IntoValue<V::Type>) -> Expr<V::Type> {
    typed("coalesce", [value.into_expr().into_term(), term(fallback)])
}

/// A list with what `each` makes of every item: the way to fill a list of properties from a parameter.
#[track_caller]
pub fn map<T: Type, V: IntoExpr>(
    list: impl IntoExpr<Type = List<T>>,
    each: impl FnOnce(Expr<T>) -> V,
) -> Expr<List<V::Type>> {
    typed("map", [list.into_expr().into_term(), lambda(each)])
}

/// The items for which `test` holds.
#[track_caller]
pub fn filter<T: Type>(
    list: impl IntoExpr<Type = List<T>>,
    test: impl FnOnce(Expr<T>) -> Expr<bool>,
) -> Expr<List<T>> {
    typed("filter", [list.into_expr().into_term(), lambda(test)])
}

#[track_caller]
fn lambda<T: Type, V: IntoExpr>(body: impl FnOnce(Expr<T>) -> V) -> Term {
    let variable = Term::from(Op::Symbol(local("the item of a `map` or `filter`")));
    let body = body(Expr::new(variable.clone())).into_expr().into_term();
    syntax::call("lambda", [variable, body])
}
