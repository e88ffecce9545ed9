use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::input::SourceFile;
use crate::model::{AzureScope, Composite, Field, Model, Object, Presence, Role, Type};
use crate::read::azure::{read, recognises, walk};
use crate::read::openapi::testing::rules;

const GROUP: &str = "/subscriptions/{s}/resourceGroups/{g}/providers/Microsoft.Zoo";
const CAGES: &str = "Microsoft.Zoo/cages@2024-01-01";

fn to(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn put(request: &str, response: &str) -> Value {
    json!({"put": {
        "parameters": [{"in": "body", "name": "body", "schema": to(request)}],
        "responses": {"201": {"schema": to(response)}},
        "x-ms-examples": {"Create": {"$ref": "./examples/absent.json"}},
    }})
}

fn spec(paths: Value, definitions: Value) -> Value {
    json!({
        "swagger": "2.0", "info": {"version": "2024-01-01"},
        "paths": paths, "definitions": definitions,
    })
}

fn cages(definitions: Value) -> Value {
    let paths = json!({ format!("{GROUP}/cages/{{name}}"): put("Cage", "Cage") });
    spec(paths, definitions)
}

fn file(spec: &Value) -> SourceFile {
    SourceFile {
        path: "zoo.json".into(),
        text: spec.to_string(),
    }
}

fn model(spec: &Value) -> Model {
    assert!(recognises(spec));
    read(&[file(spec)]).unwrap()
}

fn body<'a>(model: &'a Model, ty: &'a Type) -> &'a Composite {
    match ty.element() {
        Type::Named(id) => model.definitions[id].body.as_ref().unwrap(),
        Type::Inline(body) => body,
        other => panic!("{other:?} has no body"),
    }
}

fn object(body: &Composite) -> &Object {
    match body {
        Composite::Object(object) => object,
        other => panic!("{other:?} is not an object"),
    }
}

/// The field at a dotted `path` in the resource `id`.
fn field<'a>(model: &'a Model, id: &str, path: &str) -> &'a Field {
    let (owner, name) = match path.rsplit_once('.') {
        Some((outer, name)) => (body(model, &field(model, id, outer).ty), name),
        None => (model.definitions[id].body.as_ref().unwrap(), path),
    };
    let mut fields = object(owner).fields.iter();
    fields.find(|field| field.name == name).expect(path)
}

/// Each variant's label, with its fields and their constants.
fn variants(model: &Model, union: &Composite) -> Vec<String> {
    let Composite::Union(union) = union else {
        panic!("{union:?} is not a union");
    };
    let show = |field: &Field| match &field.presence {
        Presence::Constant(value) => Some(format!("{}={value}", field.name)),
        Presence::Output => None,
        _ => Some(field.name.clone()),
    };
    let lines = union.variants.iter().map(|variant| {
        let fields = object(body(model, &variant.ty)).fields.iter();
        let fields: Vec<_> = fields.filter_map(show).collect();
        format!("{}: {}", variant.label, fields.join(" "))
    });
    lines.collect()
}

fn animals() -> Value {
    let text = json!({"type": "string"});
    json!({
        "Cage": {"properties": {"animal": to("Base"), "mid": to("Mid")}},
        "Base": {"discriminator": "kind", "required": ["kind"], "properties": {"kind": text, "a": text}},
        "Mid": {"allOf": [to("Base")], "x-ms-discriminator-value": "m", "properties": {"b": text}},
        "Leaf": {"allOf": [to("Mid")], "x-ms-discriminator-value": "l", "properties": {"c": to("Base")}},
        "Bird": {"allOf": [to("Base")], "discriminator": "wings", "properties": {"wings": text}},
        "Owl": {"allOf": [to("Bird")]},
    })
}

#[test]
fn a_union_holds_the_descendants_at_every_level() {
    let model = model(&cages(animals()));
    let of = |name| variants(&model, body(&model, &field(&model, CAGES, name).ty));
    let mammals = ["l: kind=l a b c", "m: kind=m a b"];
    assert_eq!(of("mid"), mammals);
    assert_eq!(
        of("animal"),
        [mammals[0], mammals[1], "Owl: kind=Bird wings=Owl a"]
    );
}

#[test]
fn an_heir_that_adds_nothing_is_a_type_of_its_own() {
    let text = json!({"type": "string"});
    let paths = json!({ format!("{GROUP}/cages/{{name}}"): put("Order", "Order") });
    let definitions = json!({
        "Order": to("Cage"),
        "Cage": {"allOf": [to("Room")]},
        "Room": {"properties": {"animal": to("Pet"), "door": to("Gate"), "inner": to("Room")}},
        "Pet": to("Base"),
        "Base": {"discriminator": "kind", "properties": {"kind": text}},
        "Ant": {"allOf": [to("Base")]},
        "Bee": {"allOf": [to("Pet")], "properties": {"hive": text}},
        "Gate": {"allOf": [to("Door")]},
        "Door": {"properties": {"key": text}},
    });
    let model = model(&spec(paths, definitions));
    let ty = |path| &field(&model, CAGES, path).ty;
    assert_eq!(
        variants(&model, body(&model, ty("animal"))),
        ["Ant: kind=Ant", "Bee: kind=Bee hive"]
    );
    for (path, name) in [("animal", "Base"), ("door", "Gate"), ("inner", "Room")] {
        assert_eq!(
            *ty(path),
            Type::Named(format!("Microsoft.Zoo.{name}@2024-01-01"))
        );
    }
}

#[test]
fn a_resource_can_be_discriminated_at_its_top() {
    let paths = json!({ format!("{GROUP}/cages/{{name}}"): put("Mid", "Mid") });
    let model = model(&spec(paths, animals()));
    assert_eq!(
        variants(&model, model.definitions[CAGES].body.as_ref().unwrap()),
        [
            "l: name parent_id kind=l a b c",
            "m: name parent_id kind=m a b"
        ]
    );
}

#[test]
fn inputs_come_from_the_request_and_outputs_from_the_response() {
    let text = json!({"type": "string"});
    let paths = json!({ format!("{GROUP}/cages/{{name}}"): put("Order", "Cage") });
    let definitions = json!({
        "Order": {"properties": {"properties": to("Wish")}},
        "Cage": {"properties": {"properties": to("State"), "etag": text}},
        "Wish": {"required": ["type"], "properties": {"type": text, "key": text, "next": to("Wish")}},
        "State": {"required": ["age"], "properties": {"type": text, "age": text, "next": to("State")}},
    });
    let model = model(&spec(paths, definitions));
    let at = |path| field(&model, CAGES, path);
    assert_eq!(at("etag").presence, Presence::Output);
    assert_eq!(at("type").presence, Presence::Output);
    assert_eq!(at("properties.type").presence, Presence::Required);
    assert_eq!(at("properties.next.next.age").presence, Presence::Output);
    assert!(at("properties.key").write_only && !at("properties.type").write_only);
    let merged = Type::Named("Microsoft.Zoo.WishOrState@2024-01-01".into());
    assert_eq!(at("properties").ty, merged);
}

#[test]
fn the_extensions_set_flags_and_open_enums() {
    let sizes = |open| {
        json!({"type": "string", "enum": ["S", "L"], "x-ms-enum": {
            "modelAsString": open, "values": [{"value": "S", "description": "Small."}],
        }})
    };
    let model = model(&cages(json!({
        "Cage": {"required": ["door"], "properties": {
            "door": {"$ref": "#/definitions/Door", "readOnly": true},
            "spare": to("Door"),
            "seen": {"type": "string", "x-ms-mutability": ["read"]},
            "code": {"type": "string", "x-ms-mutability": ["create"], "x-ms-secret": true},
            "open": to("Size"), "closed": sizes(false),
            "anything": {"type": "object"},
        }},
        "Door": {"properties": {"width": {"type": "number"}}},
        "Size": sizes(true),
    })));
    let at = |path| field(&model, CAGES, path);
    assert_eq!(at("door").presence, Presence::Output);
    assert_eq!(at("spare").presence, Presence::Optional);
    assert_eq!(at("seen").presence, Presence::Output);
    assert!(at("code").sensitive && at("code").write_only);
    assert_eq!(at("anything").ty, Type::Dynamic);
    for (name, open) in [("open", true), ("closed", false)] {
        let Type::Inline(Composite::Enum(choice)) = &at(name).ty else {
            panic!("{name} is not an inline enum");
        };
        assert_eq!(
            (choice.open, &*choice.values[0].description),
            (open, "Small.")
        );
    }
}

#[test]
fn paths_give_scopes_children_and_singletons() {
    let mut records = put("Cage", "Cage");
    records["parameters"] = json!([{"in": "path", "name": "kind", "enum": ["A", "MX"]}]);
    let paths = json!({
        format!("{GROUP}/cages/{{name}}"): put("Cage", "Cage"),
        "/subscriptions/{s}/providers/Microsoft.Zoo/cages/{name}": put("Cage", "Cage"),
        "/{resourceUri}/providers/Microsoft.Zoo/signs/default": put("Cage", "Cage"),
        format!("{GROUP}/cages/{{name}}/config/web"): put("Cage", "Cage"),
        format!("{GROUP}/cages/{{name}}/config/logs"): put("Logs", "Logs"),
        format!("{GROUP}/cages/{{name}}/{{kind}}/{{record}}"): records,
    });
    let definitions = json!({
        "Cage": {"properties": {"size": {"type": "integer"}}},
        "Logs": {"properties": {"level": {"type": "integer"}}},
    });
    let model = model(&spec(paths, definitions));
    let id = |path| format!("Microsoft.Zoo/{path}@2024-01-01");
    let mut expected = ["cages", "cages/A", "cages/MX", "cages/config", "signs"].map(id);
    expected.sort();
    assert!(model.definitions.keys().eq(&expected));

    let scopes = |path| match &model.definitions[&id(path)].role {
        Some(Role::AzureResource(resource)) => resource.scopes.clone(),
        other => panic!("{other:?}"),
    };
    let both = [AzureScope::Subscription, AzureScope::ResourceGroup];
    assert_eq!(scopes("cages"), both);
    assert_eq!(scopes("signs"), []);
    let name = &field(&model, &id("signs"), "name").presence;
    assert_eq!(*name, Presence::Constant("default".into()));
    let config = model.definitions[&id("cages/config")].body.as_ref();
    assert_eq!(
        variants(&model, config.unwrap()),
        [
            "logs: name=logs parent_id level",
            "web: name=web parent_id size"
        ]
    );
}

#[test]
fn references_cross_files_and_find_descendants_there() {
    let folder = tempfile::tempdir().unwrap();
    let shared = spec(json!({}), animals()).to_string();
    std::fs::write(folder.path().join("shared.json"), shared).unwrap();
    let mut root = file(&cages(json!({"Cage": {"properties": {
        "animal": {"$ref": "./shared.json#/definitions/Mid"},
    }}})));
    root.path = folder.path().join("zoo.json");
    let model = read(std::slice::from_ref(&root)).unwrap();
    let animal = body(&model, &field(&model, CAGES, "animal").ty);
    assert_eq!(variants(&model, animal).len(), 2);

    root.text = root.text.replace("shared.json", "gone.json");
    let model = read(&[root]).unwrap();
    let error = model.definitions[CAGES].body.as_ref().unwrap_err();
    let expected = "zoo.json at /definitions/Cage/properties/animal/$ref: there is no file";
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn a_version_that_is_no_date_is_refused() {
    let mut spec = cages(animals());
    spec["info"]["version"] = "01.03.2024".into();
    let model = model(&spec);
    let cages = &model.definitions["Microsoft.Zoo/cages@01.03.2024"];
    let error = cages.body.as_ref().unwrap_err().to_string();
    assert!(
        error.contains("/info/version: `01.03.2024` is not an API version"),
        "{error}"
    );
}

fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    let escaped = |key: &str| key.replace('/', "~1");
    match value {
        Value::Object(members) => members.iter().for_each(|(key, member)| {
            pointers(member, format!("{at}/{}", escaped(key)), all);
        }),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| {
            pointers(item, format!("{at}/{index}"), all);
        }),
        _ => {}
    }
    all.push(at);
}

proptest! {
    #![proptest_config(Config { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_specs_never_panic_or_leave_a_loose_reference(
        moves in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 1..6),
    ) {
        let paths = json!({ format!("{GROUP}/cages/{{name}}"): put("Cage", "Leaf") });
        let mut spec = spec(paths, animals());
        for [from, to] in moves {
            let mut all = Vec::new();
            pointers(&spec, String::new(), &mut all);
            all.sort();
            let part = spec.pointer(from.get::<String>(&all)).cloned().unwrap();
            *spec.pointer_mut(to.get::<String>(&all)).unwrap() = part;
        }
        if let Ok(model) = read(&[file(&spec)]) {
            for mut body in model.definitions.values().flat_map(|d| d.body.clone()) {
                walk::for_each_link(&mut body, &mut |id| {
                    assert!(model.definitions.contains_key(id), "{id}");
                });
            }
        }
    }
}

#[test]
fn the_paths_name_and_the_settable_fields_have_rules() {
    let mut spec = cages(json!({"Cage": {"properties": {
        "age": {"type": "integer", "minimum": 0, "readOnly": true},
        "keeper": {"type": "string", "pattern": "/^[a-z]+$/"},
        "size": {"type": "integer", "maximum": 9},
    }}}));
    let name = json!({"in": "path", "name": "name", "maxLength": 24, "pattern": "^[a-z]+$"});
    spec["paths"][format!("{GROUP}/cages/{{name}}")]["parameters"] = json!([name]);
    let expected = [
        r#"{"at":"/name","max_length":24}"#,
        r#"{"at":"/name","pattern":"^[a-z]+$"}"#,
        r#"{"at":"/size","max":9}"#,
    ];
    assert_eq!(rules(&model(&spec), CAGES), expected);
}
