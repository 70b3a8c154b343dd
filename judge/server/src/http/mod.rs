//! The server's side of HTTP. The database and the engine block, so handlers call them on other threads.

mod access;
mod api;
mod app;
mod batch;
mod body;
mod callback_hosts;
mod checking;
mod clics;
mod download;
mod error;
mod jobe;
mod judge0;
mod listener;
mod metrics;
mod middleware;
mod pages;
mod protocols;
mod query;
mod quota;
mod rejudging;
mod running;
mod scope;
mod submitting;

pub(crate) use self::app::App;
pub(crate) use self::callback_hosts::CallbackHosts;
pub(crate) use self::judge0::send_callbacks;
pub(crate) use self::listener::Server;
