//! Stacks of one resource.

use ironform::prelude::*;
use ironform::terraform::{Address, Import};
use ironform_provider_kubernetes::{Provider, config_map_v1::ConfigMapV1, node_taint::NodeTaint};

fn kubernetes_stack() -> Stack {
    let mut stack = Stack::new();
    stack.provider(Provider::builder().config_path("~/.kube/config"));
    stack
}

pub fn node_taint() -> Stack {
    let mut stack = kubernetes_stack();
    let gpu = stack.add(
        "gpu",
        NodeTaint::builder()
            .metadata_with(|m| m.name("worker-1"))
            .field_manager("platform-team")
            .force(true)
            .taint_with(|t| {
                t.key("nvidia.com/gpu")
                    .value("present")
                    .effect("NoSchedule")
            })
            .taint_with(|t| t.key("dedicated").value("ml").effect("NoExecute")),
    );
    stack.output("second_taint_key", gpu.taint().at(1).key());
    stack.output("node_name", gpu.metadata().name());
    stack
}

pub fn node_taint_import() -> Stack {
    let mut stack = kubernetes_stack();
    stack.import(Import::new(
        Address::of::<NodeTaint>("existing"),
        "worker-1",
    ));
    stack
}

pub fn escaping() -> Stack {
    let labels = [
        ("app.kubernetes.io/name", "demo"),
        ("example.com/team_name", "platform"),
    ];
    let data = [
        ("quotes", "say \"hi\" and 'bye'"),
        ("newline", "line one\nline two"),
        ("trailing_newline", "line one\nline two\n"),
        ("backslash", r"C:\temp\new"),
        ("regex", r"^\d+\.\d+$"),
        ("tab", "a\tb"),
        ("crlf", "a\r\nb"),
        ("unicode", "héllo 世界 🚀"),
        ("dollar", "echo ${HOME}"),
        ("percent", "curl -w %{http_code}"),
        ("double_dollar", "pid $$ costs $5 at 100%"),
        ("already_escaped", "$${HOME}"),
        ("heredoc", "cat <<EOF\nhi\nEOF\ndone"),
        ("empty", ""),
        ("app.properties", "a=1"),
        ("camelCaseKey", "kept"),
        ("1st-key", "digit first"),
    ];
    let mut stack = kubernetes_stack();
    let strings = ConfigMapV1::builder().metadata_with(|m| m.name("strings").labels(labels));
    stack.add("strings", strings.data(data));
    stack
}
