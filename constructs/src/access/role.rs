//! Roles, and granting them.

use ironform::{IntoValue, List};
use ironform_k8s::rbac::v1::{self as k8s, RoleRef};

use super::{RBAC_GROUP, Resource, Subject};
use crate::construct::{Core, construct};
use crate::link::Identity;
use crate::values::is_absent;

/// Permissions within one namespace.
///
/// ```
/// use ironform_constructs::*;
///
/// let config = ConfigMap::new("web");
/// let account = ServiceAccount::new("web");
/// let role = Role::new("web-reader").allow(READ, "pods").allow(["get"], &config);
/// let binding = role.grant(&account).subject(Subject::group("on-call"));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Role {
    core: Core<k8s::Role>,
}

impl Role {
    /// One that allows nothing.
    #[track_caller]
    pub fn new(name: impl IntoValue<String>) -> Self {
        Self {
            core: Core::new(name),
        }
    }

    /// Allows verbs, such as [`READ`](crate::READ), on a [`Resource`] of its namespace.
    #[track_caller]
    pub fn allow(
        mut self,
        verbs: impl IntoValue<List<String>>,
        resource: impl Into<Resource>,
    ) -> Self {
        let resource = resource.into();
        self.core.change().rules.push(resource.rule(verbs));
        self.core.notes.absorb(resource.notes);
        self
    }

    /// A RoleBinding of the same name that gives it to `subject`.
    #[track_caller]
    pub fn grant(&self, subject: impl Into<Subject>) -> RoleBinding {
        let core = self.core.companion();
        (RoleBinding { core }.subject(subject))
            .edit(|binding| binding.role_ref.set(role_ref(self.core.identity())))
    }
}

construct!(Role(rbac::v1::Role), plain, namespaced, existing);

/// Permissions that can be granted in any namespace, or in all.
///
/// ```
/// use ironform_constructs::*;
///
/// let agent = ServiceAccount::new("agent").namespace("monitoring");
/// let role = ClusterRole::new("agent").allow(READ, "nodes");
/// let everywhere = role.grant(&agent);
/// let in_shop = ClusterRole::existing("view").grant_in("shop", &agent).named("agent-view");
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct ClusterRole {
    core: Core<k8s::ClusterRole>,
}

impl ClusterRole {
    /// One that allows nothing.
    #[track_caller]
    pub fn new(name: impl IntoValue<String>) -> Self {
        Self {
            core: Core::new(name),
        }
    }

    /// Allows verbs on every object of a resource, spelled as for [`Resource`].
    ///
    /// It takes no construct, since the rule would cover the objects of that name in every
    /// namespace.
    pub fn allow(self, verbs: impl IntoValue<List<String>>, resource: &str) -> Self {
        self.edit(|role| role.rules.push(Resource::from(resource).rule(verbs)))
    }

    /// A ClusterRoleBinding of the same name that gives it to `subject` everywhere.
    ///
    /// Name the binding of a built-in role yourself: the cluster may have one of the role's name.
    #[track_caller]
    pub fn grant(&self, subject: impl Into<Subject>) -> ClusterRoleBinding {
        let core = self.core.companion();
        (ClusterRoleBinding { core }.subject(subject))
            .edit(|binding| binding.role_ref.set(role_ref(self.core.identity())))
    }

    /// A RoleBinding of the same name that gives it to `subject` in one namespace.
    #[track_caller]
    pub fn grant_in(
        &self,
        namespace: impl IntoValue<String>,
        subject: impl Into<Subject>,
    ) -> RoleBinding {
        let mut core: Core<k8s::RoleBinding> = self.core.companion();
        // A ClusterRole has no namespace, so the binding's need not match one.
        core.notes.links.clear();
        core.set_namespace(namespace);
        (RoleBinding { core }.subject(subject))
            .edit(|binding| binding.role_ref.set(role_ref(self.core.identity())))
    }
}

construct!(ClusterRole(rbac::v1::ClusterRole), plain, existing);

fn role_ref(role: Identity) -> RoleRef {
    (RoleRef::builder()
        .api_group(RBAC_GROUP)
        .kind(role.kind)
        .name(role.name))
    .build()
}

/// A grant within one namespace, from [`Role::grant`] or [`ClusterRole::grant_in`].
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct RoleBinding {
    core: Core<k8s::RoleBinding>,
}

impl RoleBinding {
    /// Gives the role to another subject too.
    #[track_caller]
    pub fn subject(mut self, subject: impl Into<Subject>) -> Self {
        let Subject { object, notes } = subject.into();
        self.core.notes.absorb(notes);
        self.edit(|binding| binding.subjects.push(object))
    }
}

construct!(RoleBinding(rbac::v1::RoleBinding), plain, companion);

/// A grant in the whole cluster, from [`ClusterRole::grant`].
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct ClusterRoleBinding {
    core: Core<k8s::ClusterRoleBinding>,
}

impl ClusterRoleBinding {
    /// Gives the role to another subject too. An account needs a namespace of its own.
    #[track_caller]
    pub fn subject(mut self, subject: impl Into<Subject>) -> Self {
        let Subject { object, mut notes } = subject.into();
        for account in std::mem::take(&mut notes.links) {
            if is_absent(&account.to.namespace) {
                notes.report(format!(
                    "it has to name the namespace of {}; call `namespace` on the account",
                    account.to
                ));
            }
        }
        self.core.notes.absorb(notes);
        self.edit(|binding| binding.subjects.push(object))
    }
}

construct!(
    ClusterRoleBinding(rbac::v1::ClusterRoleBinding),
    plain,
    companion
);
