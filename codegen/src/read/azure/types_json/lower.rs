//! From the nodes of one `types.json` to resources and named types.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;

use super::format::{Elements, Link, Node, Property};
use crate::error::{Error, Place, Result};
use crate::model::{
    Composite, Docs, Enum, EnumValue, Field, Object, Presence, Rule, Type, Union, Variant,
};
use crate::read::azure::catalog::{Catalog, Content, NamedContent, Resource};
use crate::read::azure::names::TypeName;
use crate::read::azure::rules::common;
use crate::read::azure::walk::set_constant;
use crate::read::openapi::{Dialect, Shape, keyword_rules};

/// How many lists and maps may lie directly inside each other. Real types have up to three.
const MAX_NESTING: usize = 32;

const OBJECT: &str = "ObjectType";
const DISCRIMINATED: &str = "DiscriminatedObjectType";

pub(super) fn lower(
    nodes: &[Node],
    file: Place,
    file_number: usize,
    catalog: &mut Catalog,
) -> Result<()> {
    let mut lowering = Lowering::new(nodes, file);
    let mut done = HashSet::new();
    for (index, node) in nodes.iter().enumerate() {
        if node.kind != "ResourceType" {
            continue;
        }
        let name = node.name.as_deref().and_then(TypeName::parse);
        let name = name.ok_or_else(|| {
            Error::at(
                lowering.place(index),
                "this resource type has no valid name",
            )
            .help("a name looks like `Microsoft.Storage/storageAccounts@2023-05-01`")
        })?;
        lowering.key_prefix = format!("{file_number} {}", name.group());
        catalog.add_resource(Resource {
            name,
            scopes: node.scopes(),
            read_only: node.is_read_only_resource(),
            content: lowering.content(index, |lowering| lowering.resource_body(index)),
        });
        while let Some((key, wanted)) = lowering.pending.pop() {
            if done.insert(key.clone()) {
                catalog.models.insert(key, lowering.named_content(wanted));
            }
        }
    }
    Ok(())
}

/// A named type that something refers to.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    Node(usize),
    Variant {
        union: usize,
        value: &'a str,
        node: usize,
    },
}

struct Lowering<'a> {
    nodes: &'a [Node],
    file: Place,
    key_prefix: String,
    pending: Vec<(String, Wanted<'a>)>,
    warnings: Vec<Error>,
    /// Those of the fields that have been lowered for the type in hand.
    rules: Vec<Rule>,
    union_names: HashSet<&'a str>,
    /// By a variant's name, its discriminator and value. A variant that is also used by itself is
    /// listed a second time, as a plain object.
    tags: HashMap<&'a str, (&'a str, &'a str)>,
    /// Those plain objects, by name. They are the fuller of the two.
    standalone: HashMap<&'a str, usize>,
}

impl<'a> Lowering<'a> {
    fn new(nodes: &'a [Node], file: Place) -> Self {
        let mut lowering = Self {
            nodes,
            file,
            key_prefix: String::new(),
            pending: Vec::new(),
            warnings: Vec::new(),
            rules: Vec::new(),
            union_names: HashSet::new(),
            tags: HashMap::new(),
            standalone: HashMap::new(),
        };
        let mut variants = HashSet::new();
        for union in nodes.iter().filter(|node| node.kind == DISCRIMINATED) {
            lowering.union_names.extend(union.name.as_deref());
            for (value, link) in union.variants() {
                if let Ok(variant) = lowering.follow(link, 0)
                    && let (Some(name), Some(tag)) = (&nodes[variant].name, &union.discriminator)
                {
                    lowering.tags.insert(name, (tag, value));
                    variants.insert(variant);
                }
            }
        }
        for (index, node) in nodes.iter().enumerate() {
            if let Some(name) = node.name.as_deref()
                && let Some((tag, _)) = lowering.tags.get(name)
                && node.kind == OBJECT
                && node.properties.contains_key(*tag)
                && !variants.contains(&index)
            {
                lowering.standalone.insert(name, index);
            }
        }
        lowering
    }

    fn place(&self, index: usize) -> Place {
        self.file.child(index)
    }

    /// The position of the node that `link`, in the node at `from`, refers to.
    fn follow(&self, link: &Link, from: usize) -> Result<usize> {
        let index = link.target.strip_prefix("#/").and_then(|n| n.parse().ok());
        index.filter(|&i| i < self.nodes.len()).ok_or_else(|| {
            Error::at(
                self.place(from),
                format!("`{}` refers to nothing in this file", link.target),
            )
            .help("get a complete copy of the file")
        })
    }

    fn required<T>(&self, index: usize, key: &str, value: Option<T>) -> Result<T> {
        let kind = &self.nodes[index].kind;
        value.ok_or_else(|| Error::at(self.place(index), format!("this {kind} has no `{key}`")))
    }

    fn content(
        &mut self,
        index: usize,
        body: impl FnOnce(&mut Self) -> Result<Composite>,
    ) -> Content {
        Content {
            docs: Docs::default(),
            place: self.place(index),
            body: body(self),
            rules: std::mem::take(&mut self.rules),
            warnings: std::mem::take(&mut self.warnings),
        }
    }

    fn resource_body(&mut self, resource: usize) -> Result<Composite> {
        let link = self.required(resource, "body", self.nodes[resource].body.as_ref())?;
        let index = self.follow(link, resource)?;
        if self.nodes[index].kind == DISCRIMINATED {
            return self.discriminated(index, true);
        }
        Ok(Composite::Object(Arc::new(self.object(index)?)))
    }

    fn named_content(&mut self, wanted: Wanted<'a>) -> NamedContent {
        let (Wanted::Node(index) | Wanted::Variant { node: index, .. }) = wanted;
        let name = self.nodes[index].name.clone().unwrap_or_default();
        let content = self.content(index, |this| match wanted {
            Wanted::Variant { union, value, node } => this.variant(union, value, node),
            Wanted::Node(_) if this.nodes[index].kind == DISCRIMINATED => {
                this.discriminated(index, false)
            }
            Wanted::Node(_) => {
                let mut object = this.object(index)?;
                if let Some(&(tag, value)) = this.tags.get(name.as_str())
                    && object.fields.iter().any(|field| field.name == tag)
                {
                    set_constant(&mut object, tag, value);
                }
                Ok(Composite::Object(Arc::new(object)))
            }
        });
        NamedContent { name, content }
    }

    fn refer(&mut self, wanted: Wanted<'a>) -> Result<Type> {
        let (index, key) = match wanted {
            Wanted::Node(index) => (index, format!("{} {index}", self.key_prefix)),
            Wanted::Variant { union, value, node } => {
                (node, format!("{} {union} {value}", self.key_prefix))
            }
        };
        let name = self.nodes[index].name.as_ref();
        self.required(index, "name", name.filter(|name| !name.is_empty()))?;
        self.pending.push((key.clone(), wanted));
        Ok(Type::Named(key))
    }

    fn discriminated(&mut self, union: usize, is_resource: bool) -> Result<Composite> {
        let node = &self.nodes[union];
        let (mut variants, mut rules) = (Vec::new(), Vec::new());
        for (value, link) in node.variants() {
            let index = self.follow(link, union)?;
            let name = self.nodes[index].name.as_deref().unwrap_or_default();
            // A type in the middle of a hierarchy is both a variant and a union; the union keeps the name.
            let ty = if is_resource || self.union_names.contains(name) {
                Type::Inline(self.variant(union, value, index)?)
            } else if let Some(&standalone) = self.standalone.get(name)
                && self.tags.get(name).is_some_and(|tag| tag.1 == value)
            {
                self.refer(Wanted::Node(standalone))?
            } else {
                let node = index;
                self.refer(Wanted::Variant { union, value, node })?
            };
            rules.push(std::mem::take(&mut self.rules));
            variants.push(Variant {
                label: value.clone(),
                ty,
                description: String::new(),
            });
        }
        // The variants of a resource carry its rules. Those of any other union have their own.
        if is_resource {
            let objects = variants
                .iter()
                .zip(rules)
                .filter_map(|(it, rules)| match &it.ty {
                    Type::Inline(Composite::Object(object)) => Some((&**object, rules)),
                    _ => None,
                });
            self.rules = common(&objects.collect::<Vec<_>>());
        }
        if !variants.is_empty() {
            return Ok(Composite::Union(Arc::new(Union { variants })));
        }
        let mut base = self.object(union)?;
        let tag = self.required(union, "discriminator", node.discriminator.as_ref())?;
        base.fields.retain(|field| field.name != *tag);
        base.fields.push(Field {
            presence: Presence::Required,
            ..Field::new(tag, Type::String)
        });
        Ok(Composite::Object(Arc::new(base)))
    }

    /// The union's common fields, then the variant's own.
    fn variant(&mut self, union: usize, value: &str, index: usize) -> Result<Composite> {
        let tag = self.nodes[union].discriminator.as_ref();
        let tag = self.required(union, "discriminator", tag)?;
        let mut object = self.object(index)?;
        let own_rules = std::mem::take(&mut self.rules);
        let mut common = self.object(union)?.fields;
        for name in self.nodes[index].properties.keys() {
            let replaced = Rule::pointer("", name);
            self.rules.retain(|rule| !rule.is_within(&replaced));
        }
        self.rules.extend(own_rules);
        common.retain(|field| !self.nodes[index].properties.contains_key(&field.name));
        object.fields.splice(..0, common);
        set_constant(&mut object, tag, value);
        Ok(Composite::Object(Arc::new(object)))
    }

    fn object(&mut self, index: usize) -> Result<Object> {
        let node = &self.nodes[index];
        if node.kind != OBJECT && node.kind != DISCRIMINATED {
            let message = format!("expected an {OBJECT} here, found `{}`", node.kind);
            return Err(Error::at(self.place(index), message));
        }
        let mut object = Object::default();
        for (name, property) in &node.properties {
            object.fields.push(self.field(name, property, index)?);
        }
        if let Some(link) = &node.additional_properties {
            object.additional = Some(self.ty(link, index, &mut Vec::new())?);
        }
        Ok(object)
    }

    fn field(&mut self, name: &str, property: &Property, owner: usize) -> Result<Field> {
        let mut passed = Vec::new();
        let mut field = Field::new(name, self.ty(&property.ty, owner, &mut passed)?);
        // Some properties claim to be both. Azure sets those, so nobody can be required to.
        if property.is_read_only() {
            field.presence = Presence::Output;
        } else if property.is_required() {
            field.presence = Presence::Required;
        }
        field.write_only = property.is_write_only() && !property.is_read_only();
        field.sensitive = passed.iter().any(|&index| self.nodes[index].sensitive);
        field.docs.description = property.description.clone().unwrap_or_default();
        if let (Type::List(_), Some(&list)) = (&field.ty, passed.first()) {
            let limit = |length: Option<i64>| length.and_then(|n| u32::try_from(n).ok());
            field.min_items = limit(self.nodes[list].min_length).filter(|&n| n > 0);
            field.max_items = limit(self.nodes[list].max_length);
        }
        if field.presence != Presence::Output {
            self.limits(name, &passed);
        }
        Ok(field)
    }

    /// Adds the rules of a field, whose type has the nodes `passed` from the outside in.
    fn limits(&mut self, name: &str, passed: &[usize]) {
        for (depth, &index) in passed.iter().enumerate() {
            let node = &self.nodes[index];
            // The field itself holds the limits of the outermost list.
            let shape = match node.kind.as_str() {
                "ArrayType" if depth > 0 => Shape::List,
                _ => Shape::Other,
            };
            if node.has_limits() {
                let at = Rule::pointer("", name) + &"/*".repeat(depth);
                (self.rules).extend(keyword_rules(&node.keywords(), Dialect::Azure, shape, &at));
            }
        }
    }

    /// `passed` collects the nodes from the field down to its innermost element.
    fn ty(&mut self, link: &Link, from: usize, passed: &mut Vec<usize>) -> Result<Type> {
        let index = self.follow(link, from)?;
        if passed.contains(&index) {
            return Ok(self.untyped(index, "a list or map that holds only itself"));
        }
        if passed.len() > MAX_NESTING {
            let message = format!("lists and maps are nested more than {MAX_NESTING} deep");
            return Err(Error::at(self.place(index), message));
        }
        passed.push(index);
        let node = &self.nodes[index];
        Ok(match node.kind.as_str() {
            "StringType" => Type::String,
            "BooleanType" => Type::Bool,
            "IntegerType" => Type::Int64,
            "AnyType" => Type::Dynamic,
            "StringLiteralType" => self.strings(index, &[index])?,
            "UnionType" => {
                let Some(Elements::Listed(links)) = &node.elements else {
                    return self.required(index, "elements", None);
                };
                let members = links.iter().map(|link| self.follow(link, index));
                self.strings(index, &members.collect::<Result<Vec<_>>>()?)?
            }
            "ArrayType" => {
                let item = self.required(index, "itemType", node.item_type.as_ref())?;
                Type::List(Box::new(self.ty(item, index, passed)?))
            }
            OBJECT if node.properties.is_empty() => match &node.additional_properties {
                Some(value) => Type::Map(Box::new(self.ty(value, index, passed)?)),
                None => Type::Dynamic,
            },
            OBJECT | DISCRIMINATED => self.refer(Wanted::Node(index))?,
            other => self.untyped(index, &format!("the kind `{other}`")),
        })
    }

    fn strings(&mut self, union: usize, members: &[usize]) -> Result<Type> {
        let mut values = IndexSet::new();
        let mut open = false;
        for &index in members {
            let node = &self.nodes[index];
            match node.kind.as_str() {
                "StringLiteralType" => {
                    values.insert(self.required(index, "value", node.value.as_ref())?);
                }
                "StringType" => open = true,
                "NullType" => {}
                _ => return Ok(self.untyped(union, "a union of more than strings")),
            }
        }
        if values.is_empty() {
            return Ok(Type::String);
        }
        let values = values.into_iter().map(|value| EnumValue {
            value: value.clone(),
            description: String::new(),
        });
        let values = values.collect();
        Ok(Type::Inline(Composite::Enum(Arc::new(Enum {
            values,
            open,
        }))))
    }

    fn untyped(&mut self, index: usize, what: &str) -> Type {
        let message = format!("{what} has no Rust type, so the field takes any value");
        self.warnings.push(Error::at(self.place(index), message));
        Type::Dynamic
    }
}
