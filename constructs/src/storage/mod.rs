//! Persistent volumes and their claims.

mod claim;
mod convert;
mod persistent_volume;
mod source;

pub use ironform_k8s::core::v1::persistent_volume_claim_spec::{
    AccessModes as AccessMode, VolumeMode,
};
pub use ironform_k8s::core::v1::persistent_volume_spec::PersistentVolumeReclaimPolicy as ReclaimPolicy;

pub use claim::PersistentVolumeClaim;
pub use persistent_volume::PersistentVolume;
pub use source::{AwsEbs, AzureDisk, Csi, GceDisk, Nfs, VolumeSource};

const NO_ACCESS_MODE: &str = "it needs an access mode, such as `AccessMode::ReadWriteOnce`";

/// Whether a volume of this mode is a raw device, if that is known.
fn is_block(mode: &ironform::Value<VolumeMode>) -> Option<bool> {
    mode.get().map(|mode| *mode == VolumeMode::Block)
}
