//! What a container does when it has started, or is about to stop.
//!
//! ```
//! use ironform_constructs::{Container, hook};
//!
//! let web = Container::new("web", "example.com/web:1.4")
//!     .named_port("http", 8080)
//!     .post_start(hook::http("/warm", "http"))
//!     .pre_stop(hook::sleep(5));
//! ```

use ironform::{IntOrString, IntoValue, List};
use ironform_k8s::core::v1::LifecycleHandler;

/// Runs a command in the container. No shell is involved.
pub fn command(command: impl IntoValue<List<String>>) -> LifecycleHandler {
    LifecycleHandler::builder()
        .exec_with(|exec| exec.command(command))
        .build()
}

/// Sends a GET of `path`. The port is a number, or the name of one of the container's.
pub fn http(path: impl IntoValue<String>, port: impl IntoValue<IntOrString>) -> LifecycleHandler {
    LifecycleHandler::builder()
        .http_get_with(|get| get.path(path).port(port))
        .build()
}

/// Waits, as for load balancers to notice that the pod is going. The image needs no `sleep`.
pub fn sleep(seconds: impl IntoValue<i64>) -> LifecycleHandler {
    LifecycleHandler::builder()
        .sleep_with(|sleep| sleep.seconds(seconds))
        .build()
}
