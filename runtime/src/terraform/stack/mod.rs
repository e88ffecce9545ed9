//! What a stack holds, as it was given.

mod assets;
mod describe;
mod known;
mod manifests;
mod moves;
mod policies;
mod references;
mod remote;
mod render;
mod settings;
mod share;
mod state;
mod usage;
mod verify;
mod visit;
mod write;

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;

pub(crate) use remote::Upstream;
pub(crate) use state::{Site, State};
pub(super) use verify::Verifier;
pub use visit::Visited;

use super::document::Body;
use super::language::output::Settings;
use super::language::parts::{Parts, Subject};
use super::language::{
    Address, Block, Check, Import, IntoDeclaration, IntoOutput, OutputRef, Removal, Variable,
    refactoring,
};
use super::wrapped::{azapi, wrap};
use crate::check::{WarningPolicy, warning_methods};
use crate::kubernetes::{Bundle, Identity, Links};
use crate::output::{Asset, Author};
use crate::policy::{Policies, policy_methods};
use crate::tree::terraform::Instances;
use crate::tree::{
    Caller, Cause, Family, Key, Kind, Mode, Op, Origin, Prefix, Problem, Requirement, Rules,
    Symbol, Term, Wrapper, scope_methods,
};
use crate::typed::{Dynamic, Expr, IntoExpr, IntoValue, Ref, Type, Value, expression_of, term_of};

/// One Terraform configuration, written as HCL or as JSON.
///
/// Adding to it never fails. Writing checks everything and returns all the problems at once, each
/// with its resource, its field and the line that added it. `required_providers` follows from what
/// was added.
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::TerraformData;
///
/// let mut stack = Stack::new();
/// let name = stack.variable("name", Variable::<String>::new());
/// let greeting = TerraformData::builder().input(template!("Hello, {}!", name));
/// let greeting = stack.add("greeting", greeting);
/// stack.output("greeting", greeting.output());
///
/// assert!(stack.to_hcl()?.contains(r#"input = "Hello, ${var.name}!""#));
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Default)]
pub struct Stack {
    origin: Origin,
    entries: Vec<Entry>,
    /// The providers that what was added belongs to.
    providers: Vec<Requirement>,
    /// What the user said about providers, by their local name.
    required: BTreeMap<String, settings::Required>,
    assets: Vec<Asset>,
    /// The other stacks whose state it reads.
    reads: Vec<remote::Read>,
    problems: Vec<Problem>,
    prefix: Prefix,
    pub(crate) policies: Policies,
    links: Links,
    policy: WarningPolicy,
    author: Author,
}

/// A block at the top level, or a share of the `terraform` or the `locals` block.
#[derive(Clone)]
struct Entry {
    kind: Key,
    labels: Vec<String>,
    /// No two entries have the same one. It is empty for blocks that have no name.
    address: String,
    caller: Caller,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Body(Body),
    Variable { body: Body, is_ephemeral: bool },
    Provider(Body, Box<settings::Configuration>),
    Local(Term),
    Resource(Box<Parts>),
    Output(Box<Settings>),
}

impl Entry {
    /// Sorts entries as they were added, since they all lie in one slice.
    fn order(&self) -> *const Self {
        self
    }

    fn plain_body(&self) -> Option<&Body> {
        match &self.content {
            Content::Body(body) => Some(body),
            _ => None,
        }
    }

    /// What problems call it.
    fn subject(&self) -> String {
        match (&*self.address, self.raw_mode(), &self.labels[..]) {
            ("", Some(mode), [resource_type, name]) => mode.address(resource_type, name),
            ("", ..) => self.kind.to_string(),
            (address, ..) => address.to_owned(),
        }
    }

    /// The mode of a resource that is a plain block, as [`Stack::block`] adds one.
    fn raw_mode(&self) -> Option<Mode> {
        let modes = [Mode::Managed, Mode::Data, Mode::Ephemeral];
        let mode = modes.into_iter().find(|mode| mode.keyword() == self.kind)?;
        (self.plain_body().is_some() && self.labels.len() == 2).then_some(mode)
    }

    /// Says that `problem` is this entry's.
    fn own(&self, problem: Problem) -> Problem {
        let subject = match self.address.as_str() {
            "" => &self.kind,
            address => address,
        };
        problem.about(subject).called_at(self.caller)
    }
}

impl Stack {
    /// An empty stack.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a resource, a data source, an ephemeral resource or a module call under this name, and
    /// returns a handle to it.
    ///
    /// A Kubernetes object becomes a `kubernetes_manifest`, and an Azure resource an
    /// `azapi_resource`. Their handles have the fields of the object itself.
    #[track_caller]
    pub fn add<D: IntoDeclaration>(&mut self, name: &str, resource: D) -> Ref<D::Handle> {
        let parts = resource.into_declaration().parts;
        Expr::new(self.add_parts(name, parts, Location::caller()))
    }

    /// Adds Kubernetes objects: a `Vec` of them, or a construct.
    ///
    /// Each is named `name`, its kind and its own name, as in `web_service_frontend`; a name that is
    /// an expression, or the same as `name`, is left out. The handles are for `depends_on`.
    #[track_caller]
    pub fn add_all(&mut self, name: &str, objects: impl Into<Bundle>) -> Vec<Ref<Dynamic>> {
        let Bundle {
            objects,
            problems,
            links,
        } = objects.into();
        self.links.add(links);
        (self.problems).extend(problems.into_iter().map(|it| it.problem));
        let mut handles = Vec::new();
        for (object, caller) in objects {
            let identity = Identity::of(&object.term);
            let mut label = format!("{name}_{}", identity.kind.to_lowercase());
            if !["", name].contains(&identity.name) {
                let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-';
                label = format!("{label}_{}", identity.name.replace(|c| !is_plain(c), "_"));
            }
            let mut parts = Parts::new(Subject::Typed {
                family: Family::Kubernetes,
                kind: Kind::Dynamic,
                rules: Rules::NONE,
                value: Value::literal(Dynamic(object.term)).slot,
            });
            (parts.scope, parts.had_replicas) = (object.scope, object.had_replicas);
            handles.push(Expr::new(self.add_parts(&label, parts, caller)));
        }
        handles
    }

    /// A handle to an Azure resource that exists already, by its ID. It is read, never changed.
    #[track_caller]
    pub fn existing<R: crate::azure::Resource>(
        &mut self,
        name: &str,
        id: impl IntoValue<String>,
    ) -> Ref<R> {
        let name = &self.scoped_name(name);
        let wrapper = Wrapper::Azapi(R::TYPE);
        let ty = wrapper.resource_type();
        let address = Mode::Data.address(ty.name, name);
        let content = Content::Body(azapi::existing(R::TYPE, term_of(id)));
        self.require(Some(*ty.provider));
        let symbol = self.declare("data", &[ty.name, name], address.clone(), content);
        Expr::new(wrap(symbol, Some(wrapper), Instances::One, Some(&address)))
    }

    /// Declares an input variable, and returns its value.
    #[track_caller]
    pub fn variable<T: Type>(&mut self, name: &str, variable: Variable<T>) -> Expr<T> {
        let name = &*self.scoped_name(name);
        let address = format!("var.{name}");
        let (is_sensitive, is_ephemeral) = (variable.is_sensitive, variable.is_ephemeral);
        let mut body = variable.into_body(&address);
        if super::language::module::RESERVED.contains(&name) {
            body.mistake(
                "",
                Cause::InvalidName,
                "Terraform keeps this name for itself; choose another",
            );
        }
        let content = Content::Variable { body, is_ephemeral };
        let value = self.declare("variable", &[name], address, content);
        Expr::new(if is_sensitive {
            value.sensitive()
        } else {
            value
        })
    }

    /// Gives a value a name, and returns it under that name.
    #[track_caller]
    pub fn local<V: IntoExpr>(&mut self, name: &str, value: V) -> Expr<V::Type> {
        let name = &self.scoped_name(name);
        let content = Content::Local(expression_of(value));
        Expr::new(self.declare("locals", &[name], format!("local.{name}"), content))
    }

    /// Declares an output: a value, or an [`Output`](super::Output) that says more about one.
    #[track_caller]
    pub fn output<V: IntoOutput>(&mut self, name: &str, value: V) -> OutputRef<V::Type> {
        let name = &self.scoped_name(name);
        let settings = Box::new(value.into_output().settings);
        let output = OutputRef {
            symbol: self.symbol(format!("output.{name}"), Location::caller()),
            is_sensitive: settings.is_sensitive,
            ty: PhantomData,
        };
        let address = output.symbol.address.clone();
        self.declare("output", &[name], address, Content::Output(settings));
        output
    }

    /// Brings an existing object into the state on the next apply.
    #[track_caller]
    pub fn import(&mut self, import: Import) {
        self.require(import.requirement);
        self.declare("import", &[], String::new(), Content::Body(import.body));
    }

    /// Says that a resource or a module has a new address, so that it is not replaced.
    #[track_caller]
    pub fn moved(&mut self, from: impl Into<Address>, to: impl Into<Address>) {
        let body = refactoring::moved(from.into(), to.into());
        self.declare("moved", &[], String::new(), Content::Body(body));
    }

    /// Says what becomes of a resource or a module that the stack no longer has.
    #[track_caller]
    pub fn removed(&mut self, from: impl Into<Address>, removal: Removal) {
        let from = from.into();
        self.require(from.provider);
        let body = refactoring::removed(from, removal);
        self.declare("removed", &[], String::new(), Content::Body(body));
    }

    /// Adds conditions that are tested at the end of each plan and apply.
    #[track_caller]
    pub fn check(&mut self, name: &str, check: Check) {
        let name = &self.scoped_name(name);
        self.require(check.requirement);
        self.declare(
            "check",
            &[name],
            format!("check.{name}"),
            Content::Body(check.body),
        );
    }

    /// Adds a top-level block of any kind, such as `action`. What is in a `terraform` block joins
    /// the stack's own settings.
    #[track_caller]
    pub fn block(&mut self, kind: &str, labels: &[&str], block: Block) {
        let body = block.into_section(kind, labels).body;
        self.declare(kind.to_owned(), labels, String::new(), Content::Body(body));
    }

    scope_methods!();

    policy_methods!();

    warning_methods!();

    /// A copy for writing to change, since writing only borrows the stack.
    fn copy(&self) -> Self {
        Self {
            origin: self.origin.clone(),
            entries: self.entries.clone(),
            providers: self.providers.clone(),
            required: self.required.clone(),
            problems: self.problems.clone(),
            policies: self.policies.clone(),
            ..Self::default()
        }
    }

    fn add_parts(&mut self, name: &str, parts: Parts, caller: Caller) -> Term {
        let name = &*self.scoped_name(name);
        let (kind, labels, address) = match parts.mode_and_type() {
            Some((mode, ty)) => (mode.keyword(), vec![ty, name], mode.address(ty, name)),
            None => ("module", vec![name], format!("module.{name}")),
        };
        let labels = labels.into_iter().map(str::to_owned).collect();
        let symbol = Op::Symbol(self.symbol(address.clone(), caller)).into();
        let handle = wrap(symbol, parts.wrapper(), parts.instances(), Some(&address));
        self.require(parts.requirement().copied());
        self.entries.push(Entry {
            kind: kind.into(),
            labels,
            address,
            caller,
            content: Content::Resource(Box::new(parts)),
        });
        handle
    }

    #[track_caller]
    fn declare(
        &mut self,
        kind: impl Into<Key>,
        labels: &[&str],
        address: String,
        content: Content,
    ) -> Term {
        let symbol = self.symbol(address.clone(), Location::caller());
        self.entries.push(Entry {
            kind: kind.into(),
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            address,
            caller: symbol.declared_at,
            content,
        });
        Op::Symbol(symbol).into()
    }

    fn symbol(&self, address: String, declared_at: Caller) -> Symbol {
        Symbol {
            origin: self.origin.clone(),
            address,
            declared_at,
        }
    }

    fn require(&mut self, provider: Option<Requirement>) {
        let new = provider.filter(|new| !self.providers.contains(new));
        self.providers.extend(new);
    }
}

/// Names what it holds without the content, some of which may be secret.
impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let addresses = self.entries.iter().map(|entry| &entry.address);
        let addresses: Vec<_> = addresses.filter(|address| !address.is_empty()).collect();
        f.debug_tuple("Stack").field(&addresses).finish()
    }
}
