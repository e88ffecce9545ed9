//! What sort of type a shape is, decided without looking at its fields or items.

use std::collections::HashSet;

use serde_json::Value;

use super::docs;
use super::lower::{Lowering, MAX_DEPTH};
use super::merged::Shape;
use super::node::{Kind, Node, Rest};
use crate::error::{Place, Result};
use crate::model::{Enum, EnumValue, Family, Type};

/// Past this, a union is no more use than an untyped value.
const MAX_VARIANTS: usize = 1024;

#[derive(Clone, Debug)]
pub(super) enum Form {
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

impl Form {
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
    pub form: Form,
    pub shape: Shape,
    /// The `$ref` target that it stands for.
    pub target: Option<Place>,
    pub nullable: bool,
}

impl Lowering<'_> {
    /// The form of a value that satisfies all of `places`.
    pub(super) fn classify(&mut self, places: &[Place]) -> Result<Classified> {
        let shape = self.shape(places)?;
        self.classify_shape(shape, 0)
    }

    /// The form of a value that satisfies all the places of any one of `options`.
    pub(super) fn classify_any(&mut self, options: &[Vec<Place>]) -> Result<Classified> {
        let members = options.iter().map(|places| self.classify(places));
        let members = members.collect::<Result<Vec<_>>>()?;
        let shape = members.first().map(|first| first.shape.clone());
        Ok(unite(members, shape.unwrap_or_default(), None))
    }

    fn classify_shape(&mut self, mut shape: Shape, depth: usize) -> Result<Classified> {
        if depth >= MAX_DEPTH {
            return Err(Self::too_deep(&shape.place));
        }
        let kinds = kinds(&shape);
        let special = self.special_form(&shape);
        let marked_nullable = shape.any(|node| node.data.nullable);
        let nullable = marked_nullable
            || match &kinds {
                Some(kinds) => kinds.contains(&Kind::Null),
                None => (special.as_ref()).is_none_or(|it| it.plain() == Some(&Type::Dynamic)),
            };
        let kinds = kinds.map(without_overlap);
        let heirs_are_types = self.family == Family::Azure;
        let classified = |form, shape: Shape| Classified {
            form,
            target: shape.target(heirs_are_types).cloned(),
            shape,
            nullable,
        };
        if let Some(form) = special {
            return Ok(classified(form, shape));
        }
        let has_fields =
            shape.any(|node| !node.properties.is_empty()) || shape.flag(EMBEDDED_RESOURCE);
        let is_struct = has_fields
            && kinds.as_deref() == Some(&[Kind::Object])
            && (shape.kinds.is_some() || !self.has_branch_of_other_kind(&shape)?);
        let mut members = Vec::new();
        if !is_struct && let Some(index) = self.deciding_alternatives(&shape)? {
            let mut common = shape.clone();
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
                    members.push(self.classify_shape(chosen, depth + 1)?);
                }
            }
        } else {
            let Some(kinds) = kinds.as_deref() else {
                return Ok(classified(Form::Plain(Type::Dynamic), shape));
            };
            if !has_fields {
                shape.undecided.clear();
            }
            if let [kind] = kinds {
                let form = self.form(&shape, *kind, has_fields)?;
                return Ok(classified(form, shape));
            }
            for kind in kinds {
                let mut member = classified(self.form(&shape, *kind, has_fields)?, shape.clone());
                member.target = None;
                members.push(member);
            }
        }
        let target = shape.target(heirs_are_types).cloned();
        let mut united = unite(members, shape, target);
        united.nullable |= marked_nullable;
        Ok(united)
    }

    /// The form of a schema that its `type` and parts do not decide.
    fn special_form(&self, shape: &Shape) -> Option<Form> {
        if let Some(known) = &shape.known {
            return Some(Form::Plain(known.clone()));
        }
        if let Some(reference) = &shape.remote {
            return Some(Form::untyped(format!(
                "`{reference}` is not a local file, and nothing is fetched from the network"
            )));
        }
        if let Some(name) = shape.find(|node| node.unknown_type.as_ref()) {
            return Some(Form::untyped(format!("JSON has no type `{name}`")));
        }
        if shape.flag("x-kubernetes-int-or-string") || shape.format() == Some("int-or-string") {
            // A CRD cannot refer to `Quantity`. It spells out the pattern, with its suffixes.
            let pattern = shape.find(|node| node.keywords.pattern.as_ref());
            let is_quantity = pattern.is_some_and(|pattern| pattern.contains("[KMGTPE]i"));
            return Some(Form::Plain(if is_quantity {
                Type::Quantity
            } else {
                Type::IntOrString
            }));
        }
        None
    }

    /// Without a `type`, properties describe only those alternatives that are objects.
    fn has_branch_of_other_kind(&mut self, shape: &Shape) -> Result<bool> {
        let branches = self.branches(shape)?;
        let mut named = branches.iter().filter_map(kinds).flatten();
        Ok(named.any(|kind| !matches!(kind, Kind::Object | Kind::Null)))
    }

    /// The first undecided alternatives that do more than validate.
    fn deciding_alternatives(&mut self, shape: &Shape) -> Result<Option<usize>> {
        for (index, (_, alternatives)) in shape.undecided.iter().enumerate() {
            for branch in &alternatives.branches {
                let branch = self.shape(std::slice::from_ref(branch))?;
                if branch.any(Node::describes_content)
                    || branch.any(|node| node.reference.is_some())
                    || !branch.undecided.is_empty()
                    || (branch.kinds.is_some() && branch.kinds != shape.kinds)
                {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    fn form(&mut self, shape: &Shape, kind: Kind, has_fields: bool) -> Result<Form> {
        // In plain JSON Schema a format is a remark: a value may break it and still be valid.
        let string_format = shape.format().filter(|_| self.family != Family::JsonSchema);
        let exceeds_i64 = shape.format() == Some("uint64")
            || shape.any(|node| node.keywords.maximum > Some(i64::MAX as f64));
        let ty = match kind {
            Kind::Null => return Ok(Form::Nothing),
            Kind::Array => return Ok(Form::Array),
            Kind::Object => {
                let closed = shape.any(|node| node.other_properties == Rest::Forbidden)
                    && shape.nodes.iter().all(|node| node.patterns.is_empty());
                return Ok(
                    if has_fields || closed || !self.occasional_properties(shape)?.is_empty() {
                        Form::Object
                    } else if self.family == Family::Azure && !shape.any(Node::describes_object) {
                        // Swagger 2.0 has no word for any value, so Azure's specs use this one.
                        Form::Plain(Type::Dynamic)
                    } else {
                        Form::Map
                    },
                );
            }
            Kind::Boolean => return Ok(Form::Plain(Type::Bool)),
            Kind::Integer if shape.format() == Some("int32") => Type::Int32,
            Kind::Integer if !exceeds_i64 => Type::Int64,
            Kind::Integer | Kind::Fraction => Type::Number,
            Kind::String => match (strings(shape), string_format) {
                (Some(mut choice), _) => {
                    if self.family == Family::Azure {
                        super::azure::refine_enum(shape, &mut choice);
                    }
                    return Ok(Form::Enum(choice));
                }
                // As in Azure's type definitions, so that code fits a crate from either source.
                _ if self.family == Family::Azure => Type::String,
                (_, Some("byte")) => Type::Bytes,
                (_, Some("date-time")) => Type::Time,
                _ => Type::String,
            },
        };
        let listed = shape.enumeration().unwrap_or_default();
        let numbers = listed.iter().filter(|value| value.is_number());
        let numbers: Vec<String> = numbers.map(ToString::to_string).collect();
        Ok(if kind != Kind::String && numbers.len() > 1 {
            let numbers = numbers.join(", ");
            let reason = format!("only strings make an enum, so this is any number, not {numbers}");
            Form::Loose(ty, reason)
        } else {
            Form::Plain(ty)
        })
    }
}

pub(super) const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";

/// The kinds that `shape` names, or else those that its other keywords imply.
fn kinds(shape: &Shape) -> Option<Vec<Kind>> {
    let listed = shape.enumeration();
    let listed: Option<Vec<Kind>> = listed.map(|all| all.into_iter().map(Kind::of).collect());
    match (shape.kinds.clone(), listed) {
        (Some(named), Some(listed)) => {
            let both = named.iter().copied().filter(|kind| listed.contains(kind));
            let both: Vec<Kind> = both.collect();
            // An `enum` that contradicts the `type` beside it is a slip, as on an array of strings.
            let is_slip = shape.any(|node| {
                let values = &node.keywords.enumeration;
                let named = node.kinds.as_deref().filter(|_| !values.is_empty());
                named.is_some_and(|named| !values.iter().any(|v| named.contains(&Kind::of(v))))
            });
            Some(if is_slip { named } else { both })
        }
        (Some(kinds), None) | (None, Some(kinds)) => Some(kinds),
        (None, None) => {
            let mut implied = Vec::new();
            if shape.any(Node::describes_object) || shape.flag(EMBEDDED_RESOURCE) {
                implied.push(Kind::Object);
            }
            if shape.any(Node::describes_array) {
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

fn strings(shape: &Shape) -> Option<Enum> {
    let listed = shape.enumeration()?;
    let mut seen = HashSet::new();
    let values: Vec<EnumValue> = (listed.iter().copied())
        .filter_map(Value::as_str)
        .filter(|value| seen.insert(*value))
        .map(|value| EnumValue {
            value: value.to_owned(),
            description: docs::of_value(shape, value),
        })
        .collect();
    (!values.is_empty()).then_some(Enum {
        values,
        open: false,
    })
}

/// The narrowest form that holds every one of `members`.
fn unite(mut members: Vec<Classified>, shape: Shape, target: Option<Place>) -> Classified {
    let nullable = members.iter().any(|member| member.nullable);
    members.retain(|member| !matches!(member.form, Form::Nothing));
    let mut variants: Vec<Classified> = Vec::new();
    let is_untyped = |member: &Classified| member.form.plain() == Some(&Type::Dynamic);
    if members.len() == 1 {
        variants = members;
    } else if let Some(index) = members.iter().position(is_untyped) {
        let mut untyped = members.swap_remove(index);
        if let (Form::Plain(_), false) = (&untyped.form, members.iter().all(is_untyped)) {
            untyped.form = Form::untyped("one of the alternatives allows any value");
        }
        variants.push(untyped);
    } else {
        let members = members.into_iter().flat_map(|member| match member.form {
            Form::Union(inner) => inner,
            _ => vec![member],
        });
        for member in members {
            if !variants.iter_mut().any(|other| absorb(other, &member)) {
                variants.push(member);
            }
        }
    }
    let plain: Vec<_> = variants.iter().map(|one| one.form.plain()).collect();
    let form = match plain[..] {
        [] => Form::Nothing,
        [_] => {
            let mut only = variants.remove(0);
            only.target = only.target.or(target);
            only.nullable = nullable;
            return only;
        }
        [Some(Type::Int32), Some(Type::String)] | [Some(Type::String), Some(Type::Int32)] => {
            Form::Plain(Type::IntOrString)
        }
        _ if variants.len() > MAX_VARIANTS => {
            Form::untyped(format!("there are over {MAX_VARIANTS} alternatives"))
        }
        _ => Form::Union(variants),
    };
    Classified {
        form,
        shape,
        target,
        nullable,
    }
}

/// Widens `variant` to hold `other` too, if a reader could not tell the two apart.
fn absorb(variant: &mut Classified, other: &Classified) -> bool {
    if variant.target.is_some() && variant.target == other.target {
        return true;
    }
    let is_text =
        |form: &Form| matches!(form.plain(), Some(Type::String | Type::Time | Type::Bytes));
    let is_integer = |form: &Form| matches!(form.plain(), Some(Type::Int32 | Type::Int64));
    let is_number = |form: &Form| is_integer(form) || form.plain() == Some(&Type::Number);
    variant.form = match (&variant.form, &other.form) {
        (Form::Enum(first), Form::Enum(second)) => {
            let mut both = first.clone();
            let is_new = |new: &&EnumValue| first.values.iter().all(|old| old.value != new.value);
            both.values
                .extend(second.values.iter().filter(is_new).cloned());
            both.open |= second.open;
            Form::Enum(both)
        }
        (Form::Enum(choice), text) | (text, Form::Enum(choice)) if is_text(text) => {
            Form::Enum(Enum {
                values: choice.values.clone(),
                open: true,
            })
        }
        (a, b) if a.plain().is_some() && a.plain() == b.plain() => return true,
        (a, b) if is_text(a) && is_text(b) => Form::Plain(Type::String),
        (a, b) if is_integer(a) && is_integer(b) => Form::Plain(Type::Int64),
        (a, b) if is_number(a) && is_number(b) => Form::Plain(Type::Number),
        _ => return false,
    };
    variant.target = None;
    true
}
