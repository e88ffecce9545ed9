//! ConfigMaps and Secrets from files, and the types of Secret.

use std::fs;

use ironform::prelude::*;
use ironform_constructs::*;
use serde_json::{Value, json};

use crate::{refused, write, written};

const CERTIFICATE: &str = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
const KEY: &str = "-----BEGIN EC PRIVATE KEY-----\nplanted\n-----END EC PRIVATE KEY-----\n";

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

#[test]
fn a_folder_gives_each_file_byte_for_byte() {
    let text = "\u{feff}a = ${b}\r\n";
    let files = folder(&[
        ("a.ini", text.as_bytes()),
        ("b.bin", &[0xff, 0]),
        ("empty", b""),
        ("inner/c", b"c"),
    ]);
    let config = written("ConfigMap", ConfigMap::new("a").folder(&files));
    assert_eq!(config["data"], json!({"a.ini": text, "empty": ""}));
    assert_eq!(config["binaryData"], json!({"b.bin": "/wA="}));

    let secret = Secret::new("a").folder_where(&files, |name| name.ends_with(".bin"));
    let secret = secret
        .file(files.path().join("inner/c"))
        .file_as("d", files.path().join("inner/c"));
    assert_eq!(
        written("Secret", secret)["data"],
        json!({"b.bin": "/wA=", "c": "Yw==", "d": "Yw=="})
    );
}

#[test]
fn a_file_that_cannot_be_taken_is_named() {
    let files = folder(&[("a", b"a"), ("full", &vec![b'a'; 1 << 20]), ("a b", b"")]);
    let (config, path) = (|| ConfigMap::new("a"), |name| files.path().join(name));
    refused(config().file(path("gone")), &["cannot read", "gone"]);
    refused(config().folder(path("gone")), &["cannot read", "gone"]);
    refused(config().file(path("inner")), &["inner is a folder"]);
    refused(config().folder(path("inner")), &["inner has no file"]);
    refused(
        config().entry("a", "b").file(path("a")),
        &["the key `a` already", "`file_as`"],
    );
    refused(config().file(path("a b")), &["a b"]);
    refused(
        config().file(path("a")).file(path("full")),
        &["full", "1 MiB"],
    );
    assert!(write(config().file(path("full"))).is_ok());
}

#[test]
fn a_tls_secret_has_its_type_and_fits_an_ingress() {
    let secret = Secret::tls("a", CERTIFICATE, KEY);
    let ingress = Ingress::new("a").default_backend(Service::existing("a").backend(80));
    let secret = written(
        "Secret",
        bundle![ingress.tls(["a.example.com"], &secret), secret],
    );
    assert_eq!(secret["type"], "kubernetes.io/tls");
    assert_eq!(
        secret["stringData"],
        json!({"tls.crt": CERTIFICATE, "tls.key": KEY})
    );
    assert!(write(Secret::tls("a", "", "")).is_ok());

    let files = folder(&[("crt", CERTIFICATE.as_bytes()), ("key", KEY.as_bytes())]);
    let [certificate, key] = ["crt", "key"].map(|name| files.path().join(name));
    assert_eq!(
        written("Secret", Secret::tls_files("a", &certificate, &key))["type"],
        "kubernetes.io/tls"
    );
    let swapped = refused(
        Secret::tls_files("a", &key, &key),
        &["`tls.crt` holds no certificate"],
    );
    assert!(!swapped.to_string().contains("planted"));
    refused(
        Secret::tls("a", CERTIFICATE, "tls.key"),
        &["no private key", "`tls_files`"],
    );
}

#[test]
fn a_registry_login_is_encoded_here_or_by_terraform() {
    let secret = Secret::registry("a", "example.com:5000", "me", "p\"w");
    assert!(!format!("{secret:?}").contains("example.com"));
    let secret = written("Secret", secret);
    assert_eq!(secret["type"], "kubernetes.io/dockerconfigjson");
    let config: Value = secret["stringData"][".dockerconfigjson"]
        .as_str()
        .unwrap()
        .parse()
        .unwrap();
    let login = json!({"username": "me", "password": "p\"w", "auth": "bWU6cCJ3"});
    assert_eq!(config, json!({"auths": {"example.com:5000": login}}));

    let mut stack = Stack::new();
    let token = stack.variable("token", Variable::<String>::new());
    stack.add_all("a", Secret::registry("a", "example.com", "me", token));
    let hcl = stack.to_hcl().unwrap();
    assert!(
        hcl.contains("sensitive(jsonencode(") && hcl.contains(r#"base64encode("me:${var.token}")"#),
        "{hcl}"
    );
}
