//! A web ACL whose statement is nested as deep as the provider allows. Usage: web-acl OUT

use ironform::prelude::*;
use three::{Provider, wafv2_web_acl::Wafv2WebAcl};

macro_rules! visibility {
    () => {
        |v| {
            v.cloudwatch_metrics_enabled(false)
                .metric_name("main")
                .sampled_requests_enabled(false)
        }
    };
}

/// Wraps a statement in `not`. Each level has a type of its own, so this cannot be a function.
macro_rules! not {
    ($inner:expr) => {
        |s| s.not_statement_with(|n| n.statement_with($inner))
    };
}

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_default());
    let acl = Wafv2WebAcl::builder()
        .name("main")
        .scope("REGIONAL")
        .default_action_with(|a| a.allow(Empty))
        .visibility_config_with(visibility!())
        .rule_with(|r| {
            r.name("deep")
                .priority(1)
                .action_with(|a| a.block(Empty))
                .visibility_config_with(visibility!())
                .statement_with(not!(not!(not!(|s| {
                    s.sqli_match_statement_with(|m| {
                        m.text_transformation_with(|t| t.priority(0).r#type("NONE"))
                            .field_to_match_with(|f| {
                                f.json_body_with(|j| {
                                    j.match_scope("ALL").match_pattern_with(|p| p.all(Empty))
                                })
                            })
                    })
                }))))
        })
        .build();
    assert_eq!(acl.clone(), acl);
    assert!(format!("{acl:?}").contains("match_pattern"));

    let mut stack = Stack::new();
    stack.provider(Provider::builder().region("eu-west-1"));
    stack.add("main", acl);
    stack.write_hcl(out.join("hcl"))?;
    stack.write_json(out.join("json"))
}
