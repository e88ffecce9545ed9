//! The labels that say where a node is. Any other label of nodes works as a topology too.

/// Each node by itself.
pub const HOST: &str = "kubernetes.io/hostname";

/// The nodes of one availability zone.
pub const ZONE: &str = "topology.kubernetes.io/zone";

/// The nodes of one region.
pub const REGION: &str = "topology.kubernetes.io/region";
