//! Health checks. Each gives the generated builder, whose setters do the rest.
//!
//! ```
//! use ironform_constructs::{Container, probe};
//!
//! let web = Container::new("web", "example.com/web:1.4")
//!     .named_port("http", 8080)
//!     .readiness(probe::http("/ready", "http").period_seconds(5))
//!     .liveness(probe::tcp(8080).initial_delay_seconds(10));
//! ```

use ironform::{Builder, IntOrString, IntoValue, List};
use ironform_k8s::core::v1::Probe;

/// Passes if a GET of `path` succeeds. The port is a number, or the name of one of the container's.
pub fn http(path: impl IntoValue<String>, port: impl IntoValue<IntOrString>) -> Builder<Probe> {
    Probe::builder().http_get_with(|get| get.path(path).port(port))
}

/// Passes if the port takes a connection.
pub fn tcp(port: impl IntoValue<IntOrString>) -> Builder<Probe> {
    Probe::builder().tcp_socket_with(|socket| socket.port(port))
}

/// Passes if gRPC's health service says so.
pub fn grpc(port: impl IntoValue<i32>) -> Builder<Probe> {
    Probe::builder().grpc_with(|grpc| grpc.port(port))
}

/// Passes if the command exits with 0. No shell is involved.
pub fn command(command: impl IntoValue<List<String>>) -> Builder<Probe> {
    Probe::builder().exec_with(|exec| exec.command(command))
}
