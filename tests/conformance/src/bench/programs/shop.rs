//! A shop in two environments, in about 600 lines that the release can build too.

use ironform::prelude::*;
use ironform::terraform::functions::{base64decode, cidrsubnet, jsonencode};
use ironform::terraform::{Block, declare, for_each};
use ironform_provider_google::{
    self as google, artifact_registry_repository::ArtifactRegistryRepository,
    compute_firewall::ComputeFirewall, compute_global_address::ComputeGlobalAddress,
    compute_network::ComputeNetwork, compute_router::ComputeRouter,
    compute_router_nat::ComputeRouterNat, compute_subnetwork::ComputeSubnetwork,
    container_cluster::ContainerCluster, container_node_pool::ContainerNodePool,
    data::client_config::ClientConfig, dns_managed_zone::DnsManagedZone,
    dns_record_set::DnsRecordSet, kms_crypto_key::KmsCryptoKey, kms_key_ring::KmsKeyRing,
    project_iam_member::ProjectIamMember, project_service::ProjectService,
    pubsub_subscription::PubsubSubscription, pubsub_topic::PubsubTopic,
    redis_instance::RedisInstance, secret_manager_secret::SecretManagerSecret,
    secret_manager_secret_version::SecretManagerSecretVersion, service_account::ServiceAccount,
    service_networking_connection::ServiceNetworkingConnection, sql_database::SqlDatabase,
    sql_database_instance::SqlDatabaseInstance, sql_user::SqlUser, storage_bucket::StorageBucket,
    storage_bucket_iam_member::StorageBucketIamMember,
};
use ironform_provider_kubernetes::{
    self as kubernetes, config_map_v1::ConfigMapV1, deployment_v1::DeploymentV1,
    horizontal_pod_autoscaler_v2::HorizontalPodAutoscalerV2, ingress_v1::IngressV1,
    namespace_v1::NamespaceV1, secret_v1::SecretV1, service_account_v1::ServiceAccountV1,
    service_v1::ServiceV1,
};

const REGION: &str = "europe-west1";

struct Environment {
    name: &'static str,
    project: &'static str,
    domain: &'static str,
    is_production: bool,
}

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    let environments = [
        Environment {
            name: "staging",
            project: "acme-shop-staging",
            domain: "staging.shop.example.com",
            is_production: false,
        },
        Environment {
            name: "prod",
            project: "acme-shop-prod",
            domain: "shop.example.com",
            is_production: true,
        },
    ];
    for environment in &environments {
        let folder = out.join(environment.name);
        let mut stack = environment.stack("cloud");
        let network = network(&mut stack);
        cluster(&mut stack, environment, &network);
        database(&mut stack, environment, &network);
        storage(&mut stack, environment);
        messaging(&mut stack);
        names(&mut stack, environment);
        stack.write_hcl(folder.join("cloud"))?;
        workloads(environment).write_hcl(folder.join("workloads"))?;
    }
    Ok(())
}

impl Environment {
    fn stack(&self, name: &str) -> Stack {
        let mut stack = Stack::new();
        let backend = Block::new()
            .attribute("bucket", format!("{}-state", self.project))
            .attribute("prefix", name);
        stack.backend("gcs", backend);
        stack.provider(
            google::Provider::builder()
                .project(self.project)
                .region(REGION)
                .default_labels([("environment", self.name)]),
        );
        stack
    }
}

struct Network {
    network: Ref<ComputeNetwork>,
    nodes: Ref<ComputeSubnetwork>,
}

fn network(stack: &mut Stack) -> Network {
    let apis = for_each(["compute", "container", "sqladmin", "redis"], |name, _| {
        ProjectService::builder()
            .service(template!("{}.googleapis.com", name))
            .disable_on_destroy(false)
    });
    let apis = stack.add("apis", apis);
    let range = stack.variable("range", Variable::<String>::new().default("10.0.0.0/12"));
    let network = ComputeNetwork::builder()
        .name("shop")
        .routing_mode("REGIONAL")
        .auto_create_subnetworks(false);
    let network = stack.add("main", declare(network).depends_on(&apis));
    let nodes = stack.add(
        "nodes",
        ComputeSubnetwork::builder()
            .name("nodes")
            .network(network.id())
            .ip_cidr_range(cidrsubnet(&range, 8, 0))
            .private_ip_google_access(true)
            .log_config_with(|l| l.aggregation_interval("INTERVAL_5_MIN").flow_sampling(0.5))
            .secondary_ip_range_with(|r| r.range_name("pods").ip_cidr_range("10.4.0.0/14"))
            .secondary_ip_range_with(|r| r.range_name("services").ip_cidr_range("10.8.0.0/20")),
    );
    let router = ComputeRouter::builder().name("shop").network(network.id());
    let router = stack.add("main", router);
    stack.add(
        "main",
        ComputeRouterNat::builder()
            .name("shop")
            .router(router.name())
            .nat_ip_allocate_option("AUTO_ONLY")
            .log_config_with(|l| l.enable(true).filter("ERRORS_ONLY"))
            .source_subnetwork_ip_ranges_to_nat("ALL_SUBNETWORKS_ALL_IP_RANGES"),
    );
    stack.add(
        "health_checks",
        ComputeFirewall::builder()
            .name("health-checks")
            .network(network.id())
            .source_ranges(["35.191.0.0/16", "130.211.0.0/22"])
            .target_tags(["nodes"])
            .allow_with(|a| a.protocol("tcp").ports(["80", "8080"])),
    );
    let peered = stack.add(
        "services",
        ComputeGlobalAddress::builder()
            .name("google-services")
            .network(network.id())
            .purpose("VPC_PEERING")
            .address_type("INTERNAL")
            .prefix_length(20),
    );
    stack.add(
        "services",
        ServiceNetworkingConnection::builder()
            .network(network.id())
            .service("servicenetworking.googleapis.com")
            .reserved_peering_ranges([peered.name()]),
    );
    Network { network, nodes }
}

fn cluster(stack: &mut Stack, environment: &Environment, network: &Network) {
    let cluster = stack.add(
        "main",
        ContainerCluster::builder()
            .name("shop")
            .location(REGION)
            .network(network.network.id())
            .subnetwork(network.nodes.id())
            .initial_node_count(1)
            .remove_default_node_pool(true)
            .deletion_protection(environment.is_production)
            .release_channel_with(|c| c.channel("REGULAR"))
            .private_cluster_config_with(|p| p.enable_private_nodes(true))
            .maintenance_policy_with(|m| m.daily_maintenance_window_with(|d| d.start_time("03:00")))
            .master_authorized_networks_config_with(|m| {
                m.cidr_blocks_with(|c| c.cidr_block("203.0.113.0/24").display_name("office"))
            })
            .addons_config_with(|a| a.http_load_balancing_with(|h| h.disabled(false)))
            .ip_allocation_policy_with(|p| {
                p.cluster_secondary_range_name("pods")
                    .services_secondary_range_name("services")
            })
            .workload_identity_config_with(|w| {
                w.workload_pool(format!("{}.svc.id.goog", environment.project))
            }),
    );
    for (name, machine_type, is_spot) in [
        ("web", "e2-standard-4", !environment.is_production),
        ("batch", "e2-highmem-4", true),
    ] {
        let account = ServiceAccount::builder().account_id(format!("gke-{name}-nodes"));
        let account = stack.add(name, account);
        stack.add(
            name,
            ProjectIamMember::builder()
                .project(environment.project)
                .role("roles/container.defaultNodeServiceAccount")
                .member(account.member()),
        );
        stack.add(
            name,
            ContainerNodePool::builder()
                .name(name)
                .cluster(cluster.id())
                .autoscaling_with(|a| a.total_min_node_count(1).total_max_node_count(6))
                .management_with(|m| m.auto_repair(true).auto_upgrade(true))
                .upgrade_settings_with(|u| u.max_surge(1).max_unavailable(0))
                .node_config_with(|n| {
                    n.machine_type(machine_type)
                        .disk_size_gb(50)
                        .spot(is_spot)
                        .tags(["nodes"])
                        .labels([("pool", name)])
                        .service_account(account.email())
                        .shielded_instance_config_with(|s| s.enable_secure_boot(true))
                        .oauth_scopes(["https://www.googleapis.com/auth/cloud-platform"])
                }),
        );
    }
    stack.output("endpoint", cluster.endpoint());
}

fn database(stack: &mut Stack, environment: &Environment, network: &Network) {
    let password = stack.variable("database_password", Variable::<String>::new().sensitive());
    let (tier, availability) = match environment.is_production {
        true => ("db-custom-4-16384", "REGIONAL"),
        false => ("db-custom-1-3840", "ZONAL"),
    };
    let instance = SqlDatabaseInstance::builder()
        .name("shop")
        .database_version("POSTGRES_16")
        .settings_with(|s| {
            s.tier(tier)
                .edition("ENTERPRISE")
                .availability_type(availability)
                .database_flags_with(|f| f.name("max_connections").value("200"))
                .maintenance_window_with(|m| m.day(7).hour(3))
                .insights_config_with(|i| i.query_insights_enabled(true))
                .backup_configuration_with(|b| {
                    b.enabled(true)
                        .start_time("02:00")
                        .backup_retention_settings_with(|r| r.retained_backups(14))
                })
                .ip_configuration_with(|ip| {
                    ip.ipv4_enabled(false).private_network(network.network.id())
                })
        });
    let instance = stack.add("main", declare(instance).prevent_destroy());
    stack.add(
        "shop",
        SqlDatabase::builder()
            .name("shop")
            .instance(instance.name()),
    );
    stack.add(
        "shop",
        SqlUser::builder()
            .name("shop")
            .instance(instance.name())
            .password(&password),
    );
    let secret = stack.add(
        "database",
        SecretManagerSecret::builder()
            .secret_id("database")
            .replication_with(|r| r.user_managed_with(|u| u.replicas_with(|r| r.location(REGION)))),
    );
    let settings: Map<Dynamic> = map! {
        "host" => instance.private_ip_address(),
        "password" => &password,
    };
    stack.add(
        "database",
        SecretManagerSecretVersion::builder()
            .secret(secret.id())
            .secret_data(jsonencode(settings)),
    );
    let cache = stack.add(
        "sessions",
        RedisInstance::builder()
            .name("sessions")
            .memory_size_gb(1)
            .tier("STANDARD_HA")
            .authorized_network(network.network.id())
            .persistence_config_with(|p| p.persistence_mode("RDB")),
    );
    stack.output("cache", template!("{}:{}", cache.host(), cache.port()));
}

fn storage(stack: &mut Stack, environment: &Environment) {
    let ring = stack.add("main", KmsKeyRing::builder().name("shop").location(REGION));
    let key = KmsCryptoKey::builder()
        .name("storage")
        .key_ring(ring.id())
        .rotation_period("7776000s");
    let key = stack.add("storage", declare(key).prevent_destroy());
    let buckets = for_each(["assets", "exports", "logs"], |name, _| {
        StorageBucket::builder()
            .name(template!("{}-{}", environment.project, name))
            .location(REGION)
            .uniform_bucket_level_access(true)
            .versioning_with(|v| v.enabled(true))
            .encryption_with(|e| e.default_kms_key_name(key.id()))
            .lifecycle_rule_with(|rule| {
                rule.action_with(|a| a.r#type("Delete"))
                    .condition_with(|c| c.num_newer_versions(3))
            })
    });
    let buckets = stack.add("store", buckets);
    let account = stack.add(
        "shop",
        ServiceAccount::builder().account_id("shop-workloads"),
    );
    stack.add(
        "assets",
        StorageBucketIamMember::builder()
            .bucket(buckets.get("assets").name())
            .role("roles/storage.objectViewer")
            .member(account.member()),
    );
    stack.add(
        "images",
        ArtifactRegistryRepository::builder()
            .repository_id("images")
            .format("DOCKER")
            .docker_config_with(|d| d.immutable_tags(true))
            .cleanup_policies_with(|p| {
                p.id("recent")
                    .action("KEEP")
                    .most_recent_versions_with(|m| m.keep_count(20))
            }),
    );
    stack.output("logs", buckets.get("logs").url());
}

fn messaging(stack: &mut Stack) {
    let failed = stack.add("failed", PubsubTopic::builder().name("failed"));
    for name in ["orders", "payments"] {
        let topic = PubsubTopic::builder()
            .name(name)
            .message_storage_policy_with(|p| p.allowed_persistence_regions([REGION]));
        let topic = stack.add(name, topic);
        stack.add(
            name,
            PubsubSubscription::builder()
                .name(name)
                .topic(topic.id())
                .ack_deadline_seconds(30)
                .retry_policy_with(|r| r.minimum_backoff("10s").maximum_backoff("600s"))
                .dead_letter_policy_with(|d| {
                    d.dead_letter_topic(failed.id()).max_delivery_attempts(5)
                }),
        );
    }
}

fn names(stack: &mut Stack, environment: &Environment) {
    let address = stack.add("web", ComputeGlobalAddress::builder().name("web"));
    let zone = stack.add(
        "main",
        DnsManagedZone::builder()
            .name("shop")
            .dns_name(format!("{}.", environment.domain))
            .dnssec_config_with(|d| d.state("on")),
    );
    stack.add(
        "web",
        DnsRecordSet::builder()
            .managed_zone(zone.name())
            .name(zone.dns_name())
            .r#type("A")
            .ttl(300)
            .rrdatas([address.address()]),
    );
    stack.output("name_servers", zone.name_servers());
}

/// What the applications share.
struct Platform {
    namespace: Expr<String>,
    account: Expr<String>,
    settings: Expr<String>,
    secret: Expr<String>,
}

fn workloads(environment: &Environment) -> Stack {
    let mut stack = environment.stack("workloads");
    let client = stack.add("current", ClientConfig::builder());
    let endpoint = stack.variable("endpoint", Variable::<String>::new());
    let certificate = stack.variable("certificate", Variable::<String>::new());
    stack.provider(
        kubernetes::Provider::builder()
            .host(template!("https://{}", endpoint))
            .token(client.access_token())
            .cluster_ca_certificate(base64decode(certificate)),
    );
    let platform = platform(&mut stack, environment);
    let web = application(&mut stack, &platform, "web");
    let api = application(&mut stack, &platform, "api");
    stack.add(
        "shop",
        IngressV1::builder()
            .metadata_with(|m| {
                m.name("shop")
                    .namespace(&platform.namespace)
                    .annotations([("kubernetes.io/ingress.global-static-ip-name", "web")])
            })
            .spec_with(|s| {
                s.tls_with(|t| t.hosts([environment.domain]).secret_name("shop-tls"))
                    .default_backend_with(|b| {
                        b.service_with(|s| {
                            s.name(web.metadata().name()).port_with(|p| p.name("http"))
                        })
                    })
                    .rule_with(|r| {
                        r.host(environment.domain).http_with(|h| {
                            h.path_with(|p| {
                                p.path("/api").path_type("Prefix").backend_with(|b| {
                                    b.service_with(|s| {
                                        s.name(api.metadata().name()).port_with(|p| p.name("http"))
                                    })
                                })
                            })
                        })
                    })
            }),
    );
    stack
}

fn platform(stack: &mut Stack, environment: &Environment) -> Platform {
    let namespace = NamespaceV1::builder().metadata_with(|m| {
        m.name("shop")
            .labels([("pod-security.kubernetes.io/enforce", "restricted")])
    });
    let namespace = stack.add("shop", namespace).metadata().name();
    let identity = format!(
        "shop-workloads@{}.iam.gserviceaccount.com",
        environment.project
    );
    let account = stack.add(
        "shop",
        ServiceAccountV1::builder().metadata_with(|m| {
            m.name("shop")
                .namespace(&namespace)
                .annotations([("iam.gke.io/gcp-service-account", identity)])
        }),
    );
    let settings = stack.add(
        "settings",
        ConfigMapV1::builder()
            .metadata_with(|m| m.name("settings").namespace(&namespace))
            .data([("DOMAIN", environment.domain), ("REGION", REGION)]),
    );
    let password = stack.variable("database_password", Variable::<String>::new().sensitive());
    let secret = stack.add(
        "database",
        SecretV1::builder()
            .metadata_with(|m| m.name("database").namespace(&namespace))
            .data([("password", password)]),
    );
    Platform {
        account: account.metadata().name(),
        settings: settings.metadata().name(),
        secret: secret.metadata().name(),
        namespace,
    }
}

fn container(
    platform: &Platform,
    name: &str,
) -> impl IntoValue<kubernetes::deployment_v1::spec::template::spec::Container> {
    kubernetes::deployment_v1::spec::template::spec::Container::builder()
        .name(name)
        .image(format!("example.com/shop/{name}:1.4.2"))
        .port_with(|p| p.name("http").container_port(8080))
        .env_from_with(|e| e.config_map_ref_with(|c| c.name(&platform.settings)))
        .env_with(|e| {
            e.name("DATABASE_PASSWORD").value_from_with(|v| {
                v.secret_key_ref_with(|s| s.name(&platform.secret).key("password"))
            })
        })
        .resources_with(|r| {
            r.requests([("cpu", "250m"), ("memory", "256Mi")])
                .limits([("memory", "512Mi")])
        })
        .readiness_probe_with(|p| {
            p.period_seconds(5)
                .http_get_with(|h| h.path("/ready").port("http"))
        })
        .liveness_probe_with(|p| {
            p.initial_delay_seconds(10)
                .http_get_with(|h| h.path("/alive").port("http"))
        })
        .security_context_with(|s| {
            s.allow_privilege_escalation(false)
                .read_only_root_filesystem(true)
                .capabilities_with(|c| c.drop(["ALL"]))
        })
        .volume_mount_with(|v| v.name("scratch").mount_path("/tmp"))
}

fn application(stack: &mut Stack, platform: &Platform, name: &str) -> Ref<ServiceV1> {
    let labels = [("app.kubernetes.io/name", name)];
    let deployment = DeploymentV1::builder()
        .metadata_with(|m| m.name(name).namespace(&platform.namespace).labels(labels))
        .spec_with(|s| {
            s.selector_with(|s| s.match_labels(labels))
                .strategy_with(|s| {
                    s.r#type("RollingUpdate")
                        .rolling_update_with(|r| r.max_surge("25%").max_unavailable("0"))
                })
                .template_with(|t| {
                    t.metadata_with(|m| m.labels(labels)).spec_with(|s| {
                        s.service_account_name(&platform.account)
                            .node_selector([("pool", "web")])
                            .security_context_with(|s| {
                                s.run_as_non_root(true)
                                    .seccomp_profile_with(|p| p.r#type("RuntimeDefault"))
                            })
                            .topology_spread_constraint_with(|t| {
                                t.max_skew(1)
                                    .topology_key("topology.kubernetes.io/zone")
                                    .when_unsatisfiable("ScheduleAnyway")
                                    .label_selector_with(|l| l.match_labels(labels))
                            })
                            .volume_with(|v| v.name("scratch").empty_dir(Empty))
                            .container([container(platform, name)])
                    })
                })
        });
    let deployment = declare(deployment).ignore_changes(|it| it.spec().replicas());
    let deployment = stack.add(name, deployment);
    stack.add(
        name,
        HorizontalPodAutoscalerV2::builder()
            .metadata_with(|m| m.name(name).namespace(&platform.namespace))
            .spec_with(|s| {
                s.min_replicas(2)
                    .max_replicas(10)
                    .scale_target_ref_with(|t| {
                        t.api_version("apps/v1")
                            .kind("Deployment")
                            .name(deployment.metadata().name())
                    })
                    .metric_with(|m| {
                        m.r#type("Resource").resource_with(|r| {
                            r.name("cpu")
                                .target_with(|t| t.r#type("Utilization").average_utilization(70))
                        })
                    })
            }),
    );
    stack.add(
        name,
        ServiceV1::builder()
            .metadata_with(|m| m.name(name).namespace(&platform.namespace))
            .spec_with(|s| {
                s.selector(labels)
                    .port_with(|p| p.name("http").port(80).target_port("http"))
            }),
    )
}
