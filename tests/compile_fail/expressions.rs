use ironform::prelude::*;

ironform::object! {
    pub struct Rule {
        ports: Option<List<String>>,
    }
}

pub fn a_branch_without_a_type(flag: Expr<bool>) {
    let _ = conditional(&flag, Null, Rule::builder()); // error: conditional(!&condition, value, Null)
    let _ = conditional(&flag, None::<&str>, "a"); // error: conditional(!&condition, value, Null)
    let _ = conditional(!&flag, Rule::builder(), Null);
}

pub fn iterators(ports: &[&str]) {
    let _ = Rule::builder().ports(ports.iter().map(|port| format!("{port}")));
    let _ = Rule::builder().ports(ports.iter().copied().rev()); // error: .collect::<Vec<_>>()
    let _ = Rule::builder().ports("80,443".split(',')); // error: .collect::<Vec<_>>()
}

pub fn joining(name: Expr<String>, size: Expr<Number>) {
    let _: Expr<String> = &name + "-x";
    let _: Expr<Number> = &size + 1;
}
