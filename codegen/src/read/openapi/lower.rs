//! Schemas as the model's types and definitions.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::mem::{discriminant, take};
use std::rc::Rc;
use std::slice;
use std::sync::Arc;

use super::classify::{Category, Classified};
use super::merged::MergedSchema;
use super::node::{Node, Rest};
use super::{Documents, Name, Names, object, rules};
use crate::error::{Error, Place, Result};
use crate::model::{Composite, Definition, DefinitionId, Docs, Family, Type, Union, Variant};

/// How deep types may nest in one definition, and how long a chain of `$ref`s may be.
pub(super) const MAX_DEPTH: usize = 64;

/// How many schemas one definition may expand to. The largest CRDs have about 5,000.
const MAX_STEPS: usize = 200_000;

/// The longest tuple that the runtime has.
const MAX_TUPLE: usize = 8;

/// Lowers the schemas of a set of documents.
///
/// The family sets the rules that differ: only Azure's `readOnly` makes an output, and only plain
/// JSON Schema ignores string formats and makes constants of required fields with one value.
pub(crate) struct Lowering<'a> {
    pub documents: Documents,
    pub(super) family: Family,
    pub(super) names: &'a dyn Names,
    pub(super) nodes: HashMap<Place, Rc<Node>>,
    queue: VecDeque<(Place, Name)>,
    queued: HashSet<DefinitionId>,
    /// Targets that take the name of a definition that is only a `$ref` to them. If `config.json` is
    /// `{"$ref": "#/$defs/Root"}`, then `Root` is called `Config` everywhere.
    renamed: HashMap<Place, Name>,
    // The rest is about the definition in hand.
    warnings: Vec<Error>,
    /// The schemas of each type that is being built, outermost first.
    enclosing: Vec<Vec<Place>>,
    pub(super) steps: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(family: Family, documents: Documents, names: &'a dyn Names) -> Self {
        Self {
            documents,
            family,
            names,
            nodes: HashMap::new(),
            queue: VecDeque::new(),
            queued: HashSet::new(),
            renamed: HashMap::new(),
            warnings: Vec::new(),
            enclosing: Vec::new(),
            steps: 0,
        }
    }

    /// Makes a definition of the schema at `place`, whatever it is: a list, map or scalar becomes
    /// a union of one variant. If it is only a `$ref`, its target takes the name too, except in
    /// Azure's specs, where the target is its base.
    pub fn define(&mut self, place: &Place, name: Name) {
        self.steps = 0;
        if let Ok(Classified {
            target: Some(target),
            ..
        }) = self.classify(slice::from_ref(place))
            && self.family != Family::Azure
            && self
                .names
                .name(&target)
                .is_none_or(|own| own.role.is_none())
        {
            self.renamed.entry(target).or_insert_with(|| name.clone());
        }
        self.enqueue(place, name);
    }

    /// Makes a definition of the schema at `place` if a `$ref` to it would, or if it is broken.
    pub fn offer(&mut self, place: &Place) {
        self.steps = 0;
        let is_inlined = self.names.known_type(place).is_some()
            || self.renamed.contains_key(place)
            || (self.classify(slice::from_ref(place)))
                .is_ok_and(|it| !it.category.is_composite() || it.target.is_some());
        if !is_inlined && let Some(name) = self.names.name(place) {
            self.enqueue(place, name);
        }
    }

    /// The definitions that were asked for, and all that they reach.
    pub fn finish(mut self) -> BTreeMap<DefinitionId, Definition> {
        let mut definitions = BTreeMap::new();
        while let Some((place, name)) = self.queue.pop_front() {
            self.steps = 0;
            self.enclosing.clear();
            let schema = self.merge(slice::from_ref(&place));
            let docs = schema.map_or_else(|_| Docs::default(), |it| self.docs(&it));
            let definition = Definition {
                address: name.address,
                service: name.service,
                role: name.role,
                docs: Docs {
                    default: None,
                    ..docs
                },
                body: self.body(&place),
                rules: Vec::new(),
                warnings: take(&mut self.warnings),
                place,
            };
            definitions.insert(name.id, definition);
        }
        rules::lower(&mut self, &mut definitions);
        definitions
    }

    fn enqueue(&mut self, place: &Place, name: Name) {
        if self.queued.insert(name.id.clone()) {
            self.queue.push_back((place.clone(), name));
        }
    }

    fn body(&mut self, place: &Place) -> Result<Composite> {
        let classified = self.classify(slice::from_ref(place))?;
        let types = match self.build(&classified)? {
            Type::Inline(composite) => return Ok(composite),
            Type::Dynamic => vec![
                Type::Bool,
                Type::Number,
                Type::String,
                Type::List(Box::new(Type::Dynamic)),
                Type::Map(Box::new(Type::Dynamic)),
            ],
            other => vec![other],
        };
        let variants = types.into_iter().map(|ty| Variant {
            label: word_for(&ty).to_owned(),
            ty,
            description: String::new(),
        });
        Ok(Composite::Union(Arc::new(Union {
            variants: variants.collect(),
        })))
    }

    /// The type where `classified` is used: a definition if it is one, or else built in place.
    pub(super) fn lower(&mut self, classified: &Classified) -> Result<Type> {
        match self.definition_for(classified)? {
            Some(name) => Ok(Type::Named(name.id)),
            None => self.build(classified),
        }
    }

    fn definition_for(&mut self, classified: &Classified) -> Result<Option<Name>> {
        let (Some(target), true) = (&classified.target, classified.category.is_composite()) else {
            return Ok(None);
        };
        let name = self.renamed.get(target).cloned();
        let Some(name) = name.or_else(|| self.names.name(target)) else {
            return Ok(None);
        };
        // A `type` beside the `$ref` can pick one variant out of a union.
        let whole = self.classify(slice::from_ref(target))?;
        if discriminant(&whole.category) != discriminant(&classified.category) {
            return Ok(None);
        }
        self.enqueue(target, name.clone());
        Ok(Some(name))
    }

    fn build(&mut self, classified: &Classified) -> Result<Type> {
        let schema = &classified.schema;
        match &classified.category {
            Category::Plain(ty) => Ok(ty.clone()),
            Category::Loose(ty, reason) => {
                self.warn(&schema.place, reason);
                Ok(ty.clone())
            }
            Category::Nothing => {
                let reason = "no value but null can fit, so this is left untyped";
                self.warn(&schema.place, reason);
                Ok(Type::Dynamic)
            }
            Category::Enum(choice) => Ok(Type::Inline(Composite::Enum(Arc::new(choice.clone())))),
            Category::Union(members) => self.union(members),
            Category::Array => self.nested(schema, |this| this.array(classified)),
            Category::Map => self.nested(schema, |this| {
                let values = this.other_values(schema, classified.target.is_some())?;
                Ok(Type::Map(Box::new(values.unwrap_or(Type::Dynamic))))
            }),
            Category::Object => self.nested(schema, |this| {
                let object = this.object(schema)?;
                Ok(Type::Inline(Composite::Object(Arc::new(object))))
            }),
        }
    }

    /// Builds a type that has parts, unless it is a part of itself.
    fn nested(
        &mut self,
        schema: &MergedSchema,
        build: impl FnOnce(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let places: Vec<Place> = schema.nodes.iter().map(|node| node.place.clone()).collect();
        if self.enclosing.contains(&places) {
            let reason = "this contains itself with no named object between, so it is left untyped";
            self.warn(&schema.place, reason);
            return Ok(Type::Dynamic);
        }
        if self.enclosing.len() >= MAX_DEPTH {
            return Err(Self::too_deep(&schema.place));
        }
        self.enclosing.push(places);
        let ty = build(self);
        self.enclosing.pop();
        ty
    }

    fn array(&mut self, classified: &Classified) -> Result<Type> {
        let schema = &classified.schema;
        let shared = classified.target.is_some();
        if schema.enumeration().is_some() {
            self.warn(&schema.place, "an `enum` on an array is not checked");
        }
        let rest = schema
            .nodes
            .iter()
            .filter_map(|node| match &node.other_items {
                Rest::Schema(place) => Some(place.clone()),
                _ => None,
            });
        let rest: Vec<Place> = rest.collect();
        let leading = schema.find(|node| Some(&node.leading_items).filter(|all| !all.is_empty()));
        let leading = leading.map_or(&[][..], Vec::as_slice);
        let mut options: Vec<Vec<Place>> = leading.iter().map(|one| vec![one.clone()]).collect();
        let ends = schema.any(|node| {
            node.other_items == Rest::Forbidden
                || node.keywords.max_items.is_some_and(|n| n <= leading.len())
        });
        let has_all = schema.any(|node| node.keywords.min_items >= Some(leading.len()));
        if ends && has_all && (2..=MAX_TUPLE).contains(&leading.len()) {
            let items = options.chunks(1).map(|item| self.element(item, shared));
            return items.collect::<Result<_>>().map(Type::Tuple);
        }
        if leading.is_empty() || !ends {
            options.push(rest);
        }
        if options.len() > 1 && options.last().is_some_and(Vec::is_empty) {
            let reason = "any items may follow those listed, so the items are left untyped";
            self.warn(&schema.place, reason);
            return Ok(Type::List(Box::new(Type::Dynamic)));
        }
        Ok(Type::List(Box::new(self.element(&options, shared)?)))
    }

    /// The type of the items of a list or map. It is `shared` if `$ref`s point to it. A list gets no
    /// definition, so its items then get one: they may contain the list again, as in a tree.
    pub(super) fn element(&mut self, options: &[Vec<Place>], shared: bool) -> Result<Type> {
        let mut classified = self.classify_any(options)?;
        if let (true, None, [only]) = (shared, &classified.target, options)
            && let [place] = only.as_slice()
        {
            classified.target = Some(place.clone());
        }
        self.lower(&classified)
    }

    fn union(&mut self, members: &[Classified]) -> Result<Type> {
        let mut variants: Vec<Variant> = Vec::new();
        for member in members {
            let (ty, name) = match self.definition_for(member)? {
                Some(name) => (Type::Named(name.id), Some(name.address.name)),
                None => (self.build(member)?, None),
            };
            if ty == Type::Dynamic {
                return Ok(ty);
            }
            if variants.iter().any(|variant| variant.ty == ty) {
                continue;
            }
            let own = member.schema.nodes.iter();
            let mut own = own.skip_while(|node| node.place != member.schema.place);
            let own = own.next().filter(|node| {
                members
                    .iter()
                    .filter(|it| it.schema.place == node.place)
                    .count()
                    == 1
            });
            let title = own.and_then(|node| node.data.title.clone());
            let description = own.and_then(|node| node.data.description.clone());
            variants.push(Variant {
                label: name
                    .or_else(|| object::label(&ty, title))
                    .unwrap_or_else(|| word_for(&ty).to_owned()),
                description: description.unwrap_or_default(),
                ty,
            });
        }
        if let [only] = variants.as_slice() {
            return Ok(only.ty.clone());
        }
        distinguish(&mut variants);
        Ok(Type::Inline(Composite::Union(Arc::new(Union { variants }))))
    }

    pub(super) fn warn(&mut self, place: &Place, message: &str) {
        let warning = Error::at(place.clone(), message);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Counts one more schema against the limit.
    pub(super) fn spend(&mut self, place: &Place) -> Result<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            let message = format!("the type around this expands to over {MAX_STEPS} schemas");
            return Err(Error::at(place.clone(), message)
                .help("move its repeated parts into definitions, and use a bare `$ref` to each"));
        }
        Ok(())
    }

    pub(super) fn too_deep(place: &Place) -> Error {
        let message = format!("schemas are nested or chained over {MAX_DEPTH} deep here");
        Error::at(place.clone(), message).help("move the inner part into a definition of its own")
    }
}

fn word_for(ty: &Type) -> &'static str {
    match ty {
        Type::String | Type::Inline(Composite::Enum(_)) => "String",
        Type::Bool => "Bool",
        Type::Int32 | Type::Int64 => "Integer",
        Type::Number => "Number",
        Type::IntOrString => "IntOrString",
        Type::Quantity => "Quantity",
        Type::Bytes => "Bytes",
        Type::Time => "Time",
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => "List",
        Type::Map(_) => "Map",
        Type::Dynamic | Type::Inline(Composite::Union(_)) => "Value",
        Type::Named(_) | Type::ObjectMeta | Type::Inline(Composite::Object(_)) => "Object",
    }
}

/// Makes labels distinct: by the items' type where that tells them apart, or else by a number.
fn distinguish(variants: &mut [Variant]) {
    let labels: Vec<String> = variants.iter().map(|one| one.label.clone()).collect();
    let mut taken = HashSet::new();
    for variant in variants {
        if let Type::List(item) | Type::Map(item) = &variant.ty
            && labels.iter().filter(|it| **it == variant.label).count() > 1
        {
            variant.label = format!("{} {}", word_for(item), variant.label);
        }
        let stem = variant.label.clone();
        let mut number = 1;
        while !taken.insert(variant.label.clone()) {
            number += 1;
            variant.label = format!("{stem} {number}");
        }
    }
}
