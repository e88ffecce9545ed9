//! Who may do what with the Kubernetes API.

mod built_in;
mod resource;
mod role;
mod subject;

pub use resource::Resource;
pub use role::{ClusterRole, ClusterRoleBinding, Role, RoleBinding};
pub use subject::{ServiceAccount, Subject};

/// The verbs that look at objects.
pub const READ: [&str; 3] = ["get", "list", "watch"];

/// The verbs that change objects.
pub const WRITE: [&str; 4] = ["create", "update", "patch", "delete"];

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";
