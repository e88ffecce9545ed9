//! The `ironform` command and the library, used as a user would in a scratch folder.

mod bad_input;
mod by_use;
mod cel;
mod charts;
mod configuration;
mod convert;
mod diff;
mod estate;
mod injection;
#[cfg(target_os = "linux")]
mod latest;
mod libraries;
mod limits;
#[cfg(target_os = "linux")]
mod locking;
mod modules;
mod mutation;
mod projects;
mod receipts;
mod remove;
#[cfg(unix)]
mod rules;
mod scratch;
mod search;
mod snapshots;
mod untraced;
mod upgrades;
mod widening;
mod workspaces;
mod writing;
