//! Uses four providers that have no checked-in crate.

use ironform::prelude::*;
use ironform::terraform::functions::{length, nonsensitive, path_module, startswith};
use provider_helm::release::Release;
use provider_local::{data, file::File};
use provider_random::{ephemeral, integer::Integer, password::Password};
use provider_tls::data::certificate::Certificate;
use provider_tls::{private_key::PrivateKey, self_signed_cert::SelfSignedCert};

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_default());
    for (name, stack) in [("applied", applied()), ("release", release())] {
        stack.write_hcl(out.join("hcl").join(name))?;
        stack.write_json(out.join("json").join(name))?;
    }
    Ok(())
}

fn applied() -> Stack {
    let mut stack = Stack::new();
    let password = stack.add("password", Password::builder().length(12));
    stack.output("length", length(nonsensitive(password.result())));

    let key = stack.add("key", PrivateKey::builder().algorithm("ED25519"));
    let certificate = SelfSignedCert::builder()
        .private_key_pem(key.private_key_pem())
        .validity_period_hours(1)
        .allowed_uses(["server_auth"])
        .subject_with(|s| s.common_name("example.test"));
    let certificate = stack.add("certificate", certificate);
    let parsed = stack.add("parsed", Certificate::builder().content(certificate.cert_pem()));
    stack.output("subject", parsed.certificates().at(0).subject());
    stack.output("is_pem", startswith(key.public_key_pem(), "-----BEGIN"));

    let seven = stack.add("seven", Integer::builder().min(7).max(7));
    let file = File::builder()
        .filename(template!("{}/number.txt", path_module()))
        .content(template!("{} ${{x}}", seven.result()));
    let file = stack.add("number", file);
    let read = stack.add("number", data::file::File::builder().filename(file.filename()));
    stack.output("read", read.content());
    stack
}

/// Helm's provider has nested attribute types, and a write-only one.
fn release() -> Stack {
    let mut stack = Stack::new();
    stack.provider(provider_helm::Provider::builder().kubernetes_with(|k| k.config_path("absent")));
    let password = stack.add("password", ephemeral::password::Password::builder().length(12));
    let release = Release::builder()
        .name("web")
        .chart("./web")
        .set_with(|s| s.name("replicas").value("2"))
        .set_with(|s| s.name("tag").value("1.27").r#type("string"))
        .set_wo_with(|s| s.name("password").value(password.result()))
        .set_wo_revision(1);
    let release = stack.add("web", release);
    stack.output("revision", release.metadata().revision());
    stack
}
