//! Three stacks and two charts. The words in the file `edits` stand for edits to this program.

use ironform::App;
use ironform::prelude::*;
use ironform::terraform::functions::nonsensitive;
use ironform::terraform::{Provisioner, declare};
use ironform_k8s::apps::v1::Deployment;
use ironform_k8s::core::v1::{ConfigMap, Namespace, Secret};
use provider_kubernetes::{config_map_v1::ConfigMapV1, namespace_v1::NamespaceV1};
use provider_local::{file::File, sensitive_file::SensitiveFile};
use provider_random::{password::Password, pet::Pet};
use provider_tls::private_key::PrivateKey;

/// A Widget is refused until its definition is applied, and a claim stays until it is asked for.
const INCLUDED: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.TOOL.example.com}
spec:
  group: TOOL.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties: {spec: {type: object, properties: {FIELD: {type: integer}}}}
---
{apiVersion: TOOL.example.com/v1, kind: Widget, metadata: {name: one, namespace: TOOL-web}, spec: {FIELD: 1}}
";
const CLAIM: &str = "
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
 spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
";

#[rustfmt::skip]
fn main() -> ironform::Result<()> {
    let tool = std::env::args().nth(1).unwrap_or_default();
    let edits = std::fs::read_to_string("edits").unwrap_or_default();
    let has = |edit: &str| edits.split(' ').any(|it| it == edit);

    let mut base = Stack::new();
    let pet = base.add(if has("rename") { "animal" } else { "pet" }, Pet::builder().length(3));
    if has("moved") {
        base.moved("random_pet.pet", "random_pet.animal");
    }
    let password = base.add("password", Password::builder().length(24).special(false));
    let token = base.variable("token", Variable::<String>::new().sensitive().default("ED25519"));
    base.add("key", PrivateKey::builder().algorithm(nonsensitive(token))); // at plan
    let name = base.output("name", pet.id());
    let password = base.output("password", Output::new(password.result()).sensitive());

    let mut files = Stack::new();
    let earlier = files.remote_state("base", &base);
    let mode = if has("invalid") { "9999" } else { "0600" };
    files.add("key", SensitiveFile::builder().content("planted \"one\" é").filename("key.txt").file_permission(mode)); // at validate
    // Terraform itself would show both of these.
    let copy = template!("planted \"one\" é\n{}\n", earlier.get(&password));
    let first = files.add("first", File::builder().filename("first.txt").content(copy));
    let path = if has("fail") { "first.txt/below" } else { "second.txt" };
    let mut second = declare(File::builder().filename(path).content(earlier.get(&name))).depends_on(&first);
    if has("slow") {
        second = second.provisioner(|_| Provisioner::local_exec("touch ../../started; exec sleep 120"));
    }
    files.add("second", second); // at apply

    let mut cluster = Stack::new();
    let earlier = cluster.remote_state("base", &base);
    let namespace = NamespaceV1::builder().metadata_with(|m| m.name(format!("{tool}-stack")));
    let namespace = cluster.add("own", namespace);
    let settings = ConfigMapV1::builder().metadata_with(|m| m.name("pet").namespace(namespace.metadata().name()));
    cluster.add("pet", settings.data([("name", earlier.get(&name))]));

    let mut web = Chart::new().context("local").namespace(format!("{tool}-web"));
    web.add(Namespace::builder().metadata_with(|m| m.name(format!("{tool}-web"))));
    web.include_yaml(&INCLUDED.replace("TOOL", &tool).replace("FIELD", if has("rotate") { "width" } else { "size" }))?;
    let secret = if has("rotate") { "planted-three" } else { "planted-two" };
    web.add(Secret::builder().metadata_with(|m| m.name("login")).string_data([("password", secret)]));
    let deployment = Deployment::builder().metadata_with(|m| m.name("web")).spec_with(|s| {
        s.selector_with(|s| s.match_labels([("app", "web")])).template_with(|t| {
            t.metadata_with(|m| m.labels([("app", "web")])).spec_with(|p| {
                p.containers_with(|c| c.name("web").image("nginx:1.27").env_with(|e| e.name("COPY").value(secret)))
                    .node_name(if has("refused") { "planted-two!" } else { "one" })
            })
        })
    });
    web.add(deployment); // at the server
    // Only the stack `cluster` makes this namespace.
    let guest = ConfigMap::builder().metadata_with(|m| m.name("guest").namespace(format!("{tool}-stack")));
    let mut guests = Chart::new();
    guests.add(guest);
    if !has("drop") {
        web.add(ConfigMap::builder().metadata_with(|m| m.name("extra")));
        web.include_yaml(CLAIM)?;
    }

    let mut app = App::new();
    app.add("guests", guests).after("cluster");
    app.add("web", web).after(if has("part") { "papers" } else { "files" });
    match (has("part"), has("folder")) {
        (true, true) => app.add("papers", files).folder("files"),
        (true, false) => app.add("papers", files),
        _ => app.add("files", files),
    };
    app.add("cluster", cluster).workspace("blue");
    app.add("base", base);
    app.write("out")
}
