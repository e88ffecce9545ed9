//! Everything that one value must satisfy: a schema merged with its `$ref`s and `allOf`s.
//!
//! `{"description": "…", "allOf": [{"$ref": "#/$defs/Base"}, {"required": ["id"]}]}` merges into four
//! nodes: the schema itself, the `$ref`, `Base`, and the part that requires `id`.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

use super::lower::{Lowering, MAX_DEPTH};
use super::node::{Alternatives, Kind, Node};
use crate::error::{Error, Place, Result};
use crate::model::Type;

#[derive(Clone, Debug, Default)]
pub(super) struct MergedSchema {
    /// The schema that was asked about.
    pub place: Place,
    /// Outermost first, so that a description beside a `$ref` comes before its target's.
    pub nodes: Vec<Rc<Node>>,
    /// The kinds that every node allows; `None` where none names any.
    pub kinds: Option<Vec<Kind>>,
    /// Each `oneOf` and `anyOf` of which no branch is merged in yet, with the index of its node.
    pub undecided: Vec<(usize, Alternatives)>,
    /// The targets of `$ref`s, innermost first, each with the nodes that it brought.
    pub targets: Vec<(Place, Range<usize>)>,
    /// The type that the reader puts in the place of one of the targets, such as `Quantity`.
    pub known: Option<Type>,
    /// A reference that leads to the network.
    pub remote: Option<String>,
}

impl MergedSchema {
    /// The first answer that a node has to `question`.
    pub fn find<'a, T>(&'a self, question: impl Fn(&'a Node) -> Option<T>) -> Option<T> {
        self.nodes.iter().find_map(|node| question(node))
    }

    pub fn any(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.nodes.iter().any(|node| test(node))
    }

    pub fn flag(&self, extension: &str) -> bool {
        self.any(|node| node.flag(extension))
    }

    pub fn format(&self) -> Option<&str> {
        self.find(|node| node.keywords.format.as_deref())
    }

    /// The values that every `enum` allows, if there is one.
    pub fn enumeration(&self) -> Option<Vec<&Value>> {
        let lists = self.nodes.iter().map(|node| &node.keywords.enumeration);
        let mut lists = lists.filter(|values| !values.is_empty());
        let mut values: Vec<&Value> = lists.next()?.iter().collect();
        for list in lists {
            values.retain(|value| list.contains(value));
        }
        Some(values)
    }

    /// Each property, with all the schemas that it must satisfy.
    pub fn properties(&self) -> BTreeMap<String, Vec<Place>> {
        let mut properties = BTreeMap::<_, Vec<_>>::new();
        for (name, place) in self.nodes.iter().flat_map(|node| &node.properties) {
            let places = properties.entry(name.clone()).or_default();
            places.push(place.clone());
        }
        properties
    }

    pub fn required(&self) -> impl Iterator<Item = &String> {
        self.nodes.iter().flat_map(|node| &node.keywords.required)
    }

    /// The definition that this schema only names, if there is one. `{"$ref": "#/$defs/Port",
    /// "description": "…", "minimum": 1}` is still a `Port`, but with `properties` beside the `$ref`
    /// it is a type of its own.
    pub fn target(&self, all_of_is_inheritance: bool) -> Option<&Place> {
        let holds_all = |range: &Range<usize>, test: fn(&Node) -> bool| {
            let mut nodes = self.nodes.iter().enumerate();
            nodes.all(|(index, node)| range.contains(&index) || !test(node))
        };
        let mut candidates = self.targets.iter().filter(|(_, range)| {
            holds_all(range, Node::describes_content)
                && self.undecided.iter().all(|(node, _)| range.contains(node))
        });
        if all_of_is_inheritance {
            // Azure's `allOf` is inheritance: a subtype that adds nothing is still a type of its own.
            let is_alias = |at: usize| self.nodes.get(at).is_none_or(|it| it.reference.is_some());
            let outermost = candidates
                .clone()
                .rfind(|(_, range)| !is_alias(range.start));
            return outermost.or(candidates.next()).map(|(place, _)| place);
        }
        let exact = candidates
            .clone()
            .find(|(_, range)| holds_all(range, |node| !node.keywords.required.is_empty()));
        exact.or(candidates.next_back()).map(|(place, _)| place)
    }

    fn push(&mut self, node: Rc<Node>) {
        if let Some(allowed) = &node.kinds {
            let kinds = self.kinds.get_or_insert_with(|| allowed.clone());
            kinds.retain(|kind| allowed.contains(kind));
        }
        let index = self.nodes.len();
        let alternatives = node.alternatives.iter().cloned();
        self.undecided.extend(alternatives.map(|one| (index, one)));
        self.nodes.push(node);
    }
}

impl Lowering<'_> {
    /// Merges the schemas at `places`, all of which a value must satisfy.
    pub(super) fn merge(&mut self, places: &[Place]) -> Result<MergedSchema> {
        let mut schema = MergedSchema {
            place: places.first().cloned().unwrap_or_default(),
            ..MergedSchema::default()
        };
        for place in places {
            self.gather(&mut schema, place, &mut Vec::new())?;
        }
        Ok(schema)
    }

    /// Adds the schema at `place` to `schema`. `trail` holds the schemas that led here.
    pub(super) fn gather(
        &mut self,
        schema: &mut MergedSchema,
        place: &Place,
        trail: &mut Vec<Place>,
    ) -> Result<()> {
        self.spend(place)?;
        if trail.contains(place) {
            return Err(Error::at(
                place.clone(),
                "this schema is defined as itself, through a cycle of `$ref`s",
            )
            .help("a schema may refer to itself only from a property or an item"));
        }
        if trail.len() >= MAX_DEPTH {
            return Err(Self::too_deep(place));
        }
        if schema.any(|node| node.place == *place) {
            return Ok(());
        }
        let node = self.node(place)?;
        schema.push(node.clone());
        trail.push(place.clone());
        if let Some(reference) = &node.reference {
            match self.documents.resolve(place, reference)? {
                None => schema.remote = Some(reference.clone()),
                Some(target) => match self.names.known_type(&target) {
                    Some(known) => schema.known = Some(known),
                    None => {
                        let start = schema.nodes.len();
                        self.gather(schema, &target, trail)?;
                        schema.targets.push((target, start..schema.nodes.len()));
                    }
                },
            }
        }
        for part in &node.all_of {
            self.gather(schema, part, trail)?;
        }
        trail.pop();
        Ok(())
    }

    /// The schemas that apply to only some values of `schema`, at any depth.
    pub(super) fn branches(&mut self, schema: &MergedSchema) -> Result<Vec<MergedSchema>> {
        let places_in = |schema: &MergedSchema| -> Vec<Place> {
            let alternatives = schema.undecided.iter().flat_map(|(_, it)| &it.branches);
            let conditional = schema.nodes.iter().flat_map(|node| &node.conditional);
            alternatives.chain(conditional).cloned().collect()
        };
        let mut pending = VecDeque::from(places_in(schema));
        let mut seen = HashSet::new();
        let mut branches = Vec::new();
        while let Some(place) = pending.pop_front() {
            if seen.insert(place.clone()) {
                let branch = self.merge(&[place])?;
                pending.extend(places_in(&branch));
                branches.push(branch);
            }
        }
        Ok(branches)
    }

    fn node(&mut self, place: &Place) -> Result<Rc<Node>> {
        if let Some(node) = self.nodes.get(place) {
            return Ok(node.clone());
        }
        let value = self.documents.get(place);
        let value = value.ok_or_else(|| Error::at(place.clone(), "there is no schema here"))?;
        let node = Rc::new(Node::parse(value, place)?);
        self.nodes.insert(place.clone(), node.clone());
        Ok(node)
    }
}
