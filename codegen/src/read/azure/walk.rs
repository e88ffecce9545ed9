//! Changing the parts of a type in place.

use std::sync::Arc;

use crate::model::{Composite, Field, Object, Presence, Type};

/// Visits the innermost type of every field and variant, through anonymous types.
pub(super) fn for_each_leaf(body: &mut Composite, visit: &mut impl FnMut(&mut Type)) {
    for ty in members_mut(body) {
        match element_mut(ty) {
            Type::Inline(inner) => for_each_leaf(inner, visit),
            leaf => visit(leaf),
        }
    }
}

pub(super) fn for_each_link(body: &mut Composite, visit: &mut impl FnMut(&mut String)) {
    for_each_leaf(body, &mut |ty| {
        if let Type::Named(key) = ty {
            visit(key);
        }
    });
}

pub(super) fn members_mut(body: &mut Composite) -> Vec<&mut Type> {
    match body {
        Composite::Object(object) => {
            let object = Arc::make_mut(object);
            let fields = object.fields.iter_mut().map(|field| &mut field.ty);
            fields.chain(&mut object.additional).collect()
        }
        Composite::Union(union) => {
            let variants = Arc::make_mut(union).variants.iter_mut();
            variants.map(|variant| &mut variant.ty).collect()
        }
        Composite::Enum(_) => Vec::new(),
    }
}

pub(super) fn element_mut(ty: &mut Type) -> &mut Type {
    match ty {
        Type::List(item) | Type::Set(item) | Type::Map(item) => element_mut(item),
        other => other,
    }
}

/// Makes `name` the first field, always holding `value`.
pub(super) fn set_constant(object: &mut Object, name: &str, value: &str) {
    let mut constant = Field::new(name, Type::String);
    constant.presence = Presence::Constant(value.to_owned());
    if let Some(position) = object.fields.iter().position(|field| field.name == name) {
        constant.docs = object.fields.remove(position).docs;
    }
    object.fields.insert(0, constant);
}
