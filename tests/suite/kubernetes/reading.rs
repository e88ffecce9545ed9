//! Reading manifests with `from_yaml`.

use ironform::kubernetes::{from_yaml, from_yaml_file};
use ironform::prelude::*;
use ironform_k8s::Object;
use ironform_k8s::apps::v1::Deployment;
use ironform_k8s::core::v1::{ConfigMap, Pod};
use serde_json::{Value, json, to_value};

use super::{assert_problems, config_map};

pub(super) const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    note: |
      two
      lines
spec:
  containers:
  - &web
    name: web
    command: []
    resources: {limits: {cpu: 2}, requests: {cpu: 0.5, memory: 250m}}
    livenessProbe: {tcpSocket: {port: 80}}
    readinessProbe: {tcpSocket: {port: \"80\"}}
  - <<: *web
    name: twin
    stdin: yes
  volumes:
  - {name: keys, secret: {defaultMode: 0644}}
  - {name: scratch, emptyDir: {}}
";

fn read(yaml: &str) -> Value {
    to_value(from_yaml::<Object>(yaml).unwrap()).unwrap()
}

#[test]
fn scalars_anchors_and_empties_mean_what_they_do_to_kubectl() {
    let spec = read(POD)[0]["spec"].take();
    let twin = json!({
        "name": "twin",
        "command": [],
        "resources": {"limits": {"cpu": 2}, "requests": {"cpu": 0.5, "memory": "250m"}},
        "livenessProbe": {"tcpSocket": {"port": 80}},
        "readinessProbe": {"tcpSocket": {"port": "80"}},
        "stdin": true,
    });
    assert_eq!(spec["containers"][1], twin);
    assert_eq!(spec["volumes"][0]["secret"]["defaultMode"], 420);
    assert_eq!(spec["volumes"][1]["emptyDir"], json!({}));
}

#[test]
fn documents_lists_and_json_give_the_same_objects() {
    let expected = [config_map("a"), config_map("b")];
    let [a, b] = expected
        .each_ref()
        .map(|it| serde_json::to_string(it).unwrap());
    for text in [
        format!("---\n{a}\n---\n# empty\n---\n{b}\n...\n"),
        format!("{a}\n{b}\n"),
        format!("apiVersion: v1\nkind: List\nmetadata: {{}}\nitems:\n- {a}\n- {b}\n"),
        "{apiVersion: v1, kind: ConfigMapList, items: [metadata: {name: a}, metadata: {name: b}]}"
            .into(),
    ] {
        assert_eq!(from_yaml::<ConfigMap>(&text).unwrap(), expected, "{text}");
    }
    assert_eq!(read("# nothing\n"), json!([]));
}

#[test]
fn a_file_as_editors_save_it_reads_the_same() {
    for text in [
        format!("\u{feff}{POD}"),
        POD.replace('\n', "\r\n"),
        POD.replace('\n', "\r"),
        POD.trim_end().to_owned(),
        format!("# title\n\n---\n{POD}\n\n---\n"),
    ] {
        assert_eq!(read(&text), read(POD), "{text:?}");
    }
}

#[test]
fn each_mistake_has_its_line_its_path_and_the_nearest_name() {
    let text = POD.replace("stdin: yes", "imag: web").replace("0644", "rw");
    let error = from_yaml::<Pod>(&text).unwrap_err();
    let places: Vec<_> = error
        .problems()
        .iter()
        .flat_map(|it| it.location())
        .collect();
    assert_eq!(places, ["line 19, column 5", "line 21, column 27"]);
    assert_eq!(error.problems()[0].subject(), "Pod web");
    assert_problems(
        from_yaml::<Object>(&text),
        &[
            (
                "spec.containers[1].imag",
                "the nearest valid name is `image`",
            ),
            ("spec.volumes[0].secret.defaultMode", "expected an integer"),
        ],
    );
}

#[test]
fn another_kind_is_one_mistake() {
    assert_problems(
        from_yaml::<Deployment>(POD),
        &[("kind", "expected `Deployment`, found `Pod`")],
    );
    let misspelt = POD.replace("kind: Pod", "kind: Pods");
    assert_problems(
        from_yaml::<Object>(&misspelt),
        &[("kind", "`apiVersion: v1, kind: Pod`")],
    );
}

#[test]
fn nothing_is_dropped_silently() {
    for (text, path, words) in [
        ("a: 1\na: 2", "", "already has another value, on line 1"),
        ("on: 1\ntrue: 2", "", "already has another value"),
        (
            "{kind: List, items: [], itmes: [1]}",
            "itmes",
            "unknown field",
        ),
        ("{kind: List, items: 1}", "items", "expected a list"),
        ("a: .inf", "", "put it in quotes"),
        ("a: &a [*a]", "", "never ends"),
        ("a: [1\nb: 2", "", "not valid YAML"),
    ] {
        assert_problems(from_yaml::<Dynamic>(text), &[(path, words)]);
    }
}

#[test]
fn a_files_problems_name_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pod.yaml");
    let error = || from_yaml_file::<Pod>(&file).unwrap_err().to_string();
    assert!(error().starts_with(&format!("cannot read {}", file.display())));
    let utf16 = "\u{feff}kind: Pod"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for (bytes, words, place) in [
        (
            POD.replace("spec:", "spek:").into_bytes(),
            "`spek`",
            "pod.yaml:9:1",
        ),
        (
            b"a: 1\nb: caf\xe9".to_vec(),
            "save the file as UTF-8",
            "pod.yaml:2",
        ),
        (utf16.collect(), "save the file as UTF-8", "pod.yaml:1"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        assert!(
            error().contains(words) && error().ends_with(place),
            "{}",
            error()
        );
    }
}
