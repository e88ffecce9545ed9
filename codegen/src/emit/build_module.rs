//! A generated crate's files as a module of the crate whose build script made them.

use std::collections::BTreeMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;
use rayon::prelude::*;

use super::print;
use super::text::Items;
use crate::error::{Error, Result};
use crate::passes::name::ident;
use crate::write::MARKER;

/// The file to `include!`, which is beside the others.
const ENTRY: &str = "include.rs";

/// Turns the files of a crate into those of the module `name` at another crate's root.
pub(crate) fn files(
    name: &str,
    files: BTreeMap<String, String>,
) -> Result<BTreeMap<String, String>> {
    let mut files: BTreeMap<_, _> = (files.into_par_iter())
        .map(|(path, code)| {
            if !code.contains("crate::") {
                return Ok((path, code));
            }
            let tokens = (code.parse())
                .map_err(|cause| Error::new(format!("cannot read back {path}: {cause}")))?;
            let module = ident(name);
            print::file(
                path,
                reroot(tokens, &quote!(crate::#module)),
                Items::default(),
            )
        })
        .collect::<Result<_>>()?;
    // A program uses little of a schema, and the root's attributes are now a module's.
    let module = ident(name);
    let entry = format!(
        "// {MARKER}\n\n#[allow(dead_code, unused_attributes, unused_imports)]\n\
         #[path = \"src/lib.rs\"]\npub mod {module};\n"
    );
    files.insert(ENTRY.to_owned(), entry);
    Ok(files)
}

/// Works on tokens, since a schema's text may hold `crate::` too.
fn reroot(tokens: TokenStream, root: &TokenStream) -> TokenStream {
    let mut result = TokenStream::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let starts_path = matches!(tokens.peek(), Some(TokenTree::Punct(p)) if p.as_char() == ':');
        match token {
            TokenTree::Ident(word) if word == "crate" && starts_path => result.extend(root.clone()),
            TokenTree::Group(group) => {
                let inner = Group::new(group.delimiter(), reroot(group.stream(), root));
                result.extend([TokenTree::from(inner)]);
            }
            other => result.extend([other]),
        }
    }
    result
}
