//! Terraform modules.
//!
//! `declared/` takes a module's interface out of its HCL, and a snapshot stores that as JSON. This
//! file reads only the JSON, so a build script needs no HCL parser.

#[cfg(feature = "cli")]
pub(crate) mod declared;
mod interface;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::config::Source;
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::model::{
    Address, Composite, Definition, Docs, Family, Field, MODULE_INPUTS, MODULE_OUTPUTS, Model,
    ModuleSource, Object, Presence, Role, TerraformModule, Type,
};
use crate::paths;
pub(crate) use interface::Interface;
use interface::{Constraint, FORMAT, FORMAT_KEY, Notes, Output, Variable};

pub(crate) fn recognises(document: &Value) -> bool {
    document.get(FORMAT_KEY).is_some()
}

impl Interface {
    pub fn parse(file: &SourceFile) -> Result<Self> {
        // Read alone first: a later format's new keys are not the problem to report.
        let format = file.json::<Value>()?.get(FORMAT_KEY).cloned();
        if format != Some(FORMAT.into()) {
            let message = format!("Ironform reads only format {FORMAT} of a module's interface");
            return Err(Error::at(file.place().child(FORMAT_KEY), message)
                .help("install the version of Ironform that this project uses"));
        }
        file.json()
    }

    /// The interface in `path`, if that is a module's snapshot.
    #[cfg(feature = "cli")]
    pub fn stored_in(path: &Path) -> Option<(SourceFile, Self)> {
        let file = SourceFile::load(path).ok()?;
        // A provider's dump is too large to parse for nothing.
        let interface = file.text.contains(FORMAT_KEY).then(|| Self::parse(&file))?;
        Some((file, interface.ok()?))
    }
}

/// `pinned` is the version that the project has recorded for it.
pub(crate) fn read(files: &[SourceFile], pinned: Option<&str>) -> Result<Model> {
    let file = match files {
        [file] => file,
        [_, second, ..] => {
            return Err(Error::at(second.place(), "this is a second module")
                .help("a crate holds one module: generate each by itself"));
        }
        [] => return Err(Error::new("there is no schema to read")),
    };
    let interface = Interface::parse(file)?;
    let source = interface.source;
    match &source {
        ModuleSource::Registry { version, .. }
        | ModuleSource::Url {
            version: Some(version),
            ..
        } => {
            if let Some(pinned) = pinned.filter(|pinned| pinned != version) {
                let message = format!("this is version {version} of the module, not {pinned}");
                return Err(Error::at(file.place().child("source"), message)
                    .help("restore `version`, and move the module with `ironform upgrade`"));
            }
        }
        ModuleSource::Url { .. } | ModuleSource::Folder(_) => {}
    }

    let mut model = Model::new(Family::Module(TerraformModule {
        source,
        providers: interface.providers,
        configures_providers: interface.configures_providers,
    }));
    let definition = |key: &str, name: &str, role: Option<Role>, fields| Definition {
        address: Address {
            namespace: Vec::new(),
            name: name.to_owned(),
            owns_namespace: role.is_some(),
        },
        service: None,
        role,
        docs: Docs::default(),
        place: file.place().child(key),
        body: Ok(object(fields)),
        rules: Vec::new(),
        warnings: Vec::new(),
    };
    let inputs = interface.variables.into_iter().map(input).collect();
    let mut inputs = definition("variables", "module", Some(Role::ModuleCall), inputs);
    inputs.rules = interface.rules;
    let outputs = interface.outputs.into_iter().map(output).collect();
    let mut outputs = definition("outputs", MODULE_OUTPUTS, None, outputs);
    "The outputs of the module.".clone_into(&mut outputs.docs.description);
    model.definitions.insert(MODULE_INPUTS.to_owned(), inputs);
    model.definitions.insert(MODULE_OUTPUTS.to_owned(), outputs);
    Ok(model)
}

/// Adds what a snapshot does not say: the struct's name, and the way from the crate to a local module.
pub(crate) fn settle(model: &mut Model, source: &Source) {
    let Family::Module(module) = &mut model.family else {
        return;
    };
    let Some(inputs) = model.definitions.get_mut(MODULE_INPUTS) else {
        return;
    };
    if let ModuleSource::Folder(folder) = &mut module.source
        && Path::new(folder).is_relative()
    {
        *folder = paths::relative(&source.out, &local_folder(&inputs.place.file, folder));
    }
    let name = source.name.trim_start_matches("ironform-module-");
    if !name.is_empty() {
        name.clone_into(&mut inputs.address.name);
    }
}

/// Where the `folder` that `snapshot` names is.
pub(crate) fn local_folder(snapshot: &Path, folder: &str) -> PathBuf {
    paths::join(snapshot, &Path::new("..").join(folder))
}

fn input((name, variable): (String, Variable)) -> Field {
    let mut field = noted(name, lower(variable.ty, false), variable.notes);
    field.docs.default = variable.default.as_ref().map(Value::to_string);
    field.nullable = variable.optional || !variable.never_null;
    if !variable.optional {
        field.presence = Presence::Required;
    } else if variable.never_null {
        add_sentence(&mut field.docs, "Null stands for the default.");
    }
    field
}

fn output((name, output): (String, Output)) -> Field {
    Field {
        presence: Presence::Output,
        ..noted(name, lower(output.ty, true), output.notes)
    }
}

fn noted(name: String, ty: Type, notes: Notes) -> Field {
    let mut field = Field::new(name, ty);
    field.sensitive = notes.sensitive;
    field.docs.description = notes.description;
    field.docs.deprecated = notes.deprecated;
    if notes.ephemeral {
        add_sentence(&mut field.docs, "Ephemeral.");
    }
    field
}

fn add_sentence(docs: &mut Docs, sentence: &str) {
    docs.description = match docs.description.trim_end() {
        "" => sentence.to_owned(),
        description => format!("{description}\n\n{sentence}"),
    };
}

fn object(fields: Vec<Field>) -> Composite {
    Composite::Object(Arc::new(Object {
        fields,
        ..Object::default()
    }))
}

fn lower(constraint: Constraint, is_output: bool) -> Type {
    let inner = |constraint| lower(constraint, is_output);
    match constraint {
        Constraint::Any => Type::Dynamic,
        Constraint::String => Type::String,
        Constraint::Number => Type::Number,
        Constraint::Bool => Type::Bool,
        Constraint::List(item) => Type::List(inner(*item).into()),
        Constraint::Set(item) => Type::Set(inner(*item).into()),
        Constraint::Map(item) => Type::Map(inner(*item).into()),
        Constraint::Tuple(items) => Type::Tuple(items.into_iter().map(inner).collect()),
        Constraint::Object(attributes) => {
            let fields = attributes.into_iter().map(|(name, attribute)| {
                let mut field = Field::new(name, inner(attribute.ty));
                field.presence = match (is_output, attribute.optional) {
                    (true, _) => Presence::Output,
                    (false, true) => Presence::Optional,
                    (false, false) => Presence::Required,
                };
                // Terraform demands a required attribute's key, but takes null for any of them.
                field.nullable = !is_output;
                field.omissible = field.presence == Presence::Optional;
                field.docs.default = attribute.default.as_ref().map(Value::to_string);
                field
            });
            Type::Inline(object(fields.collect()))
        }
    }
}
