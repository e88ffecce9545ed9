//! What ties a chart's `Values` to the chart: its name, its version and a copy of its archive.
//!
//! With the copy, a program renders the chart that its types came from, in whichever folder it runs.

use base64::prelude::{BASE64_STANDARD, Engine};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::model::{Chart, Family, Model};
use crate::write::MARKER;

/// As many as fill a line of 100 characters.
const BYTES_PER_LINE: usize = 75;

fn of(model: &Model) -> Option<&Chart> {
    match &model.family {
        Family::Chart(chart) if !model.definitions.is_empty() => Some(chart),
        _ => None,
    }
}

pub(super) fn root_items(model: &Model) -> Option<TokenStream> {
    let Chart { name, version, .. } = of(model)?;
    Some(quote! {
        #[path = "chart-archive.rs"]
        mod __archive;
        #[doc = " The chart's name."]
        pub const NAME: &str = #name;
        #[doc = " The chart's version."]
        pub const VERSION: &str = #version;
    })
}

pub(super) fn values(name: &Ident, chart: &Chart) -> TokenStream {
    let (reads_clock, has_remote_schema) = (chart.reads_clock, chart.has_remote_schema);
    quote! {
        helm_chart!(
            #name, crate::NAME, crate::VERSION, crate::__archive::BASE64,
            reads_clock = #reads_clock, has_remote_schema = #has_remote_schema
        );
    }
}

/// Its name is one that no module of a type can have.
pub(super) fn file(model: &Model) -> Option<(String, String)> {
    let lines: String = (of(model)?.archive.chunks(BYTES_PER_LINE))
        .map(|bytes| BASE64_STANDARD.encode(bytes) + "\\\n")
        .collect();
    let text = format!(
        "// {MARKER}\n\n//! The chart's archive.\n\npub const BASE64: &str = \"\\\n{lines}\";\n"
    );
    Some(("src/chart-archive.rs".to_owned(), text))
}
