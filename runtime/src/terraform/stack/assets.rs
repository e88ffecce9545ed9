//! Files and folders that a stack takes along.

use std::panic::Location;
use std::path::Path;

use super::Stack;
use crate::generated::helm::{ChartValues, PinnedChart};
use crate::output::{Asset, AssetSource, fingerprint, is_inside};
use crate::terraform::language::functions::path_module;
use crate::tree::{Cause, Problem};
use crate::typed::Expr;

impl Stack {
    /// Has a file or a folder copied into the stack's folder on each write, and returns the copy's
    /// path for functions such as [`file`](crate::terraform::functions::file).
    ///
    /// `destination` is relative to the stack's folder, with `/` between its parts. Copies that are
    /// no longer asked for are removed, and a file that no stack copied, or that was changed since,
    /// is never replaced or removed.
    #[track_caller]
    pub fn asset(&mut self, source: impl AsRef<Path>, destination: &str) -> Expr<String> {
        let caller = Location::caller();
        if !is_inside(Path::new(destination)) {
            let message = "the destination must be a relative path, with no `.` or `..` in it";
            let problem =
                Problem::new(Cause::InvalidName, message).about(format!("asset {destination}"));
            self.problems.push(problem.called_at(caller));
        }
        self.assets.push(Asset {
            source: AssetSource::Path(source.as_ref().to_owned()),
            destination: destination.to_owned(),
            caller,
        });
        crate::template!("{}/{}", path_module(), destination)
    }

    /// Has the pinned archive of a Helm chart written into the stack's folder, and returns its path
    /// for the `chart` of a `helm_release`. `V` is the chart's generated `Values`.
    #[track_caller]
    pub fn helm_chart<V: ChartValues>(&mut self) -> Expr<String> {
        self.pinned_chart(V::CHART)
    }

    #[track_caller]
    fn pinned_chart(&mut self, chart: PinnedChart) -> Expr<String> {
        let caller = Location::caller();
        let archive = chart.archive().unwrap_or_else(|problem| {
            self.problems.push(problem.called_at(caller));
            Vec::new()
        });
        let is_odd = |c: char| !c.is_ascii_alphanumeric() && !".-".contains(c);
        let stem = format!("{}-{}", chart.name, chart.version).replace(is_odd, "_");
        // The provider sees a new path, but not new content under the old path and version.
        let destination = format!("charts/{stem}-{}.tgz", fingerprint(&archive));
        let path = crate::template!("{}/{}", path_module(), &destination);
        self.assets.push(Asset {
            source: AssetSource::Bytes(archive),
            destination,
            caller,
        });
        path
    }
}
