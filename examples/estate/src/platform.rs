//! What the workloads need from the cloud, put into the cluster by Terraform, which knows it.

use ironform::prelude::*;
use ironform::terraform::functions::base64decode;
use ironform_provider_google::data::client_config::ClientConfig;
use ironform_provider_kubernetes::{Provider, namespace_v1::NamespaceV1, secret_v1::SecretV1};

use crate::database::Database;
use crate::environment::Environment;
use crate::gke::Cluster;

pub const NAMESPACE: &str = "shop";
pub const DATABASE_SECRET: &str = "database";

pub fn stack(environment: &Environment, cluster: &Cluster, database: &Database) -> Stack {
    let mut stack = environment.stack("platform");
    let gke = stack.remote_state("gke", &cluster.stack);
    let sql = stack.remote_state("database", &database.stack);

    let client = stack.add("current", ClientConfig::builder());
    stack.provider(
        Provider::builder()
            .host(template!("https://{}", gke.get(&cluster.endpoint)))
            .cluster_ca_certificate(base64decode(gke.get(&cluster.certificate)))
            .token(client.access_token()),
    );

    let namespace = NamespaceV1::builder().metadata_with(|m| m.name(NAMESPACE));
    let namespace = stack.add("shop", namespace).metadata().name();
    stack.add(
        "database",
        SecretV1::builder()
            .metadata_with(|m| m.name(DATABASE_SECRET).namespace(namespace))
            .data([
                ("PGHOST", sql.get(&database.host)),
                ("PGPASSWORD", sql.get(&database.password)),
            ]),
    );
    stack
}
