//! Pages that are one file each, and load nothing.
//!
//! The templates escape other people's text. Should one ever fail to, the page's content security policy
//! still runs only the page's own script.

mod class;
mod colours;
mod comparison;
mod compat;
pub(crate) mod feedback;
mod grid;
pub(crate) mod mark_steps;
mod messages;
pub(crate) mod parts;
mod plot;
pub(crate) mod replay;
pub(crate) mod similarity;
pub(crate) mod source;
pub(crate) mod standings;
pub(crate) mod statement;
mod test;

pub use self::class::ClassPage;
pub use self::comparison::comparison_page;
pub use self::compat::asset;
pub use self::feedback::{FeedbackPage, feedback_body};
pub use self::grid::Row;
pub use self::parts::{badge, figure, table};
pub use self::standings::{Placing, Share, standings_page, totals_page};
