//! What a template holds, as it was given.

use std::panic::Location;

use super::declaration::{IntoDeclaration, Parts};
use super::parameter::{Parameter, Settings};
use super::value_type::RustType;
use crate::azure::{Resource, ResourceType, Scope};
use crate::check::{WarningPolicy, warning_methods};
use crate::output::Author;
use crate::policy::{Policies, policy_methods};
use crate::tree::{Mark, Op, Origin, Prefix, Problem, Result, Symbol, Term, scope_methods};
use crate::typed::{Expr, IntoExpr, IntoValue, Ref, Type};

/// An ARM template.
///
/// Adding to it never fails. [`write`](Self::write) checks everything and returns all the problems
/// at once. Each resource's `dependsOn` follows from the handles that it uses.
///
/// ```
/// use ironform::arm::{Parameter, Template, functions};
/// use ironform::prelude::*;
///
/// let mut template = Template::new();
/// let prefix = template.parameter("prefix", Parameter::<String>::new().default("shop"));
/// let unique = functions::unique_string([functions::resource_group().id()]);
/// template.output("name", template!("{}{}", prefix, unique));
///
/// let expression = "[format('{0}{1}', parameters('prefix'), uniqueString(resourceGroup().id))]";
/// assert!(template.to_json()?.contains(expression));
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone)]
pub struct Template {
    pub(super) origin: Origin,
    pub(super) scope: Scope,
    /// An entry can refer only to those before it, since `add` makes the handle.
    pub(super) entries: Vec<Entry>,
    /// What visitors have run into.
    pub(super) problems: Vec<Problem>,
    prefix: Prefix,
    pub(crate) policies: Policies,
    pub(super) policy: WarningPolicy,
    pub(super) author: Author,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub name: String,
    pub caller: &'static Location<'static>,
    pub item: Item,
}

#[derive(Clone)]
pub(super) enum Item {
    Parameter(Settings),
    Variable(Term),
    Resource(Parts),
    Existing { ty: ResourceType, id: Term },
    Output(RustType, Term),
}

impl Entry {
    pub fn section(&self) -> &'static str {
        match self.item {
            Item::Parameter(_) => "parameters",
            Item::Variable(_) => "variables",
            Item::Resource(_) | Item::Existing { .. } => "resources",
            Item::Output(..) => "outputs",
        }
    }

    pub fn address(&self) -> String {
        format!("{}.{}", self.section(), self.name)
    }
}

impl Template {
    /// A template for one resource group, as `az deployment group create` takes it.
    pub fn new() -> Self {
        Self {
            origin: Origin::default(),
            scope: Scope::ResourceGroup,
            entries: Vec::new(),
            problems: Vec::new(),
            prefix: Prefix::default(),
            policies: Policies::default(),
            policy: WarningPolicy::default(),
            author: Author::default(),
        }
    }

    /// A template for a subscription, as `az deployment sub create` takes it.
    ///
    /// It can create resource groups. A resource in one is written inside a nested deployment.
    pub fn for_subscription() -> Self {
        Self {
            scope: Scope::Subscription,
            ..Self::new()
        }
    }

    /// Adds a resource, or its complete builder, and returns a handle to it.
    ///
    /// `name` is for messages, and names the resource's loop or nested deployment if it has one.
    #[track_caller]
    pub fn add<D: IntoDeclaration>(&mut self, name: &str, resource: D) -> Ref<D::Handle> {
        let parts = resource.into_declaration().parts;
        Expr::new(self.declare(name, Item::Resource(parts)))
    }

    /// A handle to a resource that exists already, by its ID. Nothing is deployed.
    ///
    /// [`resource_id`](super::functions::resource_id) gives the ID of one in the same group.
    #[track_caller]
    pub fn existing<R: Resource>(&mut self, name: &str, id: impl IntoValue<String>) -> Ref<R> {
        let id = id.into_value().slot.to_term_or_null();
        Expr::new(self.declare(name, Item::Existing { ty: R::TYPE, id }))
    }

    /// Declares a parameter, and returns its value.
    #[track_caller]
    pub fn parameter<T: Type>(&mut self, name: &str, parameter: Parameter<T>) -> Expr<T> {
        let is_secure = parameter.settings.secure;
        let symbol = self.declare(name, Item::Parameter(parameter.settings));
        Expr::new(secret_if(is_secure, symbol))
    }

    /// Declares a variable, and returns its value.
    ///
    /// ARM's variables cannot read a deployed resource, so one that does is written out wherever
    /// it is used.
    #[track_caller]
    pub fn variable<V: IntoExpr>(&mut self, name: &str, value: V) -> Expr<V::Type> {
        let value = value.into_expr().into_term();
        let is_secret = holds_secret(&value);
        Expr::new(secret_if(
            is_secret,
            self.declare(name, Item::Variable(value)),
        ))
    }

    /// Declares an output. One that holds a secret gets a secure type, so that Azure does not log it.
    ///
    /// ARM needs its type. For a `Dynamic` or a `Number` that is worked out from the value, and
    /// where it cannot be, a warning asks for a [`cast`](Expr::cast).
    #[track_caller]
    pub fn output<V: IntoExpr>(&mut self, name: &str, value: V) {
        let value = value.into_expr().into_term();
        self.declare(name, Item::Output(RustType::of::<V::Type>(), value));
    }

    /// The template as JSON text.
    pub fn to_json(&self) -> Result<String> {
        let (text, problems) = self.finished().render();
        self.policy.judge(problems).map(|_| text)
    }

    scope_methods!();

    policy_methods!();

    warning_methods!();

    fn problems(&self) -> Vec<Problem> {
        self.finished().render().1
    }

    #[track_caller]
    fn declare(&mut self, name: &str, item: Item) -> Term {
        let entry = Entry {
            name: self.scoped_name(name),
            caller: Location::caller(),
            item,
        };
        let symbol = Symbol {
            origin: self.origin.clone(),
            address: entry.address(),
            declared_at: entry.caller,
        };
        self.entries.push(entry);
        Op::Symbol(symbol).into()
    }
}

impl Default for Template {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let addresses: Vec<_> = self.entries.iter().map(Entry::address).collect();
        f.debug_tuple("Template").field(&addresses).finish()
    }
}

fn secret_if(is_secret: bool, term: Term) -> Term {
    if is_secret { term.sensitive() } else { term }
}

pub(super) fn holds_secret(term: &Term) -> bool {
    super::syntax::contains(term, |op| matches!(op, Op::Marked(Mark::Sensitive, _)))
}
