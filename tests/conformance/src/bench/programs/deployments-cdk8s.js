// Usage: node deployments-cdk8s.js OUT COUNT
const { ApiObject, App, Chart } = require("cdk8s");

const [outdir, count] = process.argv.slice(2);
const app = new App({ outdir });
const chart = new Chart(app, "main");
for (let index = 0; index < Number(count); index++) {
  const name = `web-${index}`;
  const labels = { app: name };
  new ApiObject(chart, name, {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace: "apps", labels },
    spec: {
      replicas: 2,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ name: "web", image: "nginx:1.27", ports: [{ containerPort: 8080 }] }] },
      },
    },
  });
}
app.synth();
