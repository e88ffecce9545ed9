//! The `lifecycle` block, and what else sees the resource as `self`.

use super::{Address, Connection, Declaration, Provisioner};
use crate::terraform::document::{Reading, Section};
use crate::terraform::wrapped;
use crate::tree::terraform::{Binder, Instances, TerraformOp, keyword};
use crate::tree::{Cause, Field, Kind, Op, Syntax, Term};
use crate::typed::{Expr, IntoValue, Ref, Type, term_of};

impl<R: Type, H> Declaration<R, H> {
    /// When it must be replaced, makes the new one before destroying the old.
    pub fn create_before_destroy(self) -> Self {
        self.setting("create_before_destroy", Term::Bool(true), Reading::Literal)
    }

    /// Fails any plan that would destroy it.
    pub fn prevent_destroy(self) -> Self {
        self.setting("prevent_destroy", Term::Bool(true), Reading::Literal)
    }

    /// Declares it only if the condition holds. Only OpenTofu has this, from 1.11.
    pub fn enabled(self, condition: impl IntoValue<bool>) -> Self {
        self.setting("enabled", term_of(condition), Reading::Expression)
    }

    /// Leaves one field as it is once the resource exists: `|cluster| cluster.node_count()`.
    ///
    /// A secret of an Azure resource cannot be ignored, and writing says so.
    pub fn ignore_changes<T: Type>(self, field: impl FnOnce(Ref<R>) -> Expr<T>) -> Self {
        let binder = Binder::default();
        let field = field(self.this(&binder)).into_term();
        let path = argument_path(without_block_index(&field, R::KIND), &binder);
        let path = path.unwrap_or_else(|| {
            let message =
                "this must be a field of the resource, with literal keys, and not inside a set";
            Term::mistake(Cause::InvalidReference, message, None)
        });
        self.listed("ignore_changes", path)
    }

    /// Never updates it once it exists.
    pub fn ignore_all_changes(self) -> Self {
        self.setting("ignore_changes", keyword("all"), Reading::Bare)
    }

    /// Replaces it whenever another resource, or an attribute of one, changes.
    pub fn replace_triggered_by(self, other: impl Into<Address>) -> Self {
        self.listed("replace_triggered_by", other.into().trigger())
    }

    /// Fails with `message` before it is planned, unless the condition holds.
    pub fn precondition(
        mut self,
        condition: impl IntoValue<bool>,
        message: impl IntoValue<String>,
    ) -> Self {
        let section = Section::condition("precondition", condition, message);
        self.parts.lifecycle.block(section);
        self
    }

    /// Fails with `message` unless the condition holds for the result, which the closure gets.
    pub fn postcondition<C: IntoValue<bool>>(
        self,
        condition: impl FnOnce(Ref<R>) -> C,
        message: impl IntoValue<String>,
    ) -> Self {
        self.postcondition_with(|this| (condition(this), message))
    }

    /// Likewise, where the message needs the result too: the closure gives the condition and the message.
    pub fn postcondition_with<C: IntoValue<bool>, M: IntoValue<String>>(
        mut self,
        rule: impl FnOnce(Ref<R>) -> (C, M),
    ) -> Self {
        let section = self.with_self(|this| {
            let (condition, message) = rule(this);
            Section::condition("postcondition", condition, message)
        });
        self.parts.lifecycle.block(section);
        self
    }

    /// Appends a provisioner. The closure gets the resource itself.
    pub fn provisioner(mut self, provisioner: impl FnOnce(Ref<R>) -> Provisioner) -> Self {
        let section = self.with_self(|this| provisioner(this).into_section());
        self.parts.provisioning.block(section);
        self
    }

    /// Says how its provisioners reach it. The closure gets the resource itself.
    pub fn connection(mut self, connection: impl FnOnce(Ref<R>) -> Connection) -> Self {
        let section = self.with_self(|this| connection(this).into_section());
        self.parts.provisioning.block(section);
        self
    }

    fn this(&self, binder: &Binder) -> Ref<R> {
        let wrapper = self.parts.wrapper();
        Expr::new(wrapped::wrap(binder.value(), wrapper, Instances::One, None))
    }

    fn with_self(&self, section: impl FnOnce(Ref<R>) -> Section) -> Section {
        let binder = Binder::default();
        section(self.this(&binder)).binding(&binder, "self")
    }

    fn setting(mut self, name: &'static str, value: Term, reading: Reading) -> Self {
        self.parts.lifecycle.set(name, value, reading);
        self
    }

    /// Appends to a list of addresses, unless that is already `all`.
    fn listed(self, name: &'static str, item: Term) -> Self {
        let existing = self.parts.lifecycle.attributes().find(|a| a.name == name);
        let list = match existing.map(|attribute| &attribute.value) {
            None => vec![item],
            Some(Term::List(items)) => items.iter().cloned().chain([item]).collect(),
            Some(_) => return self,
        };
        self.setting(name, Term::List(list), Reading::Bare)
    }
}

/// A one-item block's accessor reaches the item, but to ignore the block means its whole list.
fn without_block_index(path: &Term, resource: Kind) -> &Term {
    match path.unmarked().op() {
        Some(Op::Only(set)) => set,
        Some(Op::Index(list, _))
            if field_at(list, resource).is_some_and(|f| f.syntax == Syntax::OneItemListBlock) =>
        {
            list
        }
        _ => path,
    }
}

fn field_at(path: &Term, resource: Kind) -> Option<&'static Field> {
    let Op::Attribute(owner, name) = path.unmarked().op()? else {
        return None;
    };
    let owner = match owner.unmarked().op()? {
        Op::Index(list, _) => field_at(list, resource)?.kind,
        Op::Attribute(..) => field_at(owner, resource)?.kind,
        _ => resource,
    };
    match owner {
        Kind::Struct(fields) | Kind::List(&Kind::Struct(fields)) => Field::find(fields(), name),
        _ => None,
    }
}

/// A path from the binder, as one that starts with an argument's name.
fn argument_path(path: &Term, binder: &Binder) -> Option<Term> {
    let is_resource =
        |term: &Term| matches!(term.terraform_op(), Some(TerraformOp::Bound(b, _)) if b == binder);
    match path.unmarked().op()? {
        Op::Attribute(owner, name) => match wrapped::instance(owner) {
            Some((resource, wrapper)) => {
                argument_path(&wrapper.argument(resource, name.clone()), binder)
            }
            None if is_resource(owner) => super::address::parse_path(name),
            None => Some(argument_path(owner, binder)?.attribute(name.clone())),
        },
        Op::Index(owner, index) if index.op().is_none() => {
            Some(argument_path(owner, binder)?.index(index.clone()))
        }
        _ => None,
    }
}
