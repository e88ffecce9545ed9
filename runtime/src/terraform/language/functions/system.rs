//! The machine that Terraform runs on: its files, and where the run is.

use crate::tree::terraform::keyword;
use crate::typed::{Dynamic, Expr, Map, Set};

functions! {
    /// The path from the root of the file system.
    abspath(path: String) -> String;
    /// The last part of a path.
    basename(path: String) -> String;
    /// A path without its last part.
    dirname(path: String) -> String;
    /// A file's UTF-8 text.
    file(path: String) -> String;
    /// A file's bytes, as Base64.
    filebase64(path: String) -> String;
    /// A file's SHA-256 hash, as Base64.
    filebase64sha256(path: String) -> String;
    /// A file's SHA-512 hash, as Base64.
    filebase64sha512(path: String) -> String;
    /// Whether there is a file at the path.
    fileexists(path: String) -> bool;
    /// A file's MD5 hash, in hexadecimal.
    filemd5(path: String) -> String;
    /// The files below a folder that match a pattern such as `**/*.html`.
    fileset(folder: String, pattern: String) -> Set<String>;
    /// A file's SHA-1 hash, in hexadecimal.
    filesha1(path: String) -> String;
    /// A file's SHA-256 hash, in hexadecimal.
    filesha256(path: String) -> String;
    /// A file's SHA-512 hash, in hexadecimal.
    filesha512(path: String) -> String;
    /// The path, with the user's home in the place of a leading `~`.
    pathexpand(path: String) -> String;
    /// Renders the template in a file.
    templatefile(path: String, variables: Map<Dynamic>) -> String;
}

/// `path.module`: the folder that the stack was written to.
pub fn path_module() -> Expr<String> {
    Expr::new(keyword("path.module"))
}

/// `path.root`: the folder of the root module.
pub fn path_root() -> Expr<String> {
    Expr::new(keyword("path.root"))
}

/// `path.cwd`: the folder that Terraform was started in.
pub fn path_cwd() -> Expr<String> {
    Expr::new(keyword("path.cwd"))
}

/// `terraform.workspace`: the name of the selected workspace.
pub fn workspace() -> Expr<String> {
    Expr::new(keyword("terraform.workspace"))
}
