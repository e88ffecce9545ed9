//! Kubernetes objects in a stack, applied by the real provider to a real API server.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::cluster::Cluster;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files};

/// Every secret of the program starts with this. It has a multiple of three bytes, so every
/// secret's base64 starts with this one's.
const PLANTED: &str = "plante";

const NAMESPACES: [&str; 8] = [
    "batch", "data", "hcl", "json", "kinds", "limited", "rest", "shop",
];

pub fn applies_and_settles(context: &Context) -> Result {
    let out = write_stacks(context)?;
    // The objects stay, and some are in no namespace, so they would be in other checks' way.
    let cluster = context.own_cluster("kubernetes-provider-cluster", context.tools()?)?;
    for name in NAMESPACES {
        (cluster.kubectl().args(["create", "namespace", name])).run()?;
    }
    let (tofu, terraform) = (context.tofu()?, context.terraform()?);
    let stack = |program: &Terraform, name: &str| Stack {
        program: program.clone(),
        folder: out.join(name),
        kubeconfig: cluster.kubeconfig(),
    };
    let fixed = [0, 1, 2, 3].map(|index| stack(&tofu, &format!("fixed-{index}")));
    let changing = [
        stack(&tofu, "changing-hcl"),
        stack(&terraform, "changing-json"),
    ];

    let applied = std::thread::scope(|scope| {
        let fixed = (fixed.iter()).map(|stack| scope.spawn(|| stack.create()));
        let changing = (changing.iter()).map(|stack| scope.spawn(|| stack.create_and_change()));
        let runs: Vec<_> = fixed.chain(changing).collect();
        (runs.into_iter())
            .map(|run| run.join().map_err(|_| anyhow!("a run panicked"))?)
            .collect::<Result<Vec<_>>>()
    })?;
    let kinds = applied.concat();
    at_least("objects applied and settled", kinds.len(), 90)?;
    at_least("kinds", BTreeSet::from_iter(kinds).len(), 28)?;
    stored_as_meant(&cluster)
}

fn write_stacks(context: &Context) -> Result<PathBuf> {
    const NAME: &str = "stack-objects";
    let mut workspace = context.workspace("kubernetes-provider")?;
    let source = include_str!("../../../programs/stack_objects.rs");
    let package = workspace.program(NAME, &["ironform-k8s", "ironform-constructs"], source)?;
    let constructs = include_str!("../../../programs/constructs.rs");
    files::write(package.join("src/constructs.rs"), constructs)?;
    let manifests = Path::new(env!("CARGO_MANIFEST_DIR")).join("programs/stack_objects.yaml");
    let out = context.scratch("kubernetes-provider")?;
    workspace.build(NAME)?.arg(manifests).arg(&out).run()?;
    context.tofu()?.fmt_check(&out)?;
    Ok(out)
}

struct Stack {
    program: Terraform,
    folder: PathBuf,
    kubeconfig: PathBuf,
}

impl Stack {
    /// Applies it for the first time, and gives the kind of each object.
    fn create(&self) -> Result<Vec<String>> {
        self.program.init(&self.folder)?;
        self.apply_and_settle()?;
        let state: Value = files::read(self.folder.join("terraform.tfstate"))?.parse()?;
        let resources = state["resources"].as_array().context("no resources")?;
        Ok((resources.iter())
            .flat_map(|resource| resource["instances"].as_array().into_iter().flatten())
            .filter_map(|instance| instance["attributes"]["object"]["value"]["kind"].as_str())
            .map(str::to_owned)
            .collect())
    }

    /// Goes from values that the server stores as they are to values that it does not.
    fn create_and_change(&self) -> Result<Vec<String>> {
        let set = |values: Value| {
            files::write(
                self.folder.join("terraform.tfvars.json"),
                values.to_string(),
            )
        };
        set(json!({
            "password": "planted-first", "text": "shop.example.com", "cpu": "2", "on": true,
            "args": ["A"], "entries": {"kept": "planted-kept", "gone": "planted-gone"},
        }))?;
        let kinds = self.create()?;
        set(json!({
            "password": "planted-second", "text": "", "cpu": "0.5", "on": false,
            "args": [], "entries": {"kept": "planted-changed"},
        }))?;
        self.apply_and_settle()?;
        let plan = self.run(&["plan", "-destroy", "-refresh=false"])?;
        ensure!(plan.contains("will be destroyed"), "{plan}");
        Ok(kinds)
    }

    fn apply_and_settle(&self) -> Result {
        // This prints its plan first.
        let applied = self.run(&["apply", "-auto-approve"])?;
        ensure!(applied.contains("Plan: "), "nothing changed:\n{applied}");
        let plan = self.run(&["plan"])?;
        let folder = self.folder.display();
        ensure!(plan.contains("No changes."), "{folder}:\n{plan}");
        Ok(())
    }

    /// What the program prints, which must hold no secret.
    fn run(&self, arguments: &[&str]) -> Result<String> {
        let printed = self.command().args(arguments).arg("-no-color").run()?;
        for secret in [PLANTED, &BASE64_STANDARD.encode(PLANTED)] {
            ensure!(!printed.contains(secret), "a secret shows:\n{printed}");
        }
        Ok(printed)
    }

    fn command(&self) -> Command {
        let mut command = self.program.command(&self.folder);
        command.env("KUBECONFIG", &self.kubeconfig);
        command.env("KUBE_CONFIG_PATH", &self.kubeconfig);
        command
    }
}

/// The secrets did arrive, and a value that means something when it is empty was not left out.
fn stored_as_meant(cluster: &Cluster) -> Result {
    let encoded = |text: &str| json!(BASE64_STANDARD.encode(text));
    #[rustfmt::skip]
    let mut expected = vec![
        ("kinds", "secret/included", "/data/user", encoded("shop")),
        ("kinds", "secret/included", "/data/key", json!("AAEC")),
        ("kinds", "configmap/settings", "/data/host", json!("")),
        ("kinds", "deployment/web", "/spec/replicas", json!(0)),
        ("kinds", "pvc/files", "/spec/storageClassName", json!("")),
        ("kinds", "networkpolicy/open", "/spec/ingress", json!([{}, {"from": [{"namespaceSelector": {}}]}])),
    ];
    for namespace in ["hcl", "json"] {
        #[rustfmt::skip]
        expected.extend([
            (namespace, "secret/db", "/data/password", encoded("planted-second")),
            (namespace, "secret/map", "/data", json!({"kept": encoded("planted-changed")})),
            (namespace, "secret/optional", "/data", Value::Null),
            (namespace, "deployment/web", "/spec/template/spec/containers/0/resources/limits/cpu", json!("500m")),
            (namespace, "deployment/web", "/spec/template/spec/containers/0/env/1", json!({"name": "LATER"})),
            (namespace, "deployment/web", "/spec/template/spec/containers/0/args", Value::Null),
            (namespace, "deployment/web", "/spec/template/spec/serviceAccountName", Value::Null),
        ]);
    }
    for (namespace, name, pointer, value) in expected {
        let get = ["get", "--output=json", "--namespace", namespace, name];
        let object: Value = cluster.kubectl().args(get).run()?.parse()?;
        let found = object.pointer(pointer).unwrap_or(&Value::Null);
        ensure!(*found == value, "{namespace} {name}: {pointer} is {found}");
    }
    Ok(())
}
