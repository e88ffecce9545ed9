//! What every workload does about its pods.

use ironform::Map;
use ironform::kubernetes::Bundle;
use ironform_k8s::core::v1::seccomp_profile::Type as Seccomp;
use ironform_k8s::core::v1::{self as k8s, PodSpec, PodTemplateSpec};
use ironform_k8s::meta::v1::{LabelSelector, ObjectMeta};

use super::{checks, placement};
use crate::construct::{Core, Kind};
use crate::link::{Caller, Identity};
use crate::network::ContainerPorts;
use crate::values::{is_absent, show};
use crate::volume::Backing;
use crate::{Container, Service, Volume};

/// A generated kind that has a pod template.
pub(super) trait RunsPods: Kind {
    fn template(&self) -> Option<&PodTemplateSpec>;
    fn edit_template(&mut self, change: impl FnOnce(&mut PodTemplateSpec));

    /// By default this does nothing, since the server makes a Job's selector.
    fn set_selector(&mut self, _selector: LabelSelector) {}

    /// Adds a claim template, or returns `false` if the kind cannot have any.
    fn add_claim_template(&mut self, _claim: k8s::PersistentVolumeClaim) -> bool {
        false
    }

    fn has_fixed_replicas(&self) -> bool {
        false
    }

    fn edit_pod(&mut self, change: impl FnOnce(&mut PodSpec)) {
        self.edit_template(|template| template.spec.edit(change));
    }

    fn edit_pod_metadata(&mut self, change: impl FnOnce(&mut ObjectMeta)) {
        self.edit_template(|template| template.metadata.edit(change));
    }
}

/// What a workload knows beyond its generated object.
#[derive(Clone, Debug, Default)]
pub(super) struct Pods {
    selector: Map<String>,
    volumes: Vec<(Volume, Caller)>,
    pub autoscaled_at: Vec<Caller>,
}

impl Pods {
    pub fn new<K: RunsPods>(core: &mut Core<K>) -> Self {
        core.object.edit_pod(|pod| {
            pod.automount_service_account_token.set(false);
            pod.security_context.edit(|security| {
                security.run_as_non_root.set(true);
                (security.seccomp_profile)
                    .edit(|profile| profile.r#type.set(Seccomp::RuntimeDefault));
            });
        });
        let mut pods = Self::default();
        // With the kind in the key, a Service never picks up the pods of a Job of the same name.
        let key = format!("ironform/{}", K::NAME.to_ascii_lowercase());
        pods.select_by(core, Map::new().with(key, core.name()));
        pods
    }

    #[track_caller]
    pub fn select_by<K: RunsPods>(&mut self, core: &mut Core<K>, selector: Map<String>) {
        if let Some(at) = core.first_linked_at() {
            core.notes.report(format!(
                "its selector changes after {at} referred to it; call `selector` first"
            ));
        }
        if selector.is_empty() {
            (core.notes).report("an empty selector would select every pod".to_owned());
        }
        core.object.edit_pod_metadata(|meta| {
            if let Some(labels) = meta.labels.get_mut() {
                labels.retain(|key, _| !self.selector.contains_key(key));
            }
            for (key, value) in selector.iter() {
                meta.labels.insert(key, value);
            }
        });
        let old = self.label_selector();
        self.selector = selector;
        (core.object).edit_pod(|pod| placement::reselect(pod, &old, &self.label_selector()));
        core.object.set_selector(self.label_selector());
    }

    pub fn label_selector(&self) -> LabelSelector {
        (LabelSelector::builder().match_labels(self.selector.clone())).build()
    }

    /// A Service for these pods, with no ports yet.
    #[track_caller]
    pub fn service<K: RunsPods>(&self, core: &Core<K>) -> Service {
        let pod = core
            .object
            .template()
            .and_then(|template| template.spec.get());
        let ports = ContainerPorts::of(core.identity(), pod);
        Service::selecting(core.companion(), self.selector.clone(), ports)
    }

    /// Moves a container's notes and volumes to the workload, and gives its generated struct.
    pub fn take_container<K: RunsPods>(
        &mut self,
        core: &mut Core<K>,
        mut container: Container,
    ) -> k8s::Container {
        core.notes.absorb(container.notes);
        for mut used in container.volumes {
            if let Some(name) = self.name_to_avoid_collision(&used.volume) {
                used.rename(&mut container.object, name);
            }
            core.notes.absorb(used.volume.notes.clone());
            if let Err(message) = self.add_volume(&mut core.object, used.volume, used.at) {
                core.notes.mistakes.push((message, used.at));
            }
        }
        container.object
    }

    /// Volumes of different objects can derive one name, since a name is cut short and loses its
    /// dots. The first keeps it: to rename a volume that collides with none would restart its pods.
    fn name_to_avoid_collision(&self, volume: &Volume) -> Option<String> {
        let fallback = volume.fallback_name()?;
        let (holder, _) =
            (self.volumes.iter()).find(|(other, _)| other.object.name == volume.object.name)?;
        let is_other_object = holder
            .fallback_name()
            .is_some_and(|other| other != fallback);
        is_other_object.then(|| fallback.to_owned())
    }

    fn add_volume(
        &mut self,
        object: &mut impl RunsPods,
        volume: Volume,
        at: Caller,
    ) -> Result<(), String> {
        let name = &volume.object.name;
        match (self.volumes.iter()).find(|(other, _)| other.object.name == *name) {
            Some((other, _)) if other.is_same_as(&volume) => return Ok(()),
            Some((_, other_at)) => {
                return Err(format!(
                    "the pod has a different volume called `{}`, from {other_at}; rename one with \
                     `Volume::named`",
                    show(name)
                ));
            }
            None => {}
        }
        if let Backing::ClaimTemplate(claim) = &volume.backing {
            let mut claim = (**claim).clone();
            claim.metadata.edit(|meta| meta.name.set(name));
            if !object.add_claim_template(claim) {
                return Err(format!(
                    "the claim `{}` is `per_replica`, which only a StatefulSet can mount",
                    show(name)
                ));
            }
        } else {
            object.edit_pod(|pod| pod.volumes.push(volume.object.clone()));
        }
        self.volumes.push((volume, at));
        Ok(())
    }

    pub fn finish<K: RunsPods>(self, mut core: Core<K>) -> Bundle {
        let mistakes =
            (core.object.template()).map(|template| checks::mistakes(template, &self.selector));
        for mistake in mistakes.into_iter().flatten() {
            core.reject(mistake);
        }
        self.check_autoscaling(&mut core);

        let mut bundle = Bundle::new();
        for (volume, at) in self.volumes {
            match reserve(volume.backing, core.identity(), at) {
                Ok(objects) => bundle.add_all(objects),
                Err(message) => core.notes.mistakes.push((message, at)),
            }
        }
        bundle.add_all(core.into_bundle());
        bundle
    }

    fn check_autoscaling<K: RunsPods>(&self, core: &mut Core<K>) {
        let [first, others @ ..] = &self.autoscaled_at[..] else {
            return;
        };
        if core.object.has_fixed_replicas() {
            let message = format!(
                "it has fixed replicas, which each apply would force on its \
                 HorizontalPodAutoscaler {}; leave `replicas` out",
                show(&core.name())
            );
            core.notes.mistakes.push((message, first));
        }
        for other in others {
            let message = format!("it already has a HorizontalPodAutoscaler, from {first}");
            core.notes.mistakes.push((message, other));
        }
    }
}

/// The persistent volume and the claim that `workload` has to write for this backing, if any.
fn reserve(backing: Backing, workload: Identity, at: Caller) -> Result<Bundle, String> {
    let Backing::Reservation { mut volume, holder } = backing else {
        return Ok(Bundle::new());
    };
    let mounted = volume.core.identity();
    if is_absent(&workload.namespace) {
        return Err(format!(
            "it mounts {mounted}, which has to name its claim's namespace; call `namespace` on the {}",
            workload.kind
        ));
    }
    let holder = holder.get_or_init(|| workload.clone());
    if *holder != workload {
        return Err(format!(
            "it mounts {mounted}, which {holder} has reserved; `reserve` it yourself, and mount \
             the claim in both"
        ));
    }
    let claim = volume.reserve_at(workload.namespace, at);
    Ok(crate::bundle![*volume, claim])
}
