//! Holds Ctrl-C back, so that a command stops before it writes or else writes everything.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::error::{Error, Result};

/// The last is that of a terminal that is closed.
#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From here on the first signal is only noted. A second one ends the process.
    pub fn hold() -> Result<Self> {
        Self::register(true)
    }

    /// From here on signals are only noted. Ending this process would cut off a tool that is saving
    /// its state.
    pub fn hold_every() -> Result<Self> {
        Self::register(false)
    }

    fn register(second_ends: bool) -> Result<Self> {
        let noted = Arc::new(AtomicBool::new(false));
        let ends = if second_ends {
            Arc::clone(&noted)
        } else {
            Arc::default()
        };
        for &signal in SIGNALS {
            flag::register_conditional_default(signal, Arc::clone(&ends))
                .and_then(|_| flag::register(signal, Arc::clone(&noted)))
                .map_err(|cause| Error::new(format!("cannot watch for signals: {cause}")))?;
        }
        Ok(Self(noted))
    }

    /// It is set once a signal has come.
    pub fn flag(&self) -> &AtomicBool {
        &self.0
    }

    /// The result of work that wrote nothing, unless a signal came during it.
    pub fn check<T>(&self, result: Result<T>) -> Result<T> {
        if self.0.load(Ordering::SeqCst) {
            return Err(Error::new("interrupted; nothing was changed"));
        }
        result
    }
}
