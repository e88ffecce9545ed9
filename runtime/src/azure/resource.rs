//! What holds for an Azure resource in a template and in a stack alike.

use super::{ResourceType, Scope};
use crate::tree::{Cause, Key, Mark, Mistake, Op, Term};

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
    let mut inner = value;
    while let Some(Op::Marked(mark, value)) = inner.op() {
        if let Mark::Mistake(mistake) = mark {
            report(mistake.cause, "", &mistake.message);
        }
        inner = value;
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
        // No resource type is one word, so such a `type` tells the variants of a body apart.
        let is_tag = key == "type" && value.as_str().is_some_and(|it| !it.contains('/'));
        is_tag || (!ENVELOPE.contains(&&**key) && (key != "parent_id" || *value != Term::Null))
    });
    (fields, problems)
}
