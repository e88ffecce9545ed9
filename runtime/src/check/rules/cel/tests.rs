//! What no API server can judge: values that are not known yet, and expressions that it would refuse.

use serde_json::json;

use super::{Subject, worker};
use crate::check::rules::parse::Branch;
use crate::tree::{Op, Term};

fn answer(expression: &str, value: &Term) -> Option<bool> {
    worker::evaluate(expression, Subject::new(value, &Branch::default()).0)
}

#[test]
fn only_a_part_that_meets_an_expression_has_no_answer() {
    let later = || Term::from(Op::Missing);
    let value = Term::Object(vec![
        ("port".into(), json!(80).into()),
        ("later".into(), later()),
        ("list".into(), Term::List(vec![json!("a").into(), later()])),
        ("map".into(), Term::Object(vec![("a".into(), later())])),
    ]);
    for (expression, expected) in [
        ("self.port == 81", Some(false)),
        ("self.later == 81", None),
        ("self.later != 81", None),
        ("self.later < 81", None),
        ("has(self.later)", None),
        ("has(self.later.inner)", None),
        ("self.later.inner", None),
        ("self.?later.hasValue()", None),
        ("self.?later.inner.hasValue()", None),
        ("self.?map.a.orValue(1) == 2", None),
        ("self.later == 1 && self.port == 81", Some(false)),
        ("self.later == 1 || self.port == 81", None),
        ("self.later.contains('a')", None),
        ("self.later.all(x, false)", None),
        ("'b' in self.list", None),
        ("!('a' in self.list)", Some(false)),
        ("'a' in self.map", None),
        ("size(self.list) == 1", Some(false)),
        ("size(self.map) == 0", None),
        ("self.list == ['a', 'b']", None),
        ("self.list.exists(x, x == 'b')", None),
        ("self.list.join('') == 'b'", None),
        ("sets.contains(self.list, ['b'])", None),
        ("self.map.all(key, key == 'b')", Some(false)),
    ] {
        assert_eq!(answer(expression, &value), expected, "{expression}");
    }
}

#[test]
fn what_the_library_cannot_do_ends_with_no_answer() {
    let value: Term = json!((0..200).collect::<Vec<_>>()).into();
    for expression in [
        String::new(),
        "self.".to_owned(),
        "1 +".to_owned(),
        "'unclosed".to_owned(),
        "Kind{field: 1} == 1".to_owned(),
        "self.all(i, v, v > 1000)".to_owned(),
        "9223372036854775807 + 1 > 0".to_owned(),
        "1 / 0 == 1".to_owned(),
        "'abc'.substring(2, 1) == ''".to_owned(),
        "self.all(a, self.all(b, self.all(c, self.all(d, true))))".to_owned(),
        format!("{}false{}", "(".repeat(3000), ")".repeat(3000)),
        format!("self{} == 1", ".a".repeat(4000)),
        format!("['ab']{}[0] == ''", ".map(s, s + s)".repeat(40)),
    ] {
        assert_eq!(answer(&expression, &value), None, "{expression}");
    }
    assert_eq!(answer("self[3] == 4", &value), Some(false));
}
