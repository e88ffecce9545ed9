//! Names for the definitions that resources use.
//!
//! A definition goes in the `models` module of its namespace and API version. Those with the same
//! name and the same structure become one. Where two different types are both called `Sku`, neither
//! goes there: each goes in a `models` module below the first resource, in alphabetical order, that
//! uses it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::catalog::{Content, NamedContent, Resource};
use super::names::{Spellings, TypeName, capitalised};
use super::walk::{element_mut, for_each_link, members_mut};
use crate::model::{Address, Composite, DefinitionId, Docs, Presence, Rule, Type};

pub(super) struct Named<'a> {
    pub kept: Vec<Kept<'a>>,
    /// From a reader's key to the final one.
    ids: HashMap<&'a str, DefinitionId>,
}

pub(super) struct Kept<'a> {
    pub id: DefinitionId,
    pub address: Address,
    pub content: &'a Content,
    /// Those that all the definitions have for which this one stands.
    pub rules: Vec<Rule>,
}

impl Named<'_> {
    /// `body`, referring to definitions by their final names.
    pub fn relink(&self, body: &Composite) -> Composite {
        let mut body = body.clone();
        for_each_link(&mut body, &mut |key| {
            if let Some(id) = self.ids.get(key.as_str()) {
                key.clone_from(id);
            }
        });
        body
    }
}

/// A definition, and the first resource that reaches it.
struct Use<'a> {
    key: &'a str,
    model: &'a NamedContent,
    user: &'a TypeName,
}

impl Use<'_> {
    /// Equal for the definitions that would get one Rust path.
    fn wanted_path(&self) -> (String, String) {
        let letters = self.model.name.chars().filter(|c| c.is_alphanumeric());
        let name = letters.flat_map(char::to_lowercase).collect();
        (self.user.group(), name)
    }
}

pub(super) fn name<'a>(
    resources: &[&'a Resource],
    models: &'a BTreeMap<String, NamedContent>,
    spellings: &Spellings,
) -> Named<'a> {
    let uses = reach(resources, models);
    let first_alike = first_alike(&uses);
    let distinct = || (0..uses.len()).filter(|&index| first_alike[index] == index);
    let mut structures_per_path = HashMap::new();
    for index in distinct() {
        *structures_per_path
            .entry(uses[index].wanted_path())
            .or_insert(0) += 1;
    }

    let mut named = Named {
        kept: Vec::new(),
        ids: HashMap::new(),
    };
    let mut seen_by_user = HashMap::new();
    let mut rules: Vec<_> = (uses.iter().map(|it| it.model.content.rules.clone())).collect();
    for (used, &first) in uses.iter().zip(&first_alike) {
        rules[first].retain(|rule| used.model.content.rules.contains(rule));
    }
    for index in distinct() {
        let used = &uses[index];
        let mut name = capitalised(&used.model.name);
        let mut id = used.user.provider.clone();
        let mut namespace = spellings.version_namespace(used.user);
        if structures_per_path[&used.wanted_path()] > 1 {
            namespace = spellings.namespace(used.user);
            id = format!("{id}.{}", used.user.segments.join("."));
            let seen = seen_by_user
                .entry((used.user.key(), used.wanted_path()))
                .or_insert(0);
            *seen += 1;
            if *seen > 1 {
                name = format!("{name}{seen}");
            }
        }
        namespace.push("models".to_owned());
        let id = format!("{id}.{name}@{}", used.user.api_version);
        named.ids.insert(used.key, id.clone());
        named.kept.push(Kept {
            id,
            address: Address {
                namespace,
                name,
                owns_namespace: false,
            },
            content: &used.model.content,
            rules: std::mem::take(&mut rules[index]),
        });
    }
    for (used, &first) in uses.iter().zip(&first_alike) {
        let id = named.ids[uses[first].key].clone();
        named.ids.insert(used.key, id);
    }
    named
}

fn reach<'a>(
    resources: &[&'a Resource],
    models: &'a BTreeMap<String, NamedContent>,
) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    let mut seen = BTreeSet::new();
    for resource in resources {
        let mut pending = links(&resource.content);
        while let Some(key) = pending.pop() {
            if let Some((key, model)) = models.get_key_value(key)
                && seen.insert(key)
            {
                pending.extend(links(&model.content));
                let user = &resource.name;
                uses.push(Use { key, model, user });
            }
        }
    }
    uses
}

/// For each use, the first one with the same name and, at every depth, the same structure.
///
/// Starts by taking all namesakes as alike and splits them until nothing changes, which settles
/// recursive types too.
fn first_alike(uses: &[Use<'_>]) -> Vec<usize> {
    let mut first = first_equal(uses.iter().map(Use::wanted_path));
    let contested: BTreeSet<usize> = (0..uses.len())
        .filter(|&index| first[index] != index)
        .flat_map(|index| [index, first[index]])
        .collect();
    let index_of: HashMap<&str, usize> = uses.iter().map(|used| used.key).zip(0..).collect();
    loop {
        let split = first_equal(uses.iter().enumerate().map(|(index, used)| {
            let outline = contested.contains(&index).then(|| {
                let mut body = used.model.content.body.clone()?;
                for_each_link(&mut body, &mut |key| {
                    if let Some(&target) = index_of.get(key.as_str()) {
                        *key = first[target].to_string();
                    }
                });
                reduce_to_structure(&mut body);
                Ok::<_, crate::error::Error>(body)
            });
            (first[index], outline)
        }));
        if split == first {
            return first;
        }
        first = split;
    }
}

fn first_equal<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut first = HashMap::new();
    let find = |(index, item)| *first.entry(item).or_insert(index);
    items.enumerate().map(find).collect()
}

/// Drops what does not reach the wire: descriptions and the order of fields.
fn reduce_to_structure(body: &mut Composite) {
    match body {
        Composite::Object(object) => {
            let fields = &mut Arc::make_mut(object).fields;
            fields.sort_by(|a, b| a.name.cmp(&b.name));
            for field in fields {
                field.docs = Docs::default();
                if matches!(field.presence, Presence::Constant(_)) {
                    field.ty = Type::String;
                }
            }
        }
        Composite::Enum(choice) => {
            for value in &mut Arc::make_mut(choice).values {
                value.description.clear();
            }
        }
        Composite::Union(union) => {
            for variant in &mut Arc::make_mut(union).variants {
                variant.description.clear();
            }
        }
    }
    for ty in members_mut(body) {
        if let Type::Inline(inner) = element_mut(ty) {
            reduce_to_structure(inner);
        }
    }
}

fn links(content: &Content) -> Vec<&str> {
    let mut found = Vec::new();
    let mut pending: Vec<&Composite> = content.body.iter().collect();
    while let Some(body) = pending.pop() {
        let members: Vec<&Type> = match body {
            Composite::Object(object) => {
                let fields = object.fields.iter().map(|field| &field.ty);
                fields.chain(&object.additional).collect()
            }
            Composite::Union(union) => union.variants.iter().map(|v| &v.ty).collect(),
            Composite::Enum(_) => Vec::new(),
        };
        for ty in members {
            match ty.element() {
                Type::Named(key) => found.push(key.as_str()),
                Type::Inline(inner) => pending.push(inner),
                _ => {}
            }
        }
    }
    found
}
