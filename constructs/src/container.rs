//! A container, and what it brings into its pod.

use std::panic::Location;

use ironform::{IntoValue, List, Quantity, Value};
use ironform_k8s::core::v1::container_port::Protocol;
use ironform_k8s::core::v1::{
    self as k8s, ContainerPort, EnvVar, LifecycleHandler, Probe, SecurityContext, VolumeDevice,
    VolumeMount,
};

use crate::link::{Caller, Notes};
use crate::values::{items_mut, show};
use crate::{Env, EnvSource, Volume};

/// A container that may not run as root, gain privileges or write to its image's files, and that
/// has no capabilities. It has no resources, probes or pull policy but those you give it.
///
/// ```
/// use ironform_constructs::*;
///
/// let web = Container::new("web", "example.com/web:1.4")
///     .port(8080)
///     .user(1000)
///     .env("POD_NAME", Env::field("metadata.name"))
///     .cpu_request("250m")
///     .memory_limit(Size::gib(1))
///     .mount("/tmp", Volume::empty_dir("tmp"))
///     .edit(|container| container.working_dir.set("/srv"));
/// ```
#[derive(Clone, Debug)]
#[must_use = "give it to a workload"]
pub struct Container {
    pub(crate) object: k8s::Container,
    pub(crate) volumes: Vec<VolumeUse>,
    pub(crate) notes: Notes,
}

/// One call of `mount` or `device`.
#[derive(Clone, Debug)]
pub(crate) struct VolumeUse {
    pub volume: Volume,
    pub at: Caller,
    is_device: bool,
    path: Value<String>,
}

impl VolumeUse {
    /// Renames the volume, and this use of it in `container`. Does nothing if an `edit` of the
    /// container has left it unclear which mount that is.
    pub fn rename(&mut self, container: &mut k8s::Container, name: String) {
        let wanted = (&self.volume.object.name, &self.path);
        let reference = match self.is_device {
            true => items_mut(&mut container.volume_devices)
                .find(|device| (&device.name, &device.device_path) == wanted)
                .map(|device| &mut device.name),
            false => items_mut(&mut container.volume_mounts)
                .find(|mount| (&mount.name, &mount.mount_path) == wanted)
                .map(|mount| &mut mount.name),
        };
        if let Some(reference) = reference {
            reference.set(&name);
            self.volume.object.name.set(name);
        }
    }
}

impl Container {
    /// A container that runs `image`.
    pub fn new(name: impl IntoValue<String>, image: impl IntoValue<String>) -> Self {
        let security = SecurityContext::builder()
            .allow_privilege_escalation(false)
            .capabilities_with(|capabilities| capabilities.drop(["ALL"]))
            .privileged(false)
            .read_only_root_filesystem(true)
            .run_as_non_root(true);
        let container = k8s::Container::builder().name(name).image(image);
        Self {
            object: container.security_context(security).build(),
            volumes: Vec::new(),
            notes: Notes::default(),
        }
    }

    /// Replaces the image's entry point.
    pub fn command(self, command: impl IntoValue<List<String>>) -> Self {
        self.edit(|container| container.command.set(command))
    }

    /// Replaces the entry point's arguments.
    pub fn args(self, args: impl IntoValue<List<String>>) -> Self {
        self.edit(|container| container.args.set(args))
    }

    /// Adds a TCP port.
    pub fn port(self, number: impl IntoValue<i32>) -> Self {
        self.add_port(ContainerPort::builder().container_port(number))
    }

    /// Adds a TCP port that services and probes can refer to by name.
    pub fn named_port(self, name: impl IntoValue<String>, number: impl IntoValue<i32>) -> Self {
        self.add_port(ContainerPort::builder().container_port(number).name(name))
    }

    /// Adds a UDP port.
    pub fn udp_port(self, number: impl IntoValue<i32>) -> Self {
        let port = ContainerPort::builder().container_port(number);
        self.add_port(port.protocol(Protocol::Udp))
    }

    fn add_port(self, port: impl IntoValue<ContainerPort>) -> Self {
        self.edit(|container| container.ports.push(port))
    }

    /// Sets an environment variable. They keep their order, and setting one again replaces it.
    pub fn env(mut self, name: impl IntoValue<String>, value: impl Into<Env>) -> Self {
        let Env {
            text,
            source,
            notes,
        } = value.into();
        self.notes.absorb(notes);
        let variable = EnvVar::builder().name(name).value(text);
        let variable = variable.value_from(source).build();
        let earlier = items_mut(&mut self.object.env).find(|other| other.name == variable.name);
        match earlier {
            Some(earlier) => *earlier = variable,
            None => self.object.env.push(variable),
        }
        self
    }

    /// Makes a variable of every key of a `&ConfigMap` or a `&Secret`.
    #[track_caller]
    pub fn env_from(mut self, source: impl Into<EnvSource>) -> Self {
        let EnvSource { source, notes } = source.into();
        self.notes.absorb(notes);
        self.edit(|container| container.env_from.push(source))
    }

    /// The CPU that is set aside for it: cores, or millicores as in `"250m"`.
    pub fn cpu_request(self, cpu: impl IntoValue<Quantity>) -> Self {
        self.edit(|c| c.resources.edit(|r| r.requests.insert("cpu", cpu)))
    }

    /// The CPU above which it is throttled.
    pub fn cpu_limit(self, cpu: impl IntoValue<Quantity>) -> Self {
        self.edit(|c| c.resources.edit(|r| r.limits.insert("cpu", cpu)))
    }

    /// The memory that is set aside for it.
    pub fn memory_request(self, size: impl IntoValue<Quantity>) -> Self {
        self.edit(|c| c.resources.edit(|r| r.requests.insert("memory", size)))
    }

    /// The memory above which it is killed.
    pub fn memory_limit(self, size: impl IntoValue<Quantity>) -> Self {
        self.edit(|c| c.resources.edit(|r| r.limits.insert("memory", size)))
    }

    /// It gets traffic only while this [probe](crate::probe) passes.
    pub fn readiness(self, probe: impl IntoValue<Probe>) -> Self {
        self.edit(|container| container.readiness_probe.set(probe))
    }

    /// It is restarted when this [probe](crate::probe) fails.
    pub fn liveness(self, probe: impl IntoValue<Probe>) -> Self {
        self.edit(|container| container.liveness_probe.set(probe))
    }

    /// The other probes wait until this [probe](crate::probe) has passed.
    pub fn startup(self, probe: impl IntoValue<Probe>) -> Self {
        self.edit(|container| container.startup_probe.set(probe))
    }

    /// Runs this [hook](crate::hook) once it has started. If that fails, it is restarted.
    pub fn post_start(self, hook: impl IntoValue<LifecycleHandler>) -> Self {
        self.edit(|c| {
            c.lifecycle
                .edit(|hooks| hooks.post_start = Value::new(hook))
        })
    }

    /// Runs this [hook](crate::hook) before it is told to stop, within its workload's `grace_seconds`.
    pub fn pre_stop(self, hook: impl IntoValue<LifecycleHandler>) -> Self {
        self.edit(|c| c.lifecycle.edit(|hooks| hooks.pre_stop = Value::new(hook)))
    }

    /// Mounts a [`Volume`], or what converts into one, and adds it to the pod.
    #[track_caller]
    pub fn mount(self, path: impl IntoValue<String>, volume: impl Into<Volume>) -> Self {
        self.add_mount(Value::new(path), volume.into(), None)
    }

    /// Like [`mount`](Self::mount), but this container cannot write to it.
    #[track_caller]
    pub fn mount_read_only(self, path: impl IntoValue<String>, volume: impl Into<Volume>) -> Self {
        self.add_mount(Value::new(path), volume.into(), Some(true))
    }

    #[track_caller]
    fn add_mount(mut self, path: Value<String>, volume: Volume, read_only: Option<bool>) -> Self {
        let name = self.use_volume(volume, &path, false);
        let mount = VolumeMount::builder().name(name).mount_path(path);
        self.edit(|container| container.volume_mounts.push(mount.read_only(read_only)))
    }

    /// Shows a volume of [`VolumeMode::Block`](crate::VolumeMode::Block) as a device at `path`.
    #[track_caller]
    pub fn device(mut self, path: impl IntoValue<String>, volume: impl Into<Volume>) -> Self {
        let path = Value::new(path);
        let name = self.use_volume(volume.into(), &path, true);
        let device = VolumeDevice::builder().name(name).device_path(path);
        self.edit(|container| container.volume_devices.push(device))
    }

    #[track_caller]
    fn use_volume(
        &mut self,
        volume: Volume,
        path: &Value<String>,
        as_device: bool,
    ) -> Value<String> {
        let name = volume.object.name.clone();
        if volume.is_block == Some(!as_device) {
            let (is, method) = match as_device {
                true => ("a file system", "mount"),
                false => ("a block device", "device"),
            };
            let (volume, container) = (show(&name), show(&self.object.name));
            self.notes.report(format!(
                "the volume `{volume}` is {is}; give it to the container `{container}` with `{method}`"
            ));
        }
        self.volumes.push(VolumeUse {
            volume,
            at: Location::caller(),
            is_device: as_device,
            path: path.clone(),
        });
        name
    }

    /// The user that it runs as. Without this, the image must name one by number.
    pub fn user(self, id: impl IntoValue<i64>) -> Self {
        self.edit_security(|security| security.run_as_user.set(id))
    }

    /// The group that it runs as.
    pub fn group(self, id: impl IntoValue<i64>) -> Self {
        self.edit_security(|security| security.run_as_group.set(id))
    }

    /// Lets it run as root, still with no capabilities.
    pub fn allow_root(self) -> Self {
        self.edit_security(|security| security.run_as_non_root.set(false))
    }

    /// Lets it write to its image's files.
    pub fn writable_root_filesystem(self) -> Self {
        self.edit_security(|security| security.read_only_root_filesystem.set(false))
    }

    /// Gives it a Linux capability, such as `NET_BIND_SERVICE`.
    pub fn capability(self, name: impl IntoValue<String>) -> Self {
        self.edit_security(|security| security.capabilities.edit(|all| all.add.push(name)))
    }

    fn edit_security(self, change: impl FnOnce(&mut SecurityContext)) -> Self {
        self.edit(|container| container.security_context.edit(change))
    }

    /// Changes any field of the generated container.
    pub fn edit(mut self, change: impl FnOnce(&mut k8s::Container)) -> Self {
        change(&mut self.object);
        self
    }

    /// The generated container.
    pub fn object(&self) -> &k8s::Container {
        &self.object
    }
}
