//! A model with the Rust path of every type in it, for code that talks about a generated crate:
//! the report of `diff`, and the programs that `convert` writes.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::layout::Layout;
use super::members::{Members, Nested, leaves};
use super::words::spell;
use crate::model::{
    Composite, Definition, DefinitionId, Family, Model, Presence, Type, references,
};

/// A model, with each definition's Rust name and what refers to it.
pub(crate) struct NamedModel<'m> {
    pub model: &'m Model,
    layout: Layout<'m>,
    /// The definitions that name each one.
    referrers: HashMap<&'m str, Vec<&'m str>>,
    /// The definitions that only read-only fields lead to, and so no configuration holds.
    outputs: HashSet<&'m str>,
}

/// A struct, enum or union, and where it is.
pub(crate) struct NamedType<'m> {
    pub composite: &'m Composite,
    pub members: Members<'m>,
    pub schema_path: String,
    pub rust_path: String,
    /// The Rust module of its anonymous types.
    module: String,
    /// The definition that it is, or is inside.
    pub definition: &'m str,
    pub is_anonymous: bool,
    /// A configuration can hold one.
    pub is_input: bool,
    pub has_builder: bool,
}

impl<'m> NamedModel<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut this = Self {
            model,
            layout: Layout::new(model),
            referrers: HashMap::new(),
            outputs: HashSet::new(),
        };
        for (id, body) in this.bodies() {
            let mut named = Vec::new();
            references(body, &mut named);
            for target in named {
                this.referrers.entry(target).or_default().push(id);
            }
        }

        this.outputs = this.referrers.keys().copied().collect();
        let mut pending: Vec<&DefinitionId> = (this.definitions())
            .filter(|(id, definition)| definition.role.is_some() || !this.outputs.contains(&***id))
            .map(|(id, _)| id)
            .collect();
        let mut seen = HashSet::new();
        while let Some(id) = pending.pop() {
            this.outputs.remove(id.as_str());
            if let Some(body) = this.body(id).filter(|_| seen.insert(id)) {
                input_references(body, &mut pending);
            }
        }
        this
    }

    /// Every definition but `Object`, the union of a Kubernetes crate's kinds, which adds nothing to them.
    pub fn definitions(&self) -> impl Iterator<Item = (&'m String, &'m Definition)> + use<'m> {
        let has_union = self.model.family == Family::Kubernetes;
        (self.model.definitions.iter()).filter(move |(id, _)| !(has_union && *id == "Object"))
    }

    fn bodies(&self) -> impl Iterator<Item = (&'m String, &'m Composite)> + use<'m> {
        (self.definitions()).filter_map(|(id, it)| Some((id, it.body.as_ref().ok()?)))
    }

    pub fn body(&self, id: &str) -> Option<&'m Composite> {
        self.model.definitions.get(id)?.body.as_ref().ok()
    }

    pub fn composite(&self, ty: &'m Type) -> Option<&'m Composite> {
        match ty {
            Type::Inline(composite) => Some(composite),
            Type::Named(id) => self.body(id),
            _ => None,
        }
    }

    pub fn rust_path(&self, id: &str) -> String {
        (self.layout.get(id).expect("every definition has a place")).path()
    }

    pub fn node(&self, id: &str) -> Option<NamedType<'m>> {
        let placed = self.layout.get(id)?;
        let module: Vec<String> = placed.module.iter().map(|name| spell(name)).collect();
        Some(NamedType {
            composite: self.body(id)?,
            members: self.layout.members(placed),
            schema_path: id.to_owned(),
            rust_path: placed.path(),
            module: module.join("::"),
            definition: placed.id,
            is_anonymous: false,
            is_input: !self.outputs.contains(id),
            has_builder: true,
        })
    }

    /// The resources, other than itself, that reach the definition `id`.
    pub fn users(&self, id: &'m str) -> BTreeSet<&'m str> {
        let mut seen = BTreeSet::from([id]);
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            let referrers = self.referrers.get(next).into_iter().flatten();
            pending.extend(referrers.filter(|referrer| seen.insert(referrer)));
        }
        let is_resource =
            |id: &str| (self.model.definitions.get(id)).is_some_and(|it| it.role.is_some());
        seen.retain(|user| *user != id && is_resource(user));
        seen
    }
}

impl<'m> NamedType<'m> {
    /// The anonymous type `nested`, which is in this one's field or variant `wire`.
    pub fn child(&self, wire: &str, nested: &Nested<'m>) -> Self {
        let in_module = |name: &str| match self.module.as_str() {
            "" => spell(name),
            module => format!("{module}::{}", spell(name)),
        };
        Self {
            composite: nested.composite,
            members: Members::of(nested.composite),
            schema_path: format!("{}.{wire}", self.schema_path),
            rust_path: in_module(&nested.name),
            module: in_module(&nested.module),
            definition: self.definition,
            is_anonymous: true,
            is_input: self.is_input && !nested.is_output,
            has_builder: self.has_builder && !nested.is_output,
        }
    }
}

/// Adds the definitions that `composite` names outside its read-only fields.
fn input_references<'m>(composite: &'m Composite, found: &mut Vec<&'m DefinitionId>) {
    let types: Vec<&Type> = match composite {
        Composite::Object(object) => (object.fields.iter())
            .filter(|field| field.presence != Presence::Output)
            .map(|field| &field.ty)
            .chain(&object.additional)
            .collect(),
        Composite::Union(union) => union.variants.iter().map(|variant| &variant.ty).collect(),
        Composite::Enum(_) => Vec::new(),
    };
    for ty in types.into_iter().flat_map(leaves) {
        match ty {
            Type::Named(id) => found.push(id),
            Type::Inline(inner) => input_references(inner, found),
            _ => {}
        }
    }
}
