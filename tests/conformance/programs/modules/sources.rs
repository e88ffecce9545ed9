//! Calls a local module, one from a repository and one from a registry.

use ironform::prelude::*;
use ironform::terraform::{count, declare, for_each};
use ironform_module_listed::Listed;
use ironform_module_pets::Pets;
use ironform_module_site::{Pages, Site};
use pets_random::Provider;

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let plain = stack.add("plain", Site::builder().name("plain"));
    let full = Site::builder()
        .name("full")
        .banner(Null)
        .tier(Null)
        .build_(7)
        .extra(["a", "${b}"])
        .connection("acme")
        .r#type(plain.url())
        .token("s3cret")
        .owner_with(|owner| owner.team("shop"))
        .pages_with(|page| page.path("/"))
        .pages_with(|page| {
            let page = page.path("/api").r#type(Pages::TYPE_JSON).headers([("a", "b")]);
            page.cache_with(|cache| cache.seconds(5))
        });
    let full = stack.add("full", full);
    stack.output("defaults", plain.settings());
    stack.output("given", full.settings());
    stack.output("pages", full.pages());
    stack.output("seconds", full.seconds().get("/") + full.seconds().get("/api"));
    stack.output("token", Output::new(full.token()).sensitive());

    // Both branches get every key, and a null among those must still give the default.
    let is_on = stack.variable("is_on", Variable::<bool>::new().default(false));
    let on = Pages::builder().path("/on").r#type("json").cache_with(|it| it.seconds(1));
    let page = conditional(is_on, on.build(), Pages::builder().path("/off"));
    let chosen = stack.add("chosen", Site::builder().name("chosen").pages([page]));
    stack.output("chosen", chosen.pages());

    let counted = count(2, |index| Site::builder().name(template!("site-{}", index)));
    let counted = stack.add("counted", counted);
    stack.output("counted", counted.map(|site| site.name().at(1)));
    let keyed = stack.add("keyed", for_each(["a", "b"], |name, _| Site::builder().name(name)));
    stack.output("keyed", keyed.get("b").url());

    stack.provider(Provider::builder());
    let [a, b] = ["a", "b"].map(|alias| stack.provider_alias(alias, Provider::builder()));
    let pets = declare(Pets::builder()).provider(&a).provider_as("dice.far", &b);
    let pets = stack.add("pets", pets.depends_on(&full));
    let listed = declare(Listed::builder().words(3)).provider_as("dice.far", &a);
    let listed = stack.add("listed", listed);
    let lengths: [Expr<Number>; 2] = [pets.near().length(), listed.near().length()];
    stack.output("lengths", lengths);

    let out = std::path::PathBuf::from(std::env::args().nth(1).expect("a folder"));
    stack.write_hcl(out.join("hcl"))?;
    stack.write_json(out.join("json/further/down"))
}
