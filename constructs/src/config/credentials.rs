//! The types of Secret that Kubernetes reads itself.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ironform::terraform::functions::{base64encode, jsonencode};
use ironform::{IntoExpr, IntoValue, Map, Value, map, template};

use crate::Secret;

const CERTIFICATE: &str = "tls.crt";
const KEY: &str = "tls.key";

impl Secret {
    /// A certificate with its chain, and its private key, both as PEM: for
    /// [`Ingress::tls`](crate::Ingress::tls).
    #[track_caller]
    pub fn tls(
        name: impl IntoValue<String>,
        certificate: impl IntoValue<String>,
        key: impl IntoValue<String>,
    ) -> Self {
        Self::new(name)
            .entry(CERTIFICATE, certificate)
            .entry(KEY, key)
            .checked_as_tls()
    }

    /// Like [`tls`](Self::tls), from two files.
    #[track_caller]
    pub fn tls_files(
        name: impl IntoValue<String>,
        certificate: impl AsRef<Path>,
        key: impl AsRef<Path>,
    ) -> Self {
        Self::new(name)
            .file_as(CERTIFICATE, certificate)
            .file_as(KEY, key)
            .checked_as_tls()
    }

    /// A login to a registry such as `registry.example.com`, for a workload's `image_pull_secret`.
    ///
    /// ```
    /// use ironform::prelude::*;
    /// use ironform_constructs::*;
    ///
    /// let mut stack = Stack::new();
    /// let token = stack.variable("token", Variable::<String>::new().sensitive());
    /// let login = Secret::registry("pull", "registry.example.com", "deploy", token);
    /// let web = Deployment::new("web", Container::new("web", "registry.example.com/web:1.4"))
    ///     .image_pull_secret(&login);
    /// ```
    #[track_caller]
    pub fn registry(
        name: impl IntoValue<String>,
        server: impl Into<String>,
        user: impl IntoValue<String>,
        password: impl IntoValue<String>,
    ) -> Self {
        let config = docker_config(server.into(), Value::new(user), Value::new(password));
        Self::new(name)
            .entry(".dockerconfigjson", config)
            .of_type("kubernetes.io/dockerconfigjson")
    }

    fn of_type(self, name: &str) -> Self {
        self.edit(|secret| secret.r#type.set(name))
    }

    /// The server stores any text, and only what serves the certificate would fail. An empty value
    /// passes, since it is the usual way to leave a Secret for a controller to fill.
    fn checked_as_tls(mut self) -> Self {
        for (key, what, ending) in [
            (CERTIFICATE, "certificate", "CERTIFICATE-----"),
            (KEY, "private key", "PRIVATE KEY-----"),
        ] {
            let secret = &self.core.object;
            let text = secret.string_data.get().and_then(|map| map.get(key)?.get());
            let file = secret.data.get().and_then(|map| map.get(key)?.get());
            let text = text
                .map(Into::into)
                .or(file.map(|it| String::from_utf8_lossy(&it.0)));
            if text.is_some_and(|text| !text.is_empty() && !text.contains(ending)) {
                self.core.reject(format!(
                    "its `{key}` holds no {what} as PEM; give the certificate first and then the \
                     key, as texts to `tls` or as paths to `tls_files`"
                ));
            }
        }
        self.of_type("kubernetes.io/tls")
    }
}

/// The JSON that `kubectl create secret docker-registry` makes. Terraform encodes what is not known yet.
fn docker_config(server: String, user: Value<String>, password: Value<String>) -> Value<String> {
    if let Some((user, password)) = user.get().zip(password.get()) {
        let auth = STANDARD.encode(format!("{user}:{password}"));
        let login = serde_json::json!({"username": user, "password": password, "auth": auth});
        return Value::new(serde_json::json!({"auths": {server: login}}).to_string());
    }
    let auth = base64encode(template!("{}:{}", user, password));
    let login: Map<String> = map! { "username" => user, "password" => password, "auth" => auth };
    let logins: Map<Map<String>> = map! { server => login };
    let config: Map<Map<Map<String>>> = map! { "auths" => logins };
    Value::new(jsonencode(config.into_expr()))
}
