//! Decides what the links and the pictures of a statement lead to. A page loads nothing from elsewhere.

use crate::tag::escaped;
use crate::warnings::{Warnings, quoted};

const SAFE_LINKS: [&str; 4] = ["https://", "http://", "mailto:", "#"];

/// The address of one of the problem's files.
pub enum Target {
    /// A browser can show it in a page.
    Picture(String),
    /// It can only be saved, under the name that follows the address.
    Download(String, String),
}

/// It gives the file that a statement means by this name, if the statement may show that.
pub(super) type Find<'a> = &'a mut (dyn FnMut(&str) -> Option<Target> + Send);

/// Gives the start tag of a link, unless the link would run a script or lead nowhere.
pub(super) fn link(address: &str, find: Find) -> Option<String> {
    if SAFE_LINKS.iter().any(|start| address.starts_with(start)) {
        return Some(format!("<a href=\"{}\">", escaped(address)));
    }
    Some(match find(address)? {
        Target::Picture(address) => download(&address, ""),
        Target::Download(address, name) => download(&address, &name),
    })
}

fn download(address: &str, name: &str) -> String {
    format!("<a href=\"{}\" download=\"{}\">", escaped(address), escaped(name))
}

pub(super) struct Picture<'a> {
    pub(super) name: &'a str,
    /// A width such as `300` or `40%`, after which `right` makes the picture float. Any other text is ignored.
    pub(super) layout: &'a str,
    pub(super) description: &'a str,
    /// The description as HTML.
    pub(super) caption: &'a str,
}

impl Picture<'_> {
    pub(super) fn html(&self, find: Find, warnings: &mut Warnings) -> String {
        let Self { name, caption, .. } = self;
        let caption_or_name = || if caption.is_empty() { escaped(name) } else { caption.to_string() };
        match find(name) {
            Some(Target::Picture(address)) => self.shown(&address),
            Some(Target::Download(address, file)) => {
                warnings.add(format!(
                    "the picture {} is only a link: a page needs it as PNG, JPEG or SVG",
                    quoted(name)
                ));
                format!("[picture: {}{}</a>] {caption}", download(&address, &file), escaped(&file))
            }
            None => {
                warnings
                    .add(format!("the picture {} is left out: it is no file of the statement", quoted(name)));
                format!("[picture: {}]", caption_or_name())
            }
        }
    }

    fn shown(&self, address: &str) -> String {
        let start = format!("<img src=\"{}\" alt=\"{}\"", escaped(address), escaped(self.description));
        if let Some(share) = self.layout.strip_suffix("% right").and_then(|share| share.parse::<u32>().ok()) {
            // The style sheet has these few widths, since the pages allow no inline style.
            let tenths = (share.clamp(20, 50) + 5) / 10;
            return format!(
                "<span class=\"illustration tenths-{tenths}\">{start}><small>{}</small></span>",
                self.caption
            );
        }
        let width = self.layout.trim_end_matches("px");
        let is_width = width.strip_suffix('%').unwrap_or(width).parse::<u16>().is_ok();
        if is_width { format!("{start} width=\"{width}\">") } else { start + ">" }
    }
}
