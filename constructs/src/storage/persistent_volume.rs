//! Volumes that exist apart from any pod, and binding them to claims.

use std::panic::Location;

use ironform::kubernetes::Bundle;
use ironform::{IntoLiteral, IntoValue, List, Quantity, Value};
use ironform_k8s::core::v1::{self as k8s, PersistentVolumeSpec};

use super::claim::claimed_volume;
use super::convert::Convert;
use super::{
    AccessMode, NO_ACCESS_MODE, PersistentVolumeClaim, ReclaimPolicy, VolumeMode, VolumeSource,
    is_block,
};
use crate::Volume;
use crate::construct::{Core, Kind, construct};
use crate::link::{Caller, Identity, Notes};
use crate::values::{is_absent, prefixed, set_default, show};
use crate::volume::Backing;

/// A disk or a share that the cluster can hand to one claim.
///
/// ```
/// use ironform_constructs::{AccessMode::ReadWriteOnce, *};
///
/// let disk = GceDisk::builder().pd_name("data-disk").fs_type("xfs");
/// let mut volume = PersistentVolume::new("data", disk, Size::gib(10), [ReadWriteOnce]);
/// let claim = volume.reserve("shop");
/// let objects = bundle![volume, claim];
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack, or mount it"]
pub struct PersistentVolume {
    pub(crate) core: Core<k8s::PersistentVolume>,
}
construct!(
    PersistentVolume(core::v1::PersistentVolume),
    existing,
    spec(PersistentVolumeSpec)
);

impl PersistentVolume {
    /// A file system with no class, whose data outlives its claim.
    ///
    /// `source` is a [`VolumeSource`] or its builder.
    #[track_caller]
    pub fn new(
        name: impl IntoValue<String>,
        source: impl IntoLiteral<Literal: VolumeSource>,
        size: impl IntoValue<Quantity>,
        access_modes: impl IntoValue<List<AccessMode>>,
    ) -> Self {
        let core = Core::new(name);
        Self { core }
            .edit_spec(|spec| {
                source.into_literal().apply(spec);
                spec.capacity.insert("storage", size);
                spec.access_modes = Value::new(access_modes).convert();
                (spec.persistent_volume_reclaim_policy).set(ReclaimPolicy::Retain);
            })
            .volume_mode(VolumeMode::Filesystem)
    }

    /// The StorageClass that it belongs to.
    pub fn class(self, name: impl IntoValue<String>) -> Self {
        self.edit_spec(|spec| spec.storage_class_name.set(name))
    }

    /// What happens to the data when its claim is deleted.
    pub fn reclaim_policy(self, policy: impl IntoValue<ReclaimPolicy>) -> Self {
        self.edit_spec(|spec| spec.persistent_volume_reclaim_policy.set(policy))
    }

    /// Whether it is a file system or a raw device.
    pub fn volume_mode(self, mode: impl IntoValue<VolumeMode>) -> Self {
        self.edit_spec(|spec| spec.volume_mode = Value::new(mode).convert())
    }

    /// Options for `mount`, such as `noatime`.
    pub fn mount_options(self, options: impl IntoValue<List<String>>) -> Self {
        self.edit_spec(|spec| spec.mount_options.set(options))
    }

    /// Makes the claim `pvc-NAME` in `namespace`, and [binds](Self::bind) the two.
    ///
    /// The claim has this volume's size, access modes, volume mode and class.
    #[track_caller]
    pub fn reserve(&mut self, namespace: impl IntoValue<String>) -> PersistentVolumeClaim {
        self.reserve_at(Value::new(namespace), Location::caller())
    }

    pub(crate) fn reserve_at(
        &mut self,
        namespace: Value<String>,
        at: Caller,
    ) -> PersistentVolumeClaim {
        let mut core = Core::<k8s::PersistentVolumeClaim>::new(self.reserved_claim_name());
        core.declared_at = at;
        core.set_namespace(namespace);
        if self.core.exists {
            core.reject(format!(
                "{} is `existing`, so its size and access modes are not known; describe a claim \
                 and `bind` it",
                self.core.identity()
            ));
        } else if let Some(volume) = self.core.object.spec.get() {
            let size = match volume.capacity.expr() {
                Some(capacity) => Some(Value::new(capacity.get("storage"))),
                None => (volume.capacity.get()).and_then(|all| all.get("storage").cloned()),
            };
            core.object.spec.edit(|claim| {
                claim.access_modes = volume.access_modes.convert();
                (claim.resources).edit(|resources| resources.requests.insert("storage", size));
                claim.volume_mode = volume.volume_mode.convert();
                claim.storage_class_name.set(&volume.storage_class_name);
                // Otherwise the cluster would give the claim its default class.
                set_default(&mut claim.storage_class_name, "");
            });
        }
        let mut claim = PersistentVolumeClaim { core };
        if let Some(holder) = self.holder() {
            let (volume, claim) = (self.core.identity(), claim.core.identity());
            let message = format!(
                "cannot reserve {volume} for {claim}: it is already reserved by {holder}; use that \
                 claim"
            );
            self.core.notes.mistakes.push((message, at));
        } else {
            self.bind_at(&mut claim, at);
        }
        claim
    }

    /// Ties this volume and a claim to each other, and to nothing else. Either may be `existing`.
    ///
    /// The claim needs a namespace of its own, since the volume has to name it.
    #[track_caller]
    pub fn bind(&mut self, claim: &mut PersistentVolumeClaim) {
        self.bind_at(claim, Location::caller());
    }

    fn bind_at(&mut self, claim: &mut PersistentVolumeClaim, at: Caller) {
        let (volume, wanted) = (self.core.identity(), claim.core.identity());
        if let Some(cause) = self.obstacle_to(claim) {
            let mistake = (format!("cannot bind {volume} to {wanted}: {cause}"), at);
            // Both get the mistake, since either may be `existing` and so never be added.
            self.core.notes.mistakes.push(mistake.clone());
            return claim.core.notes.mistakes.push(mistake);
        }
        let (of_claim, of_volume) = (claim.core.link_at(at), self.core.link_at(at));
        self.core.notes.mistakes.extend(of_claim.mistakes);
        claim.core.notes.mistakes.extend(of_volume.mistakes);
        // A volume may wait for a claim that comes later, but a claim is of no use without its volume.
        claim.core.notes.needed.extend(of_volume.needed);
        (claim.core.object.spec).edit(|spec| spec.volume_name.set(volume.name));
        let reference = k8s::ObjectReference::builder().name(wanted.name);
        (self.core.object.spec)
            .edit(|spec| spec.claim_ref.set(reference.namespace(wanted.namespace)));
    }

    fn obstacle_to(&self, claim: &PersistentVolumeClaim) -> Option<String> {
        let wanted = claim.core.identity();
        if let Some(holder) = self.holder().filter(|holder| *holder != wanted) {
            Some(format!("the volume is already bound to {holder}"))
        } else if let Some(other) = claim
            .volume_name()
            .filter(|name| **name != self.core.name())
        {
            let other = show(other);
            Some(format!(
                "the claim is already bound to PersistentVolume {other}"
            ))
        } else if !self.core.exists && is_absent(&wanted.namespace) {
            Some(
                "the volume has to name the claim's namespace; call `namespace` on the claim"
                    .into(),
            )
        } else {
            let (own, claims) = self.is_block().zip(claim.is_block())?;
            (own != claims).then(|| "their volume modes differ".into())
        }
    }

    fn reserved_claim_name(&self) -> Value<String> {
        prefixed("pvc", &self.core.name())
    }

    /// The claim that it is bound to.
    fn holder(&self) -> Option<Identity> {
        let claim = self.core.object.spec.get()?.claim_ref.get()?;
        Some(Identity {
            kind: k8s::PersistentVolumeClaim::NAME,
            name: claim.name.clone(),
            namespace: claim.namespace.clone(),
        })
    }

    fn is_block(&self) -> Option<bool> {
        is_block(&self.core.object.spec.get()?.volume_mode.convert())
    }

    fn finish(mut self) -> Bundle {
        let modes = (self.core.object.spec.get()).and_then(|spec| spec.access_modes.get());
        if modes.is_some_and(|modes| modes.is_empty()) {
            self.core.reject(NO_ACCESS_MODE);
        }
        self.core.into_bundle()
    }
}

/// The workload that mounts it reserves it in its own namespace, and writes the volume and the
/// claim. For several workloads, [`reserve`](PersistentVolume::reserve) it and mount the claim.
impl From<PersistentVolume> for Volume {
    fn from(volume: PersistentVolume) -> Self {
        let claimed = claimed_volume(&volume.reserved_claim_name(), Notes::default());
        Self {
            is_block: volume.is_block(),
            backing: Backing::Reservation {
                volume: Box::new(volume),
                holder: Default::default(),
            },
            ..claimed
        }
    }
}
