//! Objects that a library hands to a chart or a stack.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Object;
use super::entry::{Entry, Identity};
use super::neighbours::{Link, Links};
use crate::tree::{Cause, Problem};
use crate::typed::{IntoLiteral, Value, term_of};

/// Objects that belong together, with any mistakes that were made in describing them.
///
/// This is for libraries that build objects for their callers. `add_all` on a
/// [`Chart`](super::Chart) or a stack takes whatever converts into one, and writing then reports
/// the library's problems with its own, each at the line that the library names.
///
/// ```
/// use std::panic::Location;
/// use ironform::kubernetes::{Bundle, Chart};
///
/// #[track_caller]
/// fn cache(shards: u32) -> Bundle {
///     let mut bundle = Bundle::new();
///     if shards == 0 {
///         bundle.report("StatefulSet cache", "it needs a shard", Location::caller());
///     }
///     bundle
/// }
///
/// let mut chart = Chart::new();
/// chart.add_all(cache(0));
/// assert_eq!(chart.to_yaml().unwrap_err().problems()[0].message(), "it needs a shard");
/// ```
#[derive(Clone, Default)]
pub struct Bundle {
    pub(crate) objects: Vec<(Entry, &'static Location<'static>)>,
    pub(crate) problems: Vec<Reported>,
    pub(crate) links: Links,
}

/// A problem that was found before writing, and that a chart's namespace may yet resolve.
#[derive(Clone, Debug)]
pub(crate) struct Reported {
    pub problem: Problem,
    resolved_by_namespace: Option<String>,
}

impl Reported {
    /// Whether it is a problem in a chart that has this namespace.
    pub fn holds_in(&self, namespace: Option<&str>) -> bool {
        namespace.is_none() || self.resolved_by_namespace.as_deref() != namespace
    }
}

impl From<Problem> for Reported {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            resolved_by_namespace: None,
        }
    }
}

impl Bundle {
    /// An empty bundle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object. Its problems will point at `declared_at`.
    pub fn add<O: Object>(
        &mut self,
        object: impl IntoLiteral<Literal = O>,
        declared_at: &'static Location<'static>,
    ) {
        let entry = Entry::new(&object.into_literal(), declared_at.into());
        self.objects.push((entry, declared_at));
    }

    /// Adds the objects and the problems of another bundle, or of what converts into one.
    #[track_caller]
    pub fn add_all(&mut self, objects: impl Into<Bundle>) {
        let other = objects.into();
        self.objects.extend(other.objects);
        self.problems.extend(other.problems);
        self.links.join(other.links);
    }

    /// Records a mistake in `subject`, such as `Deployment shop/web`, so that writing fails.
    pub fn report(
        &mut self,
        subject: impl Into<String>,
        message: impl Into<String>,
        at: &Location<'_>,
    ) {
        self.report_unless_in(None, subject, message, at);
    }

    /// Like [`report`](Self::report), but it is no mistake in a chart that has this namespace.
    /// Only `ironform-constructs` calls this.
    #[doc(hidden)]
    pub fn report_unless_in(
        &mut self,
        namespace: Option<&str>,
        subject: impl Into<String>,
        message: impl Into<String>,
        at: &Location<'_>,
    ) {
        let problem = Problem::new(Cause::Rejected, message);
        self.problems.push(Reported {
            problem: problem.about(subject).called_at(at),
            resolved_by_namespace: namespace.map(str::to_owned),
        });
    }

    /// Has `is_added` set when the bundle is added to a chart or a stack.
    /// Only `ironform-constructs` calls this.
    #[doc(hidden)]
    pub fn on_adding(&mut self, is_added: Arc<AtomicBool>) {
        self.links.held.push(is_added);
    }

    /// Says that one object refers to another, each by its kind and name, so that writing warns
    /// unless `is_added` is set by then. Only `ironform-constructs` calls this.
    #[doc(hidden)]
    pub fn link(
        &mut self,
        ends: [(&'static str, &Value<String>); 2],
        is_added: Arc<AtomicBool>,
        at: &'static Location<'static>,
    ) {
        let [from, to] = ends.map(|(kind, name)| (kind, term_of::<String>(name)));
        self.links.all.push(Link {
            from,
            to,
            is_added,
            at,
        });
    }
}

/// Lets `add_all` take the objects that [`from_yaml`](super::from_yaml) has read.
impl<O: Object + IntoLiteral<Literal = O>> From<Vec<O>> for Bundle {
    #[track_caller]
    fn from(objects: Vec<O>) -> Self {
        let mut bundle = Self::new();
        for object in objects {
            bundle.add(object, Location::caller());
        }
        bundle
    }
}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objects = self
            .objects
            .iter()
            .map(|(entry, _)| Identity::of(&entry.term).to_string());
        f.debug_struct("Bundle")
            .field("objects", &objects.collect::<Vec<_>>())
            .field("problems", &self.problems)
            .finish()
    }
}
