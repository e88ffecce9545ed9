//! Encodings and hashes.

use crate::typed::{Dynamic, Expr, List, Map};

functions! {
    /// The UTF-8 text that Base64 stands for.
    base64decode(encoded: String) -> String;
    /// Text as Base64.
    base64encode(text: String) -> String;
    /// Undoes [`base64gzip`]. Only OpenTofu has this.
    base64gunzip(encoded: String) -> String;
    /// Text compressed with gzip, as Base64.
    base64gzip(text: String) -> String;
    /// The rows of a CSV text, each as a map from the first line's names.
    csvdecode(text: String) -> List<Map<String>>;
    /// The value that a JSON text stands for.
    jsondecode(text: String) -> Dynamic;
    /// Any value as JSON: a generated struct, a map or a list, with references at any depth.
    jsonencode(value ? Dynamic) -> String;
    /// Text from Base64 of another character encoding, such as `UTF-16LE`.
    textdecodebase64(encoded: String, encoding: String) -> String;
    /// Text in another character encoding, as Base64.
    textencodebase64(text: String, encoding: String) -> String;
    /// Undoes [`urlencode`]. Only OpenTofu has this.
    urldecode(encoded: String) -> String;
    /// Text that is safe in a URL's query.
    urlencode(text: String) -> String;
    /// The value that a YAML text stands for.
    yamldecode(text: String) -> Dynamic;
    /// Any value as YAML, as [`jsonencode`] gives JSON.
    yamlencode(value ? Dynamic) -> String;

    /// The SHA-256 hash, as Base64.
    base64sha256(text: String) -> String;
    /// The SHA-512 hash, as Base64.
    base64sha512(text: String) -> String;
    /// A bcrypt hash, with a new salt on every run.
    bcrypt(text: String) -> String;
    /// The MD5 hash, in hexadecimal.
    md5(text: String) -> String;
    /// Decrypts Base64 with an RSA key in PEM.
    rsadecrypt(encrypted: String, private_key: String) -> String;
    /// The SHA-1 hash, in hexadecimal.
    sha1(text: String) -> String;
    /// The SHA-256 hash, in hexadecimal.
    sha256(text: String) -> String;
    /// The SHA-512 hash, in hexadecimal.
    sha512(text: String) -> String;
    /// A random UUID, which is new on every run.
    uuid() -> String;
    /// The UUID of a name, in `dns`, `url`, `oid`, `x500` or the namespace of another UUID.
    uuidv5(namespace: String, name: String) -> String;
}
