//! Mistakes in a pod that the API server accepts, and that show only when it runs.

use ironform::{IntOrString, Map};
use ironform_k8s::core::v1::{Container, PodSpec, PodTemplateSpec};

use crate::values::{hides_items, is_absent, is_expression, items, show};

pub(super) fn mistakes(template: &PodTemplateSpec, selector: &Map<String>) -> Vec<String> {
    let mut mistakes: Vec<_> = lost_labels(template, selector).collect();
    if let Some(pod) = template.spec.get() {
        for container in items(&pod.containers).chain(items(&pod.init_containers)) {
            mistakes.extend(refused_root(pod, container));
            mistakes.extend(unknown_probe_ports(container));
        }
    }
    mistakes
}

/// Finds the labels of the selector that an edit has changed or removed in the pod template.
fn lost_labels(template: &PodTemplateSpec, selector: &Map<String>) -> impl Iterator<Item = String> {
    let labels = template.metadata.get().map(|meta| &meta.labels);
    let is_hidden = is_expression(&template.metadata) || labels.is_some_and(is_expression);
    (selector.iter())
        .filter(move |(key, value)| {
            !is_hidden && labels.and_then(|labels| labels.get()?.get(*key)) != Some(value)
        })
        .map(|(key, _)| {
            format!("its pods' label `{key}` was changed, but selectors rely on it; use `selector`")
        })
}

/// The kubelet refuses to start a container as user 0 while `runAsNonRoot` is set.
fn refused_root(pod: &PodSpec, container: &Container) -> Option<String> {
    let (own, shared) = (
        container.security_context.get()?,
        pod.security_context.get(),
    );
    let user = match is_absent(&own.run_as_user) {
        true => &shared?.run_as_user,
        false => &own.run_as_user,
    };
    (user.get() == Some(&0) && own.run_as_non_root.get() == Some(&true)).then(|| {
        let name = show(&container.name);
        format!("the container `{name}` would not start as user 0; call `allow_root` on it")
    })
}

fn unknown_probe_ports(container: &Container) -> impl Iterator<Item = String> {
    let may_have = |name: &String| {
        hides_items(&container.ports)
            || items(&container.ports)
                .any(|port| is_expression(&port.name) || port.name.get() == Some(name))
    };
    let probes = [
        &container.readiness_probe,
        &container.liveness_probe,
        &container.startup_probe,
    ];
    probes.into_iter().filter_map(move |probe| {
        let probe = probe.get()?;
        let http = probe.http_get.get().map(|get| &get.port);
        match http
            .or(probe.tcp_socket.get().map(|socket| &socket.port))?
            .get()?
        {
            IntOrString::String(port) if !may_have(port) => Some(format!(
                "a probe uses the port `{port}`, but the container `{}` has none of that name",
                show(&container.name)
            )),
            _ => None,
        }
    })
}
