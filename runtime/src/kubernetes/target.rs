//! Which objects a patch is for.

use std::fmt;

use super::entry::Identity;
use crate::tree::Origin;

/// Some of a chart's objects: the one that [`Chart::add`](super::Chart::add) returned this for, or
/// all that fit a description.
///
/// ```
/// use ironform::kubernetes::Target;
///
/// let web = Target::kind("Deployment").named("web").in_namespace("shop");
/// ```
#[derive(Clone, Debug)]
pub struct Target {
    /// For the result of `Chart::add`: which chart that was, and the object's index in it.
    pub(super) added: Option<(Origin, usize)>,
    pub(super) name: Option<String>,
    kind: Option<String>,
    group: Option<String>,
    namespace: Option<String>,
}

impl Target {
    /// Every object.
    pub fn all() -> Self {
        Self {
            added: None,
            name: None,
            kind: None,
            group: None,
            namespace: None,
        }
    }

    /// Every object of a kind, such as `"Deployment"`.
    pub fn kind(kind: impl Into<String>) -> Self {
        Self {
            kind: Some(kind.into()),
            ..Self::all()
        }
    }

    /// Only those with this name.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Only those in this namespace, be it their own or the chart's.
    #[must_use]
    pub fn in_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Only those of this API group, such as `"apps"`. The core group is `""`.
    #[must_use]
    pub fn in_group(mut self, group: impl Into<String>) -> Self {
        self.group = Some(group.into());
        self
    }

    pub(super) fn added(chart: &Origin, index: usize) -> Self {
        Self {
            added: Some((chart.clone(), index)),
            ..Self::all()
        }
    }

    pub(super) fn describes(&self, object: Identity<'_>) -> bool {
        let fits =
            |wanted: &Option<String>, found| wanted.as_ref().is_none_or(|wanted| wanted == found);
        fits(&self.kind, object.kind)
            && fits(&self.name, object.name)
            && fits(&self.namespace, object.namespace)
            && fits(&self.group, object.group)
    }
}

impl From<&Target> for Target {
    fn from(target: &Target) -> Self {
        target.clone()
    }
}

/// As in ``Deployment named `web` ``.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.as_deref().unwrap_or("object"))?;
        for (words, value) in [
            ("of the group", &self.group),
            ("named", &self.name),
            ("in the namespace", &self.namespace),
        ] {
            if let Some(value) = value {
                write!(f, " {words} `{value}`")?;
            }
        }
        Ok(())
    }
}
