//! Makes types fit values that are only a part of the whole.
//!
//! A schema describes the values after Helm has merged the user's over the chart's. Mappings merge
//! key by key, but a list is replaced, so the items of one are always complete.

use std::sync::Arc;

use super::ID;
use crate::model::{Composite, Field, Object, Presence, Type};

const GLOBAL: &str = "global";

/// Lets every struct take keys that it does not list.
pub(super) fn open(object: &mut Object, is_complete: bool) {
    object.additional.get_or_insert(Type::Dynamic);
    if !is_complete {
        object.choices.clear();
    }
    for ty in types(object) {
        each_object(ty, is_complete, &open);
    }
}

/// Requires nothing that could come from elsewhere.
pub(super) fn relax(ty: &mut Type) {
    each_object(ty, false, &relax_object);
}

fn relax_object(object: &mut Object, is_complete: bool) {
    if !is_complete {
        object.fields.iter_mut().for_each(make_optional);
        types(object).for_each(relax);
    }
}

pub(super) fn make_optional(field: &mut Field) {
    if field.presence == Presence::Required {
        field.presence = Presence::Optional;
    }
}

fn types(object: &mut Object) -> impl Iterator<Item = &mut Type> {
    let fields = object.fields.iter_mut().map(|field| &mut field.ty);
    fields.chain(&mut object.additional)
}

/// Calls `each` with the outermost structs in `ty`, and with whether a value of one is complete.
fn each_object(ty: &mut Type, is_complete: bool, each: &dyn Fn(&mut Object, bool)) {
    match ty {
        Type::List(item) | Type::Set(item) => each_object(item, true, each),
        Type::Tuple(items) => (items.iter_mut()).for_each(|item| each_object(item, true, each)),
        Type::Map(item) => each_object(item, is_complete, each),
        Type::Inline(Composite::Object(object)) => each(Arc::make_mut(object), is_complete),
        Type::Inline(Composite::Union(union)) => {
            for variant in &mut Arc::make_mut(union).variants {
                each_object(&mut variant.ty, is_complete, each);
            }
        }
        // A schema that contains itself. In a subchart, that would name its parent's values.
        Type::Named(id) if id == ID => *ty = Type::Dynamic,
        _ => {}
    }
}

pub(super) fn struct_of(object: Object) -> Type {
    Type::Inline(Composite::Object(Arc::new(object)))
}

/// Whether `ty` says no more of a mapping than that it is one.
pub(super) fn is_shapeless(ty: &Type) -> bool {
    matches!(ty, Type::Dynamic) || matches!(ty, Type::Map(item) if **item == Type::Dynamic)
}

/// Puts the values of a subchart under `key`, and its globals with its parent's.
pub(super) fn add_subchart(parent: &mut Object, key: &str, values: &Object, description: &str) {
    let mut own = Field::new(key, struct_of(values.clone()));
    own.docs.description = format!("The values of the subchart `{key}`.\n\n{description}");
    let globals = values.fields.iter().find(|field| field.name == GLOBAL);
    for mut field in globals.cloned().into_iter().chain([own]) {
        // The subchart may be turned off.
        make_optional(&mut field);
        relax(&mut field.ty);
        graft(parent, field);
    }
}

/// Adds `field`, or what it has beyond the field of its name.
fn graft(object: &mut Object, field: Field) {
    let Some(existing) = object.fields.iter_mut().find(|it| it.name == field.name) else {
        return insert(object, field);
    };
    match (&mut existing.ty, field.ty) {
        (Type::Inline(Composite::Object(ours)), Type::Inline(Composite::Object(theirs))) => {
            for field in Arc::unwrap_or_clone(theirs).fields {
                graft(Arc::make_mut(ours), field);
            }
        }
        (ours, theirs @ Type::Inline(Composite::Object(_))) if is_shapeless(ours) => *ours = theirs,
        _ => {}
    }
    if existing.docs.description.is_empty() {
        existing.docs.description = field.docs.description;
    }
    // The subchart has a default for it.
    if field.docs.default.is_some() {
        make_optional(existing);
    }
}

/// Keeps the fields in the order of their names.
pub(super) fn insert(object: &mut Object, field: Field) {
    let index = object.fields.partition_point(|it| it.name < field.name);
    object.fields.insert(index, field);
}
