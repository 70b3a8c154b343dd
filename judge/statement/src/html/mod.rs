//! Converts Markdown to HTML that runs no script and loads only the problem's own files.

mod elements;
mod references;
mod sample;
#[cfg(test)]
mod tests;
mod writer;

use self::references::Find;
pub use self::references::Target;
pub use self::writer::Flavor;
use self::writer::Writer;
use crate::formula::STACK_BYTES;
use crate::tag::escaped;
use crate::warnings::Converted;

/// Converts `markdown`. `find` gives the address of a file that it names, or `None` if it may not show that.
pub fn to_html(markdown: &str, flavor: Flavor, find: Find) -> Converted {
    let converted = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, || Writer::convert(markdown, flavor, find)).ok()?.join().ok()
    });
    converted.unwrap_or_else(|| Converted {
        text: format!("<pre class=\"source\">{}</pre>", escaped(markdown)),
        warnings: vec!["it is shown as source, since its conversion failed".to_owned()],
    })
}
