//! A Kubernetes API server on loopback, with no nodes.

use std::cell::OnceCell;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::process::Daemon;
use super::tools::Prefix;
use super::{Result, Run, files, once};

/// Its processes stop when it is dropped, in the order of these fields.
pub struct Cluster {
    controllers: OnceCell<Daemon>,
    _server: Daemon,
    _etcd: Daemon,
    tools: Prefix,
    folder: PathBuf,
}

const KUBECONFIG: &str = "kubeconfig.json";
const KEY: &str = "service-accounts.key";

impl Cluster {
    pub(super) fn start(tools: &Prefix, server: &Prefix, folder: PathBuf) -> Result<Self> {
        let [client_port, peer_port, port] = free_ports()?;
        let client = format!("http://127.0.0.1:{client_port}");
        let peer = format!("http://127.0.0.1:{peer_port}");
        let mut etcd = Daemon::start(
            (tools.command("etcd").arg("--data-dir"))
                .arg(folder.join("etcd"))
                .args(["--listen-client-urls", &client])
                .args(["--advertise-client-urls", &client])
                .args(["--listen-peer-urls", &peer])
                .args(["--initial-advertise-peer-urls", &peer])
                .args(["--initial-cluster", &format!("default={peer}")]),
            folder.join("etcd.log"),
        )?;
        etcd.wait_until(|| TcpStream::connect((Ipv4Addr::LOCALHOST, client_port)).is_ok())?;

        let token = BASE64_URL_SAFE_NO_PAD.encode(random()?);
        let file = |name: &str| folder.join(name).to_string_lossy().into_owned();
        files::write(
            file("tokens"),
            format!("{token},admin,admin,system:masters\n"),
        )?;
        files::write(file(KEY), signing_key()?)?;
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": {
                "server": format!("https://127.0.0.1:{port}"),
                "certificate-authority": file("certs/apiserver.crt"),
            }}],
            "users": [{"name": "admin", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "current-context": "local",
        });
        files::write(file(KUBECONFIG), kubeconfig.to_string())?;

        let mut server = Daemon::start(
            (server.command("kube-apiserver"))
                .args(["--etcd-servers", &client])
                .args(["--bind-address", "127.0.0.1"])
                .args(["--advertise-address", "127.0.0.1"])
                .args(["--endpoint-reconciler-type", "none"])
                .args(["--secure-port", &port.to_string()])
                .args(["--cert-dir", &file("certs")])
                .args(["--token-auth-file", &file("tokens")])
                .args(["--authorization-mode", "RBAC"])
                .args(["--service-account-key-file", &file(KEY)])
                .args(["--service-account-signing-key-file", &file(KEY)])
                .args(["--service-account-issuer", "https://localhost"])
                .args(["--service-cluster-ip-range", "10.96.0.0/16"])
                .args(["--disable-admission-plugins", "ServiceAccount"])
                .arg("--allow-privileged"),
            folder.join("kube-apiserver.log"),
        )?;
        let serves = |path: &str| {
            (tools.command("kubectl").env("KUBECONFIG", file(KUBECONFIG)))
                .args(["get", "--request-timeout=10s", "--raw", path])
                .run()
                .is_ok()
        };
        server.wait_until(|| serves("/readyz") && serves("/api/v1/namespaces/default"))?;
        Ok(Self {
            controllers: OnceCell::new(),
            _server: server,
            _etcd: etcd,
            tools: tools.clone(),
            folder,
        })
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.join(KUBECONFIG)
    }

    pub fn kubectl(&self) -> Command {
        let mut kubectl = self.tools.command("kubectl");
        kubectl.env("KUBECONFIG", self.kubeconfig());
        kubectl
    }

    /// Stores YAML or JSON, refusing unknown fields, and returns the objects as the server has them.
    pub fn apply(&self, manifests: &str) -> Result<Vec<Value>> {
        self.submit(manifests, "--dry-run=none")
    }

    /// Like [`Cluster::apply`], but stores nothing.
    pub fn dry_run(&self, manifests: &str) -> Result<Vec<Value>> {
        self.submit(manifests, "--dry-run=server")
    }

    fn submit(&self, manifests: &str, mode: &str) -> Result<Vec<Value>> {
        let answer = (self.kubectl().args(["apply", "--server-side", mode]))
            .args(["--validate=strict", "--output=json", "--filename=-"])
            .run_with(manifests)?;
        let answer: Value = answer.parse()?;
        Ok(match answer["items"].as_array() {
            Some(items) if answer["kind"] == "List" => items.clone(),
            _ => vec![answer],
        })
    }

    /// Starts kube-controller-manager, which then runs as long as this server. Wait for what you
    /// need of it with `kubectl wait`.
    pub fn start_controllers(&self) -> Result {
        let start = || {
            Daemon::start(
                (self.tools.command("kube-controller-manager"))
                    .args(["--secure-port=0", "--leader-elect=false", "--kubeconfig"])
                    .arg(self.kubeconfig())
                    .arg("--service-account-private-key-file")
                    .arg(self.folder.join(KEY))
                    .arg("--flex-volume-plugin-dir")
                    .arg(self.folder.join("flex-volumes")),
                self.folder.join("kube-controller-manager.log"),
            )
        };
        once(&self.controllers, start).map(drop)
    }
}

/// All are held at once, so that they differ.
fn free_ports() -> Result<[u16; 3]> {
    let bind = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
    let [a, b, c] = [bind()?, bind()?, bind()?];
    Ok([a.local_addr()?, b.local_addr()?, c.local_addr()?].map(|address| address.port()))
}

fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| anyhow::anyhow!("no randomness: {cause}"))?;
    Ok(bytes)
}

/// A P-256 private key is any 32 bytes below the curve's order, in a fixed DER frame (RFC 5915).
fn signing_key() -> Result<String> {
    let mut secret = random()?;
    secret[0] &= 0x7f;
    let version_and_key = b"\x30\x31\x02\x01\x01\x04\x20";
    let curve = b"\xa0\x0a\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07";
    let body = BASE64_STANDARD.encode([&version_and_key[..], &secret, curve].concat());
    let label = "EC PRIVATE KEY";
    Ok(format!(
        "-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"
    ))
}
