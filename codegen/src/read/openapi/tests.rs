use std::path::Path;

use serde_json::{Value, json};

use super::testing::{object, sketch, sketch_type, warnings};
use super::*;
use crate::model::{Family, Model};

/// Names everything below `d`, the tests' section of definitions.
struct Short;

impl Names for Short {
    fn name(&self, target: &Place) -> Option<Name> {
        let name = segments(target).get(1..)?.join("-");
        Some(Name::new(&name, Vec::new(), &name))
    }
}

/// A model whose `root` has `schema` as its one property, `p`.
fn lowered(family: Family, schema: Value, definitions: Value) -> Model {
    let mut documents = Documents::default();
    let document = json!({"properties": {"p": schema}, "d": definitions});
    let root = documents.add(Path::new("s.json"), document);
    let mut lowering = Lowering::new(family.clone(), documents, &Short);
    lowering.define(&root, Name::new("root", Vec::new(), "root"));
    let mut model = Model::new(family);
    model.definitions = lowering.finish();
    model
}

fn with_definitions(schema: Value, definitions: Value) -> Model {
    lowered(Family::JsonSchema, schema, definitions)
}

fn type_of(model: &Model) -> String {
    sketch_type(&object(model, "root").fields[0].ty)
}

/// Each line is a schema in YAML's flow style, `=>`, its type, and optionally `#` and a warning.
#[track_caller]
fn assert_types(family: Family, table: &str) {
    for line in table.lines().filter(|line| !line.trim().is_empty()) {
        let (schema, expected) = line.split_once(" => ").unwrap();
        let (expected, warning) = expected.split_once(" # ").unwrap_or((expected, ""));
        let schema = serde_saphyr::from_str(schema.trim()).unwrap();
        let model = lowered(family.clone(), schema, json!({}));
        assert_eq!(type_of(&model), expected, "{line}");
        let warnings = warnings(&model).join("\n");
        assert_eq!(
            warnings.is_empty(),
            warning.is_empty(),
            "{line}: {warnings}"
        );
        assert!(warnings.contains(warning), "{line}: {warnings}");
        assert!(warning.is_empty() || warnings.starts_with("s.json at /properties/p"));
    }
}

#[test]
fn scalars_and_enums() {
    assert_types(
        Family::JsonSchema,
        "
        true => Dynamic
        {type: integer} => Int64
        {type: integer, format: int32} => Int32
        {type: integer, format: uint64} => Number
        {type: number, exclusiveMinimum: 0} => Number
        {type: string, format: date-time} => String
        {type: [string, 'null']} => String
        {type: [integer, number]} => Number
        {type: file} => Dynamic # JSON has no type `file`
        {type: 'null'} => Dynamic # no value but null
        {enum: ['', '=', '=~', '=', null]} => < = =~>
        {const: a} => <a>
        {enum: [301, 302]} => Int64 # 301, 302
        {type: number, enum: [1, 2]} => Int64 # 1, 2
        {enum: [auto, true, false]} => (String: <auto> | Bool: Bool)
        {type: array, items: {type: string}, enum: [a]} => [String] # an `enum` on an array
        {allOf: [{enum: [a, b]}, {enum: [b, c]}]} => <b>
        {allOf: [{type: string}, {type: object}]} => Dynamic # no value but null
        ",
    );
}

#[test]
fn lists_and_maps() {
    assert_types(
        Family::JsonSchema,
        "
        {type: array} => [Dynamic]
        {items: {type: string}, uniqueItems: true} => [String]
        {items: [{type: string}, {type: string}], additionalItems: false} => [String]
        {prefixItems: [{type: string}], items: {type: boolean}} => [(String: String | Bool: Bool)]
        {prefixItems: [{type: string}, {type: boolean}], minItems: 2.0, maxItems: 2} => Tuple([String, Bool])
        {prefixItems: [{type: string}]} => [Dynamic] # any items may follow
        {type: object} => Map<Dynamic>
        {type: object, additionalProperties: false} => {}
        {additionalProperties: {additionalProperties: {type: string}}} => Map<Map<String>>
        {patternProperties: {'^a': {type: string}}} => Map<String>
        {patternProperties: {a: {type: string}}, additionalProperties: {type: boolean}} => Map<(String: String | Bool: Bool)>
        ",
    );
}

#[test]
fn objects() {
    assert_types(
        Family::JsonSchema,
        "
        {properties: {b: {type: string}, a: true, gone: false}, required: [b]} => {a: Dynamic, b!: String}
        {properties: {b: {}}, required: [c, a]} => {a!: Dynamic, b: Dynamic, c!: Dynamic}
        {properties: {a: {}}, additionalProperties: true} => {a: Dynamic, ..Dynamic}
        {properties: {a: {}}, unevaluatedProperties: {type: string}} => {a: Dynamic, ..String}
        {properties: {a: {}}, patternProperties: {x: {type: string}}} => {a: Dynamic, ..Dynamic}
        {properties: {a: {}}, patternProperties: {x: {type: string}}, additionalProperties: false} => {a: Dynamic, ..String}
        {properties: {a: {const: x}, b: {const: z}}, required: [a]} => {a = x, b: <z>}
        {properties: {a: {type: string, readOnly: true}}} => {a: String}
        {properties: {$ref: {type: string}, enum: {type: boolean}}} => {$ref: String, enum: Bool}
        {allOf: [{properties: {a: {type: string}}}, {properties: {a: {enum: [x]}, b: {}}, required: [b]}]} => {a: <x>, b!: Dynamic}
        {properties: {a: {}}, if: {required: [a]}, then: {properties: {b: {type: string}}, required: [b]}} => {a: Dynamic, b: String}
        {properties: {a: {}}, anyOf: [{additionalProperties: {type: string}}]} => {a: Dynamic, ..Dynamic}
        {properties: {a: {}}, discriminator: {mapping: {x: {}}}} => {a: Dynamic}
        {type: string, properties: {a: {}}} => String
        ",
    );
}

#[test]
fn alternatives_that_only_validate_leave_one_type() {
    assert_types(
        Family::Kubernetes,
        "
        {properties: {a: {}, b: {}}, oneOf: [{required: [a]}, {required: [b]}]} => {a: Dynamic, b: Dynamic, a xor b}
        {properties: {a: {}, b: {}}, anyOf: [{required: [a]}, {required: [a, b]}]} => {a: Dynamic, b: Dynamic, a or a+b}
        {properties: {a: {}, b: {}}, oneOf: [{required: [a], properties: {a: {enum: [x]}}}, {required: [b]}]} => {a: Dynamic, b: Dynamic, a or b}
        {properties: {a: {}}, oneOf: [{required: [a]}, {not: {required: [a]}}]} => {a: Dynamic}
        {properties: {a: {default: 1}, b: {}}, anyOf: [{required: [a]}, {required: [b]}]} => {a: Dynamic, b: Dynamic}
        {type: string, anyOf: [{format: ipv4}, {format: ipv6}]} => String
        ",
    );
}

#[test]
fn unions() {
    assert_types(
        Family::JsonSchema,
        "
        {type: [string, integer]} => (String: String | Integer: Int64)
        {type: [string, array], items: {type: string}} => (String: String | List: [String])
        {anyOf: [{enum: [a, b]}, {type: string}]} => <a b ..>
        {oneOf: [{const: a}, {const: b}, {type: 'null'}]} => <a b>
        {oneOf: [{type: boolean}, {anyOf: [{type: integer}, {type: number}]}]} => (Bool: Bool | Number: Number)
        {oneOf: [{items: {type: string}}, {items: {type: boolean}}]} => (String List: [String] | Bool List: [Bool])
        {anyOf: [{type: string}, {}]} => Dynamic # allows any value
        {oneOf: [{properties: {t: {const: a}}, required: [t]}, {properties: {u: {}}, required: [u]}]} => (a: {t = a} | u: {u!: Dynamic})
        {oneOf: [{properties: {a: {}, b: {}}}, {properties: {a: {}, c: {}}}]} => (Object: {a: Dynamic, b: Dynamic} | Object 2: {a: Dynamic, c: Dynamic})
        {properties: {a: {}}, oneOf: [{type: string}, {type: object}]} => (String: String | a: {a: Dynamic})
        {properties: {a: {}}, oneOf: [{properties: {t: {const: x}}}, {properties: {t: {const: z}}}]} => {a: Dynamic, t: <x z>}
        ",
    );
}

#[test]
fn kubernetes_extensions() {
    assert_types(
        Family::Kubernetes,
        "
        {x-kubernetes-preserve-unknown-fields: true} => Dynamic
        {type: array, items: {x-kubernetes-preserve-unknown-fields: true}} => [Dynamic]
        {properties: {a: {}}, x-kubernetes-preserve-unknown-fields: true} => {a: Dynamic, ..Dynamic}
        {x-kubernetes-int-or-string: true} => IntOrString
        {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]} => IntOrString
        {x-kubernetes-int-or-string: true, pattern: '^[0-9]+([KMGTPE]i)?$'} => Quantity
        {type: object, x-kubernetes-embedded-resource: true, properties: {spec: {}}} => {apiVersion!: String, kind!: String, metadata: ObjectMeta, spec: Dynamic}
        {type: string, format: byte} => Bytes
        {type: string, format: date-time} => Time
        {properties: {a: {type: integer, default: 5}}, required: [a]} => {a: Int64}
        {properties: {a: {enum: [x]}}, required: [a]} => {a!: <x>}
        ",
    );
}

#[test]
fn a_field_has_its_flags_limits_and_docs() {
    let schema = json!({"type": "array", "nullable": true, "default": [5], "minItems": 1,
        "maxItems": 3, "description": "Ports. Deprecated: use\nlisteners.\n\nMore."});
    let model = lowered(Family::Kubernetes, schema, json!({}));
    let field = &object(&model, "root").fields[0];
    assert!(field.nullable);
    assert_eq!((field.min_items, field.max_items), (Some(1), Some(3)));
    assert_eq!(field.docs.default.as_deref(), Some("[5]"));
    assert_eq!(field.docs.deprecated.as_deref(), Some("use listeners."));
}

#[test]
fn a_field_is_nullable_only_if_null_fits() {
    for (schema, expected) in [
        (json!({"type": ["string", "null"]}), true),
        (json!({"enum": ["a", null]}), true),
        (
            json!({"anyOf": [{"type": "string"}, {"type": "null"}]}),
            true,
        ),
        (json!({}), true),
        (
            json!({"anyOf": [{"type": "string"}, {"type": "array"}]}),
            false,
        ),
        (json!({"x-kubernetes-int-or-string": true}), false),
    ] {
        let model = with_definitions(schema.clone(), json!({}));
        let nullable = object(&model, "root").fields[0].nullable;
        assert_eq!(nullable, expected, "{schema}");
    }
}

#[test]
fn keys_beside_a_reference_count() {
    let schema = json!({"$ref": "#/d/A", "readOnly": true, "description": "Here."});
    let definitions = json!({"A": {"description": "There.", "properties": {"a": {}}}});
    let model = lowered(Family::Azure, schema, definitions);
    assert_eq!(sketch(&model, "root"), "{out p: @A}");
    assert_eq!(object(&model, "root").fields[0].docs.description, "Here.");
    assert_eq!(model.definitions["A"].docs.description, "There.");
}

#[test]
fn only_composites_become_definitions() {
    let model = with_definitions(
        json!({"properties": {
            "alias": {"$ref": "#/d/Alias"},
            "extended": {"$ref": "#/d/A", "properties": {"b": {}}},
            "maybe": {"anyOf": [{"$ref": "#/d/A"}, {"type": "null"}]},
            "narrowed": {"$ref": "#/d/Either", "type": "object"},
            "text": {"$ref": "#/d/a%20b~1c"},
        }}),
        json!({
            "A": {"properties": {"a": {}}},
            "Alias": {"$ref": "#/d/A"},
            "Either": {"type": ["string", "object"], "properties": {"e": {}}},
            "a b/c": {"type": "string"},
        }),
    );
    assert_eq!(
        type_of(&model),
        "{alias: @A, extended: {a: Dynamic, b: Dynamic}, maybe: @A, narrowed: {e: Dynamic}, text: String}"
    );
    assert_eq!(model.definitions.len(), 2);
}

#[test]
fn recursion_goes_through_a_definition() {
    let model = with_definitions(
        json!({"properties": {"list": {"$ref": "#/d/Nodes"}, "json": {"$ref": "#/d/Json"}}}),
        json!({
            "Nodes": {"items": {"properties": {"children": {"$ref": "#/d/Nodes"}}}},
            "Json": {"anyOf": [{"type": "string"}, {"$ref": "#/d/Many"}, {"$ref": "#/d/Json"}]},
            "Many": {"items": {"$ref": "#/d/Json"}},
        }),
    );
    assert_eq!(sketch(&model, "Nodes-items"), "{children: [@Nodes-items]}");
    assert_eq!(sketch(&model, "Json"), "(String: String | List: [@Json])");
    assert_eq!(warnings(&model), [""; 0]);
}

#[test]
fn a_map_of_itself_is_untyped_inside() {
    let tree = json!({"$ref": "#/d/Tree"});
    let model = with_definitions(
        tree.clone(),
        json!({"Tree": {"additionalProperties": tree}}),
    );
    assert_eq!(type_of(&model), "Map<Map<Dynamic>>");
    assert!(warnings(&model)[0].contains("contains itself"));
}

#[test]
fn a_broken_schema_names_its_place() {
    let cycle = json!({"A": {"$ref": "#/d/B"}, "B": {"allOf": [{"$ref": "#/d/A"}]}});
    for (schema, expected) in [
        (json!({"$ref": "#/d/A"}), "/d/A: this schema is defined as"),
        (
            json!({"$ref": "#/d/C"}),
            "/p/$ref: `#/d/C` points to nothing",
        ),
        (json!({"$ref": "gone.json"}), "there is no file gone.json"),
        (json!({"type": 5}), "/p/type: expected the name of a type"),
        (json!({"required": [1]}), "/p/required/0: invalid type"),
        (json!({"description": []}), "/p/description: invalid type"),
        (json!({"oneOf": {}}), "/p/oneOf: expected a list"),
        (json!({"items": "string"}), "/p/items: expected a schema"),
    ] {
        let error = sketch(&with_definitions(schema, cycle.clone()), "root");
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_broken_definition_spares_those_that_refer_to_it() {
    let definitions = json!({"A": {"properties": {"a": {"type": 5}}}});
    let model = with_definitions(json!({"$ref": "#/d/A"}), definitions);
    assert_eq!(type_of(&model), "@A");
    assert!(model.definitions["A"].body.is_err());
}

/// `count` definitions, each made by `link` from a reference to the next.
fn chain(count: usize, link: fn(Value) -> Value) -> Model {
    let to = |index: usize| json!({"$ref": format!("#/d/{index}")});
    let mut definitions: Vec<Value> = (1..=count).map(|next| link(to(next))).collect();
    definitions.push(json!({"type": "string"}));
    with_definitions(to(0), definitions.into())
}

#[test]
fn a_long_chain_of_objects_is_no_deeper_than_one() {
    let model = chain(2000, |next| json!({"properties": {"next": next}}));
    assert_eq!(sketch(&model, "1999"), "{next: String}");
}

#[test]
fn runaway_depth_and_expansion_are_refused() {
    let deep: [fn(Value) -> Value; 3] = [
        |next| next,
        |next| json!({"items": next}),
        |next| json!({"oneOf": [next, {"type": "boolean"}]}),
    ];
    for link in deep {
        assert!(sketch(&chain(500, link), "root").contains("over 64 deep"));
    }
    let doubling = chain(40, |next| json!({"anyOf": [next, next]}));
    assert!(sketch(&doubling, "root").contains("expands to over"));
}
