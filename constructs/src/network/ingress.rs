//! HTTP from outside the cluster.

use ironform::{IntoValue, List, Value};
use ironform_k8s::networking::v1::http_ingress_path::PathType;
use ironform_k8s::networking::v1::{
    self as k8s, HttpIngressPath, IngressRule, IngressSpec, IngressTls,
};

use super::Backend;
use crate::Secret;
use crate::construct::{Core, construct};
use crate::values::items_mut;

/// Routes from hosts and paths to services.
///
/// ```
/// use ironform_constructs::*;
///
/// let web = Deployment::new("web", Container::new("web", "example.com/web:1.4").port(8080));
/// let service = web.expose(80, 8080);
/// let ingress = Ingress::new("web")
///     .class("nginx")
///     .route("shop.example.com", "/", &service)
///     .route("shop.example.com", "/search", Service::existing("search").backend(9200))
///     .tls(["shop.example.com"], &Secret::existing("shop-tls"));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Ingress {
    core: Core<k8s::Ingress>,
}

impl Ingress {
    /// One with no routes.
    #[track_caller]
    pub fn new(name: impl IntoValue<String>) -> Self {
        Self {
            core: Core::new(name),
        }
    }

    /// The IngressClass of the controller that serves it.
    pub fn class(self, name: impl IntoValue<String>) -> Self {
        self.edit_spec(|spec| spec.ingress_class_name.set(name))
    }

    /// Sends requests for `prefix`, and for all below it, to `backend`. An empty `host` is any.
    #[track_caller]
    pub fn route(
        mut self,
        host: impl IntoValue<String>,
        prefix: impl IntoValue<String>,
        backend: impl Into<Backend>,
    ) -> Self {
        let Backend { object, notes } = backend.into();
        self.core.notes.absorb(notes);
        let host = Value::new(host);
        let path = HttpIngressPath::builder().path(prefix).backend(object);
        let path = path.path_type(PathType::Prefix);
        self.edit_spec(|spec| {
            let rule = items_mut(&mut spec.rules).find(|rule| rule.host == host);
            match rule {
                Some(rule) => rule.http.edit(|http| http.paths.push(path)),
                None => (spec.rules).push(
                    IngressRule::builder()
                        .host(host)
                        .http_with(|http| http.paths([path])),
                ),
            }
        })
    }

    /// Takes the requests that no route fits.
    #[track_caller]
    pub fn default_backend(mut self, backend: impl Into<Backend>) -> Self {
        let Backend { object, notes } = backend.into();
        self.core.notes.absorb(notes);
        self.edit_spec(|spec| spec.default_backend.set(object))
    }

    /// Serves `hosts` over TLS, with the secret's `tls.crt` and `tls.key`.
    #[track_caller]
    pub fn tls(mut self, hosts: impl IntoValue<List<String>>, secret: &Secret) -> Self {
        (self.core.notes).absorb(secret.link_to_keys(["tls.crt", "tls.key"]));
        let tls = IngressTls::builder().hosts(hosts);
        self.edit_spec(|spec| spec.tls.push(tls.secret_name(secret.core.name())))
    }
}

construct!(
    Ingress(networking::v1::Ingress),
    plain,
    namespaced,
    spec(IngressSpec)
);
