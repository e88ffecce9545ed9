//! Requests for storage.

use ironform::kubernetes::Bundle;
use ironform::{IntoValue, List, Quantity, Value};
use ironform_k8s::core::v1::{self as k8s, PersistentVolumeClaimSpec};

use super::{AccessMode, NO_ACCESS_MODE, VolumeMode, is_block};
use crate::Volume;
use crate::construct::{Core, construct};
use crate::link::Notes;
use crate::values::is_absent;
use crate::volume::Backing;

/// A request for storage, which containers mount.
///
/// ```
/// use ironform_constructs::{AccessMode::ReadWriteOnce, *};
///
/// let uploads = PersistentVolumeClaim::new("uploads", Size::gib(10), [ReadWriteOnce]).class("fast");
/// let web = Container::new("web", "example.com/web:1.4").mount("/uploads", &uploads);
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct PersistentVolumeClaim {
    pub(crate) core: Core<k8s::PersistentVolumeClaim>,
}
construct!(
    PersistentVolumeClaim(core::v1::PersistentVolumeClaim),
    namespaced,
    existing,
    spec(PersistentVolumeClaimSpec)
);

impl PersistentVolumeClaim {
    /// A claim for a file system, of the cluster's default class.
    #[track_caller]
    pub fn new(
        name: impl IntoValue<String>,
        size: impl IntoValue<Quantity>,
        access_modes: impl IntoValue<List<AccessMode>>,
    ) -> Self {
        let core = Core::new(name);
        Self { core }.edit_spec(|spec| {
            spec.access_modes.set(access_modes);
            (spec.resources).edit(|resources| resources.requests.insert("storage", size));
            spec.volume_mode.set(VolumeMode::Filesystem);
        })
    }

    /// Its StorageClass. `""` asks for a volume that has none.
    pub fn class(self, name: impl IntoValue<String>) -> Self {
        self.edit_spec(|spec| spec.storage_class_name.set(name))
    }

    /// Whether it is for a file system or a raw device.
    pub fn volume_mode(self, mode: impl IntoValue<VolumeMode>) -> Self {
        self.edit_spec(|spec| spec.volume_mode.set(mode))
    }

    /// Turns it into a claim template: each replica of the [`StatefulSet`](crate::StatefulSet) that
    /// mounts the result gets a claim of its own.
    #[track_caller]
    pub fn per_replica(mut self) -> Volume {
        self.check();
        let identity = self.core.identity();
        let mut notes = std::mem::take(&mut self.core.notes);
        if self.core.exists || self.volume_name().is_some() {
            notes.report(format!(
                "{identity} stands for one volume, so each replica cannot have its own; mount it \
                 by reference"
            ));
        }
        if !is_absent(&identity.namespace) {
            // Only its namespace is to be checked: a template is never added by itself.
            notes.absorb(Notes {
                needed: Vec::new(),
                ..self.core.link()
            });
        }
        let is_block = self.is_block();
        let mut template = self.core.object;
        template.metadata.edit(|meta| meta.namespace.unset());
        if is_block == Some(false) {
            template.spec.edit(|spec| spec.volume_mode.unset());
        }
        Volume {
            notes,
            is_block,
            backing: Backing::ClaimTemplate(Box::new(template)),
            ..Volume::new(k8s::Volume::builder().name(identity.name))
        }
    }

    pub(super) fn volume_name(&self) -> Option<&Value<String>> {
        Some(&self.core.object.spec.get()?.volume_name).filter(|name| !is_absent(name))
    }

    pub(super) fn is_block(&self) -> Option<bool> {
        is_block(&self.core.object.spec.get()?.volume_mode)
    }

    fn check(&mut self) {
        let modes = (self.core.object.spec.get()).and_then(|spec| spec.access_modes.get());
        if modes.is_some_and(|modes| modes.is_empty()) {
            self.core.reject(NO_ACCESS_MODE);
        }
    }

    fn finish(mut self) -> Bundle {
        self.check();
        self.core.into_bundle()
    }
}

pub(super) fn claimed_volume(claim_name: &Value<String>, notes: Notes) -> Volume {
    Volume::of("pvc", &[], claim_name, notes, |volume| {
        (volume.persistent_volume_claim).edit(|source| source.claim_name.set(claim_name));
    })
}

impl From<&PersistentVolumeClaim> for Volume {
    #[track_caller]
    fn from(claim: &PersistentVolumeClaim) -> Self {
        Self {
            is_block: claim.is_block(),
            ..claimed_volume(&claim.core.name(), claim.core.link())
        }
    }
}
