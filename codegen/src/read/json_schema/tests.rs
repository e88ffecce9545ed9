use serde_json::json;

use super::*;
use crate::model::Role;
use crate::read::openapi::testing::{address, file, rules, sketch, survives_mutation, warnings};

fn read_one(path: &str, schema: Value) -> Model {
    read(&[file(path, schema)]).unwrap()
}

#[test]
fn schemas_are_told_from_their_instances() {
    for schema in [
        json!({"$schema": "https://json-schema.org/draft/2020-12/schema"}),
        json!({"type": ["object", "null"]}),
        json!({"properties": {"a": {}}}),
        json!({"$defs": {}}),
    ] {
        assert!(recognises(&schema), "{schema}");
    }
    for other in [
        json!({"$schema": "./config.json", "name": "web"}),
        json!({"type": "Opaque"}),
        json!({"properties": {"colour": "red"}}),
        json!({"swagger": "2.0", "definitions": {}}),
        json!([{"type": "object"}]),
    ] {
        assert!(!recognises(&other), "{other}");
    }
}

#[test]
fn the_root_is_named_after_its_file_and_may_hold_itself() {
    let model = read_one(
        "some/where/config.schema.json",
        json!({
            "properties": {"parent": {"$ref": "#"}, "server": {"$ref": "#/$defs/Server"}},
            "$defs": {"Server": {"properties": {"port": {}}}, "Unused": {"type": 5}},
        }),
    );
    let root = "config.schema.json";
    assert_eq!(address(&model, root), "config");
    assert_eq!(model.definitions[root].role, Some(Role::Document));
    assert_eq!(sketch(&model, root), "{parent: @json, server: @Server}");
    let server = "config.schema.json#/$defs/Server";
    assert_eq!(address(&model, server), "definitions::config::Server");
    assert_eq!(model.definitions.len(), 2);
}

#[test]
fn a_root_that_is_a_reference_takes_over_its_target() {
    let node = json!({"$ref": "#/definitions/Node"});
    let mut schema = json!({"definitions": {"Node": {"properties": {"next": node}}}});
    schema["$ref"] = node["$ref"].clone();
    let model = read_one("list.json", schema);
    assert_eq!(sketch(&model, "list.json"), "{next: @json}");
    assert_eq!(model.definitions.len(), 1);
}

#[test]
fn a_root_that_is_no_object_is_a_union() {
    for (schema, expected) in [
        (json!({"items": {"type": "string"}}), "(List: [String])"),
        (json!({"type": "object"}), "(Map: Map<Dynamic>)"),
        (json!({"type": "boolean"}), "(Bool: Bool)"),
        (json!({"enum": ["a"]}), "<a>"),
    ] {
        assert_eq!(sketch(&read_one("a.json", schema), "a.json"), expected);
    }
}

#[test]
fn a_kubernetes_kind_has_its_name_and_constants() {
    let model = read_one(
        "storageclass.json",
        json!({
            "x-kubernetes-group-version-kind":
                [{"group": "storage.k8s.io", "version": "v1beta1", "kind": "StorageClass"}],
            "properties": {"kind": {"type": ["string", "null"]}, "a": {}},
        }),
    );
    assert_eq!(address(&model, "storageclass.json"), "StorageClass");
    assert_eq!(
        sketch(&model, "storageclass.json"),
        "{apiVersion = storage.k8s.io/v1beta1, kind = StorageClass, a: Dynamic}"
    );
}

#[test]
fn references_reach_local_files_and_never_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: String| {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    };
    let shared = "\u{feff}definitions:\r\n  Host:\r\n    properties:\r\n      app: {$ref: ../app/app.json}\r\n";
    write("common/net.yaml", shared.to_owned());
    write("app/port.json", json!({"type": "integer"}).to_string());
    let schema = json!({"$id": "https://example.com/schemas/app.json", "properties": {
        "host": {"$ref": "./../common/net.yaml#/definitions/Host"},
        "port": {"$ref": "https://example.com/schemas/port.json"},
        "remote": {"$ref": "https://example.org/other.json"},
    }});
    let root = write("app/app.json", schema.to_string());
    let model = read(&[SourceFile::load(&root).unwrap()]).unwrap();
    let expected = "{host: @Host, port: Int64, remote: Dynamic}";
    assert_eq!(sketch(&model, "app.json"), expected);
    let host = "../common/net.yaml#/definitions/Host";
    assert_eq!(address(&model, host), "definitions::common::net::Host");
    assert_eq!(sketch(&model, host), "{app: @json}");
    assert!(warnings(&model)[0].contains("/properties/remote: `https://example.org/other.json`"));
}

#[test]
fn references_reach_ids_and_anchors() {
    let model = read_one(
        "a.json",
        json!({
            "$id": "https://example.com/a",
            "properties": {
                "anchor": {"$ref": "#flag"},
                "bundled": {"$ref": "/inner"},
                "draft4": {"$ref": "#old"},
                "dynamic": {"$dynamicRef": "#flag"},
            },
            "$defs": {
                "flag": {"$anchor": "flag", "type": "boolean"},
                "old": {"id": "#old", "type": "number"},
                "inner": {"$id": "inner", "$ref": "#/$defs/flag", "$defs": {"flag": {"type": "string"}}},
            },
        }),
    );
    let expected = "{anchor: Bool, bundled: String, draft4: Number, dynamic: Bool}";
    assert_eq!(sketch(&model, "a.json"), expected);
}

#[test]
fn files_that_share_an_id_each_mean_their_own() {
    let schema = |ty| {
        json!({"$id": "urn:x", "properties": {"a": {"$ref": "urn:x#/$defs/a"}},
            "$defs": {"a": {"type": ty}}})
    };
    let files = [
        file("a.json", schema("string")),
        file("b.json", schema("boolean")),
    ];
    assert_eq!(sketch(&read(&files).unwrap(), "b.json"), "{a: Bool}");
}

#[test]
fn a_file_of_definitions_gives_all_of_them_only_when_alone() {
    let object = json!({"properties": {"a": {}}});
    let library = json!({"definitions": {"v1.A": object, "v1.B": object}});
    let library = file("_definitions.json", library);
    let user = json!({"properties": {"a": {"$ref": "_definitions.json#/definitions/v1.A"}}});
    let both = read(&[library.clone(), file("user.json", user)]).unwrap();
    let a = "_definitions.json#/definitions/v1.A";
    assert_eq!(Vec::from_iter(both.definitions.keys()), [a, "user.json"]);
    assert_eq!(address(&both, a), "definitions::v1::A");
    assert_eq!(read(&[library]).unwrap().definitions.len(), 2);
}

#[test]
fn damaged_schemas_never_panic() {
    let schema = json!({
        "$id": "https://example.com/a.json",
        "type": "object",
        "required": ["shape"],
        "properties": {
            "shape": {"$ref": "#/$defs/Shape"},
            "pair": {"prefixItems": [{"type": "string"}, {"enum": ["a", 1]}], "items": false},
            "tags": {"patternProperties": {"^x": {"type": ["string", "null"]}}},
        },
        "then": {"properties": {"extra": {"$ref": "#/$defs/Shapes"}}},
        "$defs": {
            "Shape": {"oneOf": [{"$ref": "#/$defs/Dot"}, {"$ref": "#/$defs/Shapes"}]},
            "Shapes": {"type": "array", "items": {"$ref": "#/$defs/Shape"}},
            "Dot": {"allOf": [{"properties": {"t": {"const": "dot"}}}, {"required": ["t"]}]},
        },
    });
    survives_mutation(&schema, read);
}

#[test]
fn rules_come_from_what_holds_for_every_value() {
    let model = read_one(
        "a.json",
        json!({
            "properties": {
                "either": {"type": "string", "oneOf": [{"maxLength": 1}, {"minLength": 5}]},
                "foreign": {"type": "string", "pattern": "^(?!x)", "format": "email"},
                "labels": {"type": "object", "propertyNames": {"maxLength": 8}},
                "port": {"$ref": "#/definitions/Port", "maximum": 80},
                "server": {"$ref": "#/definitions/Server"},
                "tags": {"type": "array", "uniqueItems": true, "items": {"pattern": "^a"}},
            },
            "definitions": {
                "Port": {"type": "integer", "exclusiveMinimum": 0},
                "Server": {"properties": {"host": {"type": "string", "minLength": 1}}},
            },
        }),
    );
    let expected = [
        r#"{"at":"/labels","keys":true,"max_length":8}"#,
        r#"{"at":"/port","above":0}"#,
        r#"{"at":"/tags","unique_by":[]}"#,
        r#"{"at":"/tags/*","pattern":"^a"}"#,
    ];
    assert_eq!(rules(&model, "a.json"), expected);
    assert_eq!(
        rules(&model, "a.json#/definitions/Server"),
        [r#"{"at":"/host","min_length":1}"#]
    );
}
