//! The generated types that a conversion can use, under the generator's own names.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::rust::{Code, terraform, tuple, word};
use super::types::{Field, Signature, Ty, TypeDef, TypeDefId};
use crate::model::{
    Composite, Definition, Family, MODULE_INPUTS, MODULE_OUTPUTS, Model, Presence, Role, Type,
};
use crate::passes::name::{
    self, NamedModel, NamedType, Namespace, Nested, is_typed_tuple, spell, variant_names,
};

const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

/// What a configuration asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// A provider's source, and `provider`, `google_x`, `data.google_x` or `ephemeral.google_x`.
    Terraform(String, String),
    /// An `apiVersion` and a `kind`.
    Kubernetes(String, String),
    /// The folder of a local module.
    Module(PathBuf),
}

#[derive(Clone, Default)]
pub(super) struct Catalog {
    type_defs: Vec<Rc<TypeDef>>,
    found: HashMap<Key, Ty>,
    object_meta: Option<Ty>,
    /// By names such as `provider::google::name_from_id`.
    pub functions: HashMap<String, Rc<Signature>>,
    /// The resource types and kinds that have no schema, to warn about each only once.
    pub lacking: HashSet<String>,
}

impl Catalog {
    pub fn new() -> Self {
        let mut catalog = Self::default();
        let fields = vec![
            ("input", Ty::Dynamic, Presence::Optional),
            ("triggers_replace", Ty::Dynamic, Presence::Optional),
            ("id", Ty::String, Presence::Output),
            ("output", Ty::Dynamic, Presence::Output),
        ];
        let data = catalog.define(TypeDef::plain("ironform::terraform::TerraformData", fields));
        let key = Key::Terraform("hashicorp/terraform".into(), "terraform_data".into());
        catalog.register(key, data);
        catalog
    }

    /// Adds those of `wanted` that the crate has, in the place of any from an earlier crate.
    pub fn add(&mut self, model: &Model, crate_name: &str, is_other_version: bool, wanted: &[Key]) {
        let mut library = self.library(model, crate_name);
        library.is_other_version = is_other_version;
        if library.catalog.object_meta.is_none() && model.definitions.contains_key(OBJECT_META) {
            library.catalog.object_meta = Some(library.named(OBJECT_META));
        }
        for (id, definition) in &model.definitions {
            if let Some(key) = key(model, id, definition).filter(|key| wanted.contains(key)) {
                let ty = library.named(id);
                library.catalog.register(key, ty);
            }
        }
        library.functions();
    }

    /// Adds the crate of the local module in `folder`.
    pub fn add_module(&mut self, model: &Model, crate_name: &str, folder: PathBuf) {
        let mut library = self.library(model, crate_name);
        if let [Ty::Struct(inputs), Ty::Struct(outputs)] =
            [MODULE_INPUTS, MODULE_OUTPUTS].map(|id| library.named(id))
            && let Some(type_def) = Rc::get_mut(&mut self.type_defs[inputs])
        {
            type_def.outputs = Some(outputs);
            self.register(Key::Module(folder), Ty::Struct(inputs));
        }
    }

    fn library<'m>(&mut self, model: &'m Model, crate_name: &str) -> Library<'_, 'm> {
        Library {
            schema: NamedModel::new(model),
            crate_name: crate_name.replace('-', "_"),
            is_other_version: false,
            named: HashMap::new(),
            catalog: self,
        }
    }

    pub fn register(&mut self, key: Key, ty: Ty) {
        self.found.insert(key, ty);
    }

    pub fn define(&mut self, type_def: Rc<TypeDef>) -> Ty {
        self.type_defs.push(type_def);
        Ty::Struct(self.type_defs.len() - 1)
    }

    /// The struct of a resource, a provider or a kind.
    pub fn find(&self, key: &Key) -> Option<TypeDefId> {
        match self.found.get(key)? {
            Ty::Struct(id) => Some(*id),
            _ => None,
        }
    }

    pub fn type_def(&self, id: TypeDefId) -> Rc<TypeDef> {
        Rc::clone(&self.type_defs[id])
    }

    /// The struct whose fields an expression of this one has accessors for.
    pub fn accessors(&self, id: TypeDefId) -> Rc<TypeDef> {
        self.type_def(self.type_defs[id].outputs.unwrap_or(id))
    }

    pub fn spell(&self, ty: &Ty) -> Code {
        let runtime = |name: &str| Code::Path(format!("ironform::{name}"));
        match ty {
            Ty::String => word("String"),
            Ty::Bool => word("bool"),
            Ty::Int32 => word("i32"),
            Ty::Int64 => word("i64"),
            Ty::Number => word("Number"),
            Ty::Dynamic => word("Dynamic"),
            Ty::IntOrString => runtime("IntOrString"),
            Ty::Quantity => runtime("Quantity"),
            Ty::Bytes => runtime("Bytes"),
            Ty::Time => runtime("Time"),
            Ty::Module => terraform("Module"),
            Ty::List(item) => word("List").of("<", self.spell(item)),
            Ty::Set(item) => word("Set").of("<", self.spell(item)),
            Ty::Map(item) => word("Map").of("<", self.spell(item)),
            Ty::Tuple(items) => runtime("Tuple").of(
                "<",
                match &items[..] {
                    [only] => Code::Row(vec![word("("), self.spell(only), word(",)")]),
                    _ => tuple(items.iter().map(|item| self.spell(item)).collect()),
                },
            ),
            Ty::Struct(id) | Ty::Enum(id) | Ty::Union(id) => {
                Code::Path(self.type_defs[*id].path.clone())
            }
        }
    }
}

/// What a configuration would ask for to get this definition.
pub(super) fn key(model: &Model, id: &str, definition: &Definition) -> Option<Key> {
    match (&model.family, definition.role.as_ref()?) {
        (Family::Terraform(provider), _) => {
            Some(Key::Terraform(provider.source.to_lowercase(), id.into()))
        }
        (_, Role::KubernetesKind(it)) => {
            Some(Key::Kubernetes(it.api_version.clone(), it.kind.clone()))
        }
        _ => None,
    }
}

/// One crate, while its types are added.
struct Library<'c, 'm> {
    catalog: &'c mut Catalog,
    schema: NamedModel<'m>,
    crate_name: String,
    is_other_version: bool,
    named: HashMap<String, Ty>,
}

impl<'m> Library<'_, 'm> {
    /// Adds the provider's functions that have a fixed number of parameters and no structs in their
    /// types. The others are called by name, untyped.
    fn functions(&mut self) {
        let model = self.schema.model;
        let (Family::Terraform(provider), Some(owner)) =
            (&model.family, self.schema.node("provider"))
        else {
            return;
        };
        let wires: Vec<&String> = model.functions.keys().collect();
        let names = name::distinct(Namespace::Functions, &wires);
        for ((wire, function), name) in model.functions.iter().zip(names) {
            let types = || {
                function
                    .parameters
                    .iter()
                    .map(|it| &it.ty)
                    .chain([&function.returns])
            };
            let has_structs =
                types().any(|ty| matches!(ty.element(), Type::Inline(_) | Type::Tuple(_)));
            if has_structs || function.variadic.is_some() || function.docs.deprecated.is_some() {
                continue;
            }
            let mut rust_type = |ty| self.ty(ty, &owner, &mut [].iter());
            let parameters = function.parameters.iter().map(|it| rust_type(&it.ty));
            let (parameters, result) = (parameters.collect(), rust_type(&function.returns));
            let signature = Signature {
                path: format!("{}::functions::{}", self.crate_name, spell(&name)),
                result,
                parameters,
            };
            let name = format!("provider::{}::{wire}", provider.name);
            self.catalog.functions.insert(name, Rc::new(signature));
        }
    }

    fn named(&mut self, id: &str) -> Ty {
        match self.named.get(id) {
            Some(ty) => ty.clone(),
            None => (self.schema.node(id)).map_or(Ty::Dynamic, |node| self.composite(&node)),
        }
    }

    fn composite(&mut self, node: &NamedType<'m>) -> Ty {
        let id = self.catalog.type_defs.len();
        self.catalog.type_defs.push(Rc::default());
        let ty = match node.composite {
            Composite::Object(_) => Ty::Struct(id),
            Composite::Enum(_) => Ty::Enum(id),
            Composite::Union(_) => Ty::Union(id),
        };
        if !node.is_anonymous {
            // Before its fields, which may lead back to it.
            self.named.insert(node.definition.to_owned(), ty.clone());
        }
        let definition = &self.schema.model.definitions[node.definition];
        let mut type_def = TypeDef {
            path: format!("{}::{}", self.crate_name, node.rust_path),
            is_deprecated: !node.is_anonymous && definition.docs.deprecated.is_some(),
            is_other_version: self.is_other_version,
            ..TypeDef::default()
        };
        self.fill(&mut type_def, node);
        self.catalog.type_defs[id] = Rc::new(type_def);
        ty
    }

    fn fill(&mut self, type_def: &mut TypeDef, node: &NamedType<'m>) {
        let members = &node.members.list;
        match node.composite {
            Composite::Enum(choice) => {
                let values = choice.values.iter().map(|it| it.value.clone());
                type_def.values = values.zip(variant_names(choice)).collect();
            }
            Composite::Union(union) => {
                for (variant, member) in union.variants.iter().zip(members) {
                    let ty = self.ty(&variant.ty, node, &mut member.nested.iter());
                    type_def.variants.push(ty);
                }
            }
            Composite::Object(object) => {
                for (field, member) in object.fields.iter().zip(members) {
                    let ty = self.ty(&field.ty, node, &mut member.nested.iter());
                    let holds_structs =
                        matches!((&ty, ty.item()), (Ty::Struct(_), _) | (_, Ty::Struct(_)));
                    type_def.fields.push(Field {
                        wire: field.name.clone(),
                        method: spell(&member.name),
                        with_method: holds_structs.then(|| node.members.with_setter(member)),
                        ty,
                        presence: field.presence.clone(),
                        syntax: field.syntax,
                        takes_null: field.nullable || field.presence != Presence::Required,
                        is_write_only: field.write_only,
                        is_deprecated: field.docs.deprecated.is_some(),
                    });
                }
                if let (Some(ty), Some(member)) = (&object.additional, members.last()) {
                    let ty = self.ty(ty, node, &mut member.nested.iter());
                    type_def.additional = Some((member.name.clone(), ty));
                }
            }
        }
    }

    /// `nested` has the names of the anonymous types in `ty`, from left to right.
    fn ty(
        &mut self,
        ty: &Type,
        owner: &NamedType<'m>,
        nested: &mut std::slice::Iter<'_, Nested<'m>>,
    ) -> Ty {
        match ty {
            Type::String => Ty::String,
            Type::Bool => Ty::Bool,
            Type::Int32 => Ty::Int32,
            Type::Int64 => Ty::Int64,
            Type::Number => Ty::Number,
            Type::IntOrString => Ty::IntOrString,
            Type::Quantity => Ty::Quantity,
            Type::Bytes => Ty::Bytes,
            Type::Time => Ty::Time,
            Type::List(item) => self.ty(item, owner, nested).list(),
            Type::Set(item) => self.ty(item, owner, nested).set(),
            Type::Map(item) => self.ty(item, owner, nested).map(),
            Type::Tuple(items) if is_typed_tuple(items) => {
                Ty::Tuple(items.iter().map(|it| self.ty(it, owner, nested)).collect())
            }
            Type::Tuple(_) | Type::Dynamic => Ty::Dynamic,
            Type::Named(id) => self.named(id),
            Type::ObjectMeta => self.catalog.object_meta.clone().unwrap_or(Ty::Dynamic),
            Type::Inline(_) => {
                let nested = nested.next().expect("`Members` names every anonymous type");
                self.composite(&owner.child("", nested))
            }
        }
    }
}
