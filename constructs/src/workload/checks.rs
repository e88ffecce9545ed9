//! Mistakes in a pod: those that show only when it runs, and those that take two calls to make.

use ironform::{IntOrString, Map};
use ironform_k8s::core::v1::toleration::Effect;
use ironform_k8s::core::v1::{Container, LifecycleHandler, PodSpec, PodTemplateSpec};

use crate::values::{hides_items, is_absent, is_expression, items, show};

pub(super) fn mistakes(template: &PodTemplateSpec, selector: &Map<String>) -> Vec<String> {
    let mut mistakes: Vec<_> = lost_labels(template, selector).collect();
    if let Some(pod) = template.spec.get() {
        for container in items(&pod.containers).chain(items(&pod.init_containers)) {
            mistakes.extend(refused_root(pod, container));
            mistakes.extend(unknown_ports(container));
            mistakes.extend(overlong_sleep(pod, container));
        }
        mistakes.extend(items(&pod.init_containers).filter_map(misplaced_hook));
        mistakes.extend(timed_toleration(pod));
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

fn hooks(container: &Container) -> impl Iterator<Item = &LifecycleHandler> {
    let hooks = container.lifecycle.get().into_iter();
    hooks.flat_map(|hooks| {
        hooks
            .post_start
            .get()
            .into_iter()
            .chain(hooks.pre_stop.get())
    })
}

fn unknown_ports(container: &Container) -> impl Iterator<Item = String> {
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
    let of_probes = probes.into_iter().filter_map(|probe| {
        let probe = probe.get()?;
        let http = probe.http_get.get().map(|get| &get.port);
        Some((
            "probe",
            http.or(probe.tcp_socket.get().map(|socket| &socket.port))?,
        ))
    });
    let of_hooks = hooks(container).filter_map(|hook| Some(("hook", &hook.http_get.get()?.port)));
    (of_probes.chain(of_hooks)).filter_map(move |(user, port)| match port.get()? {
        // For a hook, the kubelet also takes a number that is written as a text.
        IntOrString::String(port) if user == "hook" && port.parse::<u16>().is_ok() => None,
        IntOrString::String(port) if !may_have(port) => Some(format!(
            "a {user} uses the port `{port}`, but the container `{}` has none of that name",
            show(&container.name)
        )),
        _ => None,
    })
}

fn overlong_sleep(pod: &PodSpec, container: &Container) -> Option<String> {
    let grace = &pod.termination_grace_period_seconds;
    let grace = if is_absent(grace) { 30 } else { *grace.get()? };
    let mut sleeps = hooks(container).filter_map(|hook| hook.sleep.get()?.seconds.get());
    let seconds = sleeps
        .find(|seconds| !(0..=grace).contains(seconds))
        .filter(|_| grace >= 0)?;
    Some(format!(
        "a hook of the container `{}` sleeps for {seconds} seconds, which must be from 0 to the \
         {grace} that the pod has to stop; change it, or call `grace_seconds`",
        show(&container.name)
    ))
}

fn misplaced_hook(init: &Container) -> Option<String> {
    (is_absent(&init.restart_policy) && hooks(init).next().is_some()).then(|| {
        let name = show(&init.name);
        format!("the init container `{name}` cannot have a hook; drop it, or add the container with `sidecar`")
    })
}

fn timed_toleration(pod: &PodSpec) -> Option<String> {
    let mut timed = items(&pod.tolerations).filter(|it| it.toleration_seconds.get().is_some());
    (timed.any(|it| !is_expression(&it.effect) && it.effect.get() != Some(&Effect::NoExecute)))
        .then(|| "a toleration with `toleration_seconds` needs the effect `NoExecute`".to_owned())
}
