//! Finds the anonymous types that are identical, so that each is emitted once.
//!
//! Hundreds of a provider's resources have the same `timeouts` block, for example. Its file is
//! named after a hash of its content, as in `shapes/timeouts_3f1c09a2b7de.rs`. So it belongs to no
//! resource, and stays where it is whichever resources come and go.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::model::{AzureResource, Composite, Docs, Field, Presence, Type};
use crate::passes::name::{self, Members, Nested};

/// When a module is compiled: always, or when any one of some Cargo features is on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FeatureGate {
    Always,
    Any(BTreeSet<String>),
}

impl FeatureGate {
    pub const NEVER: Self = Self::Any(BTreeSet::new());

    /// Makes the module compile whenever `other` does, too. Returns whether that changed anything.
    pub fn widen(&mut self, other: &Self) -> bool {
        match (&mut *self, other) {
            (Self::Always, _) => return false,
            (Self::Any(features), Self::Any(more)) if more.is_subset(features) => return false,
            (Self::Any(features), Self::Any(more)) => features.extend(more.iter().cloned()),
            (Self::Any(_), Self::Always) => *self = Self::Always,
        }
        true
    }
}

/// An anonymous struct or union, which all the fields that have an identical one share.
pub(crate) struct SharedType<'m> {
    pub name: String,
    pub composite: &'m Composite,
    pub members: Arc<Members<'m>>,
    /// Set for a variant of an Azure resource that is a union, since each variant is a resource too.
    pub resource: Option<&'m AzureResource>,
    /// Whether it has a builder: a field that is only an output does not need one.
    pub is_settable: bool,
    pub gate: FeatureGate,
}

#[derive(Default)]
pub(crate) struct SharedTypes<'m> {
    /// By the name of the file, without `.rs`.
    pub files: BTreeMap<String, SharedType<'m>>,
    /// The hash of each type that was added, by the address of its `Arc` in the model. The model
    /// outlives this, so no address is used twice.
    digests: HashMap<usize, [u8; 32]>,
}

impl<'m> SharedTypes<'m> {
    /// Adds the anonymous types of `members` at every depth, as needed whenever `gate` is open.
    pub fn add(
        &mut self,
        members: &Members<'m>,
        resource: Option<&'m AzureResource>,
        gate: &FeatureGate,
    ) {
        for nested in members.nested() {
            self.digest(nested.composite);
            let Some(file) = self.file(nested, resource) else {
                continue;
            };
            let shared = self.files.entry(file).or_insert_with(|| SharedType {
                name: nested.name.clone(),
                composite: nested.composite,
                members: Arc::new(Members::of(nested.composite)),
                resource,
                is_settable: is_settable(nested),
                gate: FeatureGate::NEVER,
            });
            if shared.gate.widen(gate) {
                let members = Arc::clone(&shared.members);
                self.add(&members, None, gate);
            }
        }
    }

    /// The file of an anonymous type that was added. An enum has none: it stays with its owner.
    pub fn file(&self, nested: &Nested<'_>, resource: Option<&AzureResource>) -> Option<String> {
        if let Composite::Enum(_) = nested.composite {
            return None;
        }
        let mut hash = Hasher::default();
        let digest = self.digests.get(&address(nested.composite));
        hash.0
            .update(digest.expect("every anonymous type is added before its file is asked for"));
        hash.text(&nested.name);
        hash.0.update([u8::from(is_settable(nested))]);
        if let Some(resource) = resource {
            hash.text(&resource.resource_type);
            hash.text(&resource.api_version);
        }
        let digits: String = hash.0.finalize()[..6]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        Some(format!(
            "{}_{digits}",
            name::snake(&nested.name).trim_end_matches('_')
        ))
    }

    fn digest(&mut self, composite: &Composite) -> [u8; 32] {
        if let Some(&digest) = self.digests.get(&address(composite)) {
            return digest;
        }
        let mut hash = Hasher::default();
        match composite {
            Composite::Object(object) => {
                hash.text("object");
                object
                    .fields
                    .iter()
                    .for_each(|field| self.hash_field(field, &mut hash));
                if let Some(ty) = &object.additional {
                    self.hash_type(ty, &mut hash);
                }
                for choice in &object.choices {
                    hash.text(if choice.exclusive { "one of" } else { "any of" });
                    choice
                        .groups
                        .iter()
                        .for_each(|group| hash.text(&group.join("\0")));
                }
            }
            Composite::Enum(choice) => {
                hash.text(if choice.open { "open enum" } else { "enum" });
                for value in &choice.values {
                    hash.text(&value.value);
                    hash.text(&value.description);
                }
            }
            Composite::Union(union) => {
                hash.text("union");
                for variant in &union.variants {
                    hash.text(&variant.label);
                    hash.text(&variant.description);
                    self.hash_type(&variant.ty, &mut hash);
                }
            }
        }
        let digest = hash.0.finalize().into();
        self.digests.insert(address(composite), digest);
        digest
    }

    fn hash_field(&mut self, field: &Field, hash: &mut Hasher) {
        // Spelled out, so that a new part of `Field` cannot be forgotten here.
        let Field {
            name,
            ty,
            presence,
            syntax,
            docs,
            nullable,
            omissible,
            sensitive,
            write_only,
            min_items,
            max_items,
        } = field;
        let Docs {
            description,
            deprecated,
            default,
        } = docs;
        hash.text(name);
        hash.text(description);
        self.hash_type(ty, hash);
        hash.text(match presence {
            Presence::Required => "required",
            Presence::Optional => "optional",
            Presence::Output => "output",
            Presence::Constant(_) => "constant",
        });
        if let Presence::Constant(value) = presence {
            hash.text(value);
        }
        hash.0.update([
            *syntax as u8,
            (*nullable || *omissible).into(),
            (*sensitive).into(),
            (*write_only).into(),
        ]);
        for text in [deprecated, default] {
            hash.0.update([u8::from(text.is_some())]);
            hash.text(text.as_deref().unwrap_or_default());
        }
        for limit in [min_items, max_items] {
            hash.0.update(limit.map_or(-1, i64::from).to_le_bytes());
        }
    }

    fn hash_type(&mut self, ty: &Type, hash: &mut Hasher) {
        hash.text(match ty {
            Type::String => "string",
            Type::Bool => "bool",
            Type::Int32 => "int32",
            Type::Int64 => "int64",
            Type::Number => "number",
            Type::IntOrString => "int or string",
            Type::Quantity => "quantity",
            Type::Bytes => "bytes",
            Type::Time => "time",
            Type::Dynamic => "dynamic",
            Type::ObjectMeta => "metadata",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Tuple(_) => "tuple",
            Type::Named(_) => "named",
            Type::Inline(_) => "inline",
        });
        match ty {
            Type::List(item) | Type::Set(item) | Type::Map(item) => self.hash_type(item, hash),
            Type::Tuple(items) => {
                items.iter().for_each(|item| self.hash_type(item, hash));
                hash.text("end");
            }
            Type::Named(id) => hash.text(id),
            Type::Inline(composite) => hash.0.update(self.digest(composite)),
            _ => {}
        }
    }
}

/// Whether a program can ever build one. It cannot if both the field and all of its parts are outputs.
fn is_settable(nested: &Nested<'_>) -> bool {
    let is_output = |field: &Field| field.presence == Presence::Output;
    !nested.is_output
        || !matches!(nested.composite, Composite::Object(object) if object.fields.iter().all(is_output))
}

fn address(composite: &Composite) -> usize {
    match composite {
        Composite::Object(object) => Arc::as_ptr(object).addr(),
        Composite::Enum(choice) => Arc::as_ptr(choice).addr(),
        Composite::Union(union) => Arc::as_ptr(union).addr(),
    }
}

/// `std::hash::Hash` would give other bytes on other platforms, and these end up in file names.
#[derive(Default)]
struct Hasher(Sha256);

impl Hasher {
    fn text(&mut self, text: &str) {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
    }
}
