use ironform::prelude::*;
use ironform_module_site::{Owner, Pages, Site};

pub fn inputs(stack: &mut Stack) {
    stack.add("a", Site::builder()); // error: name` is not set
    let _ = Site::builder().nmae("a"); // error: no method named
    let _ = Site::builder().name(["a"]); // error: String`
    let _ = Site::builder().name(Null); // error: Null
    let _ = Site::builder().build_("1"); // error: Number`
    let _ = Site::builder().owner(Owner::builder().pager("a")); // error: team` is not set
    let _ = Site::builder().owner(Pages::builder().path("/")); // error: Owner`
    let _ = Site::builder().pages_with(|page| page.pth("/")); // error: no method named
    let _ = Site::builder().url("a"); // error: no method named
}

pub fn outputs(site: &Ref<Site>) {
    let _ = site.banner(); // error: no method named
    let _ = site.settings().ownr(); // error: no method named
    let _ = Site::builder().name(site.name()); // error: String`
    let _ = Site::builder().build_(site.url()); // error: Number`
}
