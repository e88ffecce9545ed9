//! Named corrections to a schema, applied to the model.

use std::sync::Arc;

use super::patch_rules;
use crate::config::{Patch, Source, TypeName};
use crate::error::{Error, Result};
use crate::model::{Composite, Definition, Enum, EnumValue, Field, Model, Presence, Syntax, Type};

/// Applies the source's patches in order, and returns warnings about needless ones.
///
/// Patches that match nothing are added to `unmatched`.
pub(crate) fn apply(
    model: &mut Model,
    source: &Source,
    unmatched: &mut Vec<Error>,
) -> Result<Vec<Error>> {
    let mut warnings = Vec::new();
    for (index, patch) in source.patches.iter().enumerate() {
        let key = format!("patch/{index}");
        let problem = |below: &str, message: &str| {
            let message = format!("the patch `{}` {message}", patch.name);
            source.error(&format!("{key}/{below}"), message)
        };
        if let Some(mistake) = patch.mistake() {
            return Err(problem("name", mistake));
        }
        if patch.additional_properties.is_some() && model.family.is_terraform() {
            let message = "cannot change which keys a provider or a module takes";
            return Err(problem("additional_properties", message)
                .help("set an argument that the schema lacks with `set_attribute`"));
        }
        let glob = source.glob(&format!("{key}/definition"), &patch.definition)?;
        if !model.definitions.keys().any(|id| glob.matches(id)) {
            unmatched.push(
                problem("definition", "matches no definition")
                    .help("correct it, or remove it if the schema no longer needs it")
                    .suggest(&patch.definition, model.definitions.keys().map(|id| &**id)),
            );
            continue;
        }
        let mut targets: Vec<&mut Definition> = (model.definitions.iter_mut())
            .filter_map(|(id, definition)| glob.matches(id).then_some(definition))
            .collect();

        // A broken definition hides its fields, and is reported if it is selected.
        let broken = targets.iter().any(|target| target.body.is_err());
        let mut effective = broken;
        if let Some(name) = &patch.rename {
            for target in &mut targets {
                effective |= target.address.name != *name;
                target.address.name = name.clone();
            }
        }
        if let Some(allowed) = patch
            .additional_properties
            .filter(|_| patch.fields.is_empty())
        {
            for body in targets.iter_mut().flat_map(|target| target.body.as_mut()) {
                effective |= set_additional(body, allowed);
            }
        }
        for (index, path) in patch.fields.iter().enumerate() {
            let mut walk = Walk::default();
            for body in targets.iter_mut().flat_map(|target| target.body.as_mut()) {
                walk.composite(body, path, patch);
            }
            effective |= walk.changed || !walk.matched;
            if !walk.matched && !broken {
                unmatched.push(walk.explain(problem(
                    &format!("fields/{index}"),
                    &format!("matches no field `{path}`"),
                )));
            }
        }
        let mut outcome = patch_rules::apply(&mut targets, patch, &problem);
        unmatched.append(&mut outcome.unmatched);
        warnings.append(&mut outcome.warnings);
        if !effective && !outcome.is_effective {
            warnings.push(problem("name", "changes nothing").help("remove it"));
        }
    }
    Ok(warnings)
}

/// Makes of one field what `patch` says.
fn change(field: &mut Field, patch: &Patch) {
    field.sensitive = patch.sensitive.unwrap_or(field.sensitive);
    field.nullable = patch.nullable.unwrap_or(field.nullable);
    match (patch.read_only, patch.required) {
        (Some(true), _) => field.presence = Presence::Output,
        (_, Some(true)) => field.presence = Presence::Required,
        (_, Some(false)) => field.presence = Presence::Optional,
        (Some(false), None) if field.presence == Presence::Output => {
            field.presence = Presence::Optional;
        }
        _ => {}
    }
    if let Some(TypeName(ty)) = &patch.ty {
        field.ty = ty.clone();
        (field.min_items, field.max_items) = (None, None);
    }
    if let Some(values) = &patch.values {
        let mut seen = std::collections::HashSet::new();
        let values = (values.iter().filter(|value| seen.insert(*value)))
            .map(|value| EnumValue {
                value: value.clone(),
                description: String::new(),
            })
            .collect();
        let choice = Enum {
            values,
            open: false,
        };
        *element_mut(&mut field.ty) = Type::Inline(Composite::Enum(Arc::new(choice)));
    }
    if patch.ty.is_some() || patch.values.is_some() {
        field.syntax = Syntax::Attribute;
    }
    if let Some(allowed) = patch.additional_properties {
        set_additional_in(&mut field.ty, allowed);
    }
}

/// Makes every struct in `composite` take, or refuse, keys that it does not list. Returns whether
/// that changed any. Where the schema gives such keys a type, they keep it.
fn set_additional(composite: &mut Composite, allowed: bool) -> bool {
    let mut changed = false;
    match composite {
        Composite::Enum(_) => {}
        Composite::Union(union) => {
            for variant in &mut Arc::make_mut(union).variants {
                changed |= set_additional_in(&mut variant.ty, allowed);
            }
        }
        Composite::Object(object) => {
            let object = Arc::make_mut(object);
            changed = object.additional.is_some() != allowed;
            object.additional = allowed.then(|| object.additional.take().unwrap_or(Type::Dynamic));
            let fields = object.fields.iter_mut().map(|field| &mut field.ty);
            for ty in fields.chain(&mut object.additional) {
                changed |= set_additional_in(ty, allowed);
            }
        }
    }
    changed
}

fn set_additional_in(ty: &mut Type, allowed: bool) -> bool {
    match element_mut(ty) {
        Type::Inline(composite) => set_additional(composite, allowed),
        Type::Tuple(items) => (items.iter_mut()).fold(false, |changed, item| {
            set_additional_in(item, allowed) | changed
        }),
        _ => false,
    }
}

/// The search for one field path.
#[derive(Default)]
struct Walk {
    matched: bool,
    changed: bool,
    /// For a suggestion: what was left of the path at the last struct, and that struct's fields.
    lost: Option<(String, Vec<String>)>,
    /// The other definition that the path ran into.
    leaves_for: Option<String>,
}

impl Walk {
    fn composite(&mut self, composite: &mut Composite, path: &str, patch: &Patch) {
        match composite {
            Composite::Enum(_) => {}
            Composite::Union(union) => {
                for variant in &mut Arc::make_mut(union).variants {
                    self.ty(&mut variant.ty, path, patch);
                }
            }
            Composite::Object(object) => {
                let object = Arc::make_mut(object);
                let names = object.fields.iter().map(|field| field.name.clone());
                self.lost = Some((path.to_owned(), names.collect()));
                object.fields.retain_mut(|field| {
                    // Wire names may hold dots themselves.
                    let rest = path.strip_prefix(&field.name);
                    if rest == Some("") {
                        let before = field.clone();
                        change(field, patch);
                        self.matched = true;
                        self.changed |= patch.remove || *field != before;
                        return !patch.remove;
                    }
                    if let Some(rest) = rest.and_then(|rest| rest.strip_prefix('.')) {
                        self.ty(&mut field.ty, rest, patch);
                    }
                    true
                });
                if patch.remove {
                    let mentions = |group: &Vec<String>| group.iter().any(|name| name == path);
                    (object.choices).retain(|choice| !choice.groups.iter().any(mentions));
                }
            }
        }
    }

    fn ty(&mut self, ty: &mut Type, path: &str, patch: &Patch) {
        match element_mut(ty) {
            Type::Inline(composite) => self.composite(composite, path, patch),
            Type::Named(id) => self.leaves_for = Some(id.clone()),
            _ => {}
        }
    }

    fn explain(&self, error: Error) -> Error {
        let error = error.help("correct it, or remove it if the schema no longer needs it");
        match (&self.leaves_for, &self.lost) {
            (Some(id), _) => error.help(format!("the path leads into `{id}`: patch that instead")),
            (None, Some((rest, names))) => {
                let next = rest.split('.').next().unwrap_or(rest);
                error.suggest(next, names.iter().map(String::as_str))
            }
            (None, None) => error,
        }
    }
}

fn element_mut(ty: &mut Type) -> &mut Type {
    match ty {
        Type::List(item) | Type::Set(item) | Type::Map(item) => element_mut(item),
        other => other,
    }
}
