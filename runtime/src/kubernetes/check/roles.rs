//! Rules of a role that the server accepts, but that grant nothing.

use super::{Checker, each_at};
use crate::kubernetes::entry::at;
use crate::tree::{Cause, Problem, Term};

/// The resources of the core group. `users` and `groups` are there only to be impersonated.
const CORE_RESOURCES: [&str; 20] = [
    "*",
    "bindings",
    "componentstatuses",
    "configmaps",
    "endpoints",
    "events",
    "groups",
    "limitranges",
    "namespaces",
    "nodes",
    "persistentvolumeclaims",
    "persistentvolumes",
    "pods",
    "podtemplates",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "serviceaccounts",
    "services",
    "users",
];

impl Checker<'_> {
    /// Warns of a rule for the core group alone that names none of that group's resources.
    pub(super) fn role_rules(&mut self) {
        each_at(self.object, ["rules", "*"], &mut |rule, path| {
            if let Some(Term::List(groups)) = at(rule, &["apiGroups"])
                && let Some(Term::List(resources)) = at(rule, &["resources"])
                && matches!(&groups[..], [group] if group.as_str() == Some(""))
                && !resources.iter().any(may_be_core)
                && let Some(name) = resources.first().and_then(Term::as_str)
            {
                let message = format!(
                    "this grants nothing, since the core API group has no `{name}`; give the \
                     resource's lower-case plural and its group, as a construct does with \
                     `certificates.cert-manager.io`"
                );
                let warning = Problem::new(Cause::UnknownResource, message);
                self.problems.push(warning.in_field(path));
            }
        });
    }
}

fn may_be_core(resource: &Term) -> bool {
    let plural = resource.as_str().and_then(|name| name.split('/').next());
    plural.is_none_or(|plural| CORE_RESOURCES.contains(&plural))
}
