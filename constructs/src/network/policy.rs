//! Which connections pods may take and make.

use ironform::{IntOrString, IntoValue, List, Map, Value};
use ironform_k8s::meta::v1::LabelSelector;
use ironform_k8s::networking::v1::network_policy_port::Protocol;
use ironform_k8s::networking::v1::network_policy_spec::PolicyTypes;
use ironform_k8s::networking::v1::{
    self as k8s, NetworkPolicyEgressRule, NetworkPolicyIngressRule, NetworkPolicyPeer,
    NetworkPolicyPort, NetworkPolicySpec,
};

use crate::construct::{Core, construct};
use crate::link::Notes;
use crate::values::{is_absent, items};

/// A NetworkPolicy, from a workload's `network_policy` or for a whole namespace.
///
/// Allowing something in one direction denies the rest of that direction, DNS included. Ports are
/// one or an array of [`tcp`] and [`udp`], or [`Empty`](ironform::Empty) for all.
///
/// ```
/// use ironform_constructs::*;
///
/// let web = Deployment::new("web", Container::new("web", "example.com/web:1.4"));
/// let db = StatefulSet::new("db", Container::new("db", "example.com/db:16").port(5432));
/// let policy = db
///     .network_policy()
///     .allow_from(&web, tcp(5432))
///     .allow_to(Peer::namespace("kube-system"), [udp(53), tcp(53)]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct NetworkPolicy {
    core: Core<k8s::NetworkPolicy>,
}

impl NetworkPolicy {
    /// One for every pod of its namespace.
    #[track_caller]
    pub fn all_pods(name: impl IntoValue<String>) -> Self {
        Self::selecting(Core::new(name), LabelSelector::builder().build())
    }

    pub(crate) fn selecting(core: Core<k8s::NetworkPolicy>, pods: LabelSelector) -> Self {
        Self { core }.edit_spec(|spec| spec.pod_selector.set(pods))
    }

    /// Lets `peer` connect to these ports of the pods.
    #[track_caller]
    pub fn allow_from(
        mut self,
        peer: impl Into<Peer>,
        ports: impl IntoValue<List<NetworkPolicyPort>>,
    ) -> Self {
        let Peer { object, notes } = peer.into();
        self.core.notes.absorb(notes);
        let rule = NetworkPolicyIngressRule::builder()
            .from(object)
            .ports(ports);
        self.deny_ingress()
            .edit_spec(|spec| spec.ingress.push(rule))
    }

    /// Lets the pods connect to these ports of `peer`.
    #[track_caller]
    pub fn allow_to(
        mut self,
        peer: impl Into<Peer>,
        ports: impl IntoValue<List<NetworkPolicyPort>>,
    ) -> Self {
        let Peer { object, notes } = peer.into();
        self.core.notes.absorb(notes);
        let rule = NetworkPolicyEgressRule::builder().to(object).ports(ports);
        self.deny_egress().edit_spec(|spec| spec.egress.push(rule))
    }

    /// Denies every connection to the pods that no policy allows.
    pub fn deny_ingress(self) -> Self {
        self.add_policy_type(PolicyTypes::Ingress)
    }

    /// Denies every connection from the pods that no policy allows.
    pub fn deny_egress(self) -> Self {
        self.add_policy_type(PolicyTypes::Egress)
    }

    fn add_policy_type(self, direction: PolicyTypes) -> Self {
        self.edit_spec(|spec| {
            if !items(&spec.policy_types).any(|listed| *listed == direction) {
                spec.policy_types.push(direction);
            }
        })
    }
}

construct!(
    NetworkPolicy(networking::v1::NetworkPolicy),
    plain,
    companion,
    namespaced,
    spec(NetworkPolicySpec)
);

/// The other end of a connection. A reference to a workload converts into one.
#[derive(Clone, Debug)]
pub struct Peer {
    object: NetworkPolicyPeer,
    notes: Notes,
}

impl Peer {
    /// Every pod of a namespace.
    pub fn namespace(name: impl IntoValue<String>) -> Self {
        let all = LabelSelector::builder().build();
        Self::selecting(Value::new(name), all, Notes::default())
    }

    /// The pods of a namespace that have all these labels.
    pub fn pods(namespace: impl IntoValue<String>, labels: impl IntoValue<Map<String>>) -> Self {
        let pods = LabelSelector::builder().match_labels(labels).build();
        Self::selecting(Value::new(namespace), pods, Notes::default())
    }

    /// A range of addresses, such as `10.40.0.0/24`.
    pub fn cidr(range: impl IntoValue<String>) -> Self {
        let peer = NetworkPolicyPeer::builder().ip_block_with(|block| block.cidr(range));
        Self {
            object: peer.build(),
            notes: Notes::default(),
        }
    }

    pub(crate) fn selecting(namespace: Value<String>, pods: LabelSelector, notes: Notes) -> Self {
        let mut object = NetworkPolicyPeer::builder().pod_selector(pods).build();
        if !is_absent(&namespace) {
            (object.namespace_selector).edit(|selector| {
                selector
                    .match_labels
                    .insert("kubernetes.io/metadata.name", namespace)
            });
        }
        Self { object, notes }
    }
}

/// A TCP port of a [`NetworkPolicy`]: a number, or the name that containers give it.
pub fn tcp(port: impl IntoValue<IntOrString>) -> NetworkPolicyPort {
    (NetworkPolicyPort::builder()
        .protocol(Protocol::Tcp)
        .port(port))
    .build()
}

/// A UDP port of a [`NetworkPolicy`].
pub fn udp(port: impl IntoValue<IntOrString>) -> NetworkPolicyPort {
    (NetworkPolicyPort::builder()
        .protocol(Protocol::Udp)
        .port(port))
    .build()
}
