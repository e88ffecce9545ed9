//! Outputs, and reading them from another stack.

use std::fmt;
use std::marker::PhantomData;

use super::Address;
use crate::terraform::document::{Body, Reading, Section};
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Kind, Origin, Symbol, Term, show_stand_in};
use crate::typed::{Expr, IntoExpr, IntoValue, Type, expression_of};

/// An output with more than its value, for [`Stack::output`](crate::Stack::output).
///
/// ```
/// use ironform::prelude::*;
///
/// let mut stack = Stack::new();
/// let token = stack.variable("token", Variable::<String>::new().sensitive());
/// stack.output("token", Output::new(token).sensitive().description("For the CI system"));
/// assert!(stack.to_hcl().is_ok());
/// ```
#[derive(Clone)]
#[must_use = "add it to a stack"]
pub struct Output<T> {
    pub(crate) settings: Settings,
    ty: PhantomData<fn() -> T>,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub value: Term,
    pub kind: Kind,
    pub is_sensitive: bool,
    is_ephemeral: bool,
    description: Option<String>,
    preconditions: Vec<Section>,
    depends_on: Vec<Term>,
}

impl<T: Type> Output<T> {
    /// An output of this value.
    pub fn new(value: impl IntoExpr<Type = T>) -> Self {
        let settings = Settings {
            value: expression_of(value),
            kind: T::KIND,
            is_sensitive: false,
            is_ephemeral: false,
            description: None,
            preconditions: Vec::new(),
            depends_on: Vec::new(),
        };
        Self {
            settings,
            ty: PhantomData,
        }
    }

    /// What it is for.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.settings.description = Some(text.into());
        self
    }

    /// Hides it in plans. An output that holds a secret must say so.
    pub fn sensitive(mut self) -> Self {
        self.settings.is_sensitive = true;
        self
    }

    /// Keeps it out of the state. Only a stack that is called as a module can have such an output.
    pub fn ephemeral(mut self) -> Self {
        self.settings.is_ephemeral = true;
        self
    }

    /// Fails with `message` unless the condition holds.
    pub fn precondition(
        mut self,
        condition: impl IntoValue<bool>,
        message: impl IntoValue<String>,
    ) -> Self {
        let section = Section::condition("precondition", condition, message);
        self.settings.preconditions.push(section);
        self
    }

    /// Waits for a resource or a module, although it uses none of its values.
    pub fn depends_on(mut self, other: impl Into<Address>) -> Self {
        self.settings.depends_on.push(other.into().whole());
        self
    }
}

impl Settings {
    pub fn body(&self) -> Body {
        let mut body = Body::default();
        if let Some(description) = &self.description {
            body.text("description", description);
        }
        let reading = match self.is_ephemeral {
            true => Reading::Expression,
            false => Reading::Stored,
        };
        body.push("value", self.value.clone(), reading);
        for (name, is_set) in [
            ("sensitive", self.is_sensitive),
            ("ephemeral", self.is_ephemeral),
        ] {
            if is_set {
                body.flag(name, true);
            }
        }
        (self.preconditions.iter()).for_each(|section| body.block(section.clone()));
        body.depends_on(&self.depends_on);
        body
    }
}

impl<T> fmt::Debug for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").finish_non_exhaustive()
    }
}

/// What [`Stack::output`](crate::Stack::output) takes: a literal, an expression or an [`Output`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a literal, an expression or an `Output`")]
pub trait IntoOutput {
    /// The value's type.
    type Type: Type;

    /// Converts it.
    fn into_output(self) -> Output<Self::Type>;
}

impl<V: IntoExpr> IntoOutput for V {
    type Type = V::Type;

    fn into_output(self) -> Output<V::Type> {
        Output::new(self)
    }
}

impl<T: Type> IntoOutput for Output<T> {
    type Type = T;

    fn into_output(self) -> Self {
        self
    }
}

/// A handle to an output, which other stacks read through [`RemoteState::get`].
///
/// [`Stack::output`](crate::Stack::output) returns one. It is no expression, since its value is in
/// the state of its own stack. A function that builds a stack hands it to its caller by this name:
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::{Block, OutputRef};
///
/// fn network() -> (Stack, OutputRef<String>) {
///     let mut stack = Stack::new();
///     stack.backend("gcs", Block::new().attribute("bucket", "acme-state"));
///     let range = stack.output("range", "10.0.0.0/16");
///     (stack, range)
/// }
///
/// let (network, range) = network();
/// let mut app = Stack::new();
/// let range: Expr<String> = app.remote_state("network", &network).get(&range);
/// ```
#[derive(Clone)]
pub struct OutputRef<T> {
    pub(crate) symbol: Symbol,
    pub(crate) is_sensitive: bool,
    pub(crate) ty: PhantomData<fn() -> T>,
}

impl<T> fmt::Debug for OutputRef<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_stand_in(f, format_args!("OutputRef({})", self.symbol.address))
    }
}

/// The outputs of another stack, from [`Stack::remote_state`](crate::Stack::remote_state).
#[derive(Clone, Debug)]
pub struct RemoteState {
    pub(crate) data_source: Term,
    pub(crate) origin: Origin,
}

impl RemoteState {
    /// An output's value, as it was when the other stack was last applied.
    pub fn get<T: Type>(&self, output: &OutputRef<T>) -> Expr<T> {
        let Symbol {
            origin,
            address,
            declared_at,
        } = &output.symbol;
        if *origin != self.origin {
            let message = format!(
                "`{address}`, declared at {declared_at}, is not of the stack that this state is of"
            );
            return Expr::new(Term::mistake(Cause::InvalidReference, message, None));
        }
        let value = Term::from(TerraformOp::Remote {
            state: self.data_source.clone(),
            output: output.symbol.clone(),
        });
        Expr::new(if output.is_sensitive {
            value.sensitive()
        } else {
            value
        })
    }
}
