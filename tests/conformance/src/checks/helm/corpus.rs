//! Other people's charts.

use anyhow::ensure;

use super::{Cases, Expected, values_file};
use crate::harness::{Context, Result, at_least, files};

/// Each chart, and in YAML the values of its typed case in `programs/helm/corpus.rs`.
const CHARTS: [(&str, &str); 3] = [
    (
        "podinfo",
        "replicaCount: 3
ui: {message: 'no', color: '#123456'}
redis: {enabled: true}
hpa: {enabled: true, cpu: 80}
resources: {requests: {cpu: 1, memory: 1Gi}}
podAnnotations: {example.com/scrape: 'true'}
ingress: {enabled: true, hosts: [{host: a.example.com, paths: [{path: /, pathType: Prefix}]}]}
hooks: {preInstall: {job: {enabled: true}}}",
    ),
    (
        "traefik",
        "deployment: {replicas: null}
additionalArguments: [--log.level=DEBUG]
accessLog: {enabled: true}
ports: {web: {port: 8001}}
providers: {kubernetesIngress: {enabled: false}}",
    ),
    (
        "cert-manager",
        "replicaCount: 2
crds: {enabled: true}
global: {logLevel: 4, commonLabels: {team: edge}}
webhook: {timeoutSeconds: 5}
securityContext: {runAsNonRoot: false}",
    ),
];

pub fn releases(context: &Context) -> Result {
    let (charts, folder) = (
        context.corpus("corpus/charts")?,
        context.scratch("helm-corpus")?,
    );
    let mut workspace = context.workspace("helm-corpus")?;
    let names = CHARTS.map(|(name, _)| name);
    for name in names {
        workspace.generate(name, [charts.join(name)])?;
    }
    let program = include_str!("../../../programs/helm/corpus.rs");
    let cases = Cases::build(context, workspace, "helm-corpus", &names, program)?;
    cases.create_namespace()?;

    let (mut read, mut objects) = (0, 0);
    for (name, typed) in CHARTS {
        let chart = charts.join(name);
        let mut own = files::below(&chart)?;
        own.retain(|file| {
            let name = file.strip_prefix(&chart).unwrap_or(file).to_string_lossy();
            name.starts_with("values") && name.ends_with(".yaml")
        });
        read += own.len();
        let typed = (format!("typed-{name}"), values_file(&folder, name, typed)?);
        for (case, file) in own
            .into_iter()
            .map(|it| (name.to_owned(), it))
            .chain([typed])
        {
            let keeps_hooks = case != name;
            let expected = Expected {
                chart: &chart,
                values: &[&file],
                options: if keeps_hooks { &[] } else { &["--no-hooks"] },
                without: &[],
                placed: &["ConfigMap", "Deployment", "Service"],
            };
            let outcome = cases.compare(&case, &file, expected)?;
            let has_hooks = name == "cert-manager" && !keeps_hooks;
            let warnings = Vec::from_iter(has_hooks.then_some("left-out-hooks"));
            ensure!(
                outcome.warnings == warnings,
                "{case}: {:?}",
                outcome.warnings
            );
            // Stored, cert-manager's webhooks would refuse the objects of other checks.
            context.cluster()?.dry_run(&outcome.yaml)?;
            objects += outcome.objects;
        }
    }
    at_least("values files that were read", read, 4)?;
    at_least("objects that equal Helm's and are accepted", objects, 118)
}
