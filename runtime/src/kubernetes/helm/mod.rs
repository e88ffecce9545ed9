//! Releases of the Helm charts that `ironform add chart` pins.
//!
//! [`Chart::include_release`](super::Chart::include_release) renders one into plain objects. To
//! have Helm itself install a chart, see [`Stack::helm_chart`](crate::Stack::helm_chart).

mod hooks;
mod stability;
mod template;
mod values;

use std::fmt;

pub use crate::generated::helm::ChartValues;
use crate::generated::helm::PinnedChart;
use crate::output::usage;
use crate::tree::{Caller, Error, Problem, Result, Term};
use crate::typed::{Dynamic, IntoLiteral, IntoValue, Type, term_of};
use template::Template;
use values::Values;

/// A chart with its values, and all else that decides what `helm template` makes of them.
#[derive(Clone)]
#[must_use = "a release does nothing until a chart includes it"]
pub struct Release {
    chart: PinnedChart,
    name: String,
    namespace: Option<String>,
    kubernetes_version: String,
    api_versions: Vec<String>,
    keeps_hooks: bool,
    /// Later ones are merged over earlier ones.
    values: Vec<Term>,
}

impl Release {
    /// The release `name`, for a cluster of `kubernetes_version`, such as `"1.34.3"`.
    ///
    /// `values` are a generated `Values` or its builder, and say which chart this is.
    pub fn new<V: ChartValues>(
        name: impl Into<String>,
        kubernetes_version: impl Into<String>,
        values: impl IntoLiteral<Literal = V>,
    ) -> Self {
        Self {
            chart: V::CHART,
            name: name.into(),
            namespace: None,
            kubernetes_version: kubernetes_version.into(),
            api_versions: Vec::new(),
            keeps_hooks: false,
            values: vec![Type::to_term(&values.into_literal())],
        }
    }

    /// Sets its namespace, which is otherwise that of the [`Chart`](super::Chart), or `default`.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Tells the templates of APIs that the cluster has beyond the built-in groups, such as
    /// `monitoring.coreos.com/v1`, or `monitoring.coreos.com/v1/ServiceMonitor` for one kind.
    pub fn api_versions(mut self, versions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        (self.api_versions).extend(versions.into_iter().map(Into::into));
        self
    }

    /// Keeps the hooks for installing and upgrading, as ordinary objects: nothing waits for them or
    /// deletes them. Those for deletion and rollback are still left out.
    pub fn with_hooks(mut self) -> Self {
        self.keeps_hooks = true;
        self
    }

    /// Merges more values over those so far, as a further `--values` does: mappings key by key, and
    /// all else whole. They may be `Values` again, or untyped, such as a [`map!`](crate::map).
    pub fn values(mut self, values: impl IntoValue<Dynamic>) -> Self {
        self.values.push(term_of(values));
        self
    }

    pub(super) fn own_namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The objects, and the warnings about them.
    pub(super) fn render(
        &self,
        namespace: Option<&str>,
        caller: Caller,
    ) -> Result<(Vec<Term>, Vec<Problem>)> {
        let subject = format!("release {}", self.name);
        usage::note_release(&subject, self.chart.name, &self.values, caller)?;
        let own = |problem: Problem| problem.about(&subject).called_at(caller);
        let (values, problems) = Values::merge(&self.values);
        let mut warnings: Vec<_> = problems.into_iter().map(own).collect();
        Error::check(warnings.clone())?;

        let template = Template::new(self, namespace.unwrap_or("default"), &values).map_err(own)?;
        let [first, second] = template.run_twice().map_err(own)?;
        let (objects, left_out) = hooks::sort_out(first.objects, self.keeps_hooks);
        let (again, _) = hooks::sort_out(second.objects, self.keeps_hooks);
        let found = [
            first.warning,
            left_out,
            stability::warning(&objects, &again),
        ];
        warnings.extend(found.into_iter().flatten().map(own));
        Ok((objects, warnings))
    }
}

/// Leaves out the values, which may hold secrets that are not marked as such.
impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Release")
            .field("name", &self.name)
            .field("chart", &self.chart.name)
            .field("version", &self.chart.version)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
