//! How a function names the handles that it gets from others.

use std::collections::{BTreeMap, HashMap};

use crate::convert::rust::{Code, Statement};

/// The way to a handle from a parameter, such as `var.vpc.cidr`. It is `None` for any other variable.
pub(super) type Way<'a> = &'a dyn Fn(&str) -> Option<Code>;

/// Gives the code of one function the way to each handle from elsewhere. One that is passed on just
/// once stands where it is used, and the others get these `let`s.
pub(super) fn reach(mut body: Vec<&mut Code>, way: Way<'_>) -> Vec<Statement> {
    let mut uses = HashMap::new();
    body.iter_mut().for_each(|it| count(it, &mut uses));
    let frequent = uses.into_iter().filter(|(_, count)| *count > 1);
    let aliases: BTreeMap<String, Code> = frequent
        .filter_map(|(name, _)| way(&name).map(|it| (name, it)))
        .collect();
    body.into_iter().for_each(|it| replace(it, &aliases, way));
    let alias = |(name, way): (String, Code)| Statement {
        name: Some(name),
        has_effect: false,
        ..Statement::effect(way.prefixed("&"))
    };
    aliases.into_iter().map(alias).collect()
}

fn count(code: &mut Code, uses: &mut HashMap<String, usize>) {
    // `rustfmt` gives each field before a method a line, so a `let` is shorter even for one use.
    let own = match &*code {
        Code::Apart(_) => return,
        Code::Chain(head, _) => &**head,
        other => other,
    };
    if let Code::Local(name) = own {
        *uses.entry(name.clone()).or_default() += 1;
    }
    (code.children_mut().into_iter()).for_each(|it| count(it, uses));
}

fn replace(code: &mut Code, aliases: &BTreeMap<String, Code>, way: Way<'_>) {
    match code {
        Code::Local(name) if aliases.contains_key(name) => {}
        Code::Local(name) => *code = way(name).unwrap_or(Code::Local(name.clone())),
        // An alias is a reference already.
        Code::Row(parts)
            if matches!(&parts[..], [Code::Word(sign), Code::Local(name)]
                if sign == "&" && aliases.contains_key(name)) =>
        {
            *code = parts.remove(1);
        }
        Code::Apart(apart) => {
            let lets = apart.statements.iter_mut().map(|it| &mut it.code);
            let own = reach(lets.chain([&mut apart.result]).collect(), way);
            apart.statements.splice(..0, own);
        }
        _ => (code.children_mut().into_iter()).for_each(|it| replace(it, aliases, way)),
    }
}
