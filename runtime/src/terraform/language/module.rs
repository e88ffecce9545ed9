//! Calls of modules.

use std::fmt;

use super::parts::{Parts, Subject, escape};
use super::provider::ProviderName;
use super::{Address, Declaration, IntoDeclaration, ProviderRef};
use crate::terraform::document::{Body, Reading, is_identifier};
use crate::tree::{Cause, Key, Kind, Term};
use crate::typed::{Assignable, Dynamic, Expr, IntoOptional, Mode, ReadError, Type};

/// The names that Terraform reads itself in a module call.
pub(crate) const RESERVED: &[&str] = &[
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "depends_on",
    "lifecycle",
    "locals",
    "provider",
];

/// A call of a module, for [`Stack::add`](crate::Stack::add), [`count`](super::count) or
/// [`for_each`](super::for_each). Nothing checks its inputs: for typed ones, run `ironform add module`.
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::Module;
///
/// let mut stack = Stack::new();
/// let naming = stack.add("naming", Module::new("./modules/naming").input("prefix", "acme"));
/// stack.output("name", naming.output::<String>("full_name"));
/// assert!(stack.to_hcl()?.contains("value = module.naming.full_name"));
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[must_use = "add it to a stack"]
pub struct Module {
    source: String,
    version: Option<String>,
    inputs: Vec<(Key, Term)>,
    providers: Vec<(Key, Term)>,
    depends_on: Vec<Term>,
}

impl Module {
    /// From a registry address, a URL, or a path that starts at the folder the stack is written to.
    ///
    /// [`Stack::asset`](crate::Stack::asset) copies a local module there.
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            version: None,
            inputs: Vec::new(),
            providers: Vec::new(),
            depends_on: Vec::new(),
        }
    }

    /// The versions of a registry's module that will do, such as `~> 9.0`.
    pub fn version(mut self, constraint: impl Into<String>) -> Self {
        self.version = Some(constraint.into());
        self
    }

    /// Sets one of its variables, unless the value is `None`.
    pub fn input(mut self, name: &str, value: impl IntoOptional<Dynamic>) -> Self {
        let value = value.into_value().slot.to_term();
        self.inputs
            .extend(value.map(|v| (name.to_owned().into(), v)));
        self
    }

    /// Makes this configuration the module's default one of its provider.
    pub fn provider<P>(self, provider: &ProviderRef<P>) -> Self {
        self.provider_as(&provider.name.name, provider)
    }

    /// Passes a configuration under the name that the module has for it, such as `google.source`.
    pub fn provider_as<P>(mut self, name: &str, provider: &ProviderRef<P>) -> Self {
        pass(&mut self.providers, name, &provider.name);
        self
    }

    /// Waits for a resource or another module, although it uses none of its values.
    pub fn depends_on(mut self, other: impl Into<Address>) -> Self {
        self.depends_on.push(other.into().whole());
        self
    }
}

/// Shows only the names of its inputs. Their values may be secret, and so may a token in its source.
impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inputs: Vec<_> = self.inputs.iter().map(|(name, _)| name).collect();
        f.debug_tuple("Module").field(&inputs).finish()
    }
}

impl IntoDeclaration for Module {
    type Resource = Self;
    type Handle = Self;

    fn into_declaration(self) -> Declaration<Self> {
        let mut inputs = Body::default();
        for (name, value) in self.inputs {
            inputs.set(name, value, Reading::Expression);
        }
        escape(&mut inputs, RESERVED);
        let (source, version) = (Term::String(self.source), self.version.map(Term::String));
        let body = call(source, version, self.providers, inputs);
        let mut parts = Parts::new(Subject::Module(body));
        parts.depends_on = self.depends_on;
        Declaration::new(parts)
    }
}

/// The arguments of a call, in the order in which people write them.
pub(super) fn call(
    source: Term,
    version: Option<Term>,
    providers: Vec<(Key, Term)>,
    mut inputs: Body,
) -> Body {
    let mut body = Body::default();
    body.push("source", source, Reading::Disputed);
    if let Some(version) = version {
        body.push("version", version, Reading::Disputed);
    }
    if !providers.is_empty() {
        body.gap();
        body.bare("providers", Term::Object(providers));
    }
    body.gap();
    body.items.append(&mut inputs.items);
    body
}

/// Sets one key of a call's `providers`.
pub(super) fn pass(providers: &mut Vec<(Key, Term)>, name: &str, provider: &ProviderName) {
    let value = match name.splitn(2, '.').all(is_identifier) {
        true => provider.term(),
        false => Term::mistake(
            Cause::InvalidName,
            "this must be `provider` or `provider.alias`",
            None,
        ),
    };
    providers.retain(|(known, _)| known != name);
    providers.push((name.to_owned().into(), value));
}

/// The accessors of a `Ref<Module>`.
#[derive(Debug)]
pub struct ModuleHandle(Term);

impl ModuleHandle {
    /// One of the module's outputs, taken to be of type `T`.
    pub fn output<T: Type>(&self, name: &str) -> Expr<T> {
        Expr::new(self.0.clone().attribute(name.to_owned()))
    }
}

impl Type for Module {
    type Handle = ModuleHandle;

    const KIND: Kind = Kind::Dynamic;

    fn handle(term: &Term) -> ModuleHandle {
        ModuleHandle(term.clone())
    }

    fn to_term(&self) -> Term {
        Term::mistake(
            Cause::InvalidReference,
            "a module is no value until it is added to a stack",
            None,
        )
    }

    fn read(_: &Term, _: Mode) -> Result<Self, ReadError> {
        Err(ReadError::new("a module call cannot be read"))
    }
}

impl Assignable<Dynamic> for Module {}
impl Assignable<Module> for Module {}
