//! What all constructs have in common: a generated object, and what is to be checked about it.

use std::panic::Location;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use ironform::kubernetes::{Bundle, Object};
use ironform::{IntoLiteral, IntoValue, Value};
use ironform_k8s::meta::v1::ObjectMeta;

use crate::link::{Caller, Identity, Link, Needed, Notes};
use crate::names::impossible_name;

/// A generated kind that has a construct.
pub(crate) trait Kind: Object + IntoLiteral<Literal = Self> {
    const NAME: &'static str;

    fn blank() -> Self;
    fn metadata(&self) -> &Value<ObjectMeta>;
    fn metadata_mut(&mut self) -> &mut Value<ObjectMeta>;
}

/// The part that every construct has: its generated object, and what is known about that.
#[derive(Clone, Debug)]
pub(crate) struct Core<K> {
    pub object: K,
    pub notes: Notes,
    /// It is in the cluster already, so only its name and namespace count.
    pub exists: bool,
    pub declared_at: Caller,
    first_link: FirstLink,
    /// Whether it, or a clone of it, has been added to any chart or stack.
    is_added: Arc<AtomicBool>,
}

/// The name and the namespace that the object had when something first referred to it, and where
/// that was. A reference copies both, so a later change is a mistake.
#[derive(Debug, Default)]
struct FirstLink(OnceLock<(Identity, Caller)>);

/// A clone starts with no references to it, so it may still be given another name.
impl Clone for FirstLink {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<K: Kind> Core<K> {
    #[track_caller]
    pub fn new(name: impl IntoValue<String>) -> Self {
        let mut object = K::blank();
        object.metadata_mut().edit(|meta| meta.name.set(name));
        Self {
            object,
            notes: Notes::default(),
            exists: false,
            declared_at: Location::caller(),
            first_link: FirstLink::default(),
            is_added: Arc::default(),
        }
    }

    #[track_caller]
    pub fn existing(name: impl IntoValue<String>) -> Self {
        let mut core = Self::new(name);
        core.exists = true;
        if let Some(message) = impossible_name(&core.identity()) {
            core.reject(message);
        }
        core
    }

    /// A new object that belongs to this one, as a Service does to its Deployment. It starts with
    /// the same name and namespace.
    #[track_caller]
    pub fn companion<C: Kind>(&self) -> Core<C> {
        let Identity {
            name, namespace, ..
        } = self.identity();
        let mut companion = Core::<C>::new(name);
        companion.set_namespace(namespace);
        companion.notes = self.link();
        companion
    }

    pub fn identity(&self) -> Identity {
        let meta = self.object.metadata().get();
        Identity {
            kind: K::NAME,
            name: meta.map(|meta| meta.name.clone()).unwrap_or_default(),
            namespace: meta.map(|meta| meta.namespace.clone()).unwrap_or_default(),
        }
    }

    pub fn name(&self) -> Value<String> {
        self.identity().name
    }

    pub fn set_namespace(&mut self, namespace: impl IntoValue<String>) {
        (self.object.metadata_mut()).edit(|meta| meta.namespace.set(namespace));
    }

    /// The object, to be changed. That is a mistake if it is `existing`, since it is not written.
    pub fn change(&mut self) -> &mut K {
        if self.exists {
            let message = format!(
                "{} is `existing`, so changes to it are not written; describe it with `new`",
                self.identity()
            );
            self.notes.mistakes.push((message, self.declared_at));
        }
        &mut self.object
    }

    /// Records that something refers to this object, and gives the notes that it has to keep.
    #[track_caller]
    pub fn link(&self) -> Notes {
        self.link_at(Location::caller())
    }

    pub fn link_at(&self, at: Caller) -> Notes {
        let to = self.identity();
        self.first_link.0.get_or_init(|| (to.clone(), at));
        let needed = (!self.exists).then(|| Needed {
            object: to.clone(),
            is_added: self.is_added.clone(),
            at,
        });
        Notes {
            needed: needed.into_iter().collect(),
            links: vec![Link {
                to,
                exists: self.exists,
                crosses_namespaces: false,
                at,
            }],
            mistakes: self.mistakes_if_existing(),
        }
    }

    /// An `existing` object may never be added to a chart or a stack, so the objects that refer to
    /// it report its mistakes.
    fn mistakes_if_existing(&self) -> Vec<(String, Caller)> {
        let mistakes = self.notes.mistakes.iter().filter(|_| self.exists);
        mistakes.cloned().collect()
    }

    pub fn first_linked_at(&self) -> Option<Caller> {
        self.first_link.0.get().map(|(_, at)| *at)
    }

    /// Reports a mistake in the object as a whole, at the line that made it.
    pub fn reject(&mut self, message: impl Into<String>) {
        self.notes.mistakes.push((message.into(), self.declared_at));
    }

    pub fn into_bundle(mut self) -> Bundle {
        let identity = self.identity();
        if let Some((linked, at)) = self.first_link.0.take()
            && linked != identity
        {
            let message = format!(
                "it was still {linked} when this call referred to it; give it its name and \
                 namespace first"
            );
            self.notes.mistakes.push((message, at));
        }
        let Notes {
            links,
            needed,
            mistakes,
        } = self.notes;
        let mistakes = (mistakes.into_iter()).map(|(message, at)| (message, at, None));
        let conflicts = links.iter().filter_map(|link| {
            let conflict = link.conflict_with(&identity.namespace)?;
            Some((conflict.message, link.at, conflict.resolved_by))
        });

        let mut bundle = Bundle::new();
        let mut reported = Vec::new();
        for mistake in mistakes.chain(conflicts) {
            if !reported.contains(&mistake) {
                let (message, at, namespace) = &mistake;
                bundle.report_unless_in(namespace.as_deref(), identity.to_string(), message, at);
                reported.push(mistake);
            }
        }
        if !self.exists {
            bundle.add(self.object, self.declared_at);
            bundle.on_adding(self.is_added);
            for (
                index,
                Needed {
                    object,
                    is_added,
                    at,
                },
            ) in needed.iter().enumerate()
            {
                if !needed[..index].iter().any(|it| it.object == *object) {
                    let ends = [&identity, object].map(|end| (end.kind, &end.name));
                    bundle.link(ends, is_added.clone(), at);
                }
            }
        }
        bundle
    }
}

/// Gives a struct with a `core` field the methods of every construct. Each option adds more:
///
/// | Option | Adds |
/// |---|---|
/// | `namespaced` | `namespace` |
/// | `companion` | `named`, for an object that starts with another's name |
/// | `existing` | `existing` |
/// | `spec(Type)` | `edit_spec` |
/// | `plain` | A `finish` with no checks. Without this, the struct needs a `finish` of its own |
macro_rules! construct {
    ($name:ident($module:ident::$version:ident::$kind:ident) $(, $option:ident $(($argument:ty))?)*) => {
        impl $crate::construct::Kind for ironform_k8s::$module::$version::$kind {
            const NAME: &'static str = stringify!($kind);

            fn blank() -> Self {
                let mut value = ironform::Value::<Self>::default();
                value.edit(|_| ());
                value.get().cloned().expect("editing leaves a literal")
            }

            fn metadata(&self) -> &ironform::Value<ironform_k8s::meta::v1::ObjectMeta> {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut ironform::Value<ironform_k8s::meta::v1::ObjectMeta> {
                &mut self.metadata
            }
        }

        impl $name {
            $($crate::construct::construct!(@$option $($argument)?);)*

            /// Sets a label on the object itself.
            pub fn label(self, key: impl Into<String>, value: impl ironform::IntoValue<String>) -> Self {
                self.edit(|object| object.metadata.edit(|meta| meta.labels.insert(key, value)))
            }

            /// Sets an annotation on the object itself.
            pub fn annotation(self, key: impl Into<String>, value: impl ironform::IntoValue<String>) -> Self {
                self.edit(|object| object.metadata.edit(|meta| meta.annotations.insert(key, value)))
            }

            /// Changes any field of the generated object.
            pub fn edit(mut self, change: impl FnOnce(&mut ironform_k8s::$module::$version::$kind)) -> Self {
                change(self.core.change());
                self
            }

            /// Its name, for a field that takes no handle.
            #[track_caller]
            pub fn name(&self) -> ironform::Value<String> {
                self.core.link();
                self.core.name()
            }

            /// The generated object. Only adding the construct itself has its links checked.
            pub fn object(&self) -> &ironform_k8s::$module::$version::$kind {
                &self.core.object
            }
        }

        impl From<$name> for ironform::kubernetes::Bundle {
            fn from(construct: $name) -> Self {
                construct.finish()
            }
        }
    };
    (@plain) => {
        fn finish(self) -> ironform::kubernetes::Bundle {
            self.core.into_bundle()
        }
    };
    (@namespaced) => {
        /// Puts it in a namespace; otherwise it takes the chart's. Do so before anything refers to it.
        pub fn namespace(mut self, namespace: impl ironform::IntoValue<String>) -> Self {
            self.core.set_namespace(namespace);
            self
        }
    };
    (@companion) => {
        /// Gives it a name of its own. Do so before anything refers to it.
        pub fn named(self, name: impl ironform::IntoValue<String>) -> Self {
            self.edit(|object| object.metadata.edit(|meta| meta.name.set(name)))
        }
    };
    (@existing) => {
        /// Refers to one that is in the cluster already. Nothing is written for it.
        #[track_caller]
        pub fn existing(name: impl ironform::IntoValue<String>) -> Self {
            Self { core: $crate::construct::Core::existing(name) }
        }
    };
    (@spec $spec:ty) => {
        /// Changes any field of the generated object's `spec`.
        pub fn edit_spec(self, change: impl FnOnce(&mut $spec)) -> Self {
            self.edit(|object| object.spec.edit(change))
        }
    };
}
pub(crate) use construct;
