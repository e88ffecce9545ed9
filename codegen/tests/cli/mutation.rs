//! Mutated schemas give code or an error about the file, and never a panic.

use ironform_codegen::Bindings;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::scratch::{AZURE, CRD, JSON_SCHEMA, PROVIDER, RUNTIME, Scratch};

const CLUSTER: &str = include_str!("schemas/cluster.json");
const MODULE: &str = include_str!("schemas/module.json");
const REST: &str = include_str!("schemas/rest.json");

#[derive(Clone, Debug)]
enum Mutation {
    Replace(Value),
    CopyFrom(Index),
    RenameKey(&'static str),
    Remove,
}

const WORDS: &[&str] = &[
    "", "self", "../../x", "a\"b\\", "*/ é\n", "#", "#/3", "object", "set", "type", "$ref", "allOf",
];

fn mutation() -> impl Strategy<Value = Mutation> {
    let oddities = vec![
        json!(null),
        json!(true),
        json!(-1),
        json!(1e99),
        json!([]),
        json!({}),
        json!([[]]),
    ];
    prop_oneof![
        select(oddities).prop_map(Mutation::Replace),
        select(WORDS).prop_map(|word| Mutation::Replace(word.into())),
        any::<Index>().prop_map(Mutation::CopyFrom),
        select(WORDS).prop_map(Mutation::RenameKey),
        Just(Mutation::Remove),
    ]
}

pub fn pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(
            member,
            format!("{pointer}/{}", key.replace('/', "~1")),
            found,
        );
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{pointer}/{index}"), found);
    }
    found.push(pointer);
}

fn mutate(document: &mut Value, at: &Index, mutation: &Mutation) -> Option<()> {
    let mut all = Vec::new();
    pointers(document, String::new(), &mut all);
    all.sort();
    let pointer = at.get(&all);
    let (parent, key) = pointer.rsplit_once('/')?;
    match mutation {
        Mutation::Replace(value) => *document.pointer_mut(pointer)? = value.clone(),
        Mutation::CopyFrom(from) => {
            *document.pointer_mut(pointer)? = document.pointer(from.get::<String>(&all))?.clone();
        }
        Mutation::RenameKey(_) | Mutation::Remove => {
            let members = document.pointer_mut(parent)?.as_object_mut()?;
            let value = members.remove(&key.replace("~1", "/"))?;
            if let Mutation::RenameKey(key) = mutation {
                members.insert((*key).to_owned(), value);
            }
        }
    }
    Some(())
}

pub fn documents() -> Vec<Value> {
    let crd = serde_saphyr::from_multiple::<Value>(CRD).unwrap().pop();
    let others =
        [PROVIDER, JSON_SCHEMA, AZURE, CLUSTER, REST, MODULE].map(|text| text.parse().unwrap());
    others.into_iter().chain(crd).collect()
}

fn survives(name: &str, original: &str, mutated: &[u8]) {
    let scratch = Scratch::new();
    let [old, new] = [("old", original.as_bytes()), ("new", mutated)].map(|(folder, bytes)| {
        scratch.write(&format!("{folder}/{name}"), bytes);
        Bindings::new([scratch.path(folder).join(name)]).runtime(RUNTIME)
    });
    match new.generate("demo", scratch.path("out")) {
        Ok(output) => {
            let files = output.stale_files();
            assert!(
                files
                    .iter()
                    .all(|file| file.path().starts_with(scratch.path("out")))
            );
            assert!(!new.diff(&new).unwrap().is_breaking());
            for diff in [old.diff(&new), new.diff(&old)].into_iter().flatten() {
                diff.to_markdown().unwrap();
            }
        }
        Err(error) => assert!(error.to_string().contains(name), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 240, ..ProptestConfig::default() })]

    #[test]
    fn changed_structure(
        original in select(documents()),
        mutations in prop::collection::vec((any::<Index>(), mutation()), 1..4),
    ) {
        let mut document = original.clone();
        for (at, mutation) in &mutations {
            mutate(&mut document, at, mutation);
        }
        survives("a.json", &original.to_string(), document.to_string().as_bytes());
    }

    #[test]
    fn changed_bytes(
        (name, original) in select(vec![("a.json", PROVIDER), ("a.yaml", CRD)]),
        at: Index,
        cut in 0..40_usize,
        inserted in prop::collection::vec(select(b"\0\t\n \"#&*-:[\\{}\xc3\xff".to_vec()), 0..3),
    ) {
        let mut bytes = original.as_bytes().to_vec();
        let start = at.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + cut), inserted);
        survives(name, original, &bytes);
    }
}
