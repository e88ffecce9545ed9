//! The operations that only Terraform has.

use super::{Key, Language, Op, Origin, Requirement, Symbol, Term, Wrapper};

#[derive(Clone, Debug, PartialEq)]
pub enum TerraformOp {
    /// What a closure was given, such as `count.index` or the item of a `for`.
    Bound(Binder, ItemPart),
    For(Loop),
    /// An object of which some keys are expressions.
    Entries(Vec<(Term, Term)>),
    /// Source text, with a term between each two pieces.
    Raw {
        code: Vec<String>,
        holes: Vec<Term>,
    },
    /// A name that means the same in every stack, such as `path.module`.
    Builtin(Key),
    /// `list...`, as the last argument of a call.
    Expand(Term),
    /// Objects that are to be written as blocks. A wrapper has no field table to say so, as for
    /// azapi's `identity { … }`.
    Blocks(Vec<Term>),
    /// A Terraform resource, seen as the Kubernetes object or Azure resource that it manages.
    Wrapped {
        resource: Term,
        wrapper: Wrapper,
        instances: Instances,
        /// The resource's address, or `None` inside its own declaration.
        address: Option<String>,
    },
    /// A call of a provider's function, which makes the stack require that provider.
    Provided(Requirement, Term),
    /// An output of another stack, read from its state.
    Remote {
        state: Term,
        output: Symbol,
    },
}

/// The identity of one call of a closure. Clones are equal, and nothing else is.
///
/// `count(3, |index| …)` runs its closure once, with a placeholder for `index`. The binder ties the
/// placeholder to the block or the loop that gives it a name, here `count.index`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Binder(Origin);

/// Which of the two things that a closure gets for each item, as in `each.key` and `each.value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemPart {
    Key,
    Value,
}

/// `[for key, value in collection : value if condition]`, or the same between braces.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub(crate) binder: Binder,
    pub(crate) collection: Term,
    pub(crate) condition: Option<Term>,
    pub(crate) value: Term,
    pub(crate) yields: Yields,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Yields {
    List,
    /// A list, written with `[*]` where the value is a plain path.
    Splat,
    /// A map with this key.
    Map(Term),
    /// A map of lists with this key.
    Groups(Term),
}

/// What a resource's address stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instances {
    One,
    List,
    Map,
}

impl From<TerraformOp> for Term {
    fn from(construct: TerraformOp) -> Self {
        Op::Terraform(construct).into()
    }
}

impl Binder {
    pub(crate) fn key(&self) -> Term {
        TerraformOp::Bound(self.clone(), ItemPart::Key).into()
    }

    pub(crate) fn value(&self) -> Term {
        TerraformOp::Bound(self.clone(), ItemPart::Value).into()
    }
}

impl Loop {
    /// `[for … in collection : value if condition]`.
    pub(crate) fn list(
        binder: &Binder,
        collection: Term,
        condition: Option<Term>,
        value: Term,
    ) -> Term {
        let each = Self {
            binder: binder.clone(),
            collection,
            condition,
            value,
            yields: Yields::List,
        };
        TerraformOp::For(each).into()
    }

    /// The terms that can see the loop's key and value.
    pub(crate) fn body(&self) -> impl Iterator<Item = &Term> {
        let key = match &self.yields {
            Yields::Map(key) | Yields::Groups(key) => Some(key),
            Yields::List | Yields::Splat => None,
        };
        key.into_iter().chain([&self.value]).chain(&self.condition)
    }
}

impl Term {
    pub(crate) fn terraform_op(&self) -> Option<&TerraformOp> {
        match self.op()? {
            Op::Terraform(construct) => Some(construct),
            _ => None,
        }
    }

    /// Whether the term may refer to something by this name. A loop must not call its item `v`
    /// if its body has raw code that means another `v`.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let is_root_of = |path: &str| path.split('.').next() == Some(name);
        let has_word = |code: &String| {
            code.split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name)
        };
        self.any_op(&|op| match op {
            Op::Symbol(symbol) => is_root_of(&symbol.address),
            Op::Terraform(TerraformOp::Builtin(path)) => is_root_of(path),
            Op::Terraform(TerraformOp::Raw { code, .. }) => code.iter().any(has_word),
            _ => false,
        })
    }

    /// Whether the term uses that part of what a closure was given.
    pub(crate) fn uses(&self, binder: &Binder, part: ItemPart) -> bool {
        self.any_op(
            &|op| matches!(op, Op::Terraform(TerraformOp::Bound(b, p)) if b == binder && *p == part),
        )
    }

    /// The arguments, if this is a call of that Terraform function.
    pub(crate) fn arguments_of(&self, function: &str) -> Option<&[Term]> {
        match self.op()? {
            Op::Call {
                language: Language::Terraform,
                name,
                arguments,
            } if name == function => Some(arguments),
            _ => None,
        }
    }
}

/// A call of a Terraform function.
pub(crate) fn call(name: impl Into<Key>, arguments: Vec<Term>) -> Term {
    Op::Call {
        language: Language::Terraform,
        name: name.into(),
        arguments,
    }
    .into()
}

/// An address or a keyword, written as it is.
pub(crate) fn keyword(text: impl Into<Key>) -> Term {
    TerraformOp::Builtin(text.into()).into()
}
