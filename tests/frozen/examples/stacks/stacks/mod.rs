//! The stacks that the goldens record and that the conformance checks give to the real tools.

mod blocks;
mod cluster;
mod functions;
mod gke;
mod language;
mod meta_arguments;
mod small;
pub mod strings;

use ironform::Stack;

type Build = fn() -> Stack;

/// Each stack that has goldens, by name.
pub const ALL: &[(&str, Build)] = &[
    ("node-taint", small::node_taint),
    ("node-taint-import", small::node_taint_import),
    ("escaping", small::escaping),
    ("gke-cluster", gke::stack),
    ("meta-arguments", meta_arguments::stack),
    ("blocks", blocks::stack),
    ("language", language::stack),
    ("language-next", language::next),
    ("language-reader", language::reader),
    ("functions", functions::stack),
    ("cluster", cluster::stack),
];
