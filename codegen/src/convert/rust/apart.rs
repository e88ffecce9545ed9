//! Code that is too long for its place, and becomes a function of its own.

use std::collections::HashSet;

use super::{Code, Function, Link, Remark, Statement, word};

/// `rustfmt` keeps a chain or a list of arguments on one line up to this width.
const ONE_LINE: usize = 60;
/// In estimated lines, which leaves room for empty ones and for a wrong estimate.
const LONGEST_PART: usize = 90;

/// A function that still stands where it will be called. Its parameters depend on where that is.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::convert) struct Apart {
    pub name: String,
    /// The parameters of the closures around it.
    pub scope: Vec<Passed>,
    pub returns: Code,
    pub statements: Vec<Statement>,
    pub result: Code,
}

/// A variable that such a function may need.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::convert) struct Passed {
    pub name: String,
    pub ty: Code,
    /// Otherwise the caller may still need it, and passes a clone.
    pub is_reference: bool,
}

/// Gives `function`, and after it those that were [apart](Apart) in it, which it now calls.
pub(in crate::convert) fn lift(mut function: Function, visible: &[Passed]) -> Vec<Function> {
    let mut lifted = Vec::new();
    (function.body_mut()).for_each(|code| lift_from(code, visible, &mut lifted));
    lifted.insert(0, function);
    lifted
}

fn lift_from(code: &mut Code, visible: &[Passed], lifted: &mut Vec<Function>) {
    let Code::Apart(apart) = &*code else {
        let children = code.children_mut().into_iter();
        return children.for_each(|child| lift_from(child, visible, lifted));
    };
    let mut used = HashSet::new();
    code.locals(&mut used);
    let needed = visible.iter().chain(&apart.scope);
    let needed: Vec<&Passed> = needed.filter(|it| used.contains(&it.name)).collect();
    let argument = |it: &&Passed| match (Code::Local(it.name.clone()), it.is_reference) {
        (variable, true) => variable,
        (variable, false) => variable.method("clone", Vec::new()),
    };
    let call = Code::Local(apart.name.clone()).call(needed.iter().map(argument).collect());
    // Two functions may each have a copy of the `let` that it is in.
    if !lifted.iter().any(|it| it.name == apart.name) {
        let (returns, result) = (Some(apart.returns.clone()), apart.result.clone());
        let mut function = Function::new(&apart.name, returns, apart.statements.clone(), result);
        function.parameters = (needed.iter().map(|it| (it.name.clone(), it.ty.clone()))).collect();
        for function in lift(function, visible) {
            if !lifted.iter().any(|it| it.name == function.name) {
                lifted.push(function);
            }
        }
    }
    *code = call;
}

/// The statements of `groups`, which need no variable but `parameter`. If they are many, it gives
/// calls of functions that have them instead, and those functions.
pub(in crate::convert) fn in_parts(
    groups: Vec<Vec<Statement>>,
    (parameter, ty): (&str, Code),
    can_fail: bool,
    mut name: impl FnMut() -> String,
) -> (Vec<Statement>, Vec<Function>) {
    let (mut parts, mut lines) = (vec![Vec::new()], 0);
    for group in groups {
        let size = |it: &Statement| it.code.size().after(Size::of_remarks(&it.remarks));
        let own: usize = group.iter().map(|it| size(it).breaks + 1).sum();
        if lines > 0 && lines + own > LONGEST_PART {
            lines = 0;
            parts.push(Vec::new());
        }
        lines += own;
        parts
            .last_mut()
            .into_iter()
            .for_each(|it| it.extend(group.clone()));
    }
    if parts.len() == 1 {
        return (parts.remove(0), Vec::new());
    }
    let is_lent = matches!(&ty, Code::Word(it) if it.starts_with("&mut"));
    let (returns, result, end) = match can_fail {
        true => (Some(word("ironform::Result<()>")), "Ok(())", "?"),
        false => (None, "", ""),
    };
    let part = |statements| {
        let mut function = Function::new(&name(), returns.clone(), statements, word(result));
        function.parameters = vec![(parameter.to_owned(), ty.clone())];
        let sign = if is_lent { "&mut " } else { "" };
        let call = format!("{}({sign}{parameter}){end}", function.name);
        (Statement::line(&call), function)
    };
    parts.into_iter().map(part).unzip()
}

/// About how much room `rustfmt` gives some code.
#[derive(Clone, Copy, Default)]
struct Size {
    /// If it were all on one line.
    width: usize,
    /// The line breaks inside it.
    breaks: usize,
}

impl Size {
    fn after(self, other: Self) -> Self {
        Self {
            width: self.width + other.width,
            breaks: self.breaks + other.breaks,
        }
    }

    fn of(width: usize, breaks: usize) -> Self {
        Self { width, breaks }
    }

    fn of_remarks(remarks: &[Remark]) -> Self {
        Self::of(0, remarks.iter().map(|it| it.lines.len()).sum())
    }

    /// With these further breaks, unless it fits on one line.
    fn broken(self, breaks: usize) -> Self {
        let fits = self.breaks == 0 && self.width <= ONE_LINE;
        self.after(Self::of(0, if fits { 0 } else { breaks }))
    }

    fn of_items(items: &[Code]) -> Self {
        let all = (items.iter().map(Code::size)).fold(Self::of(2 * items.len(), 0), Self::after);
        match items {
            [Code::Word(_) | Code::Closure(..) | Code::Group(..)] => all,
            _ => all.broken(items.len() + 1),
        }
    }
}

impl Link {
    fn size(&self) -> Size {
        let name = Size::of(self.name.len() + 1, 0).after(Size::of_remarks(&self.remarks));
        let name = self.ty.iter().map(Code::size).fold(name, Size::after);
        name.after(Size::of_items(&self.arguments))
    }

    /// About how many lines it takes in a long chain.
    pub fn lines(&self) -> usize {
        self.size().breaks + 1
    }
}

impl Code {
    fn size(&self) -> Size {
        match self {
            Code::Word(text) | Code::Local(text) => {
                Size::of(text.len(), text.matches('\n').count())
            }
            Code::Path(path) => Size::of(path.rsplit("::").next().map_or(0, str::len), 0),
            Code::Row(parts) | Code::Operation(parts) => {
                (parts.iter().map(Self::size)).fold(Size::default(), Size::after)
            }
            Code::Group(_, items) => Size::of_items(items),
            Code::Chain(head, links) => {
                (links.iter().map(Link::size).fold(head.size(), Size::after)).broken(links.len())
            }
            Code::Closure(parameters, lets, result) => {
                let lets = lets.iter().map(|it| it.code.size().after(Size::of(0, 2)));
                let start = result.size().after(Size::of(parameters.len() + 3, 0));
                lets.fold(start, Size::after).broken(2)
            }
            Code::Remarked(remarks, code) => code.size().after(Size::of_remarks(remarks)),
            Code::Apart(apart) => Size::of(apart.name.len() + ONE_LINE / 2, 0),
        }
    }

    /// About how many lines it takes.
    pub fn lines(&self) -> usize {
        self.size().breaks + 1
    }
}
