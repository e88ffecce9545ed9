//! The commands that change a project's sources. Each plans the snapshot, the pin in `ironform.toml`
//! and the crate together, so that they are written together.
//!
//! None of them has the project's lock while a tool fetches a schema, which can take minutes. Each
//! takes it afterwards and reads the project again, so that what others did meanwhile is kept.

mod add;
mod chart;
mod fetch;
mod founding;
mod library;
pub(crate) mod module;
mod obtain;
mod prune;
mod record;
mod references;
mod remove;
mod rules;
mod schema_only;
mod snapshot;
mod store;
mod upgrade;
mod widen;

pub(crate) use add::add;
pub(crate) use chart::ChartSupplier;
pub(crate) use founding::{Offer, Selection, found};
pub(crate) use library::add_library;
pub(crate) use obtain::{Addition, Request, Supplier};
pub(crate) use remove::remove;
pub(crate) use rules::{Learning, OnLearning};
pub(crate) use upgrade::{Upgrade, movable, upgrade};
