//! A source file, with the imports that its code needs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::layout::{Printer, comment};
use super::{Code, Remark, Statement, prune, word};

/// What is in scope already, and `Provider`, which reads better with its crate's name.
const IN_SCOPE: &str = "Chart Dynamic Empty Expr IntoExpr IntoValue List Map Null Number Output Ref \
    Set Stack ToHcl ToTerraform Variable conditional Err None Ok Option PathBuf Provider Result Some \
    String Value Vec bool core ironform std";

/// The types that a file imports the prelude for. One with none of them has no expression either.
const PRELUDE: &str = "Chart Dynamic List Map Number Set Stack";

/// Clippy takes a number that starts like one of these for a bad copy of a constant such as `PI`.
const FAMOUS_NUMBERS: &str = "0.301 0.318 0.392 0.434 0.523 0.636 0.693 0.707 0.785 1.047 1.128 \
    1.414 1.442 1.570 2.302 2.718 3.14 3.321 6.28";

/// Clippy allows no more.
const MOST_PARAMETERS: usize = 7;

/// The time that `rustfmt` takes multiplies with each chain of methods inside another.
const DEEPEST_FORMATTED: usize = 8;

pub(in crate::convert) fn is_in_scope(name: &str) -> bool {
    IN_SCOPE.split_whitespace().any(|known| known == name)
}

#[derive(Default)]
pub(in crate::convert) struct File {
    /// As other files name it, such as `crate::variables`.
    pub path: String,
    pub header: Vec<Remark>,
    /// Whole lines, for above the modules.
    pub preamble: Vec<String>,
    pub modules: Vec<String>,
    /// Those in an `object!`.
    pub objects: Vec<Struct>,
    pub functions: Vec<Function>,
    /// Strings by name. Those that are not used are left out.
    pub constants: Vec<(String, Code)>,
    pub footer: Vec<Remark>,
}

#[derive(Clone)]
pub(in crate::convert) struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub(in crate::convert) struct Member {
    pub remarks: Vec<Remark>,
    pub name: String,
    pub ty: Code,
}

pub(in crate::convert) struct Function {
    pub remarks: Vec<Remark>,
    pub is_public: bool,
    pub name: String,
    pub parameters: Vec<(String, Code)>,
    pub returns: Option<Code>,
    /// The struct that it returns, if that is declared for it.
    pub declares: Option<Struct>,
    pub statements: Vec<Statement>,
    /// An empty word, if it returns nothing.
    pub result: Code,
}

impl Member {
    pub fn new(name: &str, ty: Code) -> Self {
        Self {
            remarks: Vec::new(),
            name: name.to_owned(),
            ty,
        }
    }
}

impl Function {
    pub fn new(
        name: &str,
        returns: Option<Code>,
        statements: Vec<Statement>,
        result: Code,
    ) -> Self {
        Self {
            remarks: Vec::new(),
            is_public: false,
            name: name.to_owned(),
            parameters: Vec::new(),
            returns,
            declares: None,
            statements,
            result,
        }
    }

    pub fn body_mut(&mut self) -> impl Iterator<Item = &mut Code> {
        let statements = self.statements.iter_mut().map(|it| &mut it.code);
        statements.chain([&mut self.result])
    }

    fn body(&self) -> impl Iterator<Item = &Code> {
        (self.statements.iter().map(|it| &it.code)).chain([&self.result])
    }

    fn signature(&self) -> Code {
        let typed = |(name, ty): &(String, Code)| ty.clone().prefixed(&format!("{name}: "));
        let visibility = if self.is_public { "pub " } else { "" };
        let start = word(format!("{visibility}fn {}", self.name));
        let start = start.call(self.parameters.iter().map(typed).collect());
        let returns = self.returns.iter().map(|it| it.clone().prefixed(" -> "));
        Code::Row([start].into_iter().chain(returns).collect())
    }
}

impl File {
    pub fn print(mut self) -> String {
        let mut locals = HashSet::new();
        for function in &mut self.functions {
            let mut used = HashSet::new();
            function.result.locals(&mut used);
            prune(&mut function.statements, &mut used);
            locals.extend(used);
        }
        self.constants.retain(|(name, _)| locals.contains(name));
        let declared = self.functions.iter().flat_map(|it| &it.declares);
        let structs = || self.objects.iter().chain(declared.clone());
        let signatures: Vec<Code> = self.functions.iter().map(Function::signature).collect();
        let members = structs().flat_map(|it| &it.members).map(|it| &it.ty);
        let bodies = self.functions.iter().flat_map(Function::body);
        let (mut paths, mut uses_prelude) = (BTreeSet::new(), false);
        for code in bodies.chain(members).chain(&signatures) {
            code.visit(&mut |code| match code {
                Code::Path(path) => drop(paths.insert(&**path)),
                Code::Word(text) => uses_prelude |= names_the_prelude(text),
                _ => {}
            });
        }
        let prefix = format!("{}::", self.path);
        let own = |path: &&str| {
            path.strip_prefix(&prefix)
                .is_some_and(|it| !it.contains("::"))
        };
        let (own, others): (BTreeSet<_>, _) = paths.into_iter().partition(own);
        let taken = (locals.iter().chain(&self.modules).map(String::as_str))
            .chain(structs().map(|it| &*it.name))
            .chain(IN_SCOPE.split_whitespace());
        let (mut spellings, mut imports) = import(&others, taken);
        spellings.extend(own.into_iter().map(|it| (it, &it[prefix.len()..])));
        if uses_prelude {
            imports.insert(0, "use ironform::prelude::*;".to_owned());
        }

        let mut printer = Printer {
            out: String::new(),
            spellings: &spellings,
        };
        // Other stacks may name the types in the modules of one.
        let visibility = if self.path == "crate" { "" } else { "pub " };
        let modules = self.modules.iter();
        let modules = modules.map(|it| format!("{visibility}mod {it};")).collect();
        for lines in [&paragraph(&self.header), &self.preamble, &modules, &imports] {
            if !lines.is_empty() {
                printer.out += &(lines.join("\n") + "\n\n");
            }
        }
        self.items(&mut printer);
        printer.out += &paragraph(&self.footer).join("\n");
        printer.out.trim_end().to_owned() + "\n"
    }

    fn items(&self, printer: &mut Printer<'_>) {
        for object in &self.objects {
            printer.out += "ironform::object! {\n";
            object.print(printer, "    ", "");
            printer.out += "}\n\n";
        }
        for function in &self.functions {
            printer.remarks(&function.remarks, 0);
            if function
                .body()
                .any(|it| it.chain_depth() > DEEPEST_FORMATTED)
            {
                printer.out += "#[rustfmt::skip]\n";
            }
            if function.parameters.len() > MOST_PARAMETERS {
                printer.out += "#[allow(clippy::too_many_arguments)]\n";
            }
            if function.body().any(has_famous_number) {
                printer.out += "#[allow(clippy::approx_constant)]\n";
            }
            printer.code(&function.signature(), 0);
            printer.out += " {";
            printer.block(&function.statements, &function.result, 4);
            printer.out += "\n}\n\n";
            if let Some(declared) = &function.declares {
                declared.print(printer, "", "pub ");
                printer.out += "\n";
            }
        }
        for (name, value) in &self.constants {
            printer.out += &format!("const {name}: &str = ");
            printer.code(value, 0);
            printer.out += ";\n\n";
        }
    }
}

impl Struct {
    fn print(&self, printer: &mut Printer<'_>, margin: &str, visibility: &str) {
        printer.out += &format!("{margin}pub struct {} {{\n", self.name);
        for Member { remarks, name, ty } in &self.members {
            printer.out += &format!("{margin}    ");
            printer.remarks(remarks, margin.len() + 4);
            printer.out += &format!("{visibility}{name}: ");
            printer.code(ty, 0);
            printer.out += ",\n";
        }
        printer.out += &format!("{margin}}}\n");
    }
}

/// The lines of these comments, with an empty one between two.
fn paragraph(remarks: &[Remark]) -> Vec<String> {
    let lines = |it: &Remark| it.lines.iter().map(|line| comment(line)).collect();
    let all: Vec<Vec<String>> = remarks.iter().map(lines).collect();
    all.join(&String::new())
}

fn has_famous_number(code: &Code) -> bool {
    let mut found = false;
    code.visit(&mut |code| {
        let mut starts = FAMOUS_NUMBERS.split_whitespace();
        found |= matches!(code, Code::Word(it) if starts.any(|start| it.trim_start_matches('-').starts_with(start)));
    });
    found
}

fn names_the_prelude(text: &str) -> bool {
    let mut words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    !text.contains('"') && words.any(|word| PRELUDE.split_whitespace().any(|it| it == word))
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
