//! One test binary, because linking one for each topic would take longer than running them all.

mod azure;
mod compile_fail;
mod docs;
mod emitted;
mod frozen;
mod kubernetes;
mod layers;
mod policies;
mod schemas;
mod small_upgrades;
mod terraform;
mod values;
mod verdicts;
