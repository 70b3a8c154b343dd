//! LTI 1.3, by which a course platform such as Canvas or Moodle launches the service and gets its marks.
//!
//! The [`Tool`] verifies launches and signs messages. The [`Sender`] takes rosters and sends marks, on its own thread.

mod address;
mod delivery;
mod exchange;
mod http;
mod jwt;
mod keys;
mod launch;
mod login;
mod messages;
mod person;
mod roles;
mod sender;
mod services;
mod tool;

pub(crate) use self::address::{PublicUrl, check as check_address};
pub(crate) use self::delivery::{Delivery, State};
pub(crate) use self::launch::Launch;
pub(crate) use self::login::{Login, LoginRequest};
pub(crate) use self::messages::{Column, canvas_configuration};
pub(crate) use self::sender::Sender;
pub(crate) use self::tool::Tool;
