//! The parts of the language that need no provider, so that they can be applied anywhere.

use ironform::prelude::*;
use ironform::raw;
use ironform::terraform::functions::{self as f, jsonencode};
use ironform::terraform::{
    Address, Block, Check, Connection, Import, Module, OutputRef, Provisioner, Removal,
    TerraformData, count, declare, for_each, untyped_resource,
};

ironform::object! {
    struct Team {
        name: String,
        r#type: Option<String>,
        size: Number,
    }
}

fn keeping(value: impl IntoValue<Dynamic>) -> TerraformData {
    TerraformData::builder().input(value).build()
}

fn with_state() -> Stack {
    let mut stack = Stack::new();
    stack.required_version(">= 1.11");
    stack.backend(
        "local",
        Block::new().attribute("path", "../language.tfstate"),
    );
    stack
}

pub fn stack() -> Stack {
    let mut stack = with_state();
    expressions(&mut stack);
    resources(&mut stack);
    stack.add("old_name", keeping("moved"));
    stack.add("forgotten", keeping("forgotten"));
    stack
}

fn expressions(stack: &mut Stack) {
    let team = |name, size| Team::builder().name(name).size(size);
    let teams = Variable::<List<Team>>::new()
        .description("Who is on call, as in ${this}")
        .default([
            team("web", 3).r#type("product"),
            team("db", 1),
            team("${ops}", 3),
        ])
        .nullable(false)
        .validation(|teams| f::length(teams).greater_than(0), "Name a team.");
    let teams = stack.variable("teams", teams);
    let sizes = stack.local(
        "sizes",
        teams.iter().to_map(|team| (team.name(), team.size())),
    );
    let three = sizes.get("web");

    stack.output("types", teams.map(|team| team.r#type()));
    let by_size = teams
        .iter()
        .group_by(|team| (f::tostring(team.size()), team.name()));
    stack.output("by_size", by_size);
    let large = sizes
        .iter()
        .filter(|(_, size)| size.at_least(2))
        .map(|(name, _)| name);
    stack.output("large", large);
    let pairs = teams.map(|a| {
        teams
            .iter()
            .filter(|b| b.size().less_than(a.size()))
            .map(|b| b.name())
    });
    stack.output("smaller", pairs);
    stack.output(
        "arithmetic",
        (&three + 1) * -(&three - 5) % 5 - (&three - (&three - 1)),
    );
    stack.output("logic", !(three.equals(3).or(false).and(three.at_most(2))));
    stack.output("choice", conditional(three.equals(3), "three", Null));
    let document = map! { "size" => &three, "text" => "say \"${hi}\"\n", "team" => team("x", 2) };
    stack.output("json", jsonencode(document));
    stack.output(
        "raw",
        raw!("[for n in range({}) : {{ n = n }}][2].n", &three),
    );
    let exact: Number = "9007199254740993".parse().expect("a number");
    stack.output("exact", f::tostring(exact));

    let secret = stack.variable(
        "secret",
        Variable::<String>::new().default("s3").sensitive(),
    );
    let output = Output::new(template!("{}!", secret))
        .sensitive()
        .precondition(three.greater_than(0), "There is no team.");
    stack.output("secret", output);
}

fn resources(stack: &mut Stack) {
    let first = stack.add("first", keeping("first"));
    let counted = count(2, |index| keeping(template!("n-{}", index)))
        .depends_on(&first)
        .create_before_destroy()
        .replace_triggered_by(first.output())
        .ignore_changes(|this| this.triggers_replace())
        .precondition(first.input().equals("first"), "It is not first.")
        .postcondition(|this| this.output().not_equals(Null), "It has no output.");
    let counted = stack.add("counted", counted);
    stack.output("counted", counted.map(|instance| instance.output()));

    let keyed = for_each(["a", "b"], |key, _| {
        let log = template!("echo \"${{WORD}}\" > {}.log", key);
        declare(keeping(key))
            .ignore_all_changes()
            .connection(|_| Connection::ssh("localhost").user("nobody"))
            .provisioner(|this| {
                let word = this.input().cast::<String>();
                Provisioner::local_exec(log).environment([("WORD", word)])
            })
            .provisioner(|_| Provisioner::local_exec("exit 1").continue_on_failure())
            .provisioner(|_| Provisioner::local_exec("true").on_destroy())
    });
    let keyed = stack.add("keyed", keyed);
    stack.output("keyed", keyed.get("b").output());

    let imported = stack.add(
        "imported",
        for_each([("x", "id-x")], |_, _| TerraformData::builder()),
    );
    stack.import(Import::for_each([("x", "id-x")], |key, id| {
        Import::new(imported.get(key), id)
    }));
    stack.output("imported", imported.get("x").id());

    stack.asset(crate::path("goldens/modules/greeting"), "modules/greeting");
    let greeting = |name| Module::new("./modules/greeting").input("name", name);
    let greetings = stack.add(
        "greeting",
        for_each(["you", "me"], |name, _| greeting(name)),
    );
    let texts = greetings
        .iter()
        .map(|(_, module)| module.output::<String>("text"));
    stack.output("greetings", texts);

    let untyped = untyped_resource("terraform_data", Block::new().attribute("input", [1, 2]));
    let untyped = stack.add("untyped", untyped);
    stack.output("untyped", untyped.attribute("output").at(1));
    stack.check(
        "first",
        Check::new(first.output().equals("first"), "It changed."),
    );
}

/// A later version of the stack: one resource is renamed, and one leaves the state undestroyed.
pub fn next() -> Stack {
    next_with_output().0
}

fn next_with_output() -> (Stack, OutputRef<Map<Number>>) {
    let mut stack = with_state();
    let renamed = stack.add("new_name", keeping("moved"));
    stack.moved(Address::of::<TerraformData>("old_name"), &renamed);
    stack.removed("terraform_data.forgotten", Removal::Forget);
    stack.removed("terraform_data.first", Removal::Destroy);
    let ports = stack.output("ports", [("http", Number::from(80))]);
    (stack, ports)
}

/// Another stack, which reads that one's state.
pub fn reader() -> Stack {
    let (other, ports) = next_with_output();
    let mut stack = Stack::new();
    let ports = stack.remote_state("other", &other).get(&ports);
    stack.output("port", ports.get("http") + 1);
    let state = Block::new()
        .attribute("backend", "local")
        .attribute("config", map! { "path" => "../language.tfstate" });
    let probe = ironform::terraform::untyped_data("terraform_remote_state", state);
    let check = Check::with_data("probe", probe, |probe| {
        Check::new(
            f::can(probe.attribute("outputs").attribute("ports")),
            "It has no ports.",
        )
    });
    stack.check("ports", check);
    stack
}
