//! The names of what a configuration declares.

use super::parts::resource_type;
use crate::generated::Resource;
use crate::terraform::document::{NAME_RULE, is_identifier};
use crate::terraform::wrapped;
use crate::tree::terraform::{TerraformOp, keyword};
use crate::tree::{Cause, Op, Requirement, Term};
use crate::typed::{Expr, Type};

/// Names a resource or a module, as `depends_on`, `import`, `moved` and `removed` do.
///
/// A handle converts into one. For what the stack does not declare, there are
/// [`Address::of`] and text such as `"module.network.google_compute_subnetwork.this[0]"`.
#[derive(Clone, Debug)]
pub struct Address {
    term: Term,
    pub(crate) provider: Option<Requirement>,
}

impl Address {
    /// The address that a resource of type `R` would have under this name.
    pub fn of<R: Resource>(name: &str) -> Self {
        let ty = resource_type(R::FAMILY);
        Self {
            term: match is_identifier(name) {
                true => keyword(match ty {
                    Some(ty) => ty.mode.address(ty.name, name),
                    None => format!("module.{name}"),
                }),
                false => Term::mistake(Cause::InvalidName, NAME_RULE, None),
            },
            provider: ty.map(|ty| *ty.provider),
        }
    }

    /// The whole path, which may end in an attribute: `google_x.a[0].name`.
    pub(crate) fn path(self) -> Term {
        match (wrapped::instance(&self.term), self.term.terraform_op()) {
            (Some((instance, _)), _) => instance,
            (_, Some(TerraformOp::Wrapped { resource, .. })) => resource.clone(),
            _ if root(&self.term).is_some() => {
                wrapped::manifest::plain_path(&self.term).unwrap_or(self.term)
            }
            _ => not_an_address(self.term),
        }
    }

    /// The path for `replace_triggered_by`, which takes only what is in a managed resource.
    pub(crate) fn trigger(self) -> Term {
        let path = self.path();
        let others = ["var", "local", "data", "ephemeral", "module"];
        match root(&path).is_some_and(|root| others.iter().any(|other| root.mentions(other))) {
            true => Term::mistake(
                Cause::InvalidReference,
                "only a managed resource can be a trigger; make this the `input` of a \
                 `TerraformData`, and name that",
                None,
            ),
            false => path,
        }
    }

    /// The resource or module that it is in, without a key or an attribute: `google_x.a`.
    pub(crate) fn whole(self) -> Term {
        match root(&self.term) {
            Some(root) if matches!(root.op(), Some(Op::Symbol(_))) => root.clone(),
            _ => self.path(),
        }
    }

    /// A resource or a module, or one of its instances: `google_x.a[0]`.
    pub(crate) fn instance(self) -> Term {
        let path = self.path();
        let owner = match path.unmarked().op() {
            Some(Op::Index(owner, _)) => owner,
            _ => &path,
        };
        let is_declared = |term: &Term| matches!(term.unmarked().op(), Some(Op::Symbol(_)));
        match root(owner) {
            Some(root) if is_declared(root) && !is_declared(owner) => Term::mistake(
                Cause::InvalidReference,
                "this must be a resource, not one of its attributes",
                None,
            ),
            _ => path,
        }
    }
}

fn not_an_address(term: Term) -> Term {
    match term.as_mistake() {
        Some(_) => term,
        _ => Term::mistake(
            Cause::InvalidReference,
            "this must be a handle, not a value computed from one",
            None,
        ),
    }
}

/// What a path of attributes and indices starts from.
fn root(mut term: &Term) -> Option<&Term> {
    loop {
        term = match term.unmarked().op()? {
            Op::Symbol(_) | Op::Terraform(TerraformOp::Builtin(_)) => return Some(term.unmarked()),
            Op::Attribute(base, _)
            | Op::Index(base, _)
            | Op::Only(base)
            | Op::Terraform(TerraformOp::Wrapped { resource: base, .. }) => base,
            _ => return None,
        };
    }
}

impl<T: Type> From<&Expr<T>> for Address {
    fn from(handle: &Expr<T>) -> Self {
        handle.clone().into()
    }
}

impl<T: Type> From<Expr<T>> for Address {
    fn from(handle: Expr<T>) -> Self {
        Self {
            term: handle.into_term(),
            provider: None,
        }
    }
}

/// Writing reports text that is not an address.
impl From<&str> for Address {
    fn from(text: &str) -> Self {
        let malformed = || {
            let message = format!("`{text}` is not an address such as `google_x.name[\"key\"]`");
            Term::mistake(Cause::InvalidReference, message, None)
        };
        Self {
            term: parse_path(text).unwrap_or_else(malformed),
            provider: None,
        }
    }
}

impl From<&String> for Address {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Address {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// `a.b[0]["c"]`.
pub(crate) fn parse_path(text: &str) -> Option<Term> {
    fn name(text: &str) -> Option<(String, &str)> {
        let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        is_identifier(name).then(|| (name.to_owned(), rest))
    }
    let (first, mut rest) = name(text)?;
    let mut path = keyword(first);
    while !rest.is_empty() {
        (path, rest) = if let Some(after_dot) = rest.strip_prefix('.') {
            let (attribute, rest) = name(after_dot)?;
            (path.attribute(attribute), rest)
        } else {
            let inside = rest.strip_prefix('[')?;
            let mut values = serde_json::Deserializer::from_str(inside).into_iter::<Term>();
            let index = values.next()?.ok()?;
            let rest = inside[values.byte_offset()..].strip_prefix(']')?;
            let is_key = matches!(index, Term::Number(_) | Term::String(_));
            is_key.then_some((path.index(index), rest))?
        };
    }
    Some(path)
}
