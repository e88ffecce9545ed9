//! Prints, as a JSON object, the manifests of each case: those that cdk8s-plus has too, and `rest`
//! and `placed` with what they leave out.

use ironform::kubernetes::Bundle;
use ironform::prelude::*;
use ironform_constructs::{AccessMode::*, *};
use ironform_k8s::apps::v1::stateful_set_spec::PodManagementPolicy;
use ironform_k8s::batch::v1::cron_job_spec::ConcurrencyPolicy;
use ironform_k8s::core::v1::azure_disk_volume_source::{CachingMode, Kind};

pub fn cases() -> [(&'static str, Bundle); 13] {
    [
        ("pv-as-volume", pv_as_volume()),
        ("pv-aws", pv_aws()),
        ("pv-azure", pv_azure()),
        ("pv-bind", pv_bind()),
        ("pv-from-name", pv_from_name()),
        ("pv-gce", pv_gce()),
        ("pv-reserve", pv_reserve()),
        ("size-conversions", size_conversions()),
        ("web-app", web_app()),
        ("stateful", stateful()),
        ("cron", cron()),
        ("rest", rest()),
        ("placed", placed()),
    ]
}

fn main() -> ironform::Result<()> {
    let mut printed = serde_json::Map::new();
    for (name, objects) in cases() {
        let mut chart = Chart::new();
        chart.add_all(objects);
        let case = serde_json::json!({"objects": chart.to_values()?, "yaml": chart.to_yaml()?});
        printed.insert(name.to_owned(), case);
    }
    println!("{}", serde_json::Value::Object(printed));
    Ok(())
}

/// A volume with only what it needs, and one with every option.
fn plain_and_full<S: VolumeSource + ironform::IntoLiteral<Literal = S>>(
    cloud: &str,
    plain: S,
    full: S,
) -> Bundle {
    let plain = PersistentVolume::new(
        format!("{cloud}-default"),
        plain,
        Size::gib(1),
        [ReadWriteOnce],
    );
    let modes = [ReadWriteOnce, ReadOnlyMany];
    let mut full = PersistentVolume::new(format!("{cloud}-full"), full, Size::gib(50), modes)
        .label("tier", "storage")
        .annotation("example.com/owner", "platform")
        .mount_options(["noatime", "discard"])
        .reclaim_policy(ReclaimPolicy::Delete)
        .class("fast")
        .volume_mode(VolumeMode::Block);
    full.bind(&mut PersistentVolumeClaim::existing("data-claim").namespace("default"));
    bundle![plain, full]
}

fn pv_aws() -> Bundle {
    let plain = AwsEbs::builder().volume_id("vol-0123456789abcdef0");
    let full = AwsEbs::builder().volume_id("vol-0fedcba9876543210");
    let full = full.fs_type("xfs").partition(1).read_only(true);
    plain_and_full("aws", plain.build(), full.build())
}

fn pv_azure() -> Bundle {
    let plain = AzureDisk::builder()
        .disk_name("disk-a")
        .disk_uri("https://acme.blob.core.windows.net/vhds/disk-a.vhd");
    let group = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/prod";
    let full = AzureDisk::builder()
        .disk_name("disk-b")
        .disk_uri(format!("{group}/providers/Microsoft.Compute/disks/disk-b"))
        .caching_mode(CachingMode::ReadOnly)
        .kind(Kind::Managed)
        .fs_type("xfs")
        .read_only(true);
    plain_and_full("azure", plain.build(), full.build())
}

fn pv_gce() -> Bundle {
    let full = GceDisk::builder().pd_name("disk-b");
    let full = full.fs_type("xfs").partition(1).read_only(true);
    plain_and_full(
        "gce",
        GceDisk::builder().pd_name("disk-a").build(),
        full.build(),
    )
}

fn data_volume() -> PersistentVolume {
    let disk = GceDisk::builder().pd_name("data-disk");
    PersistentVolume::new("data", disk, Size::gib(10), [ReadWriteOnce]).class("standard")
}

fn pv_reserve() -> Bundle {
    let mut volume = data_volume();
    bundle![volume.reserve("default"), volume]
}

fn pv_bind() -> Bundle {
    let mut volume = data_volume();
    let mut claim = PersistentVolumeClaim::new("data-claim", Size::gib(10), [ReadWriteOnce])
        .namespace("prod")
        .class("standard");
    volume.bind(&mut claim);
    volume.bind(&mut claim);
    bundle![volume, claim]
}

fn pv_from_name() -> Bundle {
    let mut volume = PersistentVolume::existing("existing-pv");
    let mut claim = PersistentVolumeClaim::new("existing-claim", Size::gib(5), [ReadWriteOnce])
        .namespace("prod")
        .class("");
    volume.bind(&mut claim);
    bundle![volume, claim]
}

fn pv_as_volume() -> Bundle {
    let disk = AwsEbs::builder().volume_id("vol-0123456789abcdef0");
    let volume = PersistentVolume::new("data", disk, Size::gib(20), [ReadWriteOnce]).class("gp3");
    let main = Container::new("main", "busybox:1.36").mount("/data", volume);
    Deployment::new("writer", main)
        .namespace("default")
        .replicas(1)
        .into()
}

fn size_conversions() -> Bundle {
    let volume = |name: &str, size: Size| {
        PersistentVolume::new(
            name,
            GceDisk::builder().pd_name("disk"),
            size,
            [ReadWriteOnce],
        )
    };
    let claim = |name: &str, size: Size| PersistentVolumeClaim::new(name, size, [ReadWriteOnce]);
    let one_and_a_half = "1.5Gi".parse().expect("a size");
    bundle![
        volume("pv-1024mi", Size::mib(1024)),
        volume("pv-1-5gi", one_and_a_half),
        volume("pv-2ti", Size::tib(2)),
        claim("pvc-512mi", Size::mib(512)),
        claim("pvc-1-5gi", one_and_a_half),
        claim("pvc-2ti", Size::tib(2)),
        claim("pvc-100mi", Size::mib(100)),
        claim("pvc-1ki", Size::kib(1)),
    ]
}

fn web_app() -> Bundle {
    let config = ConfigMap::new("web-config")
        .namespace("shop")
        .entry("app.yaml", "log_level: info\nport: 8080\n");
    let secret = Secret::new("web-secret")
        .namespace("shop")
        .entry("db-password", "example-only");
    let account = ServiceAccount::new("web").namespace("shop");
    let role = Role::new("web-reader")
        .namespace("shop")
        .allow(READ, "pods")
        .allow(["get"], &config);
    let binding = role.grant(&account);

    let container = Container::new("web", "registry.example.com/shop/web:1.4.2")
        .port(8080)
        .user(1000)
        .group(1000)
        .env("MODE", "production")
        .env("DB_PASSWORD", secret.key("db-password"))
        .env("POD_NAME", Env::field("metadata.name"))
        .cpu_request("250m")
        .cpu_limit(1)
        .memory_request(Size::mib(256))
        .memory_limit(Size::gib(1))
        .readiness(probe::http("/ready", 8080).period_seconds(5))
        .liveness(probe::http("/healthz", 8080).initial_delay_seconds(10))
        .mount_read_only("/etc/web", Volume::from(&config).named("config"));
    let mut web = Deployment::new("web", container)
        .namespace("shop")
        .service_account(&account)
        .mount_token();

    let service = web.expose(80, 8080);
    let ingress = Ingress::new("web")
        .namespace("shop")
        .class("nginx")
        .route("shop.example.com", "/", &service)
        .tls(["shop.example.com"], &Secret::existing("shop-tls"));
    let autoscaler = web.autoscale(2, 10).cpu_utilization(70);
    let policy = web
        .network_policy()
        .allow_from(Peer::namespace("ingress-nginx"), tcp(8080))
        .allow_to(Peer::cidr("10.40.0.0/24"), tcp(5432))
        .allow_to(
            Peer::pods("kube-system", [("k8s-app", "kube-dns")]),
            udp(53),
        );
    bundle![
        config, secret, account, role, binding, web, service, ingress, autoscaler, policy
    ]
}

fn stateful() -> Bundle {
    let claim = |name: &str, size: Size| PersistentVolumeClaim::new(name, size, [ReadWriteOnce]);
    let container = Container::new("postgres", "postgres:16.4")
        .named_port("sql", 5432)
        .user(999)
        .writable_root_filesystem()
        .env(
            "POSTGRES_PASSWORD",
            Secret::existing("postgres-auth").key("password"),
        )
        .mount(
            "/var/lib/postgresql/data",
            claim("data", Size::gib(100)).class("fast").per_replica(),
        )
        .mount(
            "/var/lib/postgresql/wal",
            claim("wal", Size::gib(10)).per_replica(),
        );
    let mut postgres = StatefulSet::new("postgres", container)
        .namespace("data")
        .replicas(3)
        .fs_group(999)
        .edit_spec(|spec| {
            spec.pod_management_policy
                .set(PodManagementPolicy::Parallel);
            spec.min_ready_seconds.set(10);
            (spec.update_strategy)
                .edit(|update| update.rolling_update.edit(|r| r.partition.set(1)));
        });
    bundle![postgres.headless_service("postgres"), postgres]
}

fn cron() -> Bundle {
    let container = Container::new("report", "registry.example.com/batch/report:2.0.1")
        .command(["/bin/report"])
        .args(["--since", "24h"])
        .mount("/tmp", Volume::empty_dir_up_to("scratch", Size::mib(512)));
    CronJob::new("nightly-report", "30 2 * * 1-5", container)
        .namespace("batch")
        .time_zone("Europe/Berlin")
        .edit_spec(|spec| {
            spec.concurrency_policy.set(ConcurrencyPolicy::Forbid);
            spec.starting_deadline_seconds.set(300);
            spec.successful_jobs_history_limit.set(2);
            spec.failed_jobs_history_limit.set(4);
        })
        .edit_job(|job| {
            job.active_deadline_seconds.set(3600);
            job.backoff_limit.set(2);
        })
        .into()
}

fn rest() -> Bundle {
    const HERE: &str = "rest";
    let image = |name: &str| Container::new(name, format!("example.com/{name}:1"));
    let share = Nfs::builder().server("10.0.0.2").path("/exports");
    let share = Volume::from(PersistentVolume::new(
        "share",
        share,
        "1.5Gi",
        [ReadWriteMany],
    ));
    let disk = Csi::builder()
        .driver("disk.example.com")
        .volume_handle("raw");
    let mut disk = PersistentVolume::new("raw", disk, Size::mib(100), [ReadWriteOncePod])
        .volume_mode(VolumeMode::Block);
    let raw = disk.reserve(HERE);
    let zones = ConfigMap::new("zones.example.com")
        .namespace(HERE)
        .binary_entry("A_1.db", [0_u8, 255]);
    let login = Secret::new("login")
        .namespace(HERE)
        .entry("user", "dns")
        .binary_entry("key", "k");

    let server = image("server")
        .port(53)
        .udp_port(53)
        .named_port("grpc", 9000)
        .capability("NET_BIND_SERVICE")
        .env("MEMORY", Env::resource("limits.memory"))
        .env_from(&login)
        .startup(probe::tcp("grpc"))
        .readiness(probe::grpc(9000))
        .liveness(probe::command(["true"]))
        .mount("/zones", zones.files(["A_1.db"]))
        .mount("/login", &login)
        .mount("/share", &share);
    let dns = Deployment::new("dns", server)
        .namespace(HERE)
        .replicas(2)
        .pod_annotation("example.com/note", "no")
        .image_pull_secret(&Secret::existing("registry"))
        .init_container(image("seed").mount("/share", &share))
        .sidecar(image("backup").mount_read_only("/share", &share));
    let service = dns.expose(53, 53).port(9000, "grpc").load_balancer();
    let ingress = Ingress::new("dns")
        .namespace(HERE)
        .route("", "/", service.backend(9000))
        .default_backend(Service::existing("errors").backend(80));

    // Its pods must not count as the Deployment's.
    let namesake = Job::new("dns", image("format").device("/dev/raw", &raw)).namespace(HERE);
    let account = ServiceAccount::new("agent").namespace(HERE);
    let agent = DaemonSet::new("agent", image("agent").port(9100))
        .namespace(HERE)
        .service_account(&account);
    let role = ClusterRole::new("node-reader").allow(READ, "nodes");
    let scaler = Role::new("scaler")
        .namespace(HERE)
        .allow(WRITE, "deployments.apps/scale");
    let mut cache = StatefulSet::new("cache", image("cache").memory_request("64Mi")).namespace(HERE);
    bundle![
        bundle![disk, raw, zones, login, service, ingress, namesake],
        dns.disruption_budget().max_unavailable("50%"),
        dns.network_policy().allow_from(&agent, Empty).deny_egress(),
        NetworkPolicy::all_pods("closed")
            .namespace(HERE)
            .deny_ingress(),
        agent.expose(9100, 9100).node_port(),
        role.grant(&account).subject(Subject::group("on-call")),
        role.grant_in(HERE, Subject::user("ada")),
        scaler.grant(&account),
        cache.headless_service("cache"),
        cache.autoscale(1, 3).memory_utilization(80),
        bundle![dns, account, agent, role, scaler, cache],
    ]
}

/// Scheduling, hooks, updates, and entries from files.
fn placed() -> Bundle {
    const HERE: &str = "rest";
    let pem = |label: &str| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    let tls = Secret::tls("site", pem("CERTIFICATE"), pem("PRIVATE KEY")).namespace(HERE);
    let login = Secret::registry("pull", "example.com:5000", "deploy", "p\"w").namespace(HERE);
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let files = ConfigMap::new("sources").namespace(HERE).folder(sources);
    let hidden = Secret::new("sources").namespace(HERE).folder(sources);

    let main = || Container::new("main", "example.com/main:1");
    let store = (StatefulSet::new("store", main()).namespace(HERE))
        .update_from(1)
        .one_per(topology::HOST);
    let hooked = (main().named_port("http", 8080).mount("/sources", &files))
        .post_start(hook::http("/warm", "http"))
        .pre_stop(hook::sleep(45));
    let fast = Nodes::with("disk", ["ssd"]).and(Nodes::above("cores", 8));
    let heavy = || PodSet::labeled([("load", "heavy")]);
    let front = Deployment::new("front", hooked)
        .namespace(HERE)
        .sidecar(Container::new("log", "example.com/log:1").pre_stop(hook::command(["flush"])))
        .grace_seconds(60)
        .image_pull_secret(&login)
        .rolling_update("200%", 0)
        .node_label("kubernetes.io/os", "linux")
        .require_nodes(fast.or(Nodes::named("big")))
        .require_nodes(Nodes::lacking("spot").and(Nodes::without("pool", ["batch"])))
        .prefer_nodes(100, Nodes::having("gpu").or(Nodes::below("age", 3)))
        .tolerate(taint::equal("pool", "web").effect(taint::Effect::NoSchedule))
        .tolerate(taint::exists("flaky").effect(taint::Effect::NoExecute).toleration_seconds(60))
        .require_near(&store, topology::REGION)
        .prefer_near(1, &store, topology::HOST)
        .require_apart(heavy().in_any_namespace(), topology::HOST)
        .prefer_apart(50, heavy().in_namespace("batch"), topology::ZONE)
        .require_spread(topology::ZONE, 2)
        .prefer_spread(topology::ZONE);
    let agent = |name: &str| DaemonSet::new(name, main()).namespace(HERE).tolerate(taint::any());
    bundle![
        bundle![tls, login, files, hidden, store, front],
        Deployment::new("single", main()).namespace(HERE).recreate(),
        StatefulSet::new("manual", main()).namespace(HERE).update_on_delete(),
        agent("surging").rolling_update("10%", 0),
        agent("manual").update_on_delete(),
    ]
}
