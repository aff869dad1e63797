//! The network: fetching a hosted site, and serving a preview on loopback.

mod client;
mod compression;
mod proxy;
mod retry;
mod server;

pub use client::{Website, fetch_each, past_limit};
pub use server::{Answer, HTML, HttpRequest, Server, content_type};
