//! One case for each class of change.

use serde_json::{Map, Value, json};

/// Cases that are put into one schema, and so into one generated crate.
pub struct Family {
    pub name: &'static str,
    /// Makes a schema of the cases' parts, each with its case's name.
    pub assemble: fn(&[(&str, &Value)]) -> Value,
    /// What `$T` and `$M` stand for in a caller: the case's type, and its module.
    pub type_path: &'static str,
    pub module_path: &'static str,
    pub cases: Vec<Case>,
}

/// One change to a schema, from the part `old` to the part `new`.
pub struct Case {
    pub name: &'static str,
    /// Null if the change adds the part; `new` is null if it removes it.
    pub old: Value,
    pub new: Value,
    /// Each change's class, and what it breaks.
    pub expected: &'static str,
    /// Rust that uses the part. `$C` is the crate, and `$name` and `$Name` are the case's name.
    pub caller: &'static str,
}

/// A name, the old and the new part, the expected report, and the caller.
macro_rules! cases {
    ($($name:ident: $old:expr => $new:expr, $expected:literal, $caller:expr;)*) => {
        vec![$(Case { name: stringify!($name), old: $old, new: $new, expected: $expected, caller: $caller }),*]
    };
}

pub fn families() -> [Family; 6] {
    [
        provider(),
        functions(),
        documents(),
        kinds(),
        moved(),
        grown(),
    ]
}

const BUILDS: &str = "let _: $T = $T::builder().build()";
const SETS: &str = r#"let _: $T = $T::builder().x("a").build()"#;
const READS: &str = "let _: Expr<String> = any::<Ref<$T>>().x()";
const NESTS: &str = r#"let _: $T = $T::builder().x_with(|b| b.x("a")).build()"#;
const USES_ALL: &str = r#"let mut t: $T = $T::builder().x("a").build(); t.x = ironform::Value::new("b"); let _: Expr<String> = any::<Ref<$T>>().x()"#;

fn dump(provider: Value) -> Value {
    json!({"format_version": "1.0", "provider_schemas": {"registry.opentofu.org/acme/t": provider}})
}

fn provider() -> Family {
    // A block with the attribute `x`, which has these flags.
    let typed = |ty: Value, flags: &str| {
        let mut attribute: Map<_, _> = flags
            .split(' ')
            .map(|flag| (flag.into(), true.into()))
            .collect();
        attribute.insert("type".into(), ty);
        json!({"attributes": {"x": attribute}})
    };
    let x = |flags: &str| typed(json!("string"), flags);
    let block = |mode: &str, most: u32| json!({"block_types": {"x": {"nesting_mode": mode, "max_items": most, "block": x("optional")}}});
    let computed = |fields: Value| typed(json!(["object", fields]), "computed");
    let (none, empty) = (|| Value::Null, || json!({}));
    let cases = cases! {
        added: none() => empty(), "resource-added", "let _: $C::Provider = $C::Provider::builder().build()";
        removed: empty() => none(), "resource-removed config rust", BUILDS;
        deprecated: x("optional") => x("optional deprecated"), "deprecated", USES_ALL;
        revived: x("optional deprecated") => x("optional"), "no-longer-deprecated", USES_ALL;
        newoptional: empty() => x("optional"), "field-added", BUILDS;
        newrequired: empty() => x("required"), "field-added config rust", BUILDS;
        newoutput: computed(json!({"x": "string"})) => computed(json!({"x": "string", "y": "bool"})),
            "field-added", "let _: Expr<String> = any::<Ref<$T>>().x().x()";
        lostfield: x("optional") => empty(), "field-removed config rust", SETS;
        lostoutput: x("computed") => empty(), "field-removed config rust", READS;
        required: x("optional") => x("required"), "made-required config rust", BUILDS;
        optional: x("required") => x("optional"), "made-optional", USES_ALL;
        readonly: x("optional") => x("computed"), "made-read-only config rust", SETS;
        writable: x("computed") => x("optional computed"), "made-writable", READS;
        writeonly: x("optional") => x("optional write_only"), "made-write-only config rust", READS;
        readable: x("optional write_only") => x("optional"), "made-readable", SETS;
        sensitive: x("optional") => x("optional sensitive"), "made-sensitive config", USES_ALL;
        public: x("optional sensitive") => x("optional"), "no-longer-sensitive", USES_ALL;
        retyped: x("optional") => typed(json!("bool"), "optional"), "retyped config rust", SETS;
        widened: x("optional") => typed(json!("dynamic"), "optional"), "retyped rust", READS;
        unordered: typed(json!(["list", "string"]), "optional") => typed(json!(["set", "string"]), "optional"),
            "retyped config rust", "any::<Ref<$T>>().x().at(0)";
        listed: x("optional") => typed(json!(["list", "string"]), "optional"), "one-to-many config rust", SETS;
        many: block("list", 1) => block("list", 0), "one-to-many rust", "any::<Ref<$T>>().x().x()";
        one: block("list", 0) => block("list", 1), "many-to-one config rust", "any::<Ref<$T>>().x().at(0)";
        limited: block("list", 0) => block("list", 2), "limits-changed config", NESTS;
        unlimited: block("list", 2) => block("list", 0), "limits-changed", NESTS;
        single: block("list", 1) => block("single", 0), "syntax-changed config",
            r#"let _ = $T::builder().x_with(|b| b.x("a")); let _: Expr<String> = any::<Ref<$T>>().x().x()"#;
    };
    Family {
        name: "provider",
        assemble: |parts| {
            let resource =
                |(name, block): &(&str, &Value)| (format!("t_{name}"), json!({"block": block}));
            dump(json!({"resource_schemas": parts.iter().map(resource).collect::<Map<_, _>>()}))
        },
        type_path: "$M::$Name",
        module_path: "$C::$name",
        cases,
    }
}

fn functions() -> Family {
    let taking =
        |ty: &str| json!({"return_type": "string", "parameters": [{"name": "a", "type": ty}]});
    let calls = r#"$M::$name("a")"#;
    let cases = cases! {
        newfunction: Value::Null => taking("string"), "function-added", "$C::Provider::builder()";
        lostfunction: taking("string") => Value::Null, "function-removed config rust", calls;
        signature: taking("string") => taking("bool"), "signature-changed config rust", calls;
    };
    Family {
        name: "functions",
        assemble: |parts| {
            let function =
                |(name, function): &(&str, &Value)| (name.to_string(), (*function).clone());
            dump(json!({"functions": parts.iter().map(function).collect::<Map<_, _>>()}))
        },
        type_path: "",
        module_path: "$C::functions",
        cases,
    }
}

/// The case is a whole dump, by its provider's address.
fn moved() -> Family {
    Family {
        name: "moved",
        assemble: |parts| {
            let resources = json!({"resource_schemas": {"t_thing": {"block": {}}}});
            json!({"format_version": "1.0", "provider_schemas": {parts[0].1.as_str().unwrap(): resources}})
        },
        type_path: "$C::thing::Thing",
        module_path: "",
        cases: cases! {
            forked: json!("acme/t") => json!("other/t"), "provider-changed config", BUILDS;
        },
    }
}

/// The case is a whole dump, by its number of resources.
fn grown() -> Family {
    Family {
        name: "grown",
        assemble: |parts| {
            let resource = |index| (format!("t_a_{index}"), json!({"block": {}}));
            let resources = (0..parts[0].1.as_u64().unwrap()).map(resource);
            dump(json!({"resource_schemas": resources.collect::<Map<_, _>>()}))
        },
        type_path: "",
        module_path: "",
        cases: cases! {
            gated: json!(200) => json!(201), "features-changed rust, resource-added", "$C::a_0::A0::builder()";
        },
    }
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn with(mut schema: Value, key: &str, value: Value) -> Value {
    schema[key] = value;
    schema
}

/// Each case is a property of one JSON Schema's root.
fn documents() -> Family {
    let text = || json!({"type": "string"});
    let x = |schema: Value| object(json!({"x": schema}));
    let needed = |schema: Value| with(x(schema), "required", json!(["x"]));
    let choice = |values: Value| x(json!({"type": "string", "enum": values}));
    let open = || x(json!({"anyOf": [{"type": "string", "enum": ["a", "b"]}, text()]}));
    let union = |types: &[&str]| {
        x(json!({"oneOf": types.iter().map(|ty| json!({"type": ty})).collect::<Vec<_>>()}))
    };
    let nullable = || json!({"type": ["string", "null"]});
    let constant = |value: &str| needed(json!({"type": "string", "const": value}));
    let two = || object(json!({"x": text(), "y": text()}));
    let matches = "let _ = $T::builder().x($M::X::A); match any::<$M::X>() { $M::X::A | $M::X::B => {} _ => {} }";
    let cases = cases! {
        newvalue: choice(json!(["a", "b"])) => choice(json!(["a", "b", "c"])), "enum-value-added", matches;
        lostvalue: choice(json!(["a", "b", "c"])) => choice(json!(["a", "c"])), "enum-value-removed config rust", matches;
        opened: choice(json!(["a", "b"])) => open(), "enum-opened", matches;
        closed: open() => choice(json!(["a", "b"])), "enum-closed config rust", SETS;
        newvariant: union(&["string", "boolean"]) => union(&["string", "boolean", "number"]), "variant-added", SETS;
        lostvariant: union(&["string", "boolean", "number"]) => union(&["boolean", "number"]), "variant-removed config rust", SETS;
        allowsnull: needed(text()) => needed(nullable()), "null-allowed", USES_ALL;
        refusesnull: needed(nullable()) => needed(text()), "null-refused config rust", "$T::builder().x(Null)";
        fixed: needed(text()) => constant("a"), "made-constant config rust", SETS;
        unfixed: constant("a") => needed(text()), "no-longer-constant rust", BUILDS;
        refixed: constant("a") => constant("b"), "constant-changed config", BUILDS;
        defaulted: x(text()) => x(with(text(), "default", json!("a"))), "default-changed", USES_ALL;
        exclusive: two() => with(two(), "oneOf", json!([{"required": ["x"]}, {"required": ["y"]}])),
            "combinations-changed config", USES_ALL;
        sealed: with(x(text()), "additionalProperties", text()) => x(text()),
            "field-removed config rust", r#"$T::builder().additional_properties([("k", "v")])"#;
        // The newcomer takes the Rust name `a_b`.
        displaced: object(json!({"a_b": text()})) => object(json!({"a_b": text(), "aB": {"type": "boolean"}})),
            "renamed rust, field-added", r#"$T::builder().a_b("a")"#;
        moved: x(json!({"$ref": "#/definitions/Before"})) => x(json!({"$ref": "#/definitions/After"})),
            "retyped rust", "$T::builder().x($C::definitions::documents::Before::builder())";
    };
    Family {
        name: "documents",
        assemble: |parts| {
            let property = |(name, schema): &(&str, &Value)| (name.to_string(), (*schema).clone());
            let named = object(json!({"x": {"type": "string"}}));
            let mut properties: Map<_, _> = parts.iter().map(property).collect();
            for name in ["Before", "After"] {
                properties.insert(
                    format!("keeps{name}"),
                    json!({"$ref": format!("#/definitions/{name}")}),
                );
            }
            with(
                object(properties.into()),
                "definitions",
                json!({"Before": named, "After": named}),
            )
        },
        type_path: "$C::documents::$Name",
        module_path: "$C::documents::$name",
        cases,
    }
}

/// Each case is an API group with the kind `Thing`, in the versions listed.
fn kinds() -> Family {
    let served = |versions: &[&str]| json!({"versions": versions});
    let namespaced = with(served(&["v1"]), "namespaced", json!(true));
    let with_helper = || with(served(&["v1"]), "helper", json!(true));
    let cases = cases! {
        newversion: served(&["v1"]) => served(&["v1", "v2"]), "api-version-added", BUILDS;
        lostversion: served(&["v1", "v2"]) => served(&["v2"]), "api-version-removed config rust", BUILDS;
        nextversion: served(&["v1"]) => served(&["v2"]), "api-version-changed config rust", BUILDS;
        scoped: served(&["v1"]) => namespaced, "scope-changed config", BUILDS;
        newtype: served(&["v1"]) => with_helper(), "type-added", BUILDS;
        losttype: with_helper() => served(&["v1"]), "type-removed rust", "$M::Helper::builder()";
    };
    Family {
        name: "kinds",
        assemble: cluster,
        type_path: "$M::Thing",
        module_path: "$C::$name::v1",
        cases,
    }
}

fn cluster(parts: &[(&str, &Value)]) -> Value {
    const KIND: &str = "x-kubernetes-group-version-kind";
    let body = object(json!({"x": {"type": "string"}}));
    let meta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
    let mut document = json!({"swagger": "2.0", "definitions": {meta: body}, "paths": {}});
    for (group, part) in parts {
        for version in part["versions"].as_array().unwrap() {
            let kind = json!({"group": group, "version": version, "kind": "Thing"});
            let package = format!("io.k8s.api.{group}.{}", version.as_str().unwrap());
            document["definitions"][format!("{package}.Thing")] =
                with(body.clone(), KIND, json!([kind]));
            if part["helper"] == true {
                document["definitions"][format!("{package}.Helper")] = body.clone();
            }
            if part["namespaced"] == true {
                let path = format!("/{package}/namespaces/{{namespace}}/things");
                document["paths"][path] = json!({"get": {KIND: kind}});
            }
        }
    }
    document
}
