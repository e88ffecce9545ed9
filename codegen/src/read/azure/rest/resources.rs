//! One resource type from all the PUT operations that create it.

use std::sync::Arc;

use super::merge::Merger;
use super::operations::Put;
use super::{Models, key};
use crate::error::{Place, Result};
use crate::model::{
    AzureScope, Composite, Docs, Enum, EnumValue, Field, Presence, Rule, Type, Union, Variant,
};
use crate::read::azure::catalog::{Content, Resource};
use crate::read::azure::rules::common;

pub(super) struct Assembly<'a> {
    pub models: &'a Models,
    pub merger: &'a mut Merger,
}

impl Assembly<'_> {
    /// `puts` differ in their scope, or in the fixed name that ends their path.
    pub fn resource(&mut self, mut puts: Vec<Put>) -> Option<Resource> {
        let scopes: Option<Vec<_>> = puts.iter().map(|put| put.scope).collect();
        let mut scopes = scopes.unwrap_or_default();
        scopes.sort();
        scopes.dedup();
        // Where bodies differ by scope, the resource group's is what most templates need.
        puts.sort_by_key(|put| {
            (
                put.names.clone(),
                put.scope != Some(AzureScope::ResourceGroup),
            )
        });
        puts.dedup_by(|later, first| later.names == first.names);

        let first = puts.first()?;
        let mut content = Content {
            docs: Docs::default(),
            place: first.place.clone(),
            body: Ok(Composite::Object(Arc::default())),
            rules: Vec::new(),
            warnings: Vec::new(),
        };
        let mut variants: Vec<(Variant, Vec<Rule>)> = Vec::new();
        for put in &puts {
            match self.bodies(put, &mut content) {
                Ok(bodies) => variants.extend(bodies),
                Err(error) => content.body = Err(error),
            }
        }
        let objects = variants.iter().filter_map(|(it, rules)| match &it.ty {
            Type::Inline(Composite::Object(object)) => Some((&**object, rules.clone())),
            _ => None,
        });
        content.rules = common(&objects.collect::<Vec<_>>());
        let variants: Vec<Variant> = variants.into_iter().map(|(it, _)| it).collect();
        content.body = content.body.map(|empty| match &variants[..] {
            [] => empty,
            [
                Variant {
                    ty: Type::Inline(only),
                    ..
                },
            ] => only.clone(),
            _ => Composite::Union(Arc::new(Union { variants })),
        });
        Some(Resource {
            name: first.name.clone(),
            scopes,
            read_only: false,
            content,
        })
    }

    /// The objects that `put` accepts, each with its `name` and its rules.
    fn bodies(&mut self, put: &Put, content: &mut Content) -> Result<Vec<(Variant, Vec<Rule>)>> {
        let schemas = put.schemas.clone()?;
        let response = self.body(schemas.response.as_ref(), content)?;
        let request = self.body(schemas.request.as_ref(), content)?;
        let request = request.unwrap_or_else(|| Composite::Object(Arc::default()));
        let fixed_name = match put.names.join(" or ") {
            names if names.is_empty() => "named".to_owned(),
            names => names,
        };
        let variants = match request {
            Composite::Union(union) => union.variants.clone(),
            other => vec![Variant {
                label: fixed_name,
                ty: Type::Inline(other),
                description: String::new(),
            }],
        };
        let mut objects = Vec::new();
        for mut variant in variants {
            let Some(mut body @ Composite::Object(_)) = self.unfold(&variant.ty)? else {
                continue;
            };
            let returned = match &response {
                Some(Composite::Union(union)) => {
                    let same = union.variants.iter().find(|it| it.label == variant.label);
                    same.map_or(Ok(None), |same| self.unfold(&same.ty))?
                }
                other => other.clone(),
            };
            if let Some(returned) = returned {
                body = self.merger.merge(&body, &returned, self.models);
            }
            if let Composite::Object(object) = &mut body {
                let fields = &mut Arc::make_mut(object).fields;
                let is_tag = |field: &Field| matches!(field.presence, Presence::Constant(_));
                fields.retain(|field| field.name != "name" || is_tag(field));
                fields.push(name(put));
                fields.sort_by_key(|field| field.name == "properties");
            }
            let model = match &variant.ty {
                Type::Named(key) => self.models.get(key),
                _ => (schemas.request.as_ref()).and_then(|place| self.models.get(&key(place))),
            };
            let stated = model.into_iter().flat_map(|it| &it.content.rules);
            let stated = stated.filter(|rule| !rule.is_within("/name"));
            let rules = put.name_rules.iter().chain(stated).cloned().collect();
            variant.ty = Type::Inline(body);
            objects.push((variant, rules));
        }
        Ok(objects)
    }

    /// The body of the schema at `place`, unless it is text, a list or anything at all.
    fn body(&self, place: Option<&Place>, content: &mut Content) -> Result<Option<Composite>> {
        let key = place.map(key);
        let Some(model) = key.and_then(|key| self.models.get(&key)) else {
            return Ok(None);
        };
        if content.docs.description.is_empty() {
            content.docs = model.content.docs.clone();
        }
        for warning in &model.content.warnings {
            if !content.warnings.contains(warning) {
                content.warnings.push(warning.clone());
            }
        }
        let is_object = |variant: &Variant| matches!(variant.ty, Type::Named(_) | Type::Inline(_));
        Ok(Some(model.content.body.clone()?).filter(|body| match body {
            Composite::Object(_) => true,
            Composite::Union(union) => union.variants.iter().all(is_object),
            Composite::Enum(_) => false,
        }))
    }

    fn unfold(&self, ty: &Type) -> Result<Option<Composite>> {
        match ty {
            Type::Inline(body) => Ok(Some(body.clone())),
            Type::Named(key) => self
                .models
                .get(key)
                .map(|it| it.content.body.clone())
                .transpose(),
            _ => Ok(None),
        }
    }
}

fn name(put: &Put) -> Field {
    if put.names.is_empty() {
        return Field::new("name", Type::String);
    }
    let mut values: Vec<EnumValue> = Vec::new();
    for name in &put.names {
        if values.iter().all(|known| known.value != *name) {
            values.push(EnumValue {
                value: name.clone(),
                description: String::new(),
            });
        }
    }
    let open = put.takes_other_names;
    let choice = Composite::Enum(Arc::new(Enum { values, open }));
    Field::new("name", Type::Inline(choice))
}
