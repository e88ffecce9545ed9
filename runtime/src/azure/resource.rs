//! What generated code says about an Azure resource type.

use crate::term::{Key, Op, Term};

/// A generated Azure resource. It is not for implementing by hand.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an Azure resource")]
pub trait Resource: crate::Resource {
    #[doc(hidden)]
    const TYPE: ResourceType;
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceType {
    /// `Microsoft.Storage/storageAccounts/blobServices`.
    pub name: &'static str,
    pub api_version: &'static str,
    /// Empty when it can be deployed anywhere.
    pub scopes: &'static [Scope],
    /// Azure makes these itself.
    pub read_only: bool,
}

impl ResourceType {
    /// The type that this is a child of.
    pub(crate) fn parent(&self) -> Option<&'static str> {
        let (parent, _) = self.name.rsplit_once('/')?;
        parent.contains('/').then_some(parent)
    }

    pub(crate) fn allows(&self, scope: Scope) -> bool {
        self.scopes.is_empty() || self.scopes.contains(&scope)
    }

    /// What `parent_id` must name, for messages.
    pub(crate) fn describe_parent(&self) -> String {
        let word = |scope: &Scope| match scope {
            Scope::Tenant => "the tenant (`/`)",
            Scope::ManagementGroup => "a management group",
            Scope::Subscription => "a subscription",
            Scope::ResourceGroup => "a resource group",
            Scope::Extension => "the resource that this one extends",
        };
        match (self.parent(), self.scopes) {
            (Some(parent), _) => format!("a `{parent}`"),
            (None, []) => "a resource, a resource group or a subscription".to_owned(),
            (None, scopes) => scopes.iter().map(word).collect::<Vec<_>>().join(" or "),
        }
    }
}

/// Outputs that a value read from Azure's answer has, and that its type and place already say.
const ENVELOPE: [&str; 3] = ["id", "type", "apiVersion"];

pub(super) type Fields = Vec<(Key, Term)>;

/// The fields of a resource that are written, and the mistakes in it as a whole, each with a path.
pub(crate) fn fields(ty: &ResourceType, value: &Term) -> (Fields, Vec<(String, String)>) {
    let mut problems = Vec::new();
    let mut report = |path: &str, message: &str| problems.push((path.into(), message.into()));
    if ty.read_only {
        report(
            "",
            "Azure makes resources of this type itself; refer to one with `existing`",
        );
    }
    let mut inner = value;
    while let Some(Op::Flawed { message, value }) = inner.op() {
        report("", message);
        inner = value.as_ref().unwrap_or(&Term::Null);
    }
    let mut fields = match value.unmarked() {
        Term::Object(fields) => fields.clone(),
        _ => Vec::new(),
    };
    if value.get("name").is_none() {
        report("name", "this field is required, but is not set");
    } else if value
        .get("name")
        .and_then(Term::as_str)
        .is_some_and(|name| name.is_empty() || name.contains('/'))
    {
        report(
            "name",
            "give the resource's own name, without `/`; its parent goes in `parent_id`",
        );
    }
    fields.retain(|(key, value)| {
        // No resource type is one word, so such a `type` tells the variants of a body apart.
        let is_tag = key == "type" && value.as_str().is_some_and(|it| !it.contains('/'));
        is_tag || (!ENVELOPE.contains(&&**key) && (key != "parent_id" || *value != Term::Null))
    });
    (fields, problems)
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Tenant,
    ManagementGroup,
    Subscription,
    ResourceGroup,
    Extension,
}

#[doc(hidden)]
#[macro_export]
macro_rules! __azure_resource {
    ($ty:ident, $name:literal, $api_version:literal, [$($scope:ident),*]) => {
        $crate::__azure_resource!($ty, $name, $api_version, [$($scope),*], read_only = false);
    };
    ($ty:ident, $name:literal, $api_version:literal, [$($scope:ident),*], read_only = $read_only:literal) => {
        impl $crate::azure::Resource for $ty {
            const TYPE: $crate::azure::ResourceType = $crate::azure::ResourceType {
                name: $name,
                api_version: $api_version,
                scopes: &[$($crate::azure::Scope::$scope),*],
                read_only: $read_only,
            };
        }

        impl $crate::Resource for $ty {
            type Provider = $crate::Dynamic;

            const FAMILY: $crate::generated::Family =
                $crate::generated::Family::Azure(<Self as $crate::azure::Resource>::TYPE);
        }
    };
}
