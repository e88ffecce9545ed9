//! An object's fields, its other keys, and the checks on which fields are present.

use std::collections::{BTreeMap, HashSet};
use std::slice;

use super::classify::{Category, EMBEDDED_RESOURCE};
use super::lower::Lowering;
use super::merged::MergedSchema;
use super::node::{Node, Rest};
use crate::error::{Place, Result};
use crate::model::{Choice, Composite, Family, Field, Object, Presence, Type};

/// The schemas of each property. A value satisfies all the schemas of an inner list (from `allOf`),
/// for at least one of those lists (from the branches of a `oneOf`).
type Properties = BTreeMap<String, Vec<Vec<Place>>>;

impl Lowering<'_> {
    pub(super) fn object(&mut self, schema: &MergedSchema) -> Result<Object> {
        let required: HashSet<&String> = schema.required().collect();
        let mut properties = self.occasional_properties(schema)?;
        let mut declared = schema.properties();
        if self.family == Family::Azure {
            // Azure's `allOf` is inheritance: a property that is declared again replaces the base's.
            declared.values_mut().for_each(|places| places.truncate(1));
        }
        let declared = declared.into_iter();
        properties.extend(declared.map(|(name, places)| (name, vec![places])));
        let mut fields = Vec::new();
        for (name, options) in &properties {
            fields.extend(self.field(name, options, required.contains(name))?);
        }
        if schema.flag(EMBEDDED_RESOURCE) {
            self.add_resource_fields(&mut fields);
        }
        let additional = self.other_values(schema, false)?;
        if self.family == Family::JsonSchema && additional.is_none() {
            // Without a field of its own, a key that is only required could never be set.
            let unlisted = required.iter().filter(|it| !properties.contains_key(**it));
            fields.extend(unlisted.map(|name| Field {
                presence: Presence::Required,
                nullable: true,
                ..Field::new(*name, Type::Dynamic)
            }));
            fields.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Ok(Object {
            choices: self.choices(schema, &fields)?,
            additional,
            fields,
        })
    }

    /// `None` for a property that must be absent.
    fn field(
        &mut self,
        name: &str,
        options: &[Vec<Place>],
        required: bool,
    ) -> Result<Option<Field>> {
        let classified = self.classify_any(options)?;
        let is_false = |place: &Place| self.documents.get(place).is_some_and(|it| it == false);
        if options.iter().all(|places| places.iter().any(is_false)) {
            return Ok(None);
        }
        let schema = self.merge(options.first().map_or(&[], Vec::as_slice))?;
        let mut field = Field::new(name, Type::String);
        field.docs = self.docs(&schema);
        if let Category::Enum(choice) = &classified.category
            && let [only] = choice.values.as_slice()
            && self.family == Family::JsonSchema
            && required
            && !choice.open
            && !classified.nullable
        {
            field.presence = Presence::Constant(only.value.clone());
            return Ok(Some(field));
        }
        field.ty = self.lower(&classified)?;
        field.nullable = classified.nullable;
        field.sensitive = schema.format() == Some("password");
        // The API server fills in a CRD's defaults before it looks for required fields.
        let is_defaulted = self.family == Family::Kubernetes && field.docs.default.is_some();
        if self.family == Family::Azure && schema.any(|node| node.data.read_only) {
            field.presence = Presence::Output;
        } else if required && !is_defaulted {
            field.presence = Presence::Required;
        }
        if self.family == Family::Azure {
            super::azure::refine_field(&schema, &mut field);
        }
        if let (Type::List(_), [_]) = (&field.ty, options) {
            let limit = |count: Option<usize>| count.and_then(|n| u32::try_from(n).ok());
            field.min_items = schema.find(|node| limit(node.keywords.min_items));
            field.max_items = schema.find(|node| limit(node.keywords.max_items));
        }
        Ok(Some(field))
    }

    /// The properties that only a branch of a `oneOf`, `anyOf` or condition declares.
    pub(super) fn occasional_properties(&mut self, schema: &MergedSchema) -> Result<Properties> {
        let mut properties = Properties::new();
        for branch in self.branches(schema)? {
            for (name, places) in branch.properties() {
                properties.entry(name).or_default().push(places);
            }
        }
        Ok(properties)
    }

    /// An embedded resource has these three, whether or not its schema lists them.
    fn add_resource_fields(&self, fields: &mut Vec<Field>) {
        let implied = [
            ("apiVersion", Type::String, Presence::Required),
            ("kind", Type::String, Presence::Required),
            ("metadata", self.names.object_meta(), Presence::Optional),
        ];
        for (index, (name, ty, presence)) in implied.into_iter().enumerate() {
            let mut field = match fields.iter().position(|field| field.name == name) {
                Some(listed) => fields.remove(listed),
                None => Field {
                    presence,
                    ..Field::new(name, Type::String)
                },
            };
            if name == "metadata" {
                field.ty = ty;
            }
            fields.insert(index, field);
        }
    }

    fn choices(&mut self, schema: &MergedSchema, fields: &[Field]) -> Result<Vec<Choice>> {
        // A field that the server may fill in is not missing when it is unset.
        let can_be_checked = |name: &String| {
            let mut fields = fields.iter();
            fields.any(|field| field.name == *name && field.docs.default.is_none())
        };
        let mut choices = Vec::new();
        for (_, alternatives) in &schema.undecided {
            let mut choice = Choice {
                groups: Vec::new(),
                exclusive: alternatives.exclusive,
            };
            for branch in &alternatives.branches {
                let branch = self.merge(slice::from_ref(branch))?;
                // Branches that also test values can differ where the same fields are present.
                choice.exclusive &= branch.nodes.iter().all(|node| node.only_requires);
                let group: Vec<String> = branch.required().cloned().collect();
                if !choice.groups.contains(&group) {
                    choice.groups.push(group);
                }
            }
            let mut groups = choice.groups.iter();
            if groups.all(|group| !group.is_empty() && group.iter().all(can_be_checked)) {
                choices.push(choice);
            }
        }
        Ok(choices)
    }

    /// The type of the keys that are not listed, where the schema invites any.
    pub(super) fn other_values(
        &mut self,
        schema: &MergedSchema,
        shared: bool,
    ) -> Result<Option<Type>> {
        let patterns = schema.nodes.iter().flat_map(|node| node.patterns.values());
        let mut options: Vec<Vec<Place>> = patterns.map(|place| vec![place.clone()]).collect();
        let rest = schema
            .nodes
            .iter()
            .filter_map(|node| match &node.other_properties {
                Rest::Schema(place) => Some(place.clone()),
                _ => None,
            });
        let rest: Vec<Place> = rest.collect();
        let is_closed = schema.any(|node| node.other_properties == Rest::Forbidden);
        if !is_closed && !rest.is_empty() {
            options.push(rest);
        } else if options.is_empty() {
            let invites = |node: &Node| {
                matches!(node.other_properties, Rest::Schema(_)) || !node.patterns.is_empty()
            };
            let is_open = schema.flag("x-kubernetes-preserve-unknown-fields")
                || !is_closed && self.branches(schema)?.iter().any(|it| it.any(invites));
            return Ok(is_open.then_some(Type::Dynamic));
        } else if !is_closed && schema.any(|node| !node.properties.is_empty()) {
            // Keys that match no pattern may hold anything, and share the one map.
            return Ok(Some(Type::Dynamic));
        }
        self.element(&options, shared).map(Some)
    }
}

/// Words for an anonymous object in a union: its tag, its title, or the few fields that mark it.
pub(super) fn label(ty: &Type, title: Option<String>) -> Option<String> {
    let Type::Inline(Composite::Object(object)) = ty else {
        return None;
    };
    let tag = object
        .fields
        .iter()
        .find_map(|field| match (&field.presence, &field.ty) {
            (Presence::Constant(tag), _) => Some(tag.clone()),
            (_, Type::Inline(Composite::Enum(choice))) if choice.values.len() == 1 => {
                Some(choice.values[0].value.clone())
            }
            _ => None,
        });
    let marks = object.fields.iter();
    let marks = marks.filter(|it| it.presence == Presence::Required || object.fields.len() == 1);
    let marks: Vec<&str> = marks.map(|field| field.name.as_str()).collect();
    let marks = (1..=3).contains(&marks.len()).then(|| marks.join(" "));
    tag.or(title).or(marks)
}
