use ironform::Empty;
use ironform_constructs::*;
use serde_json::json;

use crate::{app, refused, written};

#[test]
fn a_service_port_must_be_one_that_a_running_container_has() {
    let setup = Container::new("setup", "example.com/setup:1").port(7000);
    let proxy = Container::new("proxy", "example.com/proxy:1").port(8443);
    let web = Deployment::new("web", app().named_port("http", 8080)).namespace("shop");
    let web = web.init_container(setup).sidecar(proxy);
    let parts = [
        "Service shop/web",
        "Deployment shop/web has the port",
        "8080 (`http`), 8443",
    ];
    refused(web.expose(80, 8081), &parts);
    refused(web.expose(80, "https"), &parts);
    refused(web.expose(80, "http").port(70, 7000), &parts);
    refused(
        Deployment::new("web", app()).expose(80, 80),
        &["`Container::port`"],
    );
    let ports = &written("Service", web.expose(443, 8443))["spec"]["ports"];
    assert_eq!(*ports, json!([{"port": 443, "targetPort": 8443}]));
}

#[test]
fn ports_take_their_protocol_from_the_container_and_get_distinct_names() {
    let mut dns = StatefulSet::new("dns", app().port(53).udp_port(53).named_port("http", 8080));
    let service = dns.expose(53, 53).port(80, "http").port(8080, 8080);
    let expected = json!([
        {"name": "tcp-53", "port": 53, "targetPort": 53},
        {"name": "udp-53", "port": 53, "targetPort": 53, "protocol": "UDP"},
        {"name": "http", "port": 80, "targetPort": "http"},
        {"name": "tcp-8080", "port": 8080, "targetPort": 8080},
    ]);
    assert_eq!(written("Service", service)["spec"]["ports"], expected);

    let headless = written("Service", dns.headless_service("peers"));
    assert_eq!(headless["spec"]["clusterIP"], "None");
    assert_eq!(headless["spec"]["ports"][1], expected[1]);
    assert_eq!(written("StatefulSet", dns)["spec"]["serviceName"], "peers");
}

#[test]
fn routes_share_their_host_and_name_a_port_that_the_service_has() {
    let web = Deployment::new("web", app().port(8080).port(9090));
    let (single, double) = (web.expose(80, 8080), web.expose(80, 8080).port(90, 9090));
    refused(
        Ingress::new("web").route("a", "/", &double),
        &["which port of Service web"],
    );
    refused(
        Ingress::new("web").route("a", "/", double.backend(81)),
        &["no port 81; it has 80, 90"],
    );

    let ingress = Ingress::new("web")
        .route("a", "/", &single)
        .route("b", "/", &single);
    let ingress = written("Ingress", ingress.route("a", "/stats", double.backend(90)));
    let backend = json!({"service": {"name": "web", "port": {"number": 90}}});
    let path = json!({"path": "/stats", "pathType": "Prefix", "backend": backend});
    assert_eq!(ingress["spec"]["rules"][0]["http"]["paths"][1], path);
    assert_eq!(ingress["spec"]["rules"][1]["host"], "b");
}

#[test]
fn a_policy_governs_only_the_directions_that_it_mentions() {
    let web = Deployment::new("web", app()).namespace("shop");
    let db = StatefulSet::new("db", app()).namespace("data");
    let expected = json!({
        "podSelector": {"matchLabels": {"ironform/deployment": "web"}},
        "policyTypes": ["Egress"],
        "egress": [{"ports": [], "to": [{
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "data"}},
            "podSelector": {"matchLabels": {"ironform/statefulset": "db"}},
        }]}],
    });
    let policy = web.network_policy().deny_egress().allow_to(&db, Empty);
    assert_eq!(written("NetworkPolicy", policy)["spec"], expected);

    let closed = written(
        "NetworkPolicy",
        NetworkPolicy::all_pods("closed").deny_ingress(),
    );
    assert_eq!(
        closed["spec"],
        json!({"podSelector": {}, "policyTypes": ["Ingress"]})
    );
    let adrift = Job::new("job", app());
    refused(
        db.network_policy().allow_from(&adrift, tcp(5432)),
        &["Job job", "only one of the two"],
    );
}
