//! One change to a schema touches only the files of what has changed, and the indexes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ironform_codegen::Bindings;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Few names, so that many nested types are identical and share a file, or only share a name.
const NAMES: [&str; 5] = ["disk", "name", "rule", "size", "zone"];
const STEPS: usize = 48;

/// A resource with its fields, a field with those of its block, or a string with its allowed values.
#[derive(Clone, Debug)]
struct Node {
    name: String,
    is_block: bool,
    inner: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Edit {
    Add,
    Drop,
    Reorder,
}

/// By their paths below the crate.
type Files = BTreeMap<String, String>;

#[test]
fn in_a_provider() {
    change_one_thing_at_a_time(provider);
}

#[test]
fn in_crds() {
    change_one_thing_at_a_time(crds);
}

#[test]
fn in_a_json_schema() {
    change_one_thing_at_a_time(json_schema);
}

fn change_one_thing_at_a_time(print: fn(&[Node]) -> String) {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let folder = tempfile::tempdir().unwrap();
    let mut resources: Vec<Node> = (0..5).map(|id| resource(id, &mut random)).collect();
    let mut old = generate(folder.path(), &print(&resources));
    let mut effective = BTreeSet::new();
    for step in 0..STEPS {
        let edit = [Edit::Add, Edit::Drop, Edit::Reorder][step % 3];
        let is_whole = step % 4 == 0;
        let position = random.random_range(0..resources.len());
        let mut name = resources[position].name.clone();
        match edit {
            Edit::Add if is_whole => {
                resources.insert(position, resource(5 + step, &mut random));
                name.clone_from(&resources[position].name);
            }
            Edit::Drop if is_whole => drop(resources.remove(position)),
            Edit::Reorder if is_whole => resources[position..].rotate_left(1),
            _ => edit_inside(&mut resources[position], edit, 2, &mut random),
        }

        let new = generate(folder.path(), &print(&resources));
        let own = [&old, &new].map(|files| files_of(&name, files));
        for path in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let (before, after) = (old.get(path), new.get(path));
            if before == after {
                continue;
            }
            effective.insert((edit, is_whole));
            // A shared type's file may come and go, but an edit to it would reach its other users.
            let may_change = match path.starts_with("src/shapes/") {
                true => before.is_none() || after.is_none(),
                false => !(is_whole && edit == Edit::Reorder),
            };
            assert!(
                may_change && (is_index(path) || own.iter().any(|it| it.contains(path))),
                "step {step}, {edit:?} in {name}, changes {path}:\n{}",
                similar::TextDiff::from_lines(
                    before.map_or("", String::as_str),
                    after.map_or("", String::as_str)
                )
                .unified_diff()
            );
        }
        old = new;
    }
    effective.retain(|(edit, _)| *edit != Edit::Reorder);
    assert_eq!(
        effective.len(),
        4,
        "only these changed a file: {effective:?}"
    );
}

/// `object` has a variant for each kind, and `app` a field for each definition.
fn is_index(path: &str) -> bool {
    let modules = [
        "lib",
        "object",
        "app",
        "shapes",
        "example_com/v1",
        "definitions",
        "definitions/app",
    ];
    ["Cargo.toml", "README.md"].contains(&path)
        || modules.iter().any(|it| path == format!("src/{it}.rs"))
}

/// The file of a resource, and those of the shared types that it reaches.
fn files_of<'a>(name: &str, files: &'a Files) -> BTreeSet<&'a String> {
    let file_name = format!("/{name}.rs");
    let mut waiting = Vec::from_iter(files.keys().filter(|it| it.ends_with(&file_name)));
    let mut found = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        let is_used = |shape: &&String| {
            let module = shape.strip_prefix("src/shapes/");
            module.is_some_and(|it| files[path].contains(it.trim_end_matches(".rs")))
        };
        if found.insert(path) {
            waiting.extend(files.keys().filter(is_used));
        }
    }
    found
}

fn generate(folder: &Path, schema: &str) -> Files {
    let (file, out) = (folder.join("app.json"), folder.join("out"));
    std::fs::write(&file, schema).unwrap();
    let bindings = Bindings::new([file]).runtime(ironform_tests::path("../runtime"));
    bindings.generate("demo", &out).unwrap().write().unwrap();
    let entries = walkdir::WalkDir::new(&out).into_iter().map(Result::unwrap);
    (entries.filter(|it| it.file_type().is_file()))
        .map(|it| {
            let path = it.path().strip_prefix(&out).unwrap().to_str().unwrap();
            let text = std::fs::read_to_string(it.path()).unwrap();
            (path.replace('\\', "/"), text)
        })
        .collect()
}

fn resource(id: usize, random: &mut TestRng) -> Node {
    // The letter puts a new one anywhere in the alphabet.
    let letter = char::from(random.random_range(b'a'..=b'z'));
    let mut resource = Node {
        name: format!("{letter}thing{id}"),
        is_block: true,
        inner: Vec::new(),
    };
    (0..3).for_each(|_| add_to(&mut resource, 2, random));
    resource
}

/// `depth` is how many levels of blocks may still come below.
fn add_to(owner: &mut Node, depth: usize, random: &mut TestRng) {
    let is_free = |name: &&&str| owner.inner.iter().all(|it| it.name != **name);
    let Some(name) = NAMES.iter().filter(is_free).nth(random.random_range(0..2)) else {
        return;
    };
    let mut node = Node {
        name: name.to_string(),
        is_block: owner.is_block && depth > 0 && random.random(),
        inner: Vec::new(),
    };
    if node.is_block || owner.is_block && random.random() {
        add_to(&mut node, depth.saturating_sub(1), random);
    }
    let position = random.random_range(0..=owner.inner.len());
    owner.inner.insert(position, node);
}

fn edit_inside(owner: &mut Node, edit: Edit, depth: usize, random: &mut TestRng) {
    let position = random.random_range(0..owner.inner.len());
    if !owner.inner[position].inner.is_empty() && random.random() {
        let depth = depth.saturating_sub(1);
        return edit_inside(&mut owner.inner[position], edit, depth, random);
    }
    match edit {
        Edit::Add => add_to(owner, depth, random),
        Edit::Drop if owner.inner.len() > 1 => drop(owner.inner.remove(position)),
        Edit::Drop => {}
        Edit::Reorder => owner.inner.rotate_left(1),
    }
}

// The schemas are printed as text, since a JSON value would sort its keys.
fn joined<'a>(nodes: impl IntoIterator<Item = &'a Node>, print: fn(&Node) -> String) -> String {
    Vec::from_iter(nodes.into_iter().map(print)).join(",")
}

fn provider(resources: &[Node]) -> String {
    fn block(node: &Node) -> String {
        let attributes = joined(node.inner.iter().filter(|it| !it.is_block), |it| {
            format!(r#""{}": {{"type": "string", "optional": true}}"#, it.name)
        });
        let blocks = joined(node.inner.iter().filter(|it| it.is_block), |it| {
            format!(
                r#""{}": {{"nesting_mode": "list", {}}}"#,
                it.name,
                block(it)
            )
        });
        format!(r#""block": {{"attributes": {{{attributes}}}, "block_types": {{{blocks}}}}}"#)
    }
    let resources = joined(resources, |it| {
        format!(r#""demo_{}": {{{}}}"#, it.name, block(it))
    });
    format!(
        r#"{{"format_version": "1.0", "provider_schemas": {{"registry.opentofu.org/example/demo":
            {{"provider": {{"block": {{}}}}, "resource_schemas": {{{resources}}}}}}}}}"#
    )
}

fn property(node: &Node) -> String {
    let schema = match (node.is_block, &*node.inner) {
        (true, fields) => format!(
            r#""object", "properties": {{{}}}"#,
            joined(fields, property)
        ),
        (false, []) => r#""string""#.to_owned(),
        (false, values) => {
            let values = joined(values, |it| format!("{:?}", it.name));
            format!(r#""string", "enum": [{values}]"#)
        }
    };
    format!(r#""{}": {{"type": {schema}}}"#, node.name)
}

fn crds(resources: &[Node]) -> String {
    let items = joined(resources, |it| {
        let (name, fields) = (&it.name, joined(&it.inner, property));
        let kind = name[..1].to_uppercase() + &name[1..];
        format!(
            r#"{{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                "metadata": {{"name": "{name}s.example.com"}},
                "spec": {{"group": "example.com", "scope": "Namespaced",
                    "names": {{"kind": "{kind}", "plural": "{name}s"}},
                    "versions": [{{"name": "v1", "served": true, "storage": true, "schema":
                        {{"openAPIV3Schema": {{"type": "object", "properties": {{{fields}}}}}}}}}]}}}}"#
        )
    });
    format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{items}]}}"#)
}

fn json_schema(resources: &[Node]) -> String {
    let references = joined(resources, |it| {
        format!(r##""{0}": {{"$ref": "#/definitions/{0}"}}"##, it.name)
    });
    format!(
        r#"{{"$schema": "http://json-schema.org/draft-07/schema#", "title": "App", "type": "object",
            "properties": {{{references}}}, "definitions": {{{}}}}}"#,
        joined(resources, property)
    )
}
