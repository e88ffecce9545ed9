//! The fields that every resource has around its own: `name`, `parent_id`, `id`, `type`.

use std::sync::Arc;

use super::catalog::Resource;
use crate::model::{AzureScope, Composite, Field, Object, Presence, Rule, Type, Union, Variant};

/// The body of `resource` with those fields in one form, whatever its schema says of them.
pub(super) fn wrap(resource: &Resource, body: &Composite) -> Composite {
    match body {
        Composite::Object(object) => Composite::Object(Arc::new(wrap_object(resource, object))),
        Composite::Union(union) => {
            let wrap_variant = |variant: &Variant| Variant {
                ty: match &variant.ty {
                    Type::Inline(body) => Type::Inline(wrap(resource, body)),
                    other => other.clone(),
                },
                ..variant.clone()
            };
            let variants = union.variants.iter().map(wrap_variant).collect();
            Composite::Union(Arc::new(Union { variants }))
        }
        Composite::Enum(_) => body.clone(),
    }
}

/// Whether `rule` is about a field that the envelope makes its own, or counts the body's keys.
pub(super) fn replaces(rule: &Rule) -> bool {
    let own = ["/id", "/type", "/apiVersion", "/parent_id", "/*"];
    rule.at.is_empty() || own.iter().any(|field| rule.is_within(field))
}

fn wrap_object(resource: &Resource, body: &Object) -> Object {
    let own = |name: &str| body.fields.iter().find(|field| field.name == name);
    let mut fields = vec![name(own("name")), parent_id(resource)];
    for (name, description) in [
        ("id", "The resource's full ID."),
        ("type", "The resource's type."),
        ("apiVersion", "The resource's API version."),
    ] {
        fields.push(match own(name) {
            // A few bodies are told apart by a `type` of their own.
            Some(field) if matches!(field.presence, Presence::Constant(_)) => field.clone(),
            _ => text(name, Presence::Output, description),
        });
    }
    let envelope = fields.len();
    for field in &body.fields {
        if fields[..envelope].iter().all(|f| f.name != field.name) {
            let mut field = field.clone();
            if resource.read_only && !matches!(field.presence, Presence::Constant(_)) {
                field.presence = Presence::Output;
            }
            fields.push(field);
        }
    }
    Object {
        fields,
        ..body.clone()
    }
}

/// The only name that a singleton can have is filled in.
fn name(own: Option<&Field>) -> Field {
    let mut name = text(
        "name",
        Presence::Required,
        "The resource's own name, without its parent's.",
    );
    match own.map(|field| (&field.presence, &field.ty)) {
        Some((constant @ Presence::Constant(_), _)) => name.presence = constant.clone(),
        Some((_, ty @ Type::Inline(Composite::Enum(choice)))) => match &choice.values[..] {
            [only] if !choice.open => name.presence = Presence::Constant(only.value.clone()),
            _ => name.ty = ty.clone(),
        },
        _ => {}
    }
    name
}

fn parent_id(resource: &Resource) -> Field {
    let name = &resource.name;
    let (presence, description) = match name.segments.split_last() {
        Some((_, parents)) if !parents.is_empty() => (
            Presence::Required,
            format!(
                "The ID of the parent, a `{}/{}`.",
                name.provider,
                parents.join("/")
            ),
        ),
        _ if resource.scopes == [AzureScope::Extension] => (
            Presence::Required,
            "The ID of the resource that this one extends.".to_owned(),
        ),
        _ => (
            Presence::Optional,
            format!(
                "The ID of the {} that this resource belongs to. In an ARM template it \
                 defaults to where the template is deployed.",
                scope_words(&resource.scopes)
            ),
        ),
    };
    text("parent_id", presence, &description)
}

fn scope_words(scopes: &[AzureScope]) -> String {
    if scopes.is_empty() {
        return "resource or scope".to_owned();
    }
    let word = |scope: &AzureScope| match scope {
        AzureScope::Tenant => "tenant",
        AzureScope::ManagementGroup => "management group",
        AzureScope::Subscription => "subscription",
        AzureScope::ResourceGroup => "resource group",
        AzureScope::Extension => "resource",
    };
    scopes.iter().map(word).collect::<Vec<_>>().join(" or ")
}

fn text(name: &str, presence: Presence, description: &str) -> Field {
    let mut field = Field::new(name, Type::String);
    field.presence = presence;
    field.docs.description = description.to_owned();
    field
}
