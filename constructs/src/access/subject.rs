//! Those who are granted a role.

use ironform::IntoValue;
use ironform_k8s::{core, rbac};

use super::RBAC_GROUP;
use crate::construct::{Core, construct};
use crate::link::Notes;

/// An identity for pods. They get its token only if their workload calls `mount_token`.
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct ServiceAccount {
    pub(crate) core: Core<core::v1::ServiceAccount>,
}

impl ServiceAccount {
    /// One that may do nothing until it is granted a [`Role`](crate::Role).
    #[track_caller]
    pub fn new(name: impl IntoValue<String>) -> Self {
        let core = Core::new(name);
        Self { core }.edit(|account| account.automount_service_account_token.set(false))
    }
}

construct!(
    ServiceAccount(core::v1::ServiceAccount),
    plain,
    namespaced,
    existing
);

/// Who is granted a role: a `&ServiceAccount` of any namespace, a user or a group.
#[derive(Clone, Debug)]
pub struct Subject {
    pub(super) object: rbac::v1::Subject,
    pub(super) notes: Notes,
}

impl Subject {
    /// A user, as the cluster's authentication names them.
    pub fn user(name: impl IntoValue<String>) -> Self {
        Self::outside("User", name)
    }

    /// A group of users.
    pub fn group(name: impl IntoValue<String>) -> Self {
        Self::outside("Group", name)
    }

    fn outside(kind: &str, name: impl IntoValue<String>) -> Self {
        let subject = rbac::v1::Subject::builder().api_group(RBAC_GROUP);
        Self {
            object: subject.kind(kind).name(name).build(),
            notes: Notes::default(),
        }
    }
}

impl From<&ServiceAccount> for Subject {
    #[track_caller]
    fn from(account: &ServiceAccount) -> Self {
        let identity = account.core.identity();
        // With no namespace, Kubernetes takes the binding's.
        let subject = rbac::v1::Subject::builder().namespace(identity.namespace);
        Self {
            object: subject.kind(identity.kind).name(identity.name).build(),
            notes: account.core.link().across_namespaces(),
        }
    }
}
