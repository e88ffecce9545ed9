//! What makes a type a resource, a provider or a kind: its implementations and its documentation.

use proc_macro2::TokenStream;
use quote::quote;

use super::type_file::{Subject, TypeFile};
use super::{chart, docs, markdown, module_call, rules};
use crate::model::{
    AzureResource, AzureScope, Composite, Family, Presence, Provider, Role, Type, Union,
    short_source,
};
use crate::passes::name::{ident, snake};

pub(super) fn emit(file: &TypeFile<'_, '_>) -> TokenStream {
    let name = &file.name;
    let role = match file.subject {
        Subject::Shared(shared) => {
            return shared
                .resource
                .map(|resource| azure(file, resource))
                .unwrap_or_default();
        }
        Subject::Definition(placed, _) => &placed.definition.role,
    };
    let terraform = |mode: TokenStream, type_name: &str| quote!(terraform_resource!(#name, #mode, #type_name, crate::Provider););
    match (role, &file.scope.krate.model.family, file.composite) {
        (Some(Role::Resource(type_name)), ..) => terraform(quote!(Managed), type_name),
        (Some(Role::DataSource(type_name)), ..) => terraform(quote!(Data), type_name),
        (Some(Role::EphemeralResource(type_name)), ..) => terraform(quote!(Ephemeral), type_name),
        (Some(Role::ProviderConfiguration), Family::Terraform(provider), _) => {
            let Provider {
                name: local_name,
                source,
                version,
            } = provider;
            let version = version.as_deref().unwrap_or_default();
            quote!(terraform_provider!(#name, #local_name, #source, #version);)
        }
        (Some(Role::KubernetesKind(kind)), ..) => {
            let scope = if kind.namespaced {
                quote!(Namespaced)
            } else {
                quote!(Cluster)
            };
            let (api_version, kind) = (&kind.api_version, &kind.kind);
            quote!(kubernetes_kind!(#name, #api_version, #kind, #scope);)
        }
        (Some(Role::Document), Family::Chart(pinned), _) => chart::values(name, pinned),
        (Some(Role::Document), _, Composite::Object(object)) => {
            let field = |name| object.fields.iter().find(|field| field.name == name);
            let constant = |name| match &field(name)?.presence {
                Presence::Constant(value) => Some(value),
                _ => None,
            };
            match (constant("apiVersion"), constant("kind"), field("metadata")) {
                (Some(api_version), Some(kind), Some(_)) => {
                    quote!(kubernetes_kind!(#name, #api_version, #kind);)
                }
                _ => TokenStream::new(),
            }
        }
        (Some(Role::ModuleCall), Family::Module(module), _) => {
            module_call::implementation(name, module)
        }
        (Some(Role::AzureResource(resource)), ..) => azure(file, resource),
        (None, _, Composite::Union(union)) if holds_only_kinds(file, union) => {
            let variants = file.members.list.iter().map(|member| ident(&member.name));
            quote!(kubernetes_kinds!(#name, [#(#variants),*]);)
        }
        _ => TokenStream::new(),
    }
}

fn holds_only_kinds(file: &TypeFile<'_, '_>, union: &Union) -> bool {
    let definitions = &file.scope.krate.model.definitions;
    union.variants.iter().all(|variant| {
        matches!(&variant.ty, Type::Named(id) if definitions.get(id).is_some_and(|kind| matches!(kind.role, Some(Role::KubernetesKind(_)))))
    })
}

fn azure(file: &TypeFile<'_, '_>, resource: &AzureResource) -> TokenStream {
    let name = &file.name;
    let AzureResource {
        resource_type,
        api_version,
        scopes,
        read_only,
    } = resource;
    let scopes = scopes.iter().map(|scope| match scope {
        AzureScope::Tenant => quote!(Tenant),
        AzureScope::ManagementGroup => quote!(ManagementGroup),
        AzureScope::Subscription => quote!(Subscription),
        AzureScope::ResourceGroup => quote!(ResourceGroup),
        AzureScope::Extension => quote!(Extension),
    });
    let read_only = read_only.then(|| quote!(, read_only = true));
    quote!(azure_resource!(#name, #resource_type, #api_version, [#(#scopes),*] #read_only);)
}

/// The type's documentation, and its deprecation.
pub(super) fn docs(file: &TypeFile<'_, '_>) -> TokenStream {
    let placed = match file.subject {
        Subject::Definition(placed, _) => placed,
        // Its description is on each field that holds it, since those differ.
        Subject::Shared(shared) => {
            let field = snake(&shared.name);
            return docs::outer(&[format!("The content of `{}`.", field.trim_matches('_'))]);
        }
    };
    let definition = placed.definition;
    let mut lines = markdown::lines(&definition.docs.description);
    let identity = identity(&file.scope.krate.model.family, definition.role.as_ref());
    match identity {
        Some(identity) => docs::add_paragraph(&mut lines, identity),
        None if lines.is_empty() => lines.push(format!("{}.", markdown::code(placed.id))),
        None => {}
    }
    docs::add_section(&mut lines, &rules::type_docs(file));
    let (lines, deprecated) = (docs::outer(&lines), docs::deprecation(&definition.docs));
    quote!(#lines #deprecated)
}

/// A sentence that says what the tools call this.
fn identity(family: &Family, role: Option<&Role>) -> Option<String> {
    let linked = |what: &str, section: &str, type_name: &str| {
        let page = type_name
            .split_once('_')
            .map_or(type_name, |(_, rest)| rest);
        format!(
            "The {what} {}.",
            registry_link(family, type_name, &format!("/{section}/{page}"))
        )
    };
    Some(match (role?, family) {
        (Role::Resource(name), _) => linked("resource", "resources", name),
        (Role::DataSource(name), _) => linked("data source", "data-sources", name),
        (Role::EphemeralResource(name), _) => {
            linked("ephemeral resource", "ephemeral-resources", name)
        }
        (Role::ProviderConfiguration, Family::Terraform(provider)) => {
            format!(
                "The configuration of the provider {}.",
                registry_link(family, &provider.source, "")
            )
        }
        (Role::ModuleCall, Family::Module(module)) => module_call::identity(module),
        (Role::KubernetesKind(kind), _) => {
            let scope = if kind.namespaced {
                "namespaced"
            } else {
                "cluster-scoped"
            };
            format!(
                "The {scope} kind {} of {}.",
                markdown::code(&kind.kind),
                markdown::code(&kind.api_version)
            )
        }
        (Role::AzureResource(resource), _) => {
            format!(
                "The resource type {}.",
                markdown::code(&format!(
                    "{}@{}",
                    resource.resource_type, resource.api_version
                ))
            )
        }
        _ => return None,
    })
}

/// `text`, linked to a page of the provider's if that is in the public registry.
///
/// Only the provider's own page is that of the pinned version. With the version in every link, each
/// upgrade would change every file.
pub(super) fn registry_link(family: &Family, text: &str, page: &str) -> String {
    let text = markdown::code(text);
    let Family::Terraform(Provider {
        source, version, ..
    }) = family
    else {
        return text;
    };
    let source = short_source(source);
    let version = version.as_deref().filter(|_| page.is_empty());
    let path = format!("{source}/{}/docs{page}", version.unwrap_or("latest"));
    let is_plain = path
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c));
    if is_plain && source.split('/').count() == 2 {
        format!("[{text}](https://registry.terraform.io/providers/{path})")
    } else {
        text
    }
}
