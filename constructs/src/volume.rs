//! What containers mount.

use std::sync::{Arc, OnceLock};

use ironform::{Empty, IntoLiteral, IntoValue, Quantity, Value};
use ironform_k8s::core::v1 as k8s;

use crate::PersistentVolume;
use crate::link::{Identity, Notes};
use crate::names::{as_label, with_hash};
use crate::values::prefixed;

/// A pod's volume. Mounting it adds it to the pod, once, however many containers do so.
///
/// [`Container::mount`](crate::Container::mount) makes one out of a `&ConfigMap`, a `&Secret`, a
/// `&PersistentVolumeClaim` or a [`PersistentVolume`], and names it after that object.
///
/// ```
/// use ironform_constructs::*;
///
/// let pages = Volume::empty_dir("pages");
/// let site = Deployment::new("site", Container::new("serve", "example.com/serve:1").mount("/www", &pages))
///     .init_container(Container::new("render", "example.com/render:1").mount("/out", &pages));
/// ```
#[derive(Clone, Debug)]
#[must_use = "mount it in a container"]
pub struct Volume {
    pub(crate) object: k8s::Volume,
    pub(crate) notes: Notes,
    pub(crate) backing: Backing,
    /// Whether it is a raw device, if that is known.
    pub(crate) is_block: Option<bool>,
    /// If its name was derived from an object's: that name, and one that no other volume derives.
    pub(crate) derived_names: Option<(String, String)>,
}

/// What a workload has to write for a volume, apart from the entry in its pod.
#[derive(Clone, Debug)]
pub(crate) enum Backing {
    Nothing,
    /// A StatefulSet's claim template, which takes the place of that entry.
    ClaimTemplate(Box<k8s::PersistentVolumeClaim>),
    /// A persistent volume, and a claim that the workload reserves it with.
    Reservation {
        volume: Box<PersistentVolume>,
        /// The workload that has reserved it. All clones share this, since only one workload can.
        holder: Arc<OnceLock<Identity>>,
    },
}

impl Volume {
    /// Any kind of volume, from the generated struct or its builder.
    pub fn new(volume: impl IntoLiteral<Literal = k8s::Volume>) -> Self {
        Self {
            object: volume.into_literal(),
            notes: Notes::default(),
            backing: Backing::Nothing,
            is_block: None,
            derived_names: None,
        }
    }

    /// A folder that starts empty and goes with the pod.
    pub fn empty_dir(name: impl IntoValue<String>) -> Self {
        Self::new(k8s::Volume::builder().name(name).empty_dir(Empty))
    }

    /// The same, with a limit above which the pod is evicted.
    pub fn empty_dir_up_to(name: impl IntoValue<String>, size: impl IntoValue<Quantity>) -> Self {
        Self::empty_dir(name).edit(|volume| volume.empty_dir.edit(|dir| dir.size_limit.set(size)))
    }

    /// Gives it another name within the pod.
    pub fn named(self, name: impl IntoValue<String>) -> Self {
        self.edit(|volume| volume.name.set(name))
    }

    /// Changes any field of the generated volume.
    pub fn edit(mut self, change: impl FnOnce(&mut k8s::Volume)) -> Self {
        change(&mut self.object);
        self
    }

    /// A volume that is named after the object that it shows, as in `configmap-KEYS-NAME`.
    pub(crate) fn of(
        kind: &str,
        keys: &[String],
        object_name: &Value<String>,
        notes: Notes,
        source: impl FnOnce(&mut k8s::Volume),
    ) -> Self {
        let mut parts = vec![kind];
        parts.extend(keys.iter().map(String::as_str));
        let mut name = prefixed(&as_label(&parts.join("-")), object_name);
        let mut derived_names = None;
        if let (Some(name), Some(object_name)) = (name.get_mut(), object_name.get()) {
            *name = as_label(name);
            parts.push(object_name);
            derived_names = Some((name.clone(), with_hash(name, &parts.join("/"))));
        }
        Self {
            notes,
            derived_names,
            ..Self::new(k8s::Volume::builder().name(name)).edit(source)
        }
    }

    /// The name to take if another volume of the pod has this one's. There is none if the user
    /// chose the name.
    pub(crate) fn fallback_name(&self) -> Option<&str> {
        let (derived, fallback) = self.derived_names.as_ref()?;
        (self.object.name.get() == Some(derived)).then_some(fallback)
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.object == other.object
            && match (&self.backing, &other.backing) {
                (Backing::Nothing, Backing::Nothing) => true,
                (Backing::ClaimTemplate(own), Backing::ClaimTemplate(other)) => own == other,
                (
                    Backing::Reservation { volume: own, .. },
                    Backing::Reservation { volume: other, .. },
                ) => own.object() == other.object(),
                _ => false,
            }
    }
}

impl From<&Volume> for Volume {
    fn from(volume: &Volume) -> Self {
        volume.clone()
    }
}
