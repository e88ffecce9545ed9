//! What sort of type a merged schema is, decided without looking at its fields or items.

use std::collections::HashSet;

use serde_json::Value;

use super::docs;
use super::lower::{Lowering, MAX_DEPTH};
use super::merged::MergedSchema;
use super::node::{Kind, Node, Rest};
use crate::error::{Place, Result};
use crate::model::{Enum, EnumValue, Family, Type};

/// Past this, a union is no more use than an untyped value.
const MAX_VARIANTS: usize = 1024;

/// The sort of type. `{"type": "array", "items": …}` is an `Array`, whatever its items are.
#[derive(Clone, Debug)]
pub(super) enum Category {
    /// No value fits, or only null.
    Nothing,
    /// A type with no parts.
    Plain(Type),
    /// A type that says less than the schema, and why.
    Loose(Type, String),
    Enum(Enum),
    Array,
    Map,
    Object,
    /// At least two members, none of them a union, untyped or nothing.
    Union(Vec<Classified>),
}

impl Category {
    pub fn is_composite(&self) -> bool {
        matches!(self, Self::Enum(_) | Self::Object | Self::Union(_))
    }

    fn plain(&self) -> Option<&Type> {
        match self {
            Self::Plain(ty) | Self::Loose(ty, _) => Some(ty),
            _ => None,
        }
    }

    fn untyped(reason: impl AsRef<str>) -> Self {
        let reason = reason.as_ref();
        Self::Loose(Type::Dynamic, format!("{reason}, so this is left untyped"))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Classified {
    pub category: Category,
    pub schema: MergedSchema,
    /// The `$ref` target that it stands for.
    pub target: Option<Place>,
    pub nullable: bool,
}

impl Lowering<'_> {
    /// The category of a value that satisfies all of `places`.
    pub(super) fn classify(&mut self, places: &[Place]) -> Result<Classified> {
        let schema = self.merge(places)?;
        self.classify_merged(schema, 0)
    }

    /// The category of a value that satisfies all the places of any one of `options`.
    pub(super) fn classify_any(&mut self, options: &[Vec<Place>]) -> Result<Classified> {
        let members = options.iter().map(|places| self.classify(places));
        let members = members.collect::<Result<Vec<_>>>()?;
        let schema = members.first().map(|first| first.schema.clone());
        Ok(unite(members, schema.unwrap_or_default(), None))
    }

    fn classify_merged(&mut self, mut schema: MergedSchema, depth: usize) -> Result<Classified> {
        if depth >= MAX_DEPTH {
            return Err(Self::too_deep(&schema.place));
        }
        let kinds = kinds(&schema);
        let special = self.special_category(&schema);
        let marked_nullable = schema.any(|node| node.data.nullable);
        let nullable = marked_nullable
            || match &kinds {
                Some(kinds) => kinds.contains(&Kind::Null),
                None => (special.as_ref()).is_none_or(|it| it.plain() == Some(&Type::Dynamic)),
            };
        let kinds = kinds.map(without_overlap);
        let all_of_is_inheritance = self.family == Family::Azure;
        let classified = |category, schema: MergedSchema| Classified {
            category,
            target: schema.target(all_of_is_inheritance).cloned(),
            schema,
            nullable,
        };
        if let Some(category) = special {
            return Ok(classified(category, schema));
        }
        let has_fields =
            schema.any(|node| !node.properties.is_empty()) || schema.flag(EMBEDDED_RESOURCE);
        let is_struct = has_fields
            && kinds.as_deref() == Some(&[Kind::Object])
            && (schema.kinds.is_some() || !self.has_branch_of_other_kind(&schema)?);
        let mut members = Vec::new();
        if !is_struct && let Some(index) = self.deciding_alternatives(&schema)? {
            let mut common = schema.clone();
            common.targets.clear();
            let (_, alternatives) = common.undecided.remove(index);
            for branch in &alternatives.branches {
                let mut chosen = common.clone();
                chosen.place = branch.clone();
                self.gather(&mut chosen, branch, &mut Vec::new())?;
                // A branch that only leads back to this union adds no value to it.
                let added = &chosen.nodes[common.nodes.len()..];
                if !matches!(added, [only] if only.reference.is_some())
                    || chosen.known.is_some()
                    || chosen.remote.is_some()
                {
                    members.push(self.classify_merged(chosen, depth + 1)?);
                }
            }
        } else {
            let Some(kinds) = kinds.as_deref() else {
                return Ok(classified(Category::Plain(Type::Dynamic), schema));
            };
            if !has_fields {
                schema.undecided.clear();
            }
            if let [kind] = kinds {
                let category = self.category(&schema, *kind, has_fields)?;
                return Ok(classified(category, schema));
            }
            for kind in kinds {
                let mut member =
                    classified(self.category(&schema, *kind, has_fields)?, schema.clone());
                member.target = None;
                members.push(member);
            }
        }
        let target = schema.target(all_of_is_inheritance).cloned();
        let mut united = unite(members, schema, target);
        united.nullable |= marked_nullable;
        Ok(united)
    }

    /// The category of a schema whose `type` does not decide it, such as `x-kubernetes-int-or-string`.
    fn special_category(&self, schema: &MergedSchema) -> Option<Category> {
        if let Some(known) = &schema.known {
            return Some(Category::Plain(known.clone()));
        }
        if let Some(reference) = &schema.remote {
            return Some(Category::untyped(format!(
                "`{reference}` is not a local file, and nothing is fetched from the network"
            )));
        }
        if let Some(name) = schema.find(|node| node.unknown_type.as_ref()) {
            return Some(Category::untyped(format!("JSON has no type `{name}`")));
        }
        if schema.flag("x-kubernetes-int-or-string") || schema.format() == Some("int-or-string") {
            // A CRD cannot refer to `Quantity`. It spells out the pattern, with its suffixes.
            let pattern = schema.find(|node| node.keywords.pattern.as_ref());
            let is_quantity = pattern.is_some_and(|pattern| pattern.contains("[KMGTPE]i"));
            return Some(Category::Plain(if is_quantity {
                Type::Quantity
            } else {
                Type::IntOrString
            }));
        }
        None
    }

    /// Whether an alternative is something other than an object. A schema with `properties`, no `type`
    /// and `oneOf: [{type: string}, {type: object}]` is a union, not a struct.
    fn has_branch_of_other_kind(&mut self, schema: &MergedSchema) -> Result<bool> {
        let branches = self.branches(schema)?;
        let mut named = branches.iter().filter_map(kinds).flatten();
        Ok(named.any(|kind| !matches!(kind, Kind::Object | Kind::Null)))
    }

    /// The first `oneOf` or `anyOf` that makes this a union. One such as `oneOf: [{required: [a]},
    /// {required: [b]}]` does not: it only checks a value of one type.
    fn deciding_alternatives(&mut self, schema: &MergedSchema) -> Result<Option<usize>> {
        for (index, (_, alternatives)) in schema.undecided.iter().enumerate() {
            for branch in &alternatives.branches {
                let branch = self.merge(std::slice::from_ref(branch))?;
                if branch.any(Node::describes_content)
                    || branch.any(|node| node.reference.is_some())
                    || !branch.undecided.is_empty()
                    || (branch.kinds.is_some() && branch.kinds != schema.kinds)
                {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    fn category(
        &mut self,
        schema: &MergedSchema,
        kind: Kind,
        has_fields: bool,
    ) -> Result<Category> {
        // In plain JSON Schema a format is a remark: a value may break it and still be valid.
        let string_format = schema
            .format()
            .filter(|_| self.family != Family::JsonSchema);
        let exceeds_i64 = schema.format() == Some("uint64")
            || schema.any(|node| node.keywords.maximum > Some(i64::MAX as f64));
        let ty = match kind {
            Kind::Null => return Ok(Category::Nothing),
            Kind::Array => return Ok(Category::Array),
            Kind::Object => {
                let closed = schema.any(|node| node.other_properties == Rest::Forbidden)
                    && schema.nodes.iter().all(|node| node.patterns.is_empty());
                return Ok(
                    if has_fields || closed || !self.occasional_properties(schema)?.is_empty() {
                        Category::Object
                    } else if self.family == Family::Azure && !schema.any(Node::describes_object) {
                        // Swagger 2.0 has no word for any value, so Azure's specs use this one.
                        Category::Plain(Type::Dynamic)
                    } else {
                        Category::Map
                    },
                );
            }
            Kind::Boolean => return Ok(Category::Plain(Type::Bool)),
            Kind::Integer if schema.format() == Some("int32") => Type::Int32,
            Kind::Integer if !exceeds_i64 => Type::Int64,
            Kind::Integer | Kind::Fraction => Type::Number,
            Kind::String => match (strings(schema), string_format) {
                (Some(mut choice), _) => {
                    if self.family == Family::Azure {
                        super::azure::refine_enum(schema, &mut choice);
                    }
                    return Ok(Category::Enum(choice));
                }
                // As in Azure's type definitions, so that code fits a crate from either source.
                _ if self.family == Family::Azure => Type::String,
                (_, Some("byte")) => Type::Bytes,
                (_, Some("date-time")) => Type::Time,
                _ => Type::String,
            },
        };
        let listed = schema.enumeration().unwrap_or_default();
        let numbers = listed.iter().filter(|value| value.is_number());
        let numbers: Vec<String> = numbers.map(ToString::to_string).collect();
        Ok(if kind != Kind::String && numbers.len() > 1 {
            let numbers = numbers.join(", ");
            let reason = format!(
                "only strings make an enum, so any number compiles here, and not just {numbers}"
            );
            Category::Loose(ty, reason)
        } else {
            Category::Plain(ty)
        })
    }
}

pub(super) const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";

/// The kinds that `schema` names, or else those that its other keywords imply.
fn kinds(schema: &MergedSchema) -> Option<Vec<Kind>> {
    let listed = schema.enumeration();
    let listed: Option<Vec<Kind>> = listed.map(|all| all.into_iter().map(Kind::of).collect());
    match (schema.kinds.clone(), listed) {
        (Some(named), Some(listed)) => {
            let both = named.iter().copied().filter(|kind| listed.contains(kind));
            let both: Vec<Kind> = both.collect();
            // An `enum` that contradicts the `type` beside it is a slip, as on an array of strings.
            let is_slip = schema.any(|node| {
                let values = &node.keywords.enumeration;
                let named = node.kinds.as_deref().filter(|_| !values.is_empty());
                named.is_some_and(|named| !values.iter().any(|v| named.contains(&Kind::of(v))))
            });
            Some(if is_slip { named } else { both })
        }
        (Some(kinds), None) | (None, Some(kinds)) => Some(kinds),
        (None, None) => {
            let mut implied = Vec::new();
            if schema.any(Node::describes_object) || schema.flag(EMBEDDED_RESOURCE) {
                implied.push(Kind::Object);
            }
            if schema.any(Node::describes_array) {
                implied.push(Kind::Array);
            }
            (!implied.is_empty()).then_some(implied)
        }
    }
}

/// Each kind once, with null only where it is alone, and integers only without other numbers.
fn without_overlap(kinds: Vec<Kind>) -> Vec<Kind> {
    let mut distinct = Vec::new();
    for &kind in &kinds {
        let covered =
            kind == Kind::Null || kind == Kind::Integer && kinds.contains(&Kind::Fraction);
        if !covered && !distinct.contains(&kind) {
            distinct.push(kind);
        }
    }
    if distinct.is_empty() && !kinds.is_empty() {
        distinct.push(Kind::Null);
    }
    distinct
}

fn strings(schema: &MergedSchema) -> Option<Enum> {
    let listed = schema.enumeration()?;
    let mut seen = HashSet::new();
    let values: Vec<EnumValue> = (listed.iter().copied())
        .filter_map(Value::as_str)
        .filter(|value| seen.insert(*value))
        .map(|value| EnumValue {
            value: value.to_owned(),
            description: docs::of_value(schema, value),
        })
        .collect();
    (!values.is_empty()).then_some(Enum {
        values,
        open: false,
    })
}

/// The narrowest category that holds every one of `members`.
fn unite(mut members: Vec<Classified>, schema: MergedSchema, target: Option<Place>) -> Classified {
    let nullable = members.iter().any(|member| member.nullable);
    members.retain(|member| !matches!(member.category, Category::Nothing));
    let mut variants: Vec<Classified> = Vec::new();
    let is_untyped = |member: &Classified| member.category.plain() == Some(&Type::Dynamic);
    if members.len() == 1 {
        variants = members;
    } else if let Some(index) = members.iter().position(is_untyped) {
        let mut untyped = members.swap_remove(index);
        if let (Category::Plain(_), false) = (&untyped.category, members.iter().all(is_untyped)) {
            untyped.category = Category::untyped("one of the alternatives allows any value");
        }
        variants.push(untyped);
    } else {
        let members = members
            .into_iter()
            .flat_map(|member| match member.category {
                Category::Union(inner) => inner,
                _ => vec![member],
            });
        for member in members {
            if !variants.iter_mut().any(|other| absorb(other, &member)) {
                variants.push(member);
            }
        }
    }
    let plain: Vec<_> = variants.iter().map(|one| one.category.plain()).collect();
    let category = match plain[..] {
        [] => Category::Nothing,
        [_] => {
            let mut only = variants.remove(0);
            only.target = only.target.or(target);
            only.nullable = nullable;
            return only;
        }
        [Some(Type::Int32), Some(Type::String)] | [Some(Type::String), Some(Type::Int32)] => {
            Category::Plain(Type::IntOrString)
        }
        _ if variants.len() > MAX_VARIANTS => {
            Category::untyped(format!("there are over {MAX_VARIANTS} alternatives"))
        }
        _ => Category::Union(variants),
    };
    Classified {
        category,
        schema,
        target,
        nullable,
    }
}

/// Widens `variant` to hold `other` too, if a value could not show which of the two it is, as with
/// a 32-bit and a 64-bit integer. Returns whether it did.
fn absorb(variant: &mut Classified, other: &Classified) -> bool {
    if variant.target.is_some() && variant.target == other.target {
        return true;
    }
    let is_text = |category: &Category| {
        matches!(
            category.plain(),
            Some(Type::String | Type::Time | Type::Bytes)
        )
    };
    let is_integer =
        |category: &Category| matches!(category.plain(), Some(Type::Int32 | Type::Int64));
    let is_number =
        |category: &Category| is_integer(category) || category.plain() == Some(&Type::Number);
    variant.category = match (&variant.category, &other.category) {
        (Category::Enum(first), Category::Enum(second)) => {
            let mut both = first.clone();
            let is_new = |new: &&EnumValue| first.values.iter().all(|old| old.value != new.value);
            both.values
                .extend(second.values.iter().filter(is_new).cloned());
            both.open |= second.open;
            Category::Enum(both)
        }
        (Category::Enum(choice), text) | (text, Category::Enum(choice)) if is_text(text) => {
            Category::Enum(Enum {
                values: choice.values.clone(),
                open: true,
            })
        }
        (a, b) if a.plain().is_some() && a.plain() == b.plain() => return true,
        (a, b) if is_text(a) && is_text(b) => Category::Plain(Type::String),
        (a, b) if is_integer(a) && is_integer(b) => Category::Plain(Type::Int64),
        (a, b) if is_number(a) && is_number(b) => Category::Plain(Type::Number),
        _ => return false,
    };
    variant.target = None;
    true
}
