//! Tells a file that should have been a schema from one that only lies beside schemas.
//!
//! Examples, values files and kustomizations are normal in a folder of schemas. A failed download is
//! not, and passing over it in silence would leave its types out of the crate.

use serde_json::Value;

use crate::error::Error;
use crate::input::SourceFile;

const GET_AGAIN: &str = "get the file again, or delete it";

/// What Git leaves in the place of a large file when LFS is not set up.
pub(super) fn lfs_pointer(file: &SourceFile) -> Option<Error> {
    file.text.starts_with("version https://git-lfs.").then(|| {
        Error::at(
            file.place().at(1, 1),
            "this is a Git LFS pointer, not the file that it stands for",
        )
        .help("run `git lfs pull`")
    })
}

/// What is wrong with `file`, if anything shows that. `others` are its documents that are no schema.
pub(super) fn damage(file: &SourceFile, others: &[&Value], has_schema: bool) -> Option<Error> {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    let (message, help) = if file.text.trim().is_empty() {
        ("this file is empty", GET_AGAIN)
    } else if others.iter().any(|it| is_error_response(it)) {
        (
            "this holds an error message in the place of a schema",
            GET_AGAIN,
        )
    } else if !file.is_json() && others.iter().any(|it| it.is_string()) {
        // YAML takes nearly any text for one long string: a web page, or the target of a link.
        ("this holds plain text in the place of a schema", GET_AGAIN)
    } else if others.iter().any(|it| is_part_of_crd(it)) {
        (
            "this looks like a CRD, but lacks `kind: CustomResourceDefinition`",
            "correct its `kind`, or get the file again",
        )
    } else if others.iter().any(|it| holds_crd(it)) {
        (
            "the CRDs in this list are not read",
            "make each a document of its own, or an item of one `kind: List`",
        )
    } else if !has_schema && name.contains(".schema.") {
        (
            "this is named like a JSON Schema, but is none",
            "give it a `$schema` or a `type`, or get the file again",
        )
    } else {
        return None;
    };
    Some(Error::at(file.place(), message).help(help))
}

/// What a server or `kubectl` answers when it has no file to give.
fn is_error_response(document: &Value) -> bool {
    const KEYS: [&str; 7] = [
        "code",
        "detail",
        "documentation_url",
        "error",
        "errors",
        "message",
        "status",
    ];
    const PHRASES: [&str; 7] = [
        "not found",
        "denied",
        "forbidden",
        "unauthorized",
        "credentials",
        "rate limit",
        "unavailable",
    ];
    let Some(members) = document.as_object() else {
        return false;
    };
    // As YAML, `404: Not Found` and `Error from server (NotFound): …` are objects with one key.
    let is_status_line = |(key, value): (&String, &Value)| {
        let is_code = key
            .parse()
            .is_ok_and(|code: u16| (400..600).contains(&code));
        value.is_string() && (is_code || key.to_lowercase().split(' ').next() == Some("error"))
    };
    let says_so = || {
        let text = document.to_string().to_lowercase();
        members.keys().any(|key| key.starts_with("error"))
            || PHRASES.iter().any(|it| text.contains(it))
    };
    (members.len() == 1 && members.iter().all(is_status_line))
        || (document["kind"] == "Status" && document["status"] == "Failure")
        || (members.keys().all(|key| KEYS.contains(&key.as_str())) && says_so())
}

/// A CRD whose `kind` is misspelt, or was cut off with the start or the end of the file.
fn is_part_of_crd(document: &Value) -> bool {
    let api_version = document["apiVersion"].as_str().unwrap_or_default();
    let spec = &document["spec"];
    let has_crd_spec = spec["group"].is_string() && spec["names"].is_object();
    (api_version.starts_with("apiextensions.k8s.io/") && !document["items"].is_array())
        || (document["kind"].is_null() && has_crd_spec)
}

/// Whether there is a CRD in a bare list, or in a list inside a list.
fn holds_crd(document: &Value) -> bool {
    let items = document.as_array().or(document["items"].as_array());
    // A kustomize patch names the kind too, but has no `spec.names`.
    let is_crd =
        |it: &Value| it["kind"] == "CustomResourceDefinition" && it["spec"]["names"].is_object();
    (items.into_iter().flatten()).any(|item| is_crd(item) || holds_crd(item))
}
