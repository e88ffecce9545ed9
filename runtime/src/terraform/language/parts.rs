//! A resource or a module call as it was given, and the block that it becomes.

use std::borrow::Cow;
use std::path::Path;

use super::provider::ProviderName;
use super::typed_module;
use crate::kubernetes::Scope;
use crate::terraform::document::{Binding, Body, Item, Lowering, Patch, Reading, Section};
use crate::terraform::wrapped::ignored;
use crate::tree::terraform::{Binder, Instances, keyword};
use crate::tree::{
    Cause, Family, Field, Key, Kind, Mode, ModuleType, Requirement, Rules, Term, TerraformType,
    Wrapper,
};
use crate::typed::Slot;

/// The names that Terraform reads itself in a resource. A provider's own go into a `_` block.
const META_ARGUMENTS: &[&str] = &[
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
    "locals",
];

/// A resource or a module call with its meta-arguments, but without its Rust type.
#[derive(Clone)]
pub(crate) struct Parts {
    pub subject: Subject,
    pub repeat: Option<Repeat>,
    pub provider: Option<ProviderName>,
    /// The `providers` of a generated module.
    pub passed_providers: Vec<(Key, Term)>,
    pub depends_on: Vec<Term>,
    pub lifecycle: Body,
    /// The connection and the provisioners.
    pub provisioning: Body,
    pub patches: Vec<Patch>,
    /// Of a Kubernetes object, if its schema says.
    pub scope: Option<Scope>,
    /// Whether it is a Kubernetes object that came with `spec.replicas` in a bundle.
    pub had_replicas: bool,
}

#[derive(Clone)]
pub(crate) enum Subject {
    /// Kept as the struct that it was, so that a visitor can change it.
    Typed {
        family: Family,
        kind: Kind,
        rules: Rules,
        value: Slot,
    },
    Untyped {
        mode: Mode,
        resource_type: String,
        body: Body,
    },
    Module(Body),
}

#[derive(Clone)]
pub(crate) enum Repeat {
    Count(Binder, Term),
    ForEach(Binder, Term),
}

fn wrapper(family: Family) -> Option<Wrapper> {
    match family {
        Family::Terraform(_) | Family::Module(_) => None,
        Family::Kubernetes => Some(Wrapper::Manifest),
        Family::Azure(ty) => Some(Wrapper::Azapi(ty)),
    }
}

/// `None` for a module.
pub(crate) fn resource_type(family: Family) -> Option<TerraformType> {
    match family {
        Family::Terraform(ty) => Some(ty),
        Family::Kubernetes | Family::Azure(_) => wrapper(family).map(Wrapper::resource_type),
        Family::Module(_) => None,
    }
}

/// Moves a provider's or a module's argument that is named like one of Terraform's own into a block
/// called `_`, which is Terraform's way to tell them apart: `_ { count = 3 }`.
pub(crate) fn escape(body: &mut Body, reserved: &[&str]) {
    let is_reserved = |item: &mut Item| match item {
        Item::Attribute(attribute) => reserved.contains(&&*attribute.name),
        Item::Block(section) => reserved.contains(&&*section.kind),
        Item::Warning(..) | Item::Gap => false,
    };
    let items: Vec<Item> = body.items.extract_if(.., is_reserved).collect();
    if !items.is_empty() {
        let binding = None;
        body.block(Section::new("_", &[], Body { items, binding }));
    }
}

/// Terraform allows one `lifecycle` block. Of two settings of one name, the later one stays.
fn join_lifecycles(body: &mut Body) {
    let is_lifecycle = |item: &mut Item| matches!(item, Item::Block(it) if it.kind == "lifecycle");
    let mut joined: Option<Body> = None;
    for item in body.items.extract_if(.., is_lifecycle) {
        let Item::Block(section) = item else { continue };
        let joined = joined.get_or_insert_default();
        for item in section.body.items {
            match item {
                Item::Attribute(it) if !it.name.is_empty() => {
                    joined.set(it.name, it.value, it.reading);
                }
                other => joined.items.push(other),
            }
        }
    }
    if let Some(joined) = joined {
        body.block(Section::new("lifecycle", &[], joined));
    }
}

impl Parts {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            repeat: None,
            provider: None,
            passed_providers: Vec::new(),
            depends_on: Vec::new(),
            lifecycle: Body::default(),
            provisioning: Body::default(),
            patches: Vec::new(),
            scope: None,
            had_replicas: false,
        }
    }

    pub fn typed(
        family: Family,
        kind: Kind,
        rules: Rules,
        scope: Option<Scope>,
        value: Slot,
    ) -> Self {
        let subject = Subject::Typed {
            family,
            kind,
            rules,
            value,
        };
        Self {
            scope,
            ..Self::new(subject)
        }
    }

    /// `None` for a module.
    pub fn mode_and_type(&self) -> Option<(Mode, &str)> {
        match &self.subject {
            Subject::Typed { family, .. } => {
                let ty = resource_type(*family)?;
                Some((ty.mode, ty.name))
            }
            Subject::Untyped {
                mode,
                resource_type,
                ..
            } => Some((*mode, resource_type)),
            Subject::Module(_) => None,
        }
    }

    pub fn requirement(&self) -> Option<&'static Requirement> {
        match self.subject {
            Subject::Typed { family, .. } => Some(resource_type(family)?.provider),
            _ => None,
        }
    }

    pub fn module_type(&self) -> Option<&'static ModuleType> {
        match self.subject {
            Subject::Typed {
                family: Family::Module(module),
                ..
            } => Some(module),
            _ => None,
        }
    }

    pub fn wrapper(&self) -> Option<Wrapper> {
        match self.subject {
            Subject::Typed { family, .. } => wrapper(family),
            _ => None,
        }
    }

    pub fn instances(&self) -> Instances {
        match self.repeat {
            None => Instances::One,
            Some(Repeat::Count(..)) => Instances::List,
            Some(Repeat::ForEach(..)) => Instances::Map,
        }
    }

    pub fn fields(&self) -> &'static [Field] {
        match self.subject {
            Subject::Typed {
                kind: Kind::Struct(fields),
                ..
            } => fields(),
            _ => &[],
        }
    }

    /// The provider's or the module's arguments, with the patches applied.
    pub fn arguments(&self) -> Body {
        self.inspected_arguments(Path::new(""), &mut |_, _| {})
    }

    /// Likewise, and shows `inspect` a provider's or Azure's resource with its rules, if any. What a
    /// patch changes looks like an expression there, since a patch holds whatever the schema says.
    ///
    /// The path of a local module starts at `folder`.
    pub fn inspected_arguments(
        &self,
        folder: &Path,
        inspect: &mut dyn FnMut(&Term, Rules),
    ) -> Body {
        let mut body = match &self.subject {
            Subject::Typed {
                family,
                value,
                rules,
                ..
            } => {
                let mut lowering = Lowering::new(match self.mode_and_type() {
                    None | Some((Mode::Ephemeral, _)) => Reading::Expression,
                    Some((Mode::Managed | Mode::Data, _)) => Reading::Stored,
                });
                let value = value.to_term_or_null();
                // A manifest stays whole, so the walk finds its rules on it.
                if !rules.is_empty() && !matches!(family, Family::Kubernetes) {
                    let mut shown = Cow::Borrowed(&value);
                    (self.patches.iter()).for_each(|patch| patch.hide(shown.to_mut()));
                    inspect(&shown, *rules);
                }
                let mut body = match wrapper(*family) {
                    Some(wrapper) => lowering.body(wrapper.arguments(value), &[]),
                    None => lowering.body(value, self.fields()),
                };
                if let Family::Module(module) = family {
                    body = typed_module::arguments(module, body, &self.passed_providers, folder);
                } else {
                    escape(&mut body, META_ARGUMENTS);
                }
                body
            }
            Subject::Untyped { body, .. } | Subject::Module(body) => body.clone(),
        };
        for patch in self.patches.iter().filter(|p| !p.is_for_lifecycle()) {
            patch.apply(&mut body, self.fields());
        }
        body
    }

    /// The whole block's body, around `arguments`.
    pub fn body(&self, mut arguments: Body) -> Body {
        let mut head = Body::default();
        match &self.repeat {
            Some(Repeat::Count(binder, count)) => {
                head.expression("count", count.clone());
                arguments.binding = Some(Binding::value(binder, "count.index"));
            }
            Some(Repeat::ForEach(binder, collection)) => {
                head.expression("for_each", collection.clone());
                arguments.binding = Some(Binding::pair(binder, "each", "each"));
            }
            None => {}
        }
        if let Some(provider) = self.provider_argument() {
            head.bare("provider", provider);
        }
        if !head.items.is_empty() {
            head.gap();
            arguments.items.splice(..0, head.items);
        }
        let mut body = arguments;
        body.items.extend_from_slice(&self.provisioning.items);
        self.add_lifecycle(&mut body);
        match self.wrapper() {
            _ if self.lifecycle.items.is_empty() && self.patches.is_empty() => {}
            Some(Wrapper::Azapi(_)) => ignored::correct(&mut body),
            Some(Wrapper::Manifest) => ignored::correct_keys(&mut body, |name| name == "manifest"),
            None => ignored::correct_keys(&mut body, |name| {
                Field::find(self.fields(), name).is_some_and(|it| matches!(it.kind, Kind::Dynamic))
            }),
        }
        body.depends_on(&self.depends_on);
        self.refuse_misplaced(&mut body);
        body
    }

    /// Appends the one `lifecycle` block, with what the escape hatches put into it.
    fn add_lifecycle(&self, body: &mut Body) {
        if !self.lifecycle.items.is_empty() {
            body.block(Section::new("lifecycle", &[], self.lifecycle.clone()));
        }
        if !self.patches.is_empty() || !matches!(self.subject, Subject::Typed { .. }) {
            for patch in self.patches.iter().filter(|p| p.is_for_lifecycle()) {
                body.block(Section::new("lifecycle", &[], Body::default()));
                join_lifecycles(body);
                patch.apply(body, &[]);
            }
            join_lifecycles(body);
        }
    }

    fn provider_argument(&self) -> Option<Term> {
        let required = self.requirement().map(|requirement| requirement.name);
        match (&self.provider, required) {
            (Some(given), Some(required)) if self.wrapper().is_some() && given.name != required => {
                let message = format!("this needs the `{required}` provider, not `{}`", given.name);
                Some(Term::mistake(Cause::InvalidReference, message, None))
            }
            (Some(given), _) => Some(given.term()),
            // Terraform takes the first word of the type for the provider's name.
            (None, Some(required)) => {
                let (_, resource_type) = self.mode_and_type()?;
                (resource_type.split('_').next() != Some(required)).then(|| keyword(required))
            }
            (None, None) => None,
        }
    }

    fn refuse_misplaced(&self, body: &mut Body) {
        let mode = self.mode_and_type().map(|(mode, _)| mode);
        let settings = self.lifecycle.attributes().map(|setting| &*setting.name);
        for name in settings.chain(self.provisioning.blocks().map(|block| &*block.kind)) {
            if name == "enabled" && self.repeat.is_some() {
                body.mistake(
                    "enabled",
                    Cause::NotAllowed,
                    "this cannot go with `count` or `for_each`",
                );
            } else if name != "enabled" && mode != Some(Mode::Managed) {
                body.mistake(
                    name.to_owned(),
                    Cause::NotAllowed,
                    "only a managed resource can have this",
                );
            }
        }
        if mode.is_none() && self.lifecycle.blocks().next().is_some() {
            body.mistake(
                "lifecycle",
                Cause::NotAllowed,
                "a module call cannot have conditions",
            );
        }
        match self.module_type() {
            Some(module) => typed_module::check(module, body),
            None if self.passed_providers.is_empty() => {}
            None => body.mistake(
                "providers",
                Cause::NotAllowed,
                "only a module takes these; give a resource its configuration with `provider`",
            ),
        }
        if mode.is_none() && self.provider.is_some() {
            body.mistake(
                "provider",
                Cause::NotAllowed,
                "pass it with `Module::provider` instead",
            );
        }
    }
}
