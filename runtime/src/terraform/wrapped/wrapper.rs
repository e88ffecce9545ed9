//! The Terraform resources that manage Kubernetes objects and Azure resources.

use super::azapi;
use crate::tree::terraform::{Binder, Instances, Loop, TerraformOp, Yields};
use crate::tree::{Key, Mode, Op, Requirement, Term, TerraformType, Wrapper};

const MANIFEST: TerraformType = TerraformType {
    mode: Mode::Managed,
    name: "kubernetes_manifest",
    provider: &Requirement {
        name: "kubernetes",
        source: "hashicorp/kubernetes",
        version: "",
    },
};

impl Wrapper {
    pub(crate) fn resource_type(self) -> TerraformType {
        match self {
            Self::Manifest => MANIFEST,
            Self::Azapi(_) => azapi::RESOURCE,
        }
    }

    /// The arguments of the Terraform resource that manages this value, as an object.
    pub(crate) fn arguments(self, value: Term) -> Term {
        match self {
            Self::Manifest => Term::Object(vec![("manifest".into(), value)]),
            Self::Azapi(ty) => azapi::arguments(ty, value),
        }
    }

    /// Where a field of the value is among those arguments.
    pub(crate) fn argument(self, arguments: Term, field: Key) -> Term {
        match self {
            Self::Manifest => arguments.attribute("manifest").attribute(field),
            Self::Azapi(_) => azapi::argument(arguments, field),
        }
    }

    /// The other way round: the path in the value that a path among the arguments stands for.
    pub(crate) fn field_path<'p, 's>(self, path: &'p [&'s str]) -> Option<&'p [&'s str]> {
        match self {
            Self::Manifest => path.strip_prefix(&["manifest"]),
            Self::Azapi(_) => azapi::field_path(path),
        }
    }

    /// Reads a field of the value back from an instance of the resource.
    pub(crate) fn attribute(self, instance: Term, field: Key) -> Term {
        match self {
            Self::Manifest => self.whole(instance).attribute(field),
            Self::Azapi(ty) => azapi::attribute(&ty, instance, field),
        }
    }

    /// Reads all of the value back.
    pub(crate) fn whole(self, instance: Term) -> Term {
        match self {
            Self::Manifest => instance.attribute("object"),
            Self::Azapi(_) => azapi::whole(instance),
        }
    }
}

/// A handle to `resource` that has the fields of the value which it manages, if it is a wrapper.
pub(crate) fn wrap(
    resource: Term,
    wrapper: Option<Wrapper>,
    instances: Instances,
    address: Option<&str>,
) -> Term {
    let Some(wrapper) = wrapper else {
        return resource;
    };
    let wrapped = TerraformOp::Wrapped {
        resource,
        wrapper,
        instances,
        address: address.map(str::to_owned),
    };
    wrapped.into()
}

/// What to loop over for `collection`, and the item that the loop then sees.
pub(crate) fn iterate(collection: Term, binder: &Binder) -> (Term, Term) {
    match collection.terraform_op() {
        Some(TerraformOp::Wrapped {
            resource,
            wrapper,
            instances: Instances::List | Instances::Map,
            address,
        }) => (
            resource.clone(),
            wrap(
                binder.value(),
                Some(*wrapper),
                Instances::One,
                address.as_deref(),
            ),
        ),
        _ => (collection, binder.value()),
    }
}

/// Rewrites an operation on a wrapped resource into one on the Terraform resource itself.
pub(crate) fn see_through(op: &Op) -> Option<Term> {
    match op {
        Op::Attribute(base, field) => {
            let (instance, wrapper) = instance(base)?;
            Some(wrapper.attribute(instance, field.clone()))
        }
        Op::Index(..) => instance_at(op).map(|(instance, wrapper)| wrapper.whole(instance)),
        Op::Terraform(TerraformOp::Wrapped {
            resource,
            wrapper,
            instances,
            ..
        }) => {
            let binder = Binder::default();
            let yields = match instances {
                Instances::One => return Some(wrapper.whole(resource.clone())),
                Instances::List => Yields::List,
                Instances::Map => Yields::Map(binder.key()),
            };
            let each = Loop {
                collection: resource.clone(),
                condition: None,
                value: wrapper.whole(binder.value()),
                yields,
                binder,
            };
            Some(TerraformOp::For(each).into())
        }
        _ => None,
    }
}

/// The one instance of a Terraform resource that a term wraps, if it does.
pub(crate) fn instance(term: &Term) -> Option<(Term, Wrapper)> {
    match term.unmarked().op()? {
        Op::Terraform(TerraformOp::Wrapped {
            resource,
            wrapper,
            instances: Instances::One,
            ..
        }) => Some((resource.clone(), *wrapper)),
        op => instance_at(op),
    }
}

fn instance_at(op: &Op) -> Option<(Term, Wrapper)> {
    let Op::Index(base, index) = op else {
        return None;
    };
    match base.unmarked().terraform_op()? {
        TerraformOp::Wrapped {
            resource,
            wrapper,
            instances: Instances::List | Instances::Map,
            ..
        } => Some((resource.clone().index(index.clone()), *wrapper)),
        _ => None,
    }
}
