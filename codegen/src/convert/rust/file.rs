//! A source file, with the imports that its code needs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::layout::{Printer, comment};
use super::{Code, Statement, prune};

/// What is in scope already, and `Provider`, which reads better with its crate's name.
const IN_SCOPE: &str = "Chart Dynamic Empty Expr IntoExpr IntoValue List Map Null Number Output Ref \
    Set Stack ToHcl ToTerraform Variable conditional Err None Ok Option PathBuf Provider Result Some \
    String Value Vec bool core ironform std";

/// The time that `rustfmt` takes multiplies with each chain of methods inside another.
const DEEPEST_FORMATTED: usize = 8;

pub(in crate::convert) fn is_in_scope(name: &str) -> bool {
    IN_SCOPE.split_whitespace().any(|known| known == name)
}

#[derive(Default)]
pub(in crate::convert) struct File {
    pub header: Vec<String>,
    /// Whole lines, for above the imports.
    pub preamble: Vec<String>,
    pub uses_prelude: bool,
    /// The structs in an `object!`: each one's name, and its fields' names and types.
    pub objects: Vec<(String, Vec<(String, Code)>)>,
    pub functions: Vec<Function>,
    /// Strings by name. Those that are not used are left out.
    pub constants: Vec<(String, Code)>,
}

pub(in crate::convert) struct Function {
    pub signature: Code,
    pub statements: Vec<Statement>,
    pub result: Code,
}

impl File {
    /// The text. What it uses of other crates is added to `paths`.
    pub fn print(mut self, paths: &mut BTreeSet<String>) -> String {
        let mut locals = HashSet::new();
        for function in &mut self.functions {
            let mut used = HashSet::new();
            function.result.locals(&mut used);
            prune(&mut function.statements, &mut used);
            locals.extend(used);
        }
        self.constants.retain(|(name, _)| locals.contains(name));
        let mut own = BTreeSet::new();
        for function in &self.functions {
            let statements = function.statements.iter().map(|it| &it.code);
            for code in statements.chain([&function.signature, &function.result]) {
                code.visit(&mut |code| {
                    if let Code::Path(path) = code {
                        own.insert(&**path);
                    }
                });
            }
        }
        paths.extend(own.iter().map(|&path| path.to_owned()));
        let taken = (locals.iter().map(String::as_str))
            .chain(self.objects.iter().map(|(name, _)| &**name))
            .chain(IN_SCOPE.split_whitespace());
        let (spellings, mut imports) = import(&own, taken);
        if self.uses_prelude {
            imports.insert(0, "use ironform::prelude::*;".to_owned());
        }

        let mut printer = Printer {
            out: String::new(),
            spellings: &spellings,
        };
        let header: Vec<String> = self.header.iter().map(|line| comment(line)).collect();
        for lines in [&header, &self.preamble, &imports] {
            if !lines.is_empty() {
                printer.out += &(lines.join("\n") + "\n\n");
            }
        }
        self.items(&mut printer);
        printer.out.trim_end().to_owned() + "\n"
    }

    fn items(&self, printer: &mut Printer<'_>) {
        for (name, fields) in &self.objects {
            printer.out += &format!("ironform::object! {{\n    struct {name} {{\n");
            for (name, ty) in fields {
                printer.out += &format!("        {name}: ");
                printer.code(ty, 0);
                printer.out += ",\n";
            }
            printer.out += "    }\n}\n\n";
        }
        for function in &self.functions {
            let statements = function.statements.iter().map(|it| &it.code);
            if (statements.chain([&function.result])).any(|it| it.chain_depth() > DEEPEST_FORMATTED)
            {
                printer.out += "#[rustfmt::skip]\n";
            }
            printer.code(&function.signature, 0);
            printer.out += " {";
            printer.block(&function.statements, &function.result, 4);
            printer.out += "\n}\n\n";
        }
        for (name, value) in &self.constants {
            printer.out += &format!("const {name}: &str = ");
            printer.code(value, 0);
            printer.out += ";\n\n";
        }
    }
}

/// The shortest spelling of each path that is not ambiguous, and the `use` lines for those.
fn import<'a>(
    paths: &BTreeSet<&'a str>,
    taken: impl Iterator<Item = &'a str>,
) -> (HashMap<&'a str, &'a str>, Vec<String>) {
    let mut meanings: HashMap<&str, &str> = taken.map(|name| (name, "")).collect();
    let mut imported: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut spellings = HashMap::new();
    let mut shortest_first: Vec<&str> = paths.iter().copied().collect();
    shortest_first.sort_by_key(|path| path.matches("::").count());
    for path in shortest_first {
        let mut prefix = path;
        while let Some((parent, name)) = prefix.rsplit_once("::") {
            if *meanings.entry(name).or_insert(prefix) == prefix {
                imported.entry(parent).or_default().insert(name);
                spellings.insert(path, &path[parent.len() + "::".len()..]);
                break;
            }
            prefix = parent;
        }
    }
    let lines = imported
        .into_iter()
        .map(|(parent, names)| match Vec::from_iter(names)[..] {
            [only] => format!("use {parent}::{only};"),
            ref several => format!("use {parent}::{{{}}};", several.join(", ")),
        });
    (spellings, lines.collect())
}

/// What `rustfmt` makes of `text`, with the settings that hold in `folder`.
pub(in crate::convert) fn format(text: &str, folder: &Path) -> std::io::Result<String> {
    let mut rustfmt = Command::new("rustfmt")
        .args(["--edition", "2024"])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads everything before it writes.
    let written = (rustfmt.stdin.take()).map(|mut input| input.write_all(text.as_bytes()));
    let output = rustfmt.wait_with_output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(std::io::Error::other(
            said.lines().next().unwrap_or_default(),
        ));
    }
    written.transpose()?;
    String::from_utf8(output.stdout).map_err(std::io::Error::other)
}
