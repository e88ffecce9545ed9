//! What all constructs have in common: a generated object, and what is to be checked about it.

use std::panic::Location;
use std::sync::OnceLock;

use ironform::kubernetes::{Bundle, Object};
use ironform::{IntoLiteral, IntoValue, Value};
use ironform_k8s::meta::v1::ObjectMeta;

use crate::link::{Caller, Identity, Link, Notes};

/// A generated kind that has a construct.
pub(crate) trait Kind: Object + IntoLiteral<Literal = Self> {
    const NAME: &'static str;

    fn blank() -> Self;
    fn metadata(&self) -> &Value<ObjectMeta>;
    fn metadata_mut(&mut self) -> &mut Value<ObjectMeta>;
}

#[derive(Clone, Debug)]
pub(crate) struct Core<K> {
    pub object: K,
    pub notes: Notes,
    /// It is in the cluster already, so only its name and namespace count.
    pub exists: bool,
    pub declared_at: Caller,
    first_link: FirstLink,
}

/// Links copy a name and a namespace, which therefore must not change afterwards.
#[derive(Debug, Default)]
struct FirstLink(OnceLock<(Identity, Caller)>);

/// Nothing refers to a copy yet, so it may become another object.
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
        }
    }

    #[track_caller]
    pub fn existing(name: impl IntoValue<String>) -> Self {
        Self {
            exists: true,
            ..Self::new(name)
        }
    }

    /// A new object that refers to this one, and has its name and namespace.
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

    /// The object, for a change that is meant to be written.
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

    /// The notes for something that refers to this object.
    #[track_caller]
    pub fn link(&self) -> Notes {
        self.link_at(Location::caller())
    }

    pub fn link_at(&self, at: Caller) -> Notes {
        let to = self.identity();
        self.first_link.0.get_or_init(|| (to.clone(), at));
        Notes {
            links: vec![Link {
                to,
                exists: self.exists,
                crosses_namespaces: false,
                at,
            }],
            mistakes: self.unheard_mistakes(),
        }
    }

    /// An existing object need not be added to anything, so its users report its mistakes.
    fn unheard_mistakes(&self) -> Vec<(String, Caller)> {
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
        let Notes { links, mistakes } = self.notes;
        let faults = (links.iter())
            .filter_map(|link| Some((link.fault_from(&identity.namespace)?, link.at)));

        let mut bundle = Bundle::new();
        let mut reported = Vec::new();
        for mistake in mistakes.into_iter().chain(faults) {
            if !reported.contains(&mistake) {
                bundle.report(identity.to_string(), &mistake.0, mistake.1);
                reported.push(mistake);
            }
        }
        if !self.exists {
            bundle.add(self.object, self.declared_at);
        }
        bundle
    }
}

/// Gives a struct with a `core` field the methods of every construct, and those of each `option`.
///
/// It converts into a bundle through its own `finish`, unless it is `plain`.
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
