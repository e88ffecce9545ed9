//! One function, called several times in a stack or a template.

use ironform::arm::{Parameter, Template};
use ironform::prelude::*;
use ironform::terraform::{Address, Block, TerraformData};

fn queue(stack: &mut Stack) -> Expr<String> {
    let size = stack.variable("size", Variable::<Number>::new());
    let double = stack.local("double", size * 2);
    stack.untyped_provider("null", Some("own"), Block::new());
    let queue = stack.add("queue", TerraformData::builder().input(double));
    let old_name = stack.scoped_name("topic");
    stack.moved(Address::of::<TerraformData>(&old_name), &queue);
    stack.output("id", queue.id());
    queue.id()
}

#[test]
fn names_get_their_scopes_and_nothing_else() {
    let mut stack = Stack::new();
    let id = stack.scoped("eu", |stack| stack.scoped("mail", queue));
    stack.scoped("us", queue);
    stack.output("id", id);
    let text = stack.to_hcl().unwrap();
    for expected in [
        r#"variable "eu_mail_size""#,
        "us_double",
        r#"alias = "us_own""#,
        r#"resource "terraform_data" "us_queue""#,
        "input = local.eu_mail_double",
        "from = terraform_data.us_topic",
        r#"output "eu_mail_id""#,
        "output \"id\" {\n  value = terraform_data.eu_mail_queue.id",
    ] {
        assert!(text.contains(expected), "{expected}: {text}");
    }
    assert_eq!(stack.warnings(), []);
}

#[test]
fn names_that_run_together_are_a_duplicate() {
    let mut stack = Stack::new();
    stack.scoped("a", |stack| stack.add("b_c", TerraformData::builder()));
    stack.scoped("a_b", |stack| stack.add("c", TerraformData::builder()));
    let error = stack.to_hcl().unwrap_err();
    assert_eq!(
        crate::summary(error.problems()),
        ["duplicate terraform_data.a_b_c"]
    );
}

#[test]
fn a_template_has_scopes_too() {
    let mut template = Template::new();
    for region in ["eu", "us"] {
        template.scoped(region, |template| {
            let name = template.parameter("name", Parameter::<String>::new());
            template.output("name", name);
        });
    }
    let json: serde_json::Value = serde_json::from_str(&template.to_json().unwrap()).unwrap();
    assert_eq!(
        json["outputs"]["us_name"]["value"],
        "[parameters('us_name')]"
    );
}
