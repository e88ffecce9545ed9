//! Pairs the definitions and functions of two models, and reports those that come and go.

use std::collections::{HashMap, HashSet};

use super::change::{Breaks, Change, Class, Location};
use super::lineage::{by_lineage, lineage, version};
use super::members::Comparison;
use super::types::describe;
use crate::model::{Definition, Family, Function, Model, Parameter, Role, function_id};
use crate::passes::name::{NamedModel, Namespace, distinct, spell};

fn location(schema: &NamedModel<'_>, id: &str) -> Location {
    Location {
        schema_path: id.to_owned(),
        rust_path: schema.rust_path(id),
    }
}

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) {
    let (old, new) = (comparison.old, comparison.new);
    let other_versions = |lineages: &HashMap<_, Vec<(_, &Definition)>>, definition| {
        let others = lineages.get(&lineage(old.model, definition)?)?;
        let versions: Vec<&str> = others.iter().map(|(_, other)| version(other)).collect();
        Some(versions.join(", "))
    };

    let lineages = by_lineage(new);
    for (id, definition) in old.definitions() {
        if let Some(&next) = comparison.successors.get(id.as_str()) {
            compare_pair(comparison, (id, definition), next);
            continue;
        }
        let (class, detail, breaks) = if definition.role.is_some() {
            match other_versions(&lineages, definition) {
                Some(left) => (
                    Class::ApiVersionRemoved,
                    format!("use {left}"),
                    Breaks::BOTH,
                ),
                None => (Class::ResourceRemoved, String::new(), Breaks::BOTH),
            }
        } else {
            // It goes without saying that a resource takes its own types with it.
            let users = old.users(id);
            if !users.is_empty()
                && !users
                    .iter()
                    .any(|id| comparison.successors.contains_key(id))
            {
                continue;
            }
            (Class::TypeRemoved, String::new(), Breaks::RUST)
        };
        comparison.push(Change::new(class, location(old, id), detail, breaks));
    }

    let lineages = by_lineage(old);
    let paired: HashSet<&str> = comparison.successors.values().copied().collect();
    for (id, definition) in new.definitions() {
        if paired.contains(id.as_str()) {
            continue;
        }
        let class = match other_versions(&lineages, definition) {
            _ if definition.role.is_none() => Class::TypeAdded,
            Some(_) => Class::ApiVersionAdded,
            None => Class::ResourceAdded,
        };
        // The field that brings a type in is reported instead.
        if class != Class::TypeAdded || new.users(id).is_empty() {
            comparison.push(Change::new(class, location(new, id), "", Breaks::NOTHING));
        }
    }
    compare_functions(comparison);
}

fn compare_pair<'m>(
    comparison: &mut Comparison<'_, 'm>,
    (old_id, before): (&'m str, &'m Definition),
    new_id: &'m str,
) {
    let (old, new) = (comparison.old, comparison.new);
    let after = &new.model.definitions[new_id];
    let (old_path, new_path) = (old.rust_path(old_id), new.rust_path(new_id));
    let mut report = |class, detail: String, breaks| {
        comparison.push(Change::new(class, location(old, old_id), detail, breaks));
    };
    if version(before) == version(after) {
        if old_path != new_path {
            report(Class::Renamed, format!("now {new_path}"), Breaks::RUST);
        }
    } else if before.role.is_some() {
        // Azure goes on serving a version that a pin has left behind. A cluster does not.
        let breaks = Breaks::new(new.model.family == Family::Kubernetes, true);
        let detail = format!("{} → {}, now {new_path}", version(before), version(after));
        report(Class::ApiVersionChanged, detail, breaks);
    }
    match (&before.role, &after.role) {
        (Some(Role::KubernetesKind(a)), Some(Role::KubernetesKind(b)))
            if a.namespaced != b.namespaced =>
        {
            let detail = if b.namespaced {
                "now namespaced"
            } else {
                "now cluster-wide"
            };
            report(
                Class::ScopeChanged,
                detail.to_owned(),
                Breaks::CONFIGURATIONS,
            );
        }
        (Some(Role::AzureResource(a)), Some(Role::AzureResource(b))) if a.scopes != b.scopes => {
            let keeps_all = b.scopes.is_empty()
                || !a.scopes.is_empty() && a.scopes.iter().all(|scope| b.scopes.contains(scope));
            let detail = format!("{:?} → {:?}", a.scopes, b.scopes).replace("[]", "anywhere");
            report(Class::ScopeChanged, detail, Breaks::new(!keeps_all, false));
        }
        _ => {}
    }
    for (class, detail) in comparison.docs(&after.address.name, &before.docs, &after.docs) {
        comparison.push(Change::new(
            class,
            location(new, new_id),
            detail,
            Breaks::NOTHING,
        ));
    }
    comparison.definitions(old_id, new_id);
    super::rules::compare(comparison, old_id, new_id);
}

fn compare_functions(comparison: &mut Comparison<'_, '_>) {
    let (old, new) = (comparison.old.model, comparison.new.model);
    let locations = |model: &Model| -> Vec<Location> {
        let names: Vec<&String> = model.functions.keys().collect();
        let located = |(wire, name): (&&String, String)| Location {
            schema_path: function_id(wire),
            rust_path: format!("functions::{}", spell(&name)),
        };
        (names.iter().zip(distinct(Namespace::Functions, &names)))
            .map(located)
            .collect()
    };
    for ((name, before), at) in old.functions.iter().zip(locations(old)) {
        let Some(after) = new.functions.get(name) else {
            comparison.push(Change::new(Class::FunctionRemoved, at, "", Breaks::BOTH));
            continue;
        };
        for (class, detail) in comparison.docs(name, &before.docs, &after.docs) {
            comparison.push(Change::new(class, at.clone(), detail, Breaks::NOTHING));
        }
        if let Some(breaks) = signature_breaks(before, after) {
            let detail = format!("{} → {}", signature(before), signature(after));
            comparison.push(Change::new(Class::SignatureChanged, at, detail, breaks));
        }
    }
    for (name, at) in new.functions.keys().zip(locations(new)) {
        if !old.functions.contains_key(name) {
            comparison.push(Change::new(Class::FunctionAdded, at, "", Breaks::NOTHING));
        }
    }
}

/// `None` when the signature is the same.
fn signature_breaks(old: &Function, new: &Function) -> Option<Breaks> {
    let pairs = || {
        (old.parameters.iter().chain(&old.variadic)).zip(new.parameters.iter().chain(&new.variadic))
    };
    let takes_old_calls = old.returns == new.returns
        && old.parameters.len() == new.parameters.len()
        && (old.variadic.is_none() || new.variadic.is_some())
        && pairs().all(|(a, b)| a.ty == b.ty && (b.nullable || !a.nullable));
    if !takes_old_calls {
        Some(Breaks::BOTH)
    } else if old.variadic.is_some() != new.variadic.is_some() {
        // In Rust, the further arguments are one more parameter.
        Some(Breaks::RUST)
    } else {
        (pairs().any(|(a, b)| a.nullable != b.nullable)).then_some(Breaks::NOTHING)
    }
}

fn signature(function: &Function) -> String {
    let parameter = |it: &Parameter| describe(&it.ty) + if it.nullable { "?" } else { "" };
    let parameters: Vec<String> = (function.parameters.iter().map(parameter))
        .chain(function.variadic.iter().map(|it| parameter(it) + "..."))
        .collect();
    format!(
        "({}): {}",
        parameters.join(", "),
        describe(&function.returns)
    )
}
