//! What generated code says about a Helm chart.

use crate::tree::{Cause, Problem, Term};
use crate::typed::{Bytes, Generated, Mode, Type};

/// The `Values` of a crate from `ironform add chart`, which carry their chart with them.
///
/// It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the values of a Helm chart",
    note = "use the `Values` at the root of a crate that `ironform add chart` generated"
)]
pub trait ChartValues: Generated {
    #[doc(hidden)]
    const CHART: PinnedChart;
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct PinnedChart {
    pub name: &'static str,
    pub version: &'static str,
    pub base64: &'static str,
    /// A template may ask for the time.
    pub reads_clock: bool,
    /// Helm would need the network to check values against the chart's schema.
    pub has_remote_schema: bool,
}

impl PinnedChart {
    pub(crate) fn archive(&self) -> Result<Vec<u8>, Problem> {
        let archive = Bytes::read(&Term::String(self.base64.to_owned()), Mode::Strict);
        archive.map(|bytes| bytes.0).map_err(|_| {
            let message = "the crate's copy of the chart is damaged; run `ironform generate`";
            Problem::new(Cause::InvalidInput, message)
        })
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __helm_chart {
    (
        $ty:ident, $name:expr, $version:expr, $base64:expr,
        reads_clock = $reads_clock:literal, has_remote_schema = $has_remote_schema:literal
    ) => {
        impl $crate::generated::private::ChartValues for $ty {
            const CHART: $crate::generated::private::PinnedChart =
                $crate::generated::private::PinnedChart {
                    name: $name,
                    version: $version,
                    base64: $base64,
                    reads_clock: $reads_clock,
                    has_remote_schema: $has_remote_schema,
                };
        }
    };
}
