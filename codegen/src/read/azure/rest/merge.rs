//! One type from a request's and a response's: what is sent can be set, the rest can be read.

use std::sync::Arc;

use super::Models;
use crate::model::{Composite, Field, Object, Presence, Type, Union};
use crate::read::azure::catalog::NamedContent;

/// Merges bodies, and makes a definition for each pair of named types that meet in them.
#[derive(Default)]
pub(super) struct Merger {
    /// The keys of the request's type and of the response's.
    pending: Vec<(String, String)>,
}

impl Merger {
    pub fn merge(&mut self, sent: &Composite, read: &Composite, models: &Models) -> Composite {
        match (sent, read) {
            (Composite::Object(sent), Composite::Object(read)) => {
                Composite::Object(Arc::new(self.objects(sent, read, models)))
            }
            (Composite::Union(sent), _) => {
                let mut variants = sent.variants.clone();
                for variant in &mut variants {
                    let counterpart = match read {
                        Composite::Union(read) => {
                            let mut all = read.variants.iter();
                            all.find(|it| it.label == variant.label)
                                .map(|it| it.ty.clone())
                        }
                        _ => Some(Type::Inline(read.clone())),
                    };
                    if let Some(read) = counterpart {
                        variant.ty = self.types(&variant.ty, &read, models);
                    }
                }
                Composite::Union(Arc::new(Union { variants }))
            }
            _ => sent.clone(),
        }
    }

    /// Adds the definitions that merged bodies refer to, named as the type definitions name them.
    pub fn finish(mut self, models: &mut Models) {
        while let Some((sent, read)) = self.pending.pop() {
            let key = merged_key(&sent, &read);
            let (Some(sent), Some(read), None) =
                (models.get(&sent), models.get(&read), models.get(&key))
            else {
                continue;
            };
            let mut content = sent.content.clone();
            content
                .warnings
                .extend(read.content.warnings.iter().cloned());
            content.body = content
                .body
                .and_then(|body| Ok(self.merge(&body, &read.content.body.clone()?, models)));
            let name = format!("{}Or{}", sent.name, read.name);
            models.insert(key, NamedContent { name, content });
        }
    }

    fn objects(&mut self, sent: &Object, read: &Object, models: &Models) -> Object {
        let mut merged = sent.clone();
        for returned in &read.fields {
            match merged.fields.iter_mut().find(|it| it.name == returned.name) {
                Some(field) if field.presence == Presence::Output => field.ty = returned.ty.clone(),
                Some(field) => {
                    field.ty = self.types(&field.ty, &returned.ty, models);
                    field.sensitive |= returned.sensitive;
                }
                None => merged.fields.push(Field {
                    presence: Presence::Output,
                    ..returned.clone()
                }),
            }
        }
        for field in &mut merged.fields {
            let is_returned = read.fields.iter().any(|it| it.name == field.name);
            field.write_only |= !is_returned && field.presence != Presence::Output;
        }
        merged
    }

    fn types(&mut self, sent: &Type, read: &Type, models: &Models) -> Type {
        match (sent, read) {
            _ if sent == read => sent.clone(),
            (Type::List(sent), Type::List(read)) => {
                Type::List(Box::new(self.types(sent, read, models)))
            }
            (Type::Map(sent), Type::Map(read)) => {
                Type::Map(Box::new(self.types(sent, read, models)))
            }
            (Type::Named(sent), Type::Named(read)) => {
                self.pending.push((sent.clone(), read.clone()));
                Type::Named(merged_key(sent, read))
            }
            // An anonymous type cannot contain itself, so this recursion ends.
            (Type::Inline(sent), Type::Inline(read)) => {
                Type::Inline(self.merge(sent, read, models))
            }
            (Type::Inline(body), Type::Named(read)) => {
                match models.get(read).map(|it| &it.content.body) {
                    Some(Ok(read)) => Type::Inline(self.merge(body, read, models)),
                    _ => sent.clone(),
                }
            }
            _ => sent.clone(),
        }
    }
}

fn merged_key(sent: &str, read: &str) -> String {
    format!("{sent} + {read}")
}
