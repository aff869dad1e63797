//! A preview on loopback. The site is held in memory, so nothing is written and nothing is left.

mod preview;
mod respond;

use std::sync::{Arc, Mutex, PoisonError};

pub use preview::Preview;

use crate::engine::diagnostic::Result;
use crate::engine::project::Project;
use crate::host::http::Server;
use crate::host::watch::FolderWatch;

/// Serves until the process is stopped. `tell` hears of each build that differs from the last.
pub fn serve(
    server: Server,
    mut watch: FolderWatch,
    open: &dyn Fn() -> Result<Arc<Project>>,
    mut tell: impl FnMut(&Preview),
) -> Result<()> {
    let url = server.url.clone();
    let mut last = Arc::new(Preview::build(open(), &url));
    let current = Arc::new(Mutex::new(last.clone()));
    let shared = current.clone();
    let latest = move || shared.lock().unwrap_or_else(PoisonError::into_inner).clone();
    server.start(latest, respond::answer);
    tell(&last);
    loop {
        watch.wait(last.sources())?;
        let next = Arc::new(Preview::build(open(), &url));
        // Silence also ends the loop in which a log inside the project is itself a change.
        if next.id != last.id {
            *current.lock().unwrap_or_else(PoisonError::into_inner) = next.clone();
            tell(&next);
            last = next;
        }
    }
}
