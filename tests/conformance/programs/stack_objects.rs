//! Writes the stacks that go through the real provider.
//! The arguments are a file of manifests and the folder to write to.
//!
//! Every secret here starts with the word that the check looks for. This file goes into a ConfigMap
//! too, so it does not spell that word out.

#[expect(dead_code, reason = "it is a program too")]
mod constructs;

use std::path::PathBuf;

use ironform::kubernetes::from_yaml_file;
use ironform::prelude::*;
use ironform::terraform::{TerraformData, count, declare, for_each};
use ironform_constructs::{Container, Deployment, Ingress, Service};
use ironform_k8s::Object;
use ironform_k8s::apps::v1 as apps;
use ironform_k8s::core::v1::{ConfigMap, EnvVar, Secret};
use ironform_k8s::meta::v1::ObjectMeta;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<PathBuf> = std::env::args().skip(1).map(PathBuf::from).collect();
    let [manifests, out] = &arguments[..] else {
        return Err("give the manifests and a folder".into());
    };

    // The provider makes five requests a second, so several stacks side by side are much faster.
    let mut stacks: [Stack; 4] = Default::default();
    for (index, object) in from_yaml_file::<Object>(manifests)?.into_iter().enumerate() {
        stacks[index % 2].add_all("kind", vec![object]);
    }
    for (name, case) in constructs::cases() {
        match name {
            // These would make a second volume of one name, or have no namespace.
            "pv-as-volume" | "pv-bind" | "pv-from-name" | "size-conversions" => continue,
            "rest" | "placed" => stacks[2].add_all(name, case),
            _ => stacks[3].add_all(name, case),
        };
    }
    for (index, mut stack) in stacks.into_iter().enumerate() {
        stack.deny_warnings();
        let folder = out.join(format!("fixed-{index}"));
        match index % 2 {
            0 => stack.write_hcl(folder)?,
            _ => stack.write_json(folder)?,
        }
    }
    changing("hcl").write_hcl(out.join("changing-hcl"))?;
    changing("json").write_json(out.join("changing-json"))?;
    Ok(())
}

/// Objects whose values are variables, which the check changes between two applies.
fn changing(namespace: &str) -> Stack {
    let mut stack = Stack::new();
    stack.deny_warnings();
    let password = stack.variable("password", Variable::<String>::new().sensitive());
    let [text, cpu] = ["text", "cpu"].map(|name| stack.variable(name, Variable::<String>::new()));
    let on = stack.variable("on", Variable::<bool>::new());
    let args = stack.variable("args", Variable::<List<String>>::new());
    let entries = stack.variable("entries", Variable::<Map<String>>::new());
    let unset = stack.variable("unset", Variable::<String>::new().default(Null));
    let url = stack.local("url", template!("postgres://shop:{}@db", password));
    // The plan cannot know this one yet.
    let later = stack.add("later", TerraformData::builder().input(&text));
    let later = later.output().cast::<String>();

    let secret = |name| Secret::builder().metadata_with(|m| m.name(name).namespace(namespace));
    let texts = map! { "password" => &password, "user" => concat!("plan", "ted-literal") };
    let db = stack.add("db", secret("db").string_data(texts));
    stack.add("map", secret("map").string_data(&entries));
    let optional = map! { "password" => conditional(&on, &password, Null) };
    stack.add("optional", secret("optional").string_data(optional));
    let own = declare(secret("own").string_data([("url", &url)]))
        .set_attribute(&["computed_fields"], ["metadata.finalizers"]);
    stack.add("own", own);
    let shards = count(1, |index| {
        Secret::builder()
            .metadata_with(|m| m.name(template!("shard-{}", index)).namespace(namespace))
            .string_data([("password", &password)])
    });
    let shards = stack.add("shards", shards);

    let config = |name: Expr<String>| {
        ConfigMap::builder().metadata_with(|m| m.name(name).namespace(namespace))
    };
    let urls = for_each(["url"], |name, _| config(name).data([("url", &url)]));
    stack.add("urls", urls);
    let copy =
        config(template!("{}-copy", db.metadata().name())).data(db.data().cast::<Map<String>>());
    stack.add(
        "copy",
        declare(copy).replace_triggered_by(db.metadata().name()),
    );

    let web = Container::new("web", "example.com/web:1")
        .args(&args)
        .env("TEXT", &text)
        .env("LATER", &later)
        .env("UNSET", &unset)
        .cpu_limit(&cpu)
        .edit(|container| container.tty.set(&on));
    let variables = (args.iter()).map(|name| EnvVar::builder().name(name).value(&text));
    let sidecar = Container::new("sidecar", "example.com/sidecar:1").edit(|c| c.env.set(variables));
    let account = conditional(&on, "web", Null);
    let web = Deployment::new("web", web).container(sidecar);
    let web = web.edit_pod(|pod| pod.service_account_name.set(account));
    let web = web.edit_spec(|spec| spec.revision_history_limit.set(conditional(&on, 3, Null)));
    stack.add_all("web", web.namespace(namespace));
    let login = ironform_constructs::Secret::registry("pull", "example.com", "deploy", &password);
    stack.add_all("pull", login.namespace(namespace));
    let route = Ingress::new("web").route(&text, "/", Service::existing("web").backend(80));
    stack.add_all("web", route.namespace(namespace));
    stack.visit(|name, web: &mut apps::Deployment| {
        let annotate = |meta: &mut ObjectMeta| {
            meta.annotations.insert(name, &password);
        };
        (web.spec).edit(|spec| spec.template.edit(|pod| pod.metadata.edit(annotate)));
    });

    stack.output("name", db.metadata().name());
    stack.output("shards", shards.iter().map(|it| it.metadata().name()));
    stack
}
