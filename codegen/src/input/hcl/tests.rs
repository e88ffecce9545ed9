//! Spellings that OpenTofu reads, each beside a plainer one that means the same to it.

use super::tree::{At, Kind, Node};
use super::{native, parse_expression};

/// The tree without its places.
fn shape(mut node: Node) -> String {
    fn erase(node: &mut Node) {
        node.at = At::default();
        node.children_mut().into_iter().for_each(erase);
    }
    erase(&mut node);
    format!("{node:?}")
}

#[test]
fn unusual_spellings_mean_what_the_plain_ones_do() {
    for (unusual, plain) in [
        ("<<EOT\nEOT", r#""""#),
        ("<<-EOT\n  EOT", r#""""#),
        ("<<EOT\n\nEOT  ", r#""\n""#),
        (
            "<<-END\n  END IF;\n  ENDING\n  END",
            r#""END IF;\nENDING\n""#,
        ),
        ("<<A-1\n${x}A-1\n\tA-1", r#""${x}A-1\n""#),
        ("<<A\n${<<A\nin\nA\n}\\n\nA", r#""in\n\\n\n""#),
        ("[<<A\nA\n, <<A\nb\nA\n]", r#"["", "b\n"]"#),
        ("\"${\n  x # why\n} \\U0001F600\"", "\"${x} 😀\""),
        (r#""$$${a} $$ %%{b}""#, r#""${"$"}${"$"}{a} $$ ${"%"}{b}""#),
        ("{ a = 1, b = 2, \"a\" = 3 }", "{ b = 2, a = 3 }"),
        ("{ 1.0 = 1, 1 = 2 }", r#"{ "1" = 2 }"#),
        (
            "{ null = 1, true : 2, if = 3, for = 4 }",
            r#"{ "null" = 1, "true" = 2, "if" = 3, "for" = 4 }"#,
        ),
        (
            "{\nfor k, v in x :\nk\n=>\nv\n* 2\n...\nif v\n> 1\n}",
            "{ for k, v in x : k => v * 2... if v > 1 }",
        ),
        (
            "{\n  a = 1 # one\n  b = (2\n  - 1),\n\n}",
            "{ a = 1, b = 2 - 1 }",
        ),
        ("[for/**/x in(y):x if(z)]", "[for x in y : x if z]"),
        (
            "[format, forx, nullable, true_]",
            "[(format), (forx), (nullable), (true_)]",
        ),
        ("(a\n  . b\n  [ 0 ] [ * ] . c)", "a.b[0][*].c"),
        ("a.*.b.0[1]", "(a[*].b[0])[1]"),
        (
            "provider :: p :: f (1, [2]... )",
            "provider::p::f(1, [2]...)",
        ),
        ("1 - 2 - 3 * -4 % 5", "(1 - 2) - ((3 * (-4)) % 5)"),
        ("!a == b || c && d < 1", "((!a) == b) || (c && (d < 1))"),
        ("a ? b ? 1 : 2 : c ? 3 : 4", "a ? (b ? 1 : 2) : (c ? 3 : 4)"),
        ("[007, 1.e2, 1E+2, 25e-1]", "[7, 100, 100, 2.5]"),
    ] {
        let body = native::body(&format!("a = {unusual}\nb = 1"), 0).expect(unusual);
        let plain = parse_expression(plain, At::default()).expect(plain);
        assert_eq!(body.items.len(), 2, "{unusual}");
        assert_eq!(
            shape(body.get("a").unwrap().clone()),
            shape(plain),
            "{unusual}"
        );
    }
}

#[test]
fn a_replaced_value_stays_if_it_refers_to_something() {
    let node = parse_expression("{ a = b.c, a = 1, (a) = 2 }", At::default()).unwrap();
    assert!(matches!(&node.kind, Kind::Object(entries) if entries.len() == 3));
}

#[test]
fn what_is_not_hcl_is_refused_where_it_goes_wrong() {
    for (text, offset, message) in [
        ("a = <<EOT\nEOT x\n", 4, "no line has only `EOT`"),
        ("a = \"b\nc\"", 4, "does not end on its line"),
        ("a = \"\\d\"", 5, "no escape"),
        ("a = \"%{if b}\"", 4, "no `endif`"),
        ("a = \"%{endfor}\"", 7, "`endfor` cannot be here"),
        ("a = 1 +\n2", 7, "expected an expression"),
        ("a = { b = 1 c = 2 }", 12, "expected `}`"),
        ("a = 1\na = 2", 6, "set twice"),
        ("a = 1 /* b", 6, "has no `*/`"),
        ("a {\n", 4, "the text ends here"),
    ] {
        let fault = native::body(text, 0).expect_err(text);
        assert_eq!(fault.at.offset, offset, "{text}");
        assert!(format!("{fault:?}").contains(message), "{fault:?}");
    }
}

#[test]
fn a_type_keeps_its_text_and_a_comment_its_place() {
    let text = "# Kept.\nvariable a {\n  type = list( # one\n any) /* two */ # three \n}\n";
    let file = native::file(text, 0).unwrap();
    let ty = file.blocks[0].body.attributes().next().unwrap();
    assert_eq!(ty.source, "list( # one\n any)");
    let subject =
        |it: &super::Comment| format!("{}: {}", &text[it.subject.offset..][..4], it.lines[0]);
    let expected = ["vari: Kept.", "type: one", "any): two", "any): three"];
    assert_eq!(Vec::from_iter(file.comments.iter().map(subject)), expected);
}
