use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::input::SourceFile;
use crate::model::{Composite, Field, Model, Object, Presence, Role, Type};
use crate::read::azure::read;
use crate::read::openapi::testing::rules;

const STORAGE_CLASSES: &str = "kubernetesruntime/microsoft.kubernetesruntime/2024-03-01/types.json";

fn pinned(folder: &str) -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../schemas/azure");
    let entries = walkdir::WalkDir::new(root.join(folder)).into_iter();
    let lists = entries.flatten().filter(|e| e.file_name() == "types.json");
    lists.map(|e| SourceFile::load(e.path()).unwrap()).collect()
}

fn file(nodes: &Value) -> SourceFile {
    SourceFile {
        path: "types.json".into(),
        text: nodes.to_string(),
    }
}

fn to(index: usize) -> Value {
    json!({ "$ref": format!("#/{index}") })
}

/// A resource whose `properties` is the first of `nodes`, which start at position 3.
fn resource_with(name: &str, nodes: &[Value]) -> SourceFile {
    let mut all = vec![
        json!({"$type": "StringType"}),
        json!({"$type": "ResourceType", "name": name, "scopeType": 8, "body": to(2)}),
        json!({"$type": "ObjectType", "name": name, "properties": {"properties": {"type": to(3)}}}),
    ];
    all.extend_from_slice(nodes);
    file(&all.into())
}

fn object<'a>(model: &'a Model, id: &str) -> &'a Object {
    match &model.definitions[id].body {
        Ok(Composite::Object(object)) => object,
        other => panic!("{id} is {other:?}"),
    }
}

fn field<'a>(model: &'a Model, id: &str, name: &str) -> &'a Field {
    let fields = &object(model, id).fields;
    fields.iter().find(|field| field.name == name).unwrap()
}

#[test]
fn the_pinned_files_give_every_resource_and_no_complaint() {
    let model = read(&pinned("")).unwrap();
    let all = || model.definitions.values();
    let is_resource = |role| matches!(role, &Some(Role::AzureResource(_)));
    assert_eq!(all().filter(|d| is_resource(&d.role)).count(), 245);
    assert!(all().all(|d| d.body.is_ok() && d.warnings.is_empty()));

    let blobs = "Microsoft.Storage/storageAccounts/blobServices@2023-05-01";
    let address = &model.definitions[blobs].address;
    assert_eq!(
        address.namespace,
        ["Storage", "v2023-05-01", "storageAccounts", "blobServices"]
    );
    assert_eq!(address.name, "BlobService");
    let presence = |id, name| field(&model, id, name).presence.clone();
    assert_eq!(
        presence(blobs, "name"),
        Presence::Constant("default".into())
    );
    assert_eq!(presence(blobs, "parent_id"), Presence::Required);
    let account = "Microsoft.Storage/storageAccounts@2023-05-01";
    assert_eq!(presence(account, "name"), Presence::Required);
    assert_eq!(presence(account, "parent_id"), Presence::Optional);
    assert_eq!(presence(account, "id"), Presence::Output);
    assert_eq!(presence(account, "type"), Presence::Output);
    let strings = Type::Map(Box::new(Type::String));
    assert_eq!(field(&model, account, "tags").ty, strings);
}

#[test]
fn a_variant_has_the_common_fields_and_its_discriminator() {
    let union = json!({
        "$type": "DiscriminatedObjectType", "name": "Pet", "discriminator": "kind",
        "baseProperties": {"age": {"type": to(0), "flags": 1}}, "elements": {"cat": to(4)},
    });
    let cat = json!({"$type": "ObjectType", "name": "Cat", "properties": {
        "lives": {"type": to(0), "flags": 3}, "friend": {"type": to(3)},
    }});
    let model = read(&[resource_with("A.B/pets@1", &[union, cat])]).unwrap();
    let fields = object(&model, "A.B.Cat@1").fields.iter();
    assert_eq!(
        fields.map(|f| (&*f.name, &f.presence)).collect::<Vec<_>>(),
        [
            ("kind", &Presence::Constant("cat".into())),
            ("age", &Presence::Required),
            ("friend", &Presence::Optional),
            // Both required and read-only in the file.
            ("lives", &Presence::Output),
        ]
    );
    let friend = field(&model, "A.B.Cat@1", "friend");
    assert_eq!(friend.ty, Type::Named("A.B.Pet@1".into()));
}

#[test]
fn namesakes_merge_when_alike_and_otherwise_move_below_their_resource() {
    let with = |resource, leaf: &str| {
        let outer = json!({"$type": "ObjectType", "name": "Outer", "properties": {
            "inner": {"type": to(4), "description": resource}, "again": {"type": to(3)},
        }});
        let inner = json!({"$type": "ObjectType", "name": "Inner", "properties": {
            leaf: {"type": to(0)},
        }});
        resource_with(resource, &[outer, inner])
    };
    let ids = |files: &[SourceFile]| {
        let model = read(files).unwrap();
        let models = model.definitions.into_keys().filter(|id| !id.contains('/'));
        models.collect::<Vec<_>>()
    };
    let alike = [with("A.B/cats@1", "x"), with("A.B/dogs@1", "x")];
    assert_eq!(ids(&alike), ["A.B.Inner@1", "A.B.Outer@1"]);

    let mut different = [with("A.B/cats@1", "x"), with("A.B/dogs@1", "y")];
    let expected = [
        "A.B.cats.Inner@1",
        "A.B.cats.Outer@1",
        "A.B.dogs.Inner@1",
        "A.B.dogs.Outer@1",
    ];
    assert_eq!(ids(&different), expected);
    different.reverse();
    assert_eq!(ids(&different), expected);
}

#[test]
fn a_broken_reference_spoils_only_its_definition() {
    let broken = json!({"$type": "ObjectType", "name": "P", "properties": {"x": {"type": to(99)}}});
    let model = read(&[resource_with("A.B/c@1", &[broken])]).unwrap();
    assert!(model.definitions["A.B/c@1"].body.is_ok());
    let error = model.definitions["A.B.P@1"].body.as_ref().unwrap_err();
    let expected = "types.json at /3: `#/99` refers to nothing in this file";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn a_list_of_itself_is_left_untyped_with_a_warning() {
    let list = json!({"$type": "ArrayType", "itemType": to(3)});
    let model = read(&[resource_with("A.B/c@1", &[list])]).unwrap();
    let properties = field(&model, "A.B/c@1", "properties");
    assert_eq!(properties.ty, Type::List(Box::new(Type::Dynamic)));
    assert_eq!(model.definitions["A.B/c@1"].warnings.len(), 1);
}

#[test]
fn a_truncated_file_is_reported_with_its_line() {
    let mut files = pinned(STORAGE_CLASSES);
    files[0].text.truncate(100);
    let error = read(&files).unwrap_err().to_string();
    assert!(error.contains("types.json:7:"), "{error}");
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_files_never_panic_or_leave_a_loose_reference(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..130_usize), 1..12),
    ) {
        let mut nodes: Vec<Value> = pinned(STORAGE_CLASSES)[0].json().unwrap();
        for (at, other) in edits {
            let at = at.index(nodes.len());
            nodes[at] = match other % 4 {
                0 => json!({"$type": "ArrayType", "itemType": to(other)}),
                1 => json!({"$type": nodes[at]["$type"]}),
                _ => nodes[other % nodes.len()].clone(),
            };
        }
        if let Ok(model) = read(&[file(&nodes.into())]) {
            for mut body in model.definitions.values().flat_map(|d| d.body.clone()) {
                crate::read::azure::walk::for_each_link(&mut body, &mut |id| {
                    assert!(model.definitions.contains_key(id), "{id}");
                });
            }
        }
    }
}

#[test]
fn the_limits_of_a_type_are_rules_of_the_fields_that_have_it() {
    const CAGES: &str = "Microsoft.Zoo/cages@2024-01-01";
    let nodes = [
        json!({"$type": "ArrayType", "itemType": to(4), "maxLength": 2}),
        json!({"$type": "StringType", "minLength": 3, "pattern": "^[a-z]+$"}),
    ];
    let expected = [
        r#"{"at":"/properties/*","min_length":3}"#,
        r#"{"at":"/properties/*","pattern":"^[a-z]+$"}"#,
    ];
    let model = read(&[resource_with(CAGES, &nodes)]).unwrap();
    assert_eq!(rules(&model, CAGES), expected);
}
