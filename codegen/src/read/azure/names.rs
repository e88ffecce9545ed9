//! Where a resource type belongs, and what it is called.

use std::collections::BTreeMap;
use std::fmt;

/// `Microsoft.Storage/storageAccounts/blobServices@2023-05-01`, taken apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TypeName {
    pub provider: String,
    /// At least one.
    pub segments: Vec<String>,
    pub api_version: String,
}

impl TypeName {
    pub fn parse(text: &str) -> Option<Self> {
        let (path, api_version) = text.split_once('@')?;
        let (provider, segments) = path.split_once('/')?;
        let complete = !api_version.is_empty() && path.split('/').all(|part| !part.is_empty());
        complete.then(|| Self {
            provider: provider.to_owned(),
            segments: segments.split('/').map(str::to_owned).collect(),
            api_version: api_version.to_owned(),
        })
    }

    pub fn resource_type(&self) -> String {
        format!("{}/{}", self.provider, self.segments.join("/"))
    }

    /// Azure ignores letter case in all of it.
    pub fn key(&self) -> String {
        self.to_string().to_lowercase()
    }

    /// The same for all the types that share a module of named definitions.
    pub fn group(&self) -> String {
        format!("{}@{}", self.provider, self.api_version).to_lowercase()
    }

    fn prefix_key(&self, length: usize) -> String {
        format!("{}/{}", self.group(), self.segments[..length].join("/")).to_lowercase()
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.resource_type(), self.api_version)
    }
}

/// One spelling for each namespace and path segment, which Azure's files write in several.
///
/// Most differences vanish by looking at the word alone. For the rest, a child follows its
/// nearest ancestor, and a namespace takes the spelling that sorts first.
#[derive(Default)]
pub(super) struct Spellings {
    services: BTreeMap<String, String>,
    segments: BTreeMap<String, (usize, String)>,
}

impl Spellings {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a TypeName>) -> Self {
        let mut all = Self::default();
        for name in names {
            let key = name.provider.to_lowercase();
            keep_least(&mut all.services, key, service(&name.provider));
            for (index, word) in name.segments.iter().enumerate() {
                let vote = (name.segments.len(), segment(word));
                keep_least(&mut all.segments, name.prefix_key(index + 1), vote);
            }
        }
        all
    }

    pub fn service(&self, name: &TypeName) -> String {
        let known = self.services.get(&name.provider.to_lowercase());
        known.cloned().unwrap_or_else(|| service(&name.provider))
    }

    /// `["Storage", "v2023-05-01"]`.
    pub fn version_namespace(&self, name: &TypeName) -> Vec<String> {
        let version = format!("v{}", name.api_version.to_lowercase());
        vec![self.service(name), version]
    }

    /// `["Storage", "v2023-05-01", "storageAccounts", "blobServices"]`.
    pub fn namespace(&self, name: &TypeName) -> Vec<String> {
        let mut namespace = self.version_namespace(name);
        for (index, word) in name.segments.iter().enumerate() {
            let known = self.segments.get(&name.prefix_key(index + 1));
            namespace.push(known.map_or_else(|| segment(word), |(_, word)| word.clone()));
        }
        namespace
    }
}

fn keep_least<T: Ord>(map: &mut BTreeMap<String, T>, key: String, value: T) {
    if map.get(&key).is_none_or(|least| value < *least) {
        map.insert(key, value);
    }
}

/// Product names whose capitals do not mark the start of a word.
const ONE_WORD: [(&str, &str); 8] = [
    ("DBfor", "DbFor"),
    ("DBFor", "DbFor"),
    ("IoT", "Iot"),
    ("MariaDB", "Mariadb"),
    ("MySQL", "Mysql"),
    ("MySql", "Mysql"),
    ("PostgreSQL", "Postgresql"),
    ("VMware", "Vmware"),
];

fn join_product_names(word: &str) -> String {
    let respell = |word: String, (from, to): &(&str, &str)| word.replace(from, to);
    ONE_WORD.iter().fold(word.to_owned(), respell)
}

fn service(provider: &str) -> String {
    let name = match provider.split_once('.') {
        Some((vendor, name)) if vendor.eq_ignore_ascii_case("microsoft") && !name.is_empty() => {
            name
        }
        _ => provider,
    };
    capitalised(&join_product_names(name))
}

fn segment(word: &str) -> String {
    let mut word = join_product_names(word);
    if word.as_bytes().get(1).is_some_and(u8::is_ascii_lowercase) {
        word[..1].make_ascii_lowercase();
    }
    word
}

pub(super) fn capitalised(word: &str) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}

/// A plural ending, how many letters to take off it, and what to put there. The first match counts.
const ENDINGS: [(&str, usize, &str); 24] = [
    ("analytics", 0, ""),
    ("statistics", 0, ""),
    ("kubernetes", 0, ""),
    ("series", 0, ""),
    ("dns", 0, ""),
    ("analyses", 2, "is"),
    ("indices", 4, "ex"),
    ("aliases", 2, ""),
    ("atlases", 2, ""),
    ("statuses", 2, ""),
    ("caches", 1, ""),
    ("apis", 1, ""),
    ("kpis", 1, ""),
    ("wikis", 1, ""),
    ("skus", 1, ""),
    ("sses", 2, ""),
    ("ches", 2, ""),
    ("shes", 2, ""),
    ("xes", 2, ""),
    ("ies", 3, "y"),
    ("ss", 0, ""),
    ("us", 0, ""),
    ("is", 0, ""),
    ("s", 1, ""),
];

/// The name of one resource of a type whose path ends in `segment`.
pub(super) fn singular(segment: &str) -> String {
    let lower = segment.to_ascii_lowercase();
    // A capital S ends an abbreviation, not a plural.
    let plural = segment.len() > 1 && segment.ends_with('s');
    let ending = ENDINGS.iter().find(|(end, ..)| lower.ends_with(end));
    match ending {
        Some((_, cut, add)) if plural => {
            capitalised(&format!("{}{add}", &segment[..segment.len() - cut]))
        }
        _ => capitalised(segment),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_become_singular() {
        for (plural, expected) in [
            ("storageClasses", "StorageClass"),
            ("publicIPAddresses", "PublicIPAddress"),
            ("publicIPPrefixes", "PublicIPPrefix"),
            ("registries", "Registry"),
            ("databases", "Database"),
            ("managedHSMs", "ManagedHSM"),
            ("caches", "Cache"),
            ("savedSearches", "SavedSearch"),
            ("aliases", "Alias"),
            ("analyses", "Analysis"),
            ("apis", "Api"),
            ("skus", "Sku"),
            ("topics", "Topic"),
            ("gateways", "Gateway"),
            ("redis", "Redis"),
            ("status", "Status"),
            ("access", "Access"),
            ("routingIntent", "RoutingIntent"),
            ("NS", "NS"),
            ("s", "S"),
            ("és", "é"),
        ] {
            assert_eq!(singular(plural), expected);
        }
    }

    fn namespaces(names: &[&str]) -> Vec<String> {
        let names: Vec<_> = names.iter().flat_map(|n| TypeName::parse(n)).collect();
        let spellings = Spellings::of(&names);
        let joined = |name| spellings.namespace(name).join(" ");
        names.iter().map(joined).collect()
    }

    #[test]
    fn the_first_letter_and_product_names_need_no_neighbour() {
        for name in [
            "Microsoft.DBforMySQL/IotHubs@1",
            "microsoft.DBForMySql/iotHubs@1",
        ] {
            assert_eq!(namespaces(&[name]), ["DbForMysql v1 iotHubs"]);
        }
        assert_eq!(namespaces(&["Oracle.Db/AAAA@1"]), ["Oracle.Db v1 AAAA"]);
    }

    #[test]
    fn a_child_follows_the_spelling_of_its_parent() {
        assert_eq!(
            namespaces(&["A.B/mediaServices/assets@1", "A.B/mediaservices@1"]),
            ["A.B v1 mediaservices assets", "A.B v1 mediaservices"]
        );
    }

    #[test]
    fn incomplete_names_are_refused() {
        for name in ["A.B/c", "A.B@1", "A.B/@1", "A.B/c@", "/c@1", "A.B/c//d@1"] {
            assert_eq!(TypeName::parse(name), None, "{name}");
        }
    }
}
