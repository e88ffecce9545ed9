//! Where a persistent volume's data is.
#![allow(
    deprecated,
    reason = "Kubernetes still serves these sources, through their CSI drivers"
)]

use ironform_k8s::core::v1::azure_disk_volume_source::{CachingMode, Kind};
pub use ironform_k8s::core::v1::{
    AwsElasticBlockStoreVolumeSource as AwsEbs, AzureDiskVolumeSource as AzureDisk,
    CsiPersistentVolumeSource as Csi, GcePersistentDiskVolumeSource as GceDisk,
    NfsVolumeSource as Nfs,
};
use ironform_k8s::core::v1::{HostPathVolumeSource, LocalVolumeSource, PersistentVolumeSpec};

use crate::values::set_default;

/// A generated source of a [`PersistentVolume`](crate::PersistentVolume).
///
/// | Source | Defaults |
/// |---|---|
/// | [`AwsEbs`], [`GceDisk`] | `ext4`, writable |
/// | [`AzureDisk`] | `ext4`, writable, no caching; `Shared` if the URI is a literal `https://` one, else `Managed` |
/// | [`Csi`], [`Nfs`], [`HostPathVolumeSource`], [`LocalVolumeSource`] | none |
///
/// For any other source, use the generated `PersistentVolume`; this trait is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the source of a persistent volume",
    note = "use the builder of `AwsEbs`, `AzureDisk`, `GceDisk`, `Csi` or `Nfs`"
)]
pub trait VolumeSource {
    #[doc(hidden)]
    fn apply(self, spec: &mut PersistentVolumeSpec);
}

impl VolumeSource for AwsEbs {
    fn apply(mut self, spec: &mut PersistentVolumeSpec) {
        set_default(&mut self.fs_type, "ext4");
        set_default(&mut self.read_only, false);
        spec.aws_elastic_block_store.set(self);
    }
}

impl VolumeSource for GceDisk {
    fn apply(mut self, spec: &mut PersistentVolumeSpec) {
        set_default(&mut self.fs_type, "ext4");
        set_default(&mut self.read_only, false);
        spec.gce_persistent_disk.set(self);
    }
}

impl VolumeSource for AzureDisk {
    fn apply(mut self, spec: &mut PersistentVolumeSpec) {
        set_default(&mut self.fs_type, "ext4");
        set_default(&mut self.read_only, false);
        set_default(&mut self.caching_mode, CachingMode::None);
        // The server refuses `Shared` for anything but a blob.
        let is_blob = (self.disk_uri.get()).is_some_and(|uri| uri.starts_with("https://"));
        set_default(
            &mut self.kind,
            if is_blob { Kind::Shared } else { Kind::Managed },
        );
        spec.azure_disk.set(self);
    }
}

macro_rules! without_defaults {
    ($($source:ty => $field:ident),*) => {$(
        impl VolumeSource for $source {
            fn apply(self, spec: &mut PersistentVolumeSpec) {
                spec.$field.set(self);
            }
        }
    )*};
}
without_defaults!(Csi => csi, Nfs => nfs, HostPathVolumeSource => host_path, LocalVolumeSource => local);
