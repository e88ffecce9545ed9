// The two stacks of the gke example. Usage: node gke.js OUT
const { App, Fn, TerraformOutput, TerraformStack, TerraformVariable } = require("cdktf");
// One module at a time: importing a whole provider would be far slower.
const google = (name) => require(`@cdktf/provider-google/lib/${name}`);
const kubernetes = (name) => require(`@cdktf/provider-kubernetes/lib/${name}`);

const app = new App({ outdir: process.argv[2] });
const location = "europe-west1";

function googleStack(name) {
  const stack = new TerraformStack(app, name);
  const project = new TerraformVariable(stack, "project", { type: "string", default: "demo" }).stringValue;
  new (google("provider").GoogleProvider)(stack, "google", { project, region: location });
  return { stack, project };
}

{
  const { stack, project } = googleStack("cluster");
  const network = new (google("compute-network").ComputeNetwork)(stack, "main", { name: "main" });
  const cluster = new (google("container-cluster").ContainerCluster)(stack, "primary", {
    name: "primary",
    location,
    network: network.id,
    initialNodeCount: 1,
    resourceLabels: { team: "platform" },
    releaseChannel: { channel: "REGULAR" },
    workloadIdentityConfig: { workloadPool: `${project}.svc.id.goog` },
  });
  new TerraformOutput(stack, "endpoint", { value: cluster.endpoint });
}

{
  const { stack } = googleStack("storage");
  const client = new (google("data-google-client-config").DataGoogleClientConfig)(stack, "current");
  const { DataGoogleContainerCluster } = google("data-google-container-cluster");
  const cluster = new DataGoogleContainerCluster(stack, "primary", { name: "primary", location });
  new (kubernetes("provider").KubernetesProvider)(stack, "kubernetes", {
    host: `https://${cluster.endpoint}`,
    token: client.accessToken,
    clusterCaCertificate: Fn.base64decode(cluster.masterAuth.get(0).clusterCaCertificate),
  });
  const disk = new (google("compute-disk").ComputeDisk)(stack, "data", { name: "data", zone: `${location}-b`, size: 10 });
  new (kubernetes("manifest").Manifest)(stack, "volume", {
    manifest: {
      apiVersion: "v1",
      kind: "PersistentVolume",
      metadata: { name: "data" },
      spec: {
        accessModes: ["ReadWriteOnce"],
        capacity: { storage: "10Gi" },
        csi: { driver: "pd.csi.storage.gke.io", volumeHandle: disk.id },
      },
    },
  });
}

app.synth();
