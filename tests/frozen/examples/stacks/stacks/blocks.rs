//! Each way in which an expression becomes blocks. The outputs read the blocks back from a plan.

use ironform::prelude::*;
use ironform::terraform::functions::concat;
use ironform::terraform::{Block, declare};
use ironform_provider_kubernetes::pod_v1::spec::container::Env;
use ironform_provider_kubernetes::pod_v1::spec::{Container, SecurityContext};
use ironform_provider_kubernetes::pod_v1::{PodV1, Spec};

fn pod(spec: impl IntoValue<Spec>) -> PodV1 {
    PodV1::builder()
        .metadata_with(|m| m.name("pod"))
        .spec(spec)
        .build()
}

fn env(name: impl IntoValue<String>) -> Env {
    Env::builder().name(name).value("v").build()
}

fn pod_with(env: impl IntoValue<List<Env>>) -> PodV1 {
    pod(Spec::builder().container_with(|c| c.name("main").env(env)))
}

fn names(pod: &Ref<PodV1>) -> Expr<List<String>> {
    pod.spec().container().at(0).env().map(|env| env.name())
}

pub fn stack() -> Stack {
    let mut stack = Stack::new();
    let yes = stack.variable("yes", Variable::<bool>::new().default(true));
    let letters = stack.variable(
        "letters",
        Variable::<List<String>>::new().default(["a", "b", "c"]),
    );
    let absent = stack.variable("absent", Variable::<List<String>>::new().default(Null));
    let typed = stack.variable(
        "typed",
        Variable::<List<Env>>::new().default([env("typed")]),
    );
    let local = stack.local("env", [env("local")]);

    let filtered = (letters.enumerate())
        .filter(|(_, letter)| letter.not_equals("b"))
        .map(|(index, letter)| env(template!("{}{}", letter, index)));
    let either = conditional(&yes, env("then"), env("else"));
    let mixed = list![
        env("first"),
        either,
        conditional(!&yes, env("never"), Null),
        env("last")
    ];
    for (name, pod) in [
        ("filtered", pod_with(filtered)),
        ("mixed", pod_with(mixed)),
        (
            "joined",
            pod_with(concat(concat(letters.map(env), [env("z")]), &typed)),
        ),
        (
            "guarded",
            pod_with(conditional(
                absent.not_equals(Null),
                absent.map(env),
                &local,
            )),
        ),
    ] {
        let pod = stack.add(name, pod);
        stack.output(name, names(&pod));
    }

    let user = conditional(&yes, SecurityContext::builder().run_as_user("7"), Null);
    let containers = letters.map(|outer| {
        let inner = letters.map(|inner| env(template!("{}{}", outer, inner)));
        Container::builder().name(&outer).env(inner)
    });
    let nested = stack.add(
        "nested",
        pod(Spec::builder().container(containers).security_context(user)),
    );
    stack.output("nested", names(&nested));

    let context = nested.spec().security_context();
    let copied = pod(Spec::builder()
        .container_with(|c| c.name("main"))
        .security_context(context));
    let copied = stack.add("copied", copied);
    stack.output("copied", copied.spec().security_context().run_as_user());

    let patched = declare(pod_with([env("a"), env("b")]))
        .set_attribute(&["spec", "container", "env", "1", "name"], "changed")
        .add_block(
            &["spec", "container", "env"],
            Block::new().attribute("name", "added"),
        );
    let patched = stack.add("patched", patched);
    stack.output("patched", names(&patched));
    stack
}
