//! Receives problems from the Competitive Companion browser extension.

pub mod http;
mod server;
mod task;

pub use server::{Delivery, listen};
pub use task::CompanionTask;
