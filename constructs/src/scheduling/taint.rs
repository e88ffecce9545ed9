//! What a workload's `tolerate` takes. Each gives the generated builder, whose setters do the rest.
//!
//! ```
//! use ironform_constructs::*;
//!
//! let train = Job::new("train", Container::new("train", "example.com/train:1"))
//!     .tolerate(taint::equal("pool", "gpu").effect(taint::Effect::NoSchedule))
//!     .tolerate(taint::exists("node.kubernetes.io/unreachable").effect(taint::Effect::NoExecute).toleration_seconds(60));
//! ```

use ironform::{Builder, IntoValue};
use ironform_k8s::core::v1::Toleration;
use ironform_k8s::core::v1::toleration::Operator;

pub use ironform_k8s::core::v1::toleration::Effect;

/// The taints with this key and this value.
pub fn equal(key: impl IntoValue<String>, value: impl IntoValue<String>) -> Builder<Toleration> {
    Toleration::builder()
        .key(key)
        .operator(Operator::Equal)
        .value(value)
}

/// The taints with this key, whatever their value.
pub fn exists(key: impl IntoValue<String>) -> Builder<Toleration> {
    any().key(key)
}

/// Every taint, as for an agent that must run on each node.
pub fn any() -> Builder<Toleration> {
    Toleration::builder().operator(Operator::Exists)
}
