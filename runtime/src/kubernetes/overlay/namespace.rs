//! Moving objects to a namespace, with the references that a kustomization's `namespace` moves.

use std::collections::BTreeSet;

use super::{each_at, set_text};
use crate::kubernetes::entry::{Identity, text_at};
use crate::kubernetes::kinds::is_built_in;
use crate::tree::{Cause, Term};

pub(in crate::kubernetes) struct Move<'a> {
    to: &'a str,
    /// The kind, the name and the namespace of each object that moves.
    moved: BTreeSet<[String; 3]>,
    /// The namespaces that are left.
    left: BTreeSet<String>,
}

impl<'a> Move<'a> {
    pub fn new(to: &'a str, namespaced: &mut dyn Iterator<Item = &Term>) -> Self {
        let key = |object| {
            let it = Identity::of(object);
            [it.kind, it.name, or_default(it.namespace)].map(str::to_owned)
        };
        let moved: BTreeSet<_> = namespaced.map(key).collect();
        let left = moved.iter().map(|[.., namespace]| namespace.clone());
        let left = left.filter(|it| it != to && it != "default").collect();
        Self { to, moved, left }
    }

    pub fn apply(&self, object: &mut Term, is_namespaced: bool) {
        let Identity { group, kind, .. } = Identity::of(object);
        let kind = if is_built_in(group) { kind } else { "" }.to_owned();
        if is_namespaced {
            set_text(object, &["metadata", "namespace"], self.to);
        }
        let follow = &mut |reference: &mut Term| set_text(reference, &["namespace"], self.to);
        match &*kind {
            "Namespace" => set_text(object, &["metadata", "name"], self.to),
            "APIService" => each_at(object, "spec.service", follow),
            "CustomResourceDefinition" => {
                return each_at(
                    object,
                    "spec.conversion.webhook.clientConfig.service",
                    follow,
                );
            }
            "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
                each_at(object, "webhooks.*.clientConfig.service", &mut |service| {
                    if self.moves("Service", service) {
                        follow(service);
                    }
                });
            }
            "RoleBinding" | "ClusterRoleBinding" => each_at(object, "subjects.*", &mut |subject| {
                // Every namespace has the account `default`, so no chart holds it.
                if text_at(subject, &["kind"]) == Some("ServiceAccount")
                    && (text_at(subject, &["name"]) == Some("default")
                        || self.moves("ServiceAccount", subject))
                {
                    follow(subject);
                }
            }),
            _ => {}
        }
        if !self.left.is_empty() {
            self.mark_left_behind(object);
        }
    }

    fn moves(&self, kind: &str, reference: &Term) -> bool {
        let text = |key| text_at(reference, &[key]).unwrap_or_default();
        self.moved.iter().any(|[own_kind, name, namespace]| {
            own_kind == kind && name == text("name") && ["", namespace].contains(&text("namespace"))
        })
    }

    /// Warns of text that still has the old address of a Service or a Certificate that has moved.
    fn mark_left_behind(&self, term: &mut Term) {
        let old_address = |text: &str, [kind, name, namespace]: &[String; 3]| match &**kind {
            _ if !self.left.contains(namespace) => false,
            "Service" => text.contains(&format!("{name}.{namespace}.svc")),
            "Certificate" => text == format!("{namespace}/{name}"),
            _ => false,
        };
        match term.unmarked_mut() {
            Term::List(items) => items.iter_mut().for_each(|it| self.mark_left_behind(it)),
            Term::Object(entries) => entries
                .iter_mut()
                .for_each(|it| self.mark_left_behind(&mut it.1)),
            Term::String(text) => {
                if let Some([kind, name, old]) = self.moved.iter().find(|it| old_address(text, it))
                {
                    let message = format!(
                        "this text still names the {kind} `{name}` in `{old}`, which has moved to \
                         `{}`; change it with a patch",
                        self.to
                    );
                    *term = Term::mistake(Cause::OldNamespace, message, Some(term.clone()));
                }
            }
            _ => {}
        }
    }
}

fn or_default(namespace: &str) -> &str {
    if namespace.is_empty() {
        "default"
    } else {
        namespace
    }
}
