//! What holds for an Azure resource in a template and in a stack alike.

use super::{ResourceType, Scope, marks};
use crate::tree::{Cause, Key, Mark, Mistake, Term};

impl ResourceType {
    /// The type that this is a child of: `Microsoft.KeyVault/vaults` for `…/vaults/secrets`.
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

/// A resource that was read from Azure's JSON has these fields. They are not written, because its
/// Rust type and its `parent_id` already say the same.
const ENVELOPE: [&str; 3] = ["id", "type", "apiVersion"];

pub(crate) type Fields = Vec<(Key, Term)>;

/// The fields of a resource that are written, and the mistakes in it as a whole, each with a path.
pub(crate) fn fields(ty: &ResourceType, value: &Term) -> (Fields, Vec<(String, Mistake)>) {
    let mut problems = Vec::new();
    let mut report = |cause: Cause, path: &str, message: &str| {
        let message = message.to_owned();
        problems.push((path.to_owned(), Mistake { cause, message }));
    };
    if ty.read_only {
        report(
            Cause::NotAllowed,
            "",
            "Azure makes resources of this type itself; refer to one with `existing`",
        );
    }
    for mark in marks(value) {
        if let Mark::Mistake(mistake) = mark {
            report(mistake.cause, "", &mistake.message);
        }
    }
    let mut fields = match value.unmarked() {
        Term::Object(fields) => fields.clone(),
        _ => Vec::new(),
    };
    if value.get("name").is_none() {
        report(
            Cause::MissingField,
            "name",
            "this field is required, but is not set",
        );
    } else if value
        .get("name")
        .and_then(Term::as_str)
        .is_some_and(|name| name.is_empty() || name.contains('/'))
    {
        report(
            Cause::InvalidName,
            "name",
            "give the resource's own name, without `/`; its parent goes in `parent_id`",
        );
    }
    fields.retain(|(key, value)| {
        // A resource type always has a `/`. A `type` without one, such as `AzureBlob`, is the
        // discriminator of a body that has variants, and must be written.
        let is_tag = key == "type" && value.as_str().is_some_and(|it| !it.contains('/'));
        is_tag || (!ENVELOPE.contains(&&**key) && (key != "parent_id" || *value != Term::Null))
    });
    (fields, problems)
}
