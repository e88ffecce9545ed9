//! Policies: code that judges or changes every resource, whenever it was added.
//!
//! Give a [`Policy`] to a stack, a chart, a template or a whole [`App`](crate::App). It runs on
//! writing, and speaks through a [`Review`].

mod any;
mod enforce;
mod review;
mod typed;

use std::fmt;
use std::panic::{AssertUnwindSafe, Location};
use std::sync::Arc;

pub use any::AnyResource;
pub(crate) use any::Setting;
pub(crate) use enforce::{Policies, Round, policy_methods};
pub use review::Review;
pub(crate) use typed::{Data, Typed};

use crate::generated::Resource;
use crate::tree::{Caller, Slot};

/// A named rule of your own, for one type of resource or for all.
///
/// A field is a [`Value`](crate::Value), so the policy can tell a literal (`get`) from what only
/// the tool will know (`expr`) and from what is not set (`is_unset`).
///
/// ```
/// use ironform::Policy;
/// use ironform::prelude::*;
/// use ironform::terraform::TerraformData;
///
/// let policy = Policy::new("has-input", |data: &mut TerraformData, review| {
///     if data.input.is_unset() {
///         review.reject("set `input`");
///     }
/// });
///
/// let mut stack = Stack::new();
/// stack.policy(policy);
/// stack.add("empty", TerraformData::builder());
/// assert!(stack.to_hcl().is_err());
///
/// stack.exempt("has-input", "terraform_data.empty", "it only runs a provisioner");
/// assert!(stack.to_hcl().is_ok());
/// ```
#[derive(Clone)]
pub struct Policy {
    name: Arc<str>,
    defined_at: Caller,
    // Without this, holding a closure would take `UnwindSafe` from charts and templates.
    action: Arc<AssertUnwindSafe<Action>>,
}

pub(crate) enum Action {
    Typed(Typed),
    Any(Box<Judge>),
}

type Judge = dyn Fn(&mut AnyResource<'_>, &mut Review<'_>) + Send + Sync;

impl Policy {
    /// A policy for each resource of type `R`.
    ///
    /// `judge` may be called more than once for a resource, so it should have no other effect.
    /// Several policies can have one name, and are then [exempted](crate::Stack::exempt) together.
    #[track_caller]
    pub fn new<R: Resource>(
        name: &str,
        judge: impl Fn(&mut R, &mut Review<'_>) + Send + Sync + 'static,
    ) -> Self {
        let judge = move |value: &mut Slot, review: &mut Review<'_>| {
            if let Some(resource) = value.literal_mut() {
                judge(resource, review);
            }
        };
        Self::with(name, Action::Typed(Typed::of::<R>(Box::new(judge))))
    }

    /// A policy for each resource, data source, module call and Kubernetes object, of any type.
    ///
    /// ```
    /// let team = ironform::Policy::for_all("team-label", |resource, _| {
    ///     if resource.is_managed() && resource.has_field(&["labels"]) {
    ///         resource.set(&["labels", "team"], "platform");
    ///     }
    /// });
    /// ```
    #[track_caller]
    pub fn for_all(
        name: &str,
        judge: impl Fn(&mut AnyResource<'_>, &mut Review<'_>) + Send + Sync + 'static,
    ) -> Self {
        Self::with(name, Action::Any(Box::new(judge)))
    }

    #[track_caller]
    fn with(name: &str, action: Action) -> Self {
        Self {
            name: name.into(),
            defined_at: Location::caller(),
            action: Arc::new(AssertUnwindSafe(action)),
        }
    }

    pub(crate) fn action(&self) -> &Action {
        &self.action
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Policy").field(&self.name).finish()
    }
}
