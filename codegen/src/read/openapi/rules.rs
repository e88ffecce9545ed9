//! What a schema demands of a value beyond its type, as the model's rules.
//!
//! Only what holds for every value becomes a rule: a schema's own keywords, with those of its
//! `$ref`s and `allOf`s. The branches of a `oneOf`, an `anyOf` or a condition give none.

use std::collections::{BTreeMap, HashSet};
use std::slice;

use serde_json::Value;

use super::keywords::{self, Dialect, Shape};
use super::lower::{Lowering, MAX_DEPTH};
use super::merged::MergedSchema;
use super::node::{Kind, Node, Rest};
use crate::error::{Place, Result};
use crate::model::{
    Composite, Definition, DefinitionId, Family, Field, Presence, Rule, Test, Type, references,
};

type Definitions = BTreeMap<DefinitionId, Definition>;

/// Gives each definition the rules of its schema.
pub(super) fn lower(lowering: &mut Lowering<'_>, definitions: &mut Definitions) {
    let unsure = match lowering.family {
        Family::JsonSchema => in_overlapping_alternatives(definitions),
        _ => HashSet::new(),
    };
    let mut lowered = Vec::new();
    for (id, definition) in definitions.iter() {
        let mut walk = Walk {
            lowering,
            definitions,
            enclosing: Vec::new(),
            rules: Vec::new(),
        };
        if let (Ok(body), false) = (&definition.body, unsure.contains(id)) {
            walk.lowering.steps = 0;
            let ty = Type::Inline(body.clone());
            let places = slice::from_ref(&definition.place);
            // A schema that is broken in a part that its type does not need just has no rules.
            if walk.value(places, Some(&ty), &Spot::default()).is_err() {
                walk.rules.clear();
            }
        }
        lowered.push(walk.rules);
    }
    for (definition, rules) in definitions.values_mut().zip(lowered) {
        definition.rules = rules;
    }
}

/// The way from a definition to the schema in hand.
#[derive(Clone, Default)]
struct Spot {
    at: String,
    /// A rule further out judges this value as the server completes it: by CEL, or as a key.
    needs_defaults: bool,
    /// The value is a field whose table holds its limits on items already.
    counts_items: bool,
}

impl Spot {
    fn below(&self, at: String) -> Self {
        Self {
            at,
            needs_defaults: self.needs_defaults,
            counts_items: false,
        }
    }
}

struct Walk<'w, 'l> {
    lowering: &'w mut Lowering<'l>,
    definitions: &'w Definitions,
    /// The schemas that the walk is inside, since a list or a union may contain itself.
    enclosing: Vec<Vec<Place>>,
    rules: Vec<Rule>,
}

impl Walk<'_, '_> {
    /// Adds the rules for a value that satisfies all of `places`. `ty` is its type, where one
    /// type stands for just this schema.
    fn value(&mut self, places: &[Place], ty: Option<&Type>, spot: &Spot) -> Result<()> {
        if places.is_empty()
            || self.enclosing.len() >= MAX_DEPTH
            || self.enclosing.iter().any(|outer| outer == places)
        {
            return Ok(());
        }
        let schema = self.lowering.merge(places)?;
        let definitions = self.definitions;
        let named = match ty {
            Some(Type::Named(id)) => definitions.get(id),
            _ => None,
        };
        // A struct carries its own rules. A union or an enum cannot, so its users do.
        let carried = match named.filter(|it| matches!(it.body, Ok(Composite::Object(_)))) {
            Some(definition) => Some(self.lowering.merge(slice::from_ref(&definition.place))?),
            None => None,
        };
        let shape = shape(&schema, ty);
        let mut spot = spot.clone();
        let is_carried = |node: &Node| carried.iter().any(|it| it.any(|it| it.place == node.place));
        for node in schema.nodes.iter().filter(|node| !is_carried(node)) {
            self.keywords(node, shape, &mut spot);
        }
        if spot.needs_defaults {
            self.as_the_server_sees_it(&schema, &spot.at);
        }
        let may_be_carried = ty.is_none() && !schema.targets.is_empty();
        if carried.is_none() && !may_be_carried {
            self.enclosing.push(places.to_vec());
            match shape {
                Shape::List => self.items(&schema, ty, &spot)?,
                Shape::Object => self.properties(&schema, ty, &spot)?,
                Shape::Other => {}
            }
            self.enclosing.pop();
        }
        Ok(())
    }

    fn add(&mut self, rule: Rule) {
        // An `allOf` may repeat what its schema says, and only the latest rules are for this place.
        let mut here = self.rules.iter().rev().take_while(|it| it.at == rule.at);
        if !here.any(|other| *other == rule) {
            self.rules.push(rule);
        }
    }

    /// The schema as it is written, unless its dialect ignores its keywords.
    fn stated(&self, node: &Node) -> Option<&Value> {
        let documents = &self.lowering.documents;
        // Before the draft of 2019, whatever stands beside a `$ref` means nothing.
        let has_dated_draft = || {
            let root = documents.get(&Place::file(&node.place.file));
            let draft = root.and_then(|root| root["$schema"].as_str());
            draft.is_some_and(|draft| draft.contains("/draft/20"))
        };
        (documents.get(&node.place)).filter(|_| node.reference.is_none() || has_dated_draft())
    }

    fn dialect(&self) -> Dialect {
        match self.lowering.family {
            Family::Kubernetes => Dialect::Crd,
            Family::Azure => Dialect::Azure,
            _ => Dialect::JsonSchema,
        }
    }

    fn keywords(&mut self, node: &Node, shape: Shape, spot: &mut Spot) {
        let dialect = self.dialect();
        let stated = self.stated(node);
        let rules = stated.map(|schema| keywords::rules(schema, dialect, shape, &spot.at));
        for rule in rules.unwrap_or_default() {
            spot.needs_defaults |= matches!(rule.test, Test::Cel(_));
            // A CRD's are needed all the same, for objects that are included or patched.
            let is_counted = matches!(rule.test, Test::MinItems(_) | Test::MaxItems(_))
                && spot.counts_items
                && dialect != Dialect::Crd;
            if !is_counted {
                self.add(rule);
            }
        }
    }

    fn as_the_server_sees_it(&mut self, schema: &MergedSchema, at: &str) {
        if let Some(mut default) = schema.find(|node| node.data.default.clone()) {
            default.sort_all_objects();
            self.add(Rule::new(at, Test::Default(default)));
        }
        let name = match (schema.kinds.as_deref(), schema.format()) {
            (Some([Kind::Integer, Kind::Fraction]), _) => "double",
            (Some([Kind::String]), Some("byte")) => "bytes",
            (Some([Kind::String]), Some("duration")) => "duration",
            (Some([Kind::String]), Some("date" | "date-time")) => "timestamp",
            _ => return,
        };
        self.add(Rule::new(at, Test::CelType(name.to_owned())));
    }

    fn items(&mut self, schema: &MergedSchema, ty: Option<&Type>, spot: &Spot) -> Result<()> {
        if schema.any(|node| !node.leading_items.is_empty()) {
            return Ok(());
        }
        let item = match ty {
            Some(Type::List(item)) => Some(&**item),
            _ => None,
        };
        let places = rest(schema, |node| &node.other_items);
        self.value(&places, item, &spot.below(format!("{}/*", spot.at)))
    }

    fn properties(&mut self, schema: &MergedSchema, ty: Option<&Type>, spot: &Spot) -> Result<()> {
        let (fields, values): (&[Field], _) = match ty {
            Some(Type::Inline(Composite::Object(object))) => (&object.fields, None),
            Some(Type::Map(value)) => (&[], Some(&**value)),
            _ => (&[], None),
        };
        let mut properties = schema.properties();
        match self.dialect() {
            Dialect::Crd => self.required(schema, &properties, &spot.at)?,
            // Azure's `allOf` is inheritance: a property that is declared again replaces the base's.
            Dialect::Azure => properties.values_mut().for_each(|it| it.truncate(1)),
            Dialect::JsonSchema => self.key_names(schema, &spot.at)?,
        }
        for (name, places) in &properties {
            let field = fields.iter().find(|field| field.name == *name);
            if field.is_none_or(|it| matches!(it.presence, Presence::Required | Presence::Optional))
            {
                let spot = Spot {
                    needs_defaults: spot.needs_defaults || self.is_list_key(&spot.at, name),
                    counts_items: field.is_some_and(|it| it.min_items.or(it.max_items).is_some()),
                    ..spot.below(Rule::pointer(&spot.at, name))
                };
                self.value(places, field.map(|field| &field.ty), &spot)?;
            }
        }
        // A `*` is every key, so it cannot stand for just those that are not listed.
        if !properties.is_empty() {
            return Ok(());
        }
        let places = match only_pattern(schema) {
            Some((_, place)) => vec![place.clone()],
            None if schema.any(|node| !node.patterns.is_empty()) => Vec::new(),
            None => rest(schema, |node| &node.other_properties),
        };
        self.value(&places, values, &spot.below(format!("{}/*", spot.at)))
    }

    /// Whether the items at `at` are told apart by their field `name`.
    fn is_list_key(&self, at: &str, name: &str) -> bool {
        at.strip_suffix("/*").is_some_and(|list| {
            let around = self.rules.iter().rev().take_while(|it| it.is_within(list));
            around.filter(|rule| rule.at == list).any(
                |rule| matches!(&rule.test, Test::UniqueBy(keys) if keys.iter().any(|it| it == name)),
            )
        })
    }

    /// A builder sees to these, but an object may also be included, patched or read.
    fn required(
        &mut self,
        schema: &MergedSchema,
        properties: &BTreeMap<String, Vec<Place>>,
        at: &str,
    ) -> Result<()> {
        let mut names = Vec::new();
        for name in schema.required() {
            let places = properties.get(name).map_or(&[][..], Vec::as_slice);
            let property = self.lowering.merge(places)?;
            // The server fills in a default first, and a null that is allowed counts as set.
            if !property.any(|node| node.data.default.is_some() || node.data.nullable) {
                names.push(Rule::pointer("", name));
            }
        }
        names.sort();
        names.dedup();
        if !names.is_empty() {
            self.add(Rule::new(at, Test::Requires(names)));
        }
        Ok(())
    }

    fn key_names(&mut self, schema: &MergedSchema, at: &str) -> Result<()> {
        let mut rules = Vec::new();
        if let Some((pattern, _)) = only_pattern(schema) {
            rules.extend(keywords::ecma_pattern(pattern).map(|test| Rule::new(at, test)));
        }
        for node in &schema.nodes {
            if self
                .stated(node)
                .is_some_and(|it| it["propertyNames"].is_object())
            {
                let names = self.lowering.merge(&[node.place.child("propertyNames")])?;
                for stated in names.nodes.iter().filter_map(|node| self.stated(node)) {
                    rules.extend(keywords::rules(stated, self.dialect(), Shape::Other, at));
                }
            }
        }
        for rule in rules {
            self.add(Rule { keys: true, ..rule });
        }
        Ok(())
    }
}

fn shape(schema: &MergedSchema, ty: Option<&Type>) -> Shape {
    let allows = |kind| schema.kinds.as_ref().is_none_or(|it| it.contains(&kind));
    match (allows(Kind::Array), allows(Kind::Object), ty) {
        (true, false, _) | (true, _, Some(Type::List(_))) => Shape::List,
        (false, true, _) | (_, true, Some(Type::Map(_) | Type::Inline(Composite::Object(_)))) => {
            Shape::Object
        }
        _ => Shape::Other,
    }
}

fn rest(schema: &MergedSchema, which: fn(&Node) -> &Rest) -> Vec<Place> {
    let places = schema.nodes.iter().filter_map(|node| match which(node) {
        Rest::Schema(place) => Some(place.clone()),
        _ => None,
    });
    places.collect()
}

/// The pattern that every key must match, with the schema of the values.
fn only_pattern(schema: &MergedSchema) -> Option<(&String, &Place)> {
    let is_plain_map = !schema.any(|node| !node.properties.is_empty() || !node.all_of.is_empty())
        && schema.any(|node| node.patterns.len() == 1 && node.other_properties == Rest::Forbidden)
        && !schema.any(|node| !node.alternatives.is_empty() || !node.conditional.is_empty());
    let mut patterns = schema.nodes.iter().flat_map(|node| &node.patterns);
    let first = patterns.next();
    first.filter(|_| is_plain_map && patterns.next().is_none())
}

/// The definitions in unions of objects that no constant tells apart. A value that is typed as one
/// of those may be valid as another, so their rules do not have to hold.
fn in_overlapping_alternatives(definitions: &Definitions) -> HashSet<DefinitionId> {
    let mut pending = Vec::new();
    for body in definitions.values().flat_map(|it| &it.body) {
        overlapping(body, definitions, &mut pending);
    }
    let mut found = HashSet::new();
    while let Some(id) = pending.pop() {
        if found.insert(id.clone())
            && let Some(Ok(body)) = definitions.get(id).map(|it| &it.body)
        {
            references(body, &mut pending);
        }
    }
    found
}

fn overlapping<'a>(body: &'a Composite, all: &'a Definitions, found: &mut Vec<&'a DefinitionId>) {
    let is_untagged = |ty: &&Type| {
        let composite = match ty.element() {
            Type::Named(id) => all.get(id).and_then(|it| it.body.as_ref().ok()),
            Type::Inline(composite) => Some(composite),
            other => return *other == Type::Dynamic,
        };
        let is_tag = |field: &Field| matches!(field.presence, Presence::Constant(_));
        matches!(composite, Some(Composite::Object(object)) if !object.fields.iter().any(is_tag))
    };
    let members: Vec<&Type> = match body {
        Composite::Object(object) => {
            let fields = object.fields.iter().map(|field| &field.ty);
            fields.chain(&object.additional).collect()
        }
        Composite::Union(union) => union.variants.iter().map(|variant| &variant.ty).collect(),
        Composite::Enum(_) => Vec::new(),
    };
    let untagged = members.iter().copied().filter(is_untagged);
    let lists = untagged
        .clone()
        .filter(|ty| matches!(ty, Type::List(_)))
        .count();
    if matches!(body, Composite::Union(_)) && (lists > 1 || untagged.count() - lists > 1) {
        return references(body, found);
    }
    for member in members {
        if let Type::Inline(inner) = member.element() {
            overlapping(inner, all, found);
        }
    }
}
