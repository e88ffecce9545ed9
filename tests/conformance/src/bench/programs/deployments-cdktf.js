// Usage: node deployments-cdktf.js OUT COUNT
const { App, TerraformStack } = require("cdktf");
const { DeploymentV1 } = require("@cdktf/provider-kubernetes/lib/deployment-v1");
const { NamespaceV1 } = require("@cdktf/provider-kubernetes/lib/namespace-v1");
const { KubernetesProvider } = require("@cdktf/provider-kubernetes/lib/provider");

const [outdir, count] = process.argv.slice(2);
const app = new App({ outdir });
const stack = new TerraformStack(app, "main");
new KubernetesProvider(stack, "kubernetes", { configPath: "~/.kube/config" });
const namespace = new NamespaceV1(stack, "apps", { metadata: { name: "apps" } });
for (let index = 0; index < Number(count); index++) {
  const name = `web-${index}`;
  const labels = { app: name };
  new DeploymentV1(stack, name, {
    metadata: { name, namespace: namespace.metadata.name, labels },
    spec: {
      replicas: "2",
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { container: [{ name: "web", image: "nginx:1.27", port: [{ containerPort: 8080 }] }] },
      },
    },
  });
}
app.synth();
