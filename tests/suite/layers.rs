//! Each top-level module of a crate uses only the modules in the layers below its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the highest to the lowest. Modules in the same layer may not use each other.
type Layers<'a> = &'a [&'a [&'a str]];

const GENERATOR: Layers = &[
    &["cli"],
    &["convert"],
    &["project"],
    &["run"],
    &["diff"],
    &["emit"],
    &["write"],
    &["passes"],
    &["read"],
    &["config"],
    &["model"],
    &["input"],
    &["error", "paths", "tree"],
];

const RUNTIME: Layers = &[
    &["prelude"],
    &["app"],
    &["terraform"],
    &["arm"],
    &["azure", "kubernetes"],
    &["output", "policy"],
    &["generated"],
    &["typed"],
    &["check"],
    &["tree"],
];

#[test]
fn the_runtime_imports_one_way() {
    assert_layered("runtime/src", RUNTIME, 400);
}

#[test]
fn the_generator_imports_one_way() {
    assert_layered("codegen/src", GENERATOR, 400);
}

/// `floor` is the least number of paths from one module to another that must have been seen.
#[track_caller]
fn assert_layered(src: &str, layers: Layers, floor: usize) {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(src);
    let Verdict { problems, paths } = judge(&src, layers);
    assert!(
        problems.is_empty(),
        "{}",
        Vec::from_iter(problems).join("\n")
    );
    assert!(
        paths >= floor,
        "only {paths} paths between modules were seen"
    );
}

struct Verdict {
    problems: BTreeSet<String>,
    /// How many paths lead from one top-level module to another.
    paths: usize,
}

fn judge(src: &Path, layers: Layers) -> Verdict {
    let depth = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let files: Vec<_> = rust_files(src)
        .into_iter()
        .map(|it| File::read(src, &it))
        .collect();
    let root = Root::of(&files);

    let mut problems = BTreeSet::new();
    for module in root.modules.iter().filter(|module| depth(module).is_none()) {
        problems.insert(format!("`{module}` is in no layer"));
    }
    for listed in layers.concat() {
        if !root.modules.contains(listed) {
            problems.insert(format!("`{listed}` is in a layer, but is no module"));
        }
    }
    let mut paths = 0;
    for file in &files {
        for mention in &file.mentions {
            let Some(from) = mention.within.first() else {
                continue;
            };
            for to in root.modules_behind(&mention.path) {
                let Some(to) = to else {
                    let path = mention.path.join("::");
                    problems.insert(format!(
                        "{} uses `{path}`, which is in no module",
                        file.name
                    ));
                    continue;
                };
                paths += usize::from(to != from);
                if to != from
                    && depth(to)
                        .zip(depth(from))
                        .is_some_and(|(to, from)| to <= from)
                {
                    problems.insert(format!("{} uses `{to}`", file.name));
                }
            }
        }
    }
    Verdict { problems, paths }
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("src/main.rs") {
            files.push(path);
        }
    }
    files
}

/// What a name directly after `crate::` can stand for.
#[derive(Default)]
struct Root {
    modules: BTreeSet<String>,
    /// Re-exports and exported macros, with the module that each comes from.
    names: BTreeMap<String, String>,
    /// The modules of `pub use module::*`.
    globs: Vec<String>,
}

impl Root {
    fn of(files: &[File]) -> Self {
        let mut root = Self::default();
        for file in files {
            root.modules.extend(file.top_modules.iter().cloned());
            root.names.extend(file.exported_macros.iter().cloned());
        }
        let mentions = files.iter().flat_map(|file| &file.mentions);
        for mention in mentions.filter(|mention| mention.within.is_empty()) {
            let module = mention.path.first().filter(|it| root.modules.contains(*it));
            match (module.cloned(), mention.imported_as.as_deref()) {
                (Some(module), Some("*")) => root.globs.push(module),
                (Some(module), Some(name)) => drop(root.names.insert(name.to_owned(), module)),
                _ => {}
            }
        }
        root
    }

    /// The modules that a path from the root may lead into. `None` is the root itself, which is
    /// above every layer.
    fn modules_behind(&self, path: &[String]) -> Vec<Option<&String>> {
        let Some(first) = path.first().filter(|first| *first != "*") else {
            return vec![None];
        };
        match self.modules.get(first).or(self.names.get(first)) {
            None if !self.globs.is_empty() => self.globs.iter().map(Some).collect(),
            found => vec![found],
        }
    }
}

/// A path that names something in the crate.
struct Mention {
    /// The module that it is written in.
    within: Vec<String>,
    /// From the crate's root.
    path: Vec<String>,
    /// The name that a `use` of it declares.
    imported_as: Option<String>,
}

#[derive(Default)]
struct File {
    name: String,
    top_modules: BTreeSet<String>,
    mentions: Vec<Mention>,
    /// Each `#[macro_export]`, with its top-level module.
    exported_macros: Vec<(String, String)>,
}

impl File {
    fn read(src: &Path, path: &Path) -> Self {
        let relative = path.strip_prefix(src).unwrap();
        let mut module: Vec<String> = (relative.with_extension("").iter())
            .map(|part| part.to_string_lossy().into_owned())
            .collect();
        if module == ["lib"] || module.last().is_some_and(|last| last == "mod") {
            module.pop();
        }
        let mut file = Self {
            name: relative.to_string_lossy().replace('\\', "/"),
            top_modules: module.first().cloned().into_iter().collect(),
            ..Self::default()
        };
        file.scan(fs::read_to_string(path).unwrap().parse().unwrap(), &module);
        file
    }

    /// Tokens leave out comments and strings, and reach into macros, which a syntax tree would not.
    fn scan(&mut self, tokens: TokenStream, module: &[String]) {
        let tokens = Vec::from_iter(tokens);
        let mut rest = tokens.as_slice();
        let mut is_exported = false;
        while let [first, after @ ..] = rest {
            rest = match (word(first).as_deref(), after) {
                (Some("mod"), [name, TokenTree::Group(body), after @ ..]) => {
                    let inner = [module, &[name.to_string()]].concat();
                    self.top_modules.insert(inner[0].clone());
                    self.scan(body.stream(), &inner);
                    after
                }
                (Some("macro_rules"), [_, name, after @ ..]) => {
                    if let (true, Some(top)) = (std::mem::take(&mut is_exported), module.first()) {
                        self.exported_macros.push((name.to_string(), top.clone()));
                    }
                    after
                }
                // The `crate::` in there is that of the crate which is being generated.
                (Some("quote"), [TokenTree::Punct(_), TokenTree::Group(_), after @ ..]) => after,
                // `pub(crate)` and `pub(in crate::a)` use nothing.
                (Some("pub"), [TokenTree::Group(scope), after @ ..]) if is_visibility(scope) => {
                    after
                }
                (Some("use"), [TokenTree::Ident(_) | TokenTree::Group(_), ..]) => {
                    self.path(after, module, module.to_vec(), true)
                }
                (Some("crate" | "super" | "self"), _) if after_separator(after).is_some() => {
                    self.path(rest, module, module.to_vec(), false)
                }
                _ => {
                    if let TokenTree::Group(group) = first {
                        is_exported |= group.stream().to_string().starts_with("macro_export");
                        self.scan(group.stream(), module);
                    }
                    after
                }
            };
        }
    }

    /// Follows the path or the tree of a `use` that `tokens` start with, from `path` on. Returns the
    /// tokens after it.
    fn path<'t>(
        &mut self,
        mut tokens: &'t [TokenTree],
        module: &[String],
        mut path: Vec<String>,
        is_use: bool,
    ) -> &'t [TokenTree] {
        while let [first, after @ ..] = tokens {
            match first {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    let items = Vec::from_iter(group.stream());
                    for item in items.split(|token| token.to_string() == ",") {
                        if !item.is_empty() {
                            self.path(item, module, path.clone(), is_use);
                        }
                    }
                    return after;
                }
                TokenTree::Ident(name) if name == "crate" => path.clear(),
                TokenTree::Ident(name) if name == "super" => drop(path.pop()),
                TokenTree::Ident(name) if name == "self" => {}
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Punct(glob) if glob.as_char() == '*' => path.push("*".to_owned()),
                _ => break,
            }
            tokens = after_separator(after).unwrap_or(after);
            if tokens.len() == after.len() {
                break;
            }
        }
        let imported_as = match tokens {
            [keyword, name, ..] if word(keyword).as_deref() == Some("as") => word(name),
            _ => path.last().cloned(),
        };
        self.mentions.push(Mention {
            within: module.to_vec(),
            path,
            imported_as: imported_as.filter(|_| is_use),
        });
        tokens
    }
}

fn word(token: &TokenTree) -> Option<String> {
    matches!(token, TokenTree::Ident(_)).then(|| token.to_string())
}

/// What follows the `::` that `tokens` start with.
fn after_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(a), TokenTree::Punct(b), after @ ..]
            if a.as_char() == ':' && b.as_char() == ':' =>
        {
            Some(after)
        }
        _ => None,
    }
}

fn is_visibility(group: &proc_macro2::Group) -> bool {
    let text = group.stream().to_string();
    ["crate", "super", "self"].contains(&text.as_str()) || text.starts_with("in ")
}

mod the_check_itself {
    use super::*;

    const LIB: &str = "mod high; mod low; mod peer;
        pub use high::{Thing, inner::Other as Renamed};
        pub fn at_the_root() {}";

    const HIGH: &str = "use crate::low::Part;
        #[macro_export] macro_rules! shout { () => {} }";

    /// The verdict on a crate in which `low/inner.rs` has this code.
    fn verdict(lib: &str, code: &str, layers: Layers) -> Verdict {
        let src = tempfile::tempdir().unwrap();
        fs::create_dir(src.path().join("low")).unwrap();
        for (name, text) in [
            ("lib.rs", lib),
            ("high.rs", HIGH),
            ("peer.rs", ""),
            ("low/mod.rs", "mod inner;"),
            ("low/inner.rs", code),
        ] {
            fs::write(src.path().join(name), text).unwrap();
        }
        judge(src.path(), layers)
    }

    fn problems(lib: &str, code: &str) -> Vec<String> {
        Vec::from_iter(verdict(lib, code, &[&["high"], &["low", "peer"]]).problems)
    }

    #[test]
    fn finds_every_way_to_name_a_higher_module() {
        for code in [
            "use crate::high;",
            "pub(crate) use crate::high::Thing as Mine;",
            "use crate::{low::Part, high::{self, inner::*}};",
            "use {std::fmt, crate::high::Thing};",
            "fn f() { let _ = vec![crate::high::make::<u8>()]; }",
            "pub struct Wrapper(pub (crate::high::Thing, u8));",
            "macro_rules! make { () => { $crate::high::Thing }; }",
            "use super::super::high::Thing;",
            "use super::{super::high, Part};",
            "fn f(_: self::super::super::high::Thing) {}",
            "mod tests { use super::super::super::high::Thing; }",
            "use crate::Thing;",
            "fn f(_: crate::Renamed) {}",
            "fn f() { crate::shout!() }",
        ] {
            assert_eq!(problems(LIB, code), ["low/inner.rs uses `high`"], "{code}");
        }
        let lib = "mod high; mod low; mod peer; pub use self::high::*;";
        assert_eq!(
            problems(lib, "use crate::Any;"),
            ["low/inner.rs uses `high`"]
        );
        assert_eq!(
            problems(LIB, "use crate::peer;"),
            ["low/inner.rs uses `peer`"]
        );
    }

    #[test]
    fn refuses_what_hides_the_module() {
        for code in [
            "use crate::*;",
            "use crate as root;",
            "use crate::at_the_root;",
        ] {
            let found = problems(LIB, code).concat();
            assert!(found.ends_with("which is in no module"), "{code}: {found}");
        }
    }

    #[test]
    fn passes_what_names_no_other_module() {
        let code = r#"
            //! See [`crate::high`].
            use super::Part;
            use std::fmt;
            mod tests { use super::super::high; }
            pub(in crate::low) fn f() -> &'static str { quote!(crate::high); "crate::high" }"#;
        let verdict = verdict(LIB, code, &[&["high"], &["low", "peer"]]);
        assert_eq!((verdict.problems.len(), verdict.paths), (0, 1));
    }

    #[test]
    fn holds_the_list_to_the_modules() {
        let lib = "mod high; mod low; mod peer; mod inline {}";
        assert_eq!(
            Vec::from_iter(verdict(lib, "", &[&["high"], &["low", "gone"]]).problems),
            [
                "`gone` is in a layer, but is no module",
                "`inline` is in no layer",
                "`peer` is in no layer",
            ]
        );
    }
}
