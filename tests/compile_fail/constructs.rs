use ironform::prelude::*;
use ironform_constructs::{AccessMode::ReadWriteOnce, *};

pub fn incomplete_volumes(disk: GceDisk) {
    let _ = PersistentVolume::new("data", disk.clone()); // error: takes 4 arguments
    let _ = PersistentVolumeClaim::new("data", None::<Size>, [ReadWriteOnce]); // error: only optional fields take
    let _ = PersistentVolume::new("data", GceDisk::builder(), "1Gi", [ReadWriteOnce]); // error: pd_name` is not set
    let _ = PersistentVolume::new("data", "disk", "1Gi", [ReadWriteOnce]); // error: is not the source of a persistent volume
    let _ = Nfs::builder().fs_type("xfs"); // error: no method named `fs_type`
    let _ = Size::gib(-1); // error: cannot apply unary operator
}

pub fn what_a_kind_cannot_do(volume: PersistentVolume, agent: DaemonSet, mut job: Job) {
    let _ = volume.namespace("shop"); // error: no method named `namespace`
    let _ = agent.replicas(2); // error: no method named `replicas`
    let _ = job.autoscale(1, 2); // error: no method named `autoscale`
}

pub fn links_to_the_wrong_kind(config: ConfigMap, web: Deployment, container: Container) {
    let _ = Ingress::new("web").tls(["a.example"], &config); // error: expected `&Secret`
    let _ = Ingress::new("web").route("a.example", "/", &web); // error: Backend: From<&
    let _ = container.env("MODE", &config); // error: ConfigMap
}

pub fn reserving_a_volume_that_is_mounted(mut volume: PersistentVolume, container: Container) {
    let _ = container.mount("/data", volume);
    let _ = volume.reserve("shop"); // error: moved value: `volume`
}

pub fn autoscaling_what_was_added(chart: &mut Chart, mut web: Deployment) {
    chart.add_all(web);
    let _ = web.autoscale(1, 2); // error: moved value: `web`
}
