//! ConfigMaps and Secrets.

mod credentials;
mod files;

use ironform::{Bytes, IntoValue, Map, Type, Value};
use ironform_k8s::core::v1::{self as k8s, EnvFromSource, EnvVarSource, KeyToPath};

use crate::construct::{Core, construct};
use crate::link::Notes;
use crate::values::is_expression;
use crate::{Env, EnvSource, Volume};

/// Settings, for a container's environment or as files.
///
/// ```
/// use ironform_constructs::*;
///
/// let config = ConfigMap::new("web").entry("mode", "production").entry("app.yaml", "port: 80\n");
/// let web = Container::new("web", "example.com/web:1.4")
///     .env("MODE", config.key("mode"))
///     .mount_read_only("/etc/web", config.files(["app.yaml"]));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct ConfigMap {
    pub(crate) core: Core<k8s::ConfigMap>,
}
construct!(ConfigMap(core::v1::ConfigMap), plain, namespaced, existing);

/// Credentials, for a container's environment or as files. `Debug` and errors hide them.
///
/// ```
/// use ironform_constructs::*;
///
/// let auth = Secret::existing("postgres-auth");
/// let web = Container::new("web", "example.com/web:1.4").env("PASSWORD", auth.key("password"));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Secret {
    pub(crate) core: Core<k8s::Secret>,
}
construct!(Secret(core::v1::Secret), plain, namespaced, existing);

/// The methods that a ConfigMap and a Secret share. They differ only in the names of their fields.
macro_rules! keyed {
    ($name:ident {
        text: $text:ident,
        binary: $binary:ident,
        key: $key_ref:ident,
        all_keys: $source_ref:ident,
        volume: $prefix:literal, $volume:ident($volume_name:ident),
    }) => {
        impl $name {
            /// One with no entries.
            #[track_caller]
            pub fn new(name: impl IntoValue<String>) -> Self {
                Self {
                    core: Core::new(name),
                }
            }

            /// Sets a key to a text.
            pub fn entry(self, key: impl Into<String>, value: impl IntoValue<String>) -> Self {
                self.edit(|object| object.$text.insert(key, value))
            }

            /// Sets a key to bytes, which writing encodes.
            pub fn binary_entry(
                self,
                key: impl Into<String>,
                value: impl IntoValue<Bytes>,
            ) -> Self {
                self.edit(|object| object.$binary.insert(key, value))
            }

            /// One entry, for [`Container::env`](crate::Container::env). It must have been set.
            #[track_caller]
            pub fn key(&self, key: impl IntoValue<String>) -> Env {
                let key = Value::new(key);
                let mut notes = self.link_to_keys(key.get().map(String::as_str));
                if let Some(key) = key.get().filter(|key| self.is_file_only(key)) {
                    let owner = self.core.identity();
                    notes.report(format!(
                        "`{key}` of {owner} is binary, so it can only be a file"
                    ));
                }
                let source =
                    EnvVarSource::builder().$key_ref(|r| r.name(self.core.name()).key(key));
                Env::from_source(source.build(), notes)
            }

            /// A volume with a file for each of these keys alone. They must have been set.
            #[track_caller]
            pub fn files<K: AsRef<str>>(&self, keys: impl IntoIterator<Item = K>) -> Volume {
                let keys: Vec<String> = keys
                    .into_iter()
                    .map(|key| key.as_ref().to_owned())
                    .collect();
                let mut notes = self.link_to_keys(keys.iter().map(String::as_str));
                if keys.is_empty() {
                    // Kubernetes would take that to mean every key.
                    notes.report(format!("`files` of {} needs a key", self.core.identity()));
                }
                let file = |key: &String| KeyToPath::builder().key(key).path(key);
                let files: Vec<_> = keys.iter().map(file).collect();
                Volume::of($prefix, &keys, &self.core.name(), notes, |volume| {
                    volume.$volume.edit(|source| {
                        source.$volume_name.set(self.core.name());
                        source.items.set(files);
                    })
                })
            }

            #[track_caller]
            pub(crate) fn link_to_keys<'a>(
                &self,
                keys: impl IntoIterator<Item = &'a str>,
            ) -> Notes {
                let mut notes = self.core.link();
                let object = &self.core.object;
                if !self.core.exists
                    && let Some(known) = all_keys(&object.$text, &object.$binary)
                {
                    for key in keys.into_iter().filter(|key| !known.contains(key)) {
                        let has = match known.is_empty() {
                            true => "none".to_owned(),
                            false => format!("`{}`", known.join("`, `")),
                        };
                        let owner = self.core.identity();
                        notes.report(format!("{owner} has no key `{key}`; it has {has}"));
                    }
                }
                notes
            }
        }

        /// A file for each key.
        impl From<&$name> for Volume {
            #[track_caller]
            fn from(source: &$name) -> Self {
                let name = source.core.name();
                Self::of($prefix, &[], &name, source.core.link(), |volume| {
                    volume.$volume.edit(|source| source.$volume_name.set(&name))
                })
            }
        }

        impl From<&$name> for EnvSource {
            #[track_caller]
            fn from(source: &$name) -> Self {
                let reference =
                    EnvFromSource::builder().$source_ref(|r| r.name(source.core.name()));
                Self {
                    source: reference.build(),
                    notes: source.core.link(),
                }
            }
        }
    };
}

keyed!(ConfigMap {
    text: data,
    binary: binary_data,
    key: config_map_key_ref_with,
    all_keys: config_map_ref_with,
    volume: "configmap", config_map(name),
});

keyed!(Secret {
    text: string_data,
    binary: data,
    key: secret_key_ref_with,
    all_keys: secret_ref_with,
    volume: "secret", secret(secret_name),
});

impl ConfigMap {
    /// A key of `binaryData` cannot be a variable, since the kubelet looks for those only in `data`.
    fn is_file_only(&self, key: &str) -> bool {
        (self.core.object.binary_data.get()).is_some_and(|binary| binary.contains_key(key))
    }
}

impl Secret {
    /// Any key can be a variable, since the server merges `stringData` into `data`.
    fn is_file_only(&self, _key: &str) -> bool {
        false
    }
}

/// The keys of both maps, or `None` if either is an expression as a whole.
fn all_keys<'a>(
    text: &'a Value<Map<String>>,
    binary: &'a Value<Map<Bytes>>,
) -> Option<Vec<&'a str>> {
    fn keys<T: Type>(map: &Value<Map<T>>) -> impl Iterator<Item = &str> {
        (map.get().into_iter()).flat_map(|map| map.keys().map(String::as_str))
    }
    (!is_expression(text) && !is_expression(binary))
        .then(|| keys(text).chain(keys(binary)).collect())
}
