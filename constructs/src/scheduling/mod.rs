//! Which nodes a workload's pods may run on.

mod nodes;
mod pod_set;
pub mod taint;
pub mod topology;

pub use nodes::Nodes;
pub use pod_set::PodSet;
