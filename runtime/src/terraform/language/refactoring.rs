//! Bringing objects into the state, and taking them out.

use super::declaration::keyed;
use super::{Address, Keyed, ProviderRef};
use crate::terraform::document::{Binding, Body, Reading, Section};
use crate::tree::terraform::Binder;
use crate::tree::{Cause, Op, Requirement};
use crate::typed::{Dynamic, Expr, IntoExpr, IntoValue, Map, term_of};

/// An object that exists already and is to be managed, for [`Stack::import`](crate::Stack::import).
///
/// `to` is a resource of the stack, or one of its instances. With [`Address::of`] it is a resource
/// that `plan -generate-config-out` is to write.
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::{Import, TerraformData};
///
/// let mut stack = Stack::new();
/// let marker = stack.add("marker", TerraformData::builder());
/// stack.import(Import::new(&marker, "1234"));
/// assert!(stack.to_hcl()?.contains("to = terraform_data.marker"));
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a stack"]
pub struct Import {
    pub(crate) body: Body,
    pub(crate) requirement: Option<Requirement>,
}

impl Import {
    /// By the ID that the provider's documentation describes.
    pub fn new(to: impl Into<Address>, id: impl IntoValue<String>) -> Self {
        Self::by("id", to.into(), id)
    }

    /// By the attributes that make up the object's identity.
    pub fn by_identity(to: impl Into<Address>, identity: impl IntoValue<Map<Dynamic>>) -> Self {
        Self::by("identity", to.into(), identity)
    }

    fn by<T>(argument: &'static str, to: Address, value: impl IntoValue<T>) -> Self {
        let requirement = to.provider;
        let mut body = Body::default();
        body.bare("to", to.instance());
        body.expression(argument, term_of(value));
        Self { body, requirement }
    }

    /// One import for each key. `each` gets the key and its value.
    pub fn for_each<C: Keyed>(
        collection: impl IntoExpr<Type = C>,
        each: impl FnOnce(Expr<String>, Expr<C::Item>) -> Self,
    ) -> Self {
        let binder = Binder::default();
        let (collection, value) = keyed(collection, &binder);
        let mut import = each(Expr::new(binder.key()), value);
        let mut head = Body::default();
        if import.body.binding.is_some() {
            head.mistake("for_each", Cause::NotAllowed, "an import can have only one");
        }
        head.expression("for_each", collection);
        head.gap();
        import.body.items.splice(..0, head.items);
        import.body.binding = Some(Binding::pair(&binder, "each", "each"));
        import
    }

    /// For a resource that the stack does not declare: the configuration to import it with.
    pub fn provider<P>(mut self, provider: &ProviderRef<P>) -> Self {
        self.body
            .set("provider", provider.name.term(), Reading::Bare);
        self
    }
}

/// What becomes of the objects of a resource that [`Stack::removed`](crate::Stack::removed) names.
///
/// There is no default, because Terraform's and OpenTofu's differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Removal {
    /// They stay, and are no longer managed.
    Forget,
    /// They are destroyed.
    Destroy,
}

pub(crate) fn moved(from: Address, to: Address) -> Body {
    let mut body = Body::default();
    body.bare("from", from.instance());
    body.bare("to", to.instance());
    body
}

pub(crate) fn removed(from: Address, removal: Removal) -> Body {
    let from = from.instance();
    let mut body = Body::default();
    if from.any_op(&|op| matches!(op, Op::Index(..))) {
        body.mistake(
            "from",
            Cause::InvalidReference,
            "this must be a whole resource or module, with no instance key",
        );
    }
    body.bare("from", from);
    let mut lifecycle = Body::default();
    lifecycle.flag("destroy", removal == Removal::Destroy);
    body.block(Section::new("lifecycle", &[], lifecycle));
    body
}
