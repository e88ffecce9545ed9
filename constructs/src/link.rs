//! References from one construct to another, which are checked when the first one is added.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ironform::Value;

use crate::values::{is_absent, is_expression, show};

pub(crate) type Caller = &'static Location<'static>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub kind: &'static str,
    pub name: Value<String>,
    pub namespace: Value<String>,
}

/// As in `Deployment shop/web`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.kind)?;
        if !is_absent(&self.namespace) {
            write!(f, "{}/", show(&self.namespace))?;
        }
        f.write_str(&show(&self.name))
    }
}

/// A reference to an object.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub to: Identity,
    /// The object is in the cluster already. If it has no namespace, it is assumed to be in the
    /// namespace of whatever refers to it.
    pub exists: bool,
    /// The reference can name a namespace, so the object may be in any.
    pub crosses_namespaces: bool,
    pub at: Caller,
}

impl Link {
    /// Why an object in `namespace` cannot hold this reference, if it cannot.
    pub fn conflict_with(&self, namespace: &Value<String>) -> Option<NamespaceConflict> {
        let (to, theirs) = (&self.to, &self.to.namespace);
        match (is_absent(namespace), is_absent(theirs)) {
            (true, true) => None,
            (false, true) if self.exists => None,
            (_, false) if self.crosses_namespaces => None,
            (false, false) if is_expression(namespace) || is_expression(theirs) => None,
            (false, false) => (namespace != theirs).then(|| NamespaceConflict {
                message: format!(
                    "it refers to {to}, which is in another namespace; put both in the same one"
                ),
                resolved_by: None,
            }),
            _ => Some(NamespaceConflict {
                message: format!(
                    "it refers to {to}, but only one of the two has a namespace, so they may end \
                     up apart; call `namespace` on both or on neither, or give the chart that one"
                ),
                resolved_by: namespace.get().or(theirs.get()).cloned(),
            }),
        }
    }
}

/// A reference whose two ends are not, or may not be, in one namespace.
pub(crate) struct NamespaceConflict {
    pub message: String,
    /// A chart with this namespace gives it to the end that has none, which brings the two together.
    pub resolved_by: Option<String>,
}

/// An object that something refers to, and that the program therefore has to add.
#[derive(Clone, Debug)]
pub(crate) struct Needed {
    pub object: Identity,
    pub is_added: Arc<AtomicBool>,
    pub at: Caller,
}

/// References to check and mistakes to report. A part such as a container is not written by itself,
/// so it collects these and hands them to the object that it is added to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub links: Vec<Link>,
    pub needed: Vec<Needed>,
    pub mistakes: Vec<(String, Caller)>,
}

impl Notes {
    #[track_caller]
    pub fn report(&mut self, message: String) {
        self.mistakes.push((message, Location::caller()));
    }

    pub fn absorb(&mut self, other: Self) {
        self.links.extend(other.links);
        self.needed.extend(other.needed);
        self.mistakes.extend(other.mistakes);
    }

    pub fn across_namespaces(mut self) -> Self {
        for link in &mut self.links {
            link.crosses_namespaces = true;
        }
        self
    }
}
