//! The functions of a stack, and the structs in which each hands its handles to later ones.
//!
//! ```text
//! fn stack()              let var = variables::add(&mut stack);
//!   fn add()              let vpc = add_vpc(stack);       a run, which calls pieces if it is long
//!     fn add_vpc()        let cidr = stack.variable(…);   a piece; other runs write `var.vpc.cidr`
//! ```

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use heck::ToUpperCamelCase;

use super::aliases::reach;
use super::draft::{Cuts, Draft, Extent, Unit};
use crate::convert::program::{Ending, Files};
use crate::convert::rust::{
    Code, File, Function, Member, Passed, Remark, Statement, Struct, lift, word,
};
use crate::convert::translate::Names;

/// A run, or one of its pieces. A short run is its own only piece.
#[derive(Clone)]
struct Group {
    steps: Range<usize>,
    function: String,
    /// The struct that it returns, the variable for that, and its name in the struct of its run.
    ty: String,
    variable: String,
    field: String,
}

/// Where a function gets a handle from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Supplier {
    Given(usize),
    Run(usize),
    Piece(usize),
}

pub(super) struct Wiring<'d> {
    draft: &'d Draft,
    /// Each with the positions of its pieces.
    runs: Vec<(Group, Range<usize>)>,
    /// Each with the position of its run.
    pieces: Vec<(Group, usize)>,
    /// The piece that sets each handle.
    homes: HashMap<&'d str, usize>,
    /// The variables that each piece uses.
    used: Vec<HashSet<String>>,
}

fn parts(steps: Range<usize>, cuts: &BTreeSet<usize>) -> Vec<Range<usize>> {
    let inside = cuts.range(steps.clone()).filter(|it| **it != steps.start);
    let starts: Vec<usize> = [steps.start].into_iter().chain(inside.copied()).collect();
    let ends = starts.iter().skip(1).chain([&steps.end]);
    starts.iter().zip(ends).map(|(a, b)| *a..*b).collect()
}

fn struct_of(name: Code, fields: Vec<(String, Code)>) -> Code {
    let field = |(name, value): (String, Code)| match &value {
        Code::Local(own) if *own == name => value,
        _ => value.prefixed(&format!("{name}: ")),
    };
    let fields = Code::Group(["{", "}"], fields.into_iter().map(field).collect());
    Code::Row(vec![name, word(" "), fields])
}

impl<'d> Wiring<'d> {
    pub fn new(draft: &'d Draft, cuts: &Cuts) -> Self {
        let (mut runs, mut pieces, mut names) = (Vec::new(), Vec::new(), draft.names.clone());
        // The names of each file's functions and structs.
        let mut items = vec![(draft.names.clone(), Names::new()); draft.units.len()];
        let mut group = |steps: Range<usize>, function: &str, variable: String, field: String| {
            let (functions, types) = &mut items[draft.steps[steps.start].unit];
            let ty = types.variable(&format!("{field} handles"));
            let ty = ty.to_upper_camel_case();
            Group {
                steps,
                function: functions.variable(function),
                ty: match ty.starts_with(char::is_alphabetic) {
                    true => ty,
                    false => format!("N{ty}"),
                },
                variable,
                field,
            }
        };
        let mut all = parts(0..draft.steps.len(), &cuts.runs);
        all.retain(|it| !it.is_empty());
        for steps in all {
            let unit = &draft.units[draft.steps[steps.start].unit];
            let short = if unit.stem == "variables" {
                "var"
            } else {
                &unit.stem
            };
            let variable = names.best(&[short, &format!("{} tf", unit.stem)]);
            let function = match unit.module {
                Some(_) => "add".to_owned(),
                None => format!("add {}", unit.stem),
            };
            runs.push((group(steps, &function, variable, unit.stem.clone()), 0..0));
        }
        for (position, (run, own)) in runs.iter_mut().enumerate() {
            let (start, all) = (pieces.len(), parts(run.steps.clone(), &cuts.pieces));
            let (mut variables, mut fields) = (names.clone(), Names::new());
            for steps in all.iter().filter(|_| all.len() > 1) {
                let field = fields.variable(&draft.steps[steps.start].title);
                let variable = variables.best(&[&field, &format!("{field} handles")]);
                let function = format!("add {field}");
                pieces.push((group(steps.clone(), &function, variable, field), position));
            }
            pieces.extend((all.len() == 1).then(|| (run.clone(), position)));
            *own = start..pieces.len();
        }
        let (mut homes, mut used) = (HashMap::new(), vec![HashSet::new(); pieces.len()]);
        for (position, (piece, _)) in pieces.iter().enumerate() {
            for step in &draft.steps[piece.steps.clone()] {
                homes.extend(step.handle.iter().map(|(name, _)| (&**name, position)));
                (step.statements.iter()).for_each(|it| it.code.locals(&mut used[position]));
            }
        }
        Self {
            draft,
            runs,
            pieces,
            homes,
            used,
        }
    }

    fn unit(&self, group: &Group) -> usize {
        self.draft.steps[group.steps.start].unit
    }

    fn path(&self, unit: usize) -> String {
        let module = self.draft.units[unit].module.iter();
        module.fold(self.draft.home.clone(), |home, it| format!("{home}::{it}"))
    }

    fn ty(&self, group: &Group) -> Code {
        Code::Path(format!("{}::{}", self.path(self.unit(group)), group.ty))
    }

    fn passed(&self, supplier: Supplier) -> Passed {
        let group = match supplier {
            Supplier::Given(position) => return self.draft.given[position].clone(),
            Supplier::Run(position) => &self.runs[position].0,
            Supplier::Piece(position) => &self.pieces[position].0,
        };
        Passed {
            name: group.variable.clone(),
            ty: self.ty(group).prefixed("&"),
            is_reference: true,
        }
    }

    /// Where a function that has the pieces `inside` gets the variable from, if not from itself.
    fn supplier(&self, name: &str, inside: &Range<usize>) -> Option<Supplier> {
        let Some(&home) = self.homes.get(name) else {
            let mut given = self.draft.given.iter();
            return given.position(|it| it.name == name).map(Supplier::Given);
        };
        let run = self.pieces[home].1;
        match self.runs[run].1.contains(&inside.start) {
            _ if inside.contains(&home) => None,
            true => Some(Supplier::Piece(home)),
            false => Some(Supplier::Run(run)),
        }
    }

    fn suppliers(&self, inside: &Range<usize>) -> BTreeSet<Supplier> {
        let used = self.used[inside.clone()].iter().flatten();
        used.filter_map(|it| self.supplier(it, inside)).collect()
    }

    /// The way to a handle from elsewhere: `var.vpc.cidr` for `cidr`.
    fn way(&self, name: &str, inside: &Range<usize>) -> Option<Code> {
        let supplier = self.supplier(name, inside)?;
        let fields = match supplier {
            Supplier::Given(_) => return None,
            Supplier::Run(run) if self.runs[run].1.len() > 1 => {
                format!(".{}.{name}", self.pieces[self.homes[name]].0.field)
            }
            _ => format!(".{name}"),
        };
        Some(Code::Row(vec![
            Code::Local(self.passed(supplier).name),
            word(fields),
        ]))
    }

    /// The handles of a piece that are needed outside the pieces `inside`.
    fn exports(&self, piece: usize, inside: &Range<usize>) -> Vec<&'d (String, Code)> {
        let is_needed = |name: &String| {
            let mut outputs = self.draft.exported.iter().flat_map(|it| &it.1);
            outputs.any(|(_, handle)| handle == name)
                || self.used[inside.end..].iter().any(|it| it.contains(name))
        };
        let steps = self.draft.steps[self.pieces[piece].0.steps.clone()].iter();
        let handles = steps.flat_map(|it| &it.handle);
        handles.filter(|(name, _)| is_needed(name)).collect()
    }

    /// The statements of a piece, the variables that they set, and the heading above them.
    fn statements(&self, piece: usize) -> (Vec<Statement>, Vec<Passed>, Vec<Remark>) {
        let steps = &self.draft.steps[self.pieces[piece].0.steps.clone()];
        let mut statements: Vec<_> = steps.iter().flat_map(|it| it.statements.clone()).collect();
        let first = &mut statements[0].remarks;
        let count = first.iter().rposition(|it| it.stands_apart);
        let mut heading: Vec<Remark> = first.drain(..count.map_or(0, |it| it + 1)).collect();
        (heading.last_mut().into_iter()).for_each(|it| it.stands_apart = false);
        let body = statements.iter_mut().map(|it| &mut it.code).collect();
        let aliases = reach(body, &|name| self.way(name, &(piece..piece + 1)));
        statements.splice(..0, aliases);
        let passed = |(name, ty): &(String, Code)| Passed {
            name: name.clone(),
            ty: ty.clone(),
            is_reference: false,
        };
        let handles = steps.iter().flat_map(|it| &it.handle);
        (statements, handles.map(passed).collect(), heading)
    }

    /// The function of a group that has the pieces `inside`. `fields` are the names, the variables and
    /// the types of what it returns.
    fn function(
        &self,
        group: &Group,
        inside: &Range<usize>,
        statements: Vec<Statement>,
        fields: Vec<(&str, &str, Code)>,
    ) -> Function {
        let mut function = Function::new(&group.function, None, statements, word(""));
        let suppliers = self.suppliers(inside).into_iter().map(|it| self.passed(it));
        function.parameters = vec![("stack".to_owned(), word("&mut Stack"))];
        (function.parameters).extend(suppliers.map(|it| (it.name, it.ty)));
        if !fields.is_empty() {
            let value = |it: &(&str, &str, _)| (it.0.to_owned(), Code::Local(it.1.to_owned()));
            function.result = struct_of(self.ty(group), fields.iter().map(value).collect());
            function.returns = Some(self.ty(group));
            function.declares = Some(Struct {
                name: group.ty.clone(),
                members: (fields.into_iter().map(|it| Member::new(it.0, it.2))).collect(),
            });
        }
        function
    }

    fn piece(&self, position: usize) -> Vec<Function> {
        let (group, inside) = (&self.pieces[position].0, position..position + 1);
        let (statements, own, heading) = self.statements(position);
        let exports = self.exports(position, &inside).into_iter();
        let fields = exports.map(|(name, ty)| (&**name, &**name, ty.clone()));
        let mut function = self.function(group, &inside, statements, fields.collect());
        function.remarks = heading;
        let suppliers = self.suppliers(&inside).into_iter();
        let visible: Vec<_> = suppliers.map(|it| self.passed(it)).chain(own).collect();
        lift(function, &visible)
    }

    /// Calls the function of a group that has the pieces `inside`, from a run's or from the stack's own.
    fn call(&self, group: &Group, inside: &Range<usize>, is_from_run: bool) -> Statement {
        let argument = |supplier: Supplier| {
            let variable = Code::Local(self.passed(supplier).name);
            match (supplier, is_from_run) {
                (Supplier::Given(_), _) | (Supplier::Run(_), true) => variable,
                _ => variable.prefixed("&"),
            }
        };
        let (function, stack) = match (&self.draft.units[self.unit(group)].module, is_from_run) {
            (_, true) => (group.function.clone(), "stack"),
            (None, false) => (group.function.clone(), "&mut stack"),
            (Some(module), false) => (format!("{module}::{}", group.function), "&mut stack"),
        };
        let arguments = self.suppliers(inside).into_iter().map(argument);
        let call = word(function).call([word(stack)].into_iter().chain(arguments).collect());
        Statement {
            name: Some(group.variable.clone()),
            ..Statement::effect(call)
        }
    }

    fn run(&self, (group, inside): &(Group, Range<usize>)) -> Vec<Function> {
        let mut functions = Vec::new();
        if inside.len() > 1 {
            let pieces = || inside.clone().map(|it| (it, &self.pieces[it].0));
            let calls = pieces().map(|(it, piece)| self.call(piece, &(it..it + 1), true));
            let needed = pieces().filter(|(it, _)| !self.exports(*it, inside).is_empty());
            let fields = needed.map(|(_, it)| (&*it.field, &*it.variable, self.ty(it)));
            functions.push(self.function(group, inside, calls.collect(), fields.collect()));
        }
        // They are declared in the order of the original, whichever is called first.
        let mut pieces = Vec::from_iter(inside.clone());
        pieces.sort_by_key(|it| self.draft.steps[self.pieces[*it].0.steps.start].section);
        functions.extend(pieces.into_iter().flat_map(|it| self.piece(it)));
        functions[0].is_public = self.draft.units[self.unit(group)].module.is_some();
        functions
    }

    /// The stack's own function. If `is_alone`, it has the statements of the only piece itself.
    fn stack(&self, is_alone: bool) -> Vec<Function> {
        let draft = self.draft;
        let (mut statements, mut visible) = (draft.preface.clone(), draft.given.clone());
        if is_alone {
            let (mut own, handles, heading) = self.statements(0);
            own[0].remarks.splice(..0, heading);
            statements.extend(own);
            visible.extend(handles);
        } else {
            let runs = self.runs.iter();
            statements.extend(runs.map(|(group, inside)| self.call(group, inside, false)));
        }
        let binding = if statements.is_empty() { "" } else { "mut " };
        statements.insert(
            0,
            Statement::line(&format!("let {binding}stack = Stack::new()")),
        );
        let mut function = Function::new("stack", Some(word("Stack")), statements, word("stack"));
        function.is_public = draft.home != "crate";
        function.parameters = (draft
            .given
            .iter()
            .map(|it| (it.name.clone(), it.ty.clone())))
        .collect();
        if let Some((name, outputs)) = &draft.exported {
            let mut fields = vec![("stack".to_owned(), Code::Local("stack".to_owned()))];
            let mut members = vec![Member::new("stack", word("Stack"))];
            let handles = || draft.steps.iter().flat_map(|it| &it.handle);
            for (field, handle) in outputs {
                let way = self
                    .way(handle, &(usize::MAX..usize::MAX))
                    .filter(|_| !is_alone);
                fields.push((field.clone(), way.unwrap_or(Code::Local(handle.clone()))));
                let ty = handles().find(|it| it.0 == *handle);
                members.extend(ty.map(|it| Member::new(field, it.1.clone())));
            }
            (function.returns, function.result) = (Some(word(name)), struct_of(word(name), fields));
            function.declares = Some(Struct {
                name: name.clone(),
                members,
            });
        }
        lift(function, &visible)
    }

    /// The files, as they are before `rustfmt`, and those of their functions that can be cut.
    pub fn print(&self, ending: &Ending) -> (Files, Vec<Extent>) {
        let (draft, mut extents) = (self.draft, Vec::new());
        let file = |(position, unit): (usize, &Unit)| File {
            path: self.path(position),
            header: unit.header.clone(),
            objects: unit.objects.clone(),
            constants: draft.constants.clone(),
            footer: unit.footer.clone(),
            ..File::default()
        };
        let mut files: Vec<File> = draft.units.iter().enumerate().map(file).collect();
        let host = draft.units.iter().position(|it| it.module.is_none());
        let host = host.unwrap_or_default();
        let is_alone = matches!(&self.pieces[..], [(only, _)] if self.unit(only) == host);
        files[host].modules = draft
            .units
            .iter()
            .flat_map(|it| it.module.clone())
            .collect();
        ending.add_to(&mut files[host]);
        files[host].functions.extend(self.stack(is_alone));
        for run in self.runs.iter().filter(|_| !is_alone) {
            files[self.unit(&run.0)].functions.extend(self.run(run));
        }
        let long_runs = self.runs.iter().filter(|it| it.1.len() > 1).map(|it| &it.0);
        for group in long_runs.chain(self.pieces.iter().map(|it| &it.0)) {
            extents.push(Extent {
                file: self.unit(group),
                name: if is_alone { "stack" } else { &group.function }.to_owned(),
                steps: group.steps.clone(),
            });
        }
        let named = |(position, file): (usize, File)| {
            let path = file.path.replacen("crate", "src", 1).replace("::", "/");
            let name = match (position == host, draft.home == "crate") {
                (true, true) => "/main",
                (true, false) => "/mod",
                (false, _) => "",
            };
            (format!("{}{name}.rs", path.replace("r#", "")), file.print())
        };
        (files.into_iter().enumerate().map(named).collect(), extents)
    }
}
