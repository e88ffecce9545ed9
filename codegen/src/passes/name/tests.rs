use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::words::camel;
use super::*;

#[test]
fn fields_read_as_rust() {
    for (text, name) in [
        ("podIPs", "pod_ips"),
        ("nonResourceURLs", "non_resource_urls"),
        ("hostIPC", "host_ipc"),
        ("enableIPv6Peering", "enable_ipv6_peering"),
        ("x-kubernetes-map-type", "x_kubernetes_map_type"),
        ("v2024-03-01", "v2024_03_01"),
        ("$ref", "dollar_ref"),
        ("type", "r#type"),
        ("gen", "r#gen"),
        ("self", "self_"),
        ("Self", "self_"),
        ("crate", "crate_"),
        ("3des", "_3des"),
        ("-", "minus"),
        ("_", "underscore"),
        ("é", "u00e9"),
    ] {
        assert_eq!(spell(&snake(text)), name);
    }
}

#[test]
fn enum_values_are_spelled_out() {
    for (text, name) in [
        ("", "Empty"),
        ("=", "Equals"),
        ("!=", "NotEquals"),
        ("=~", "EqualsTilde"),
        ("*", "Star"),
        ("301", "N301"),
        ("-1", "Minus1"),
        ("TLS1_2", "Tls1_2"),
        ("C++", "CPlusPlus"),
        ("Standard_LRS", "StandardLrs"),
        ("self", "Self_"),
    ] {
        assert_eq!(camel(text), name);
    }
}

#[test]
fn the_conventional_spelling_keeps_the_plain_name() {
    assert_eq!(
        distinct(Namespace::Fields, &["peer_ids", "peerIds", "clone"]),
        ["peer_ids_snake", "peer_ids", "clone_"]
    );
    assert_eq!(
        distinct(Namespace::Variants, &["drop", "DROP", "Drop", "unlisted"]),
        ["DropLower", "DropUpper", "Drop", "Unlisted_"]
    );
    assert_eq!(
        distinct(
            Namespace::Files,
            &["lib", "mod", "con", "key_set", "keyset"]
        ),
        ["lib_", "mod_", "con_", "key_set", "keyset"]
    );
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    let text = prop_oneof![
        "[aAbB1_. -]{0,4}",
        "(self|Self|type|clone|unlisted|a_lower|a_snake)_?",
        "\\PC{0,8}",
        "[a_]{118,125}",
    ];
    prop::collection::hash_set(text, 0..24).prop_map(|texts| texts.into_iter().collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn any_texts_give_valid_distinct_names_in_any_order(mut texts in texts()) {
        for namespace in [Namespace::Fields, Namespace::Files, Namespace::Types, Namespace::Variants] {
            let mut names = distinct(namespace, &texts);
            prop_assert_eq!(names.iter().collect::<HashSet<_>>().len(), texts.len());
            for name in &names {
                prop_assert!(syn::parse_str::<syn::Ident>(&spell(name)).is_ok(), "{}", name);
                prop_assert_eq!(ident(name).to_string(), spell(name));
                prop_assert!(name.is_ascii() && name.len() < 200);
            }
            texts.reverse();
            names.reverse();
            prop_assert_eq!(distinct(namespace, &texts), names);
        }
    }
}
