//! Converts formulas to MathML. The crate `pulldown-latex` does the typesetting, between two steps of this module:
//! `simplify` rewrites what that crate does not read, and `filter` keeps only known markup of what it writes.

mod filter;
mod simplify;

use std::convert::Infallible;

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Dimension, DimensionUnit, Event};
use pulldown_latex::{Parser, RenderConfig, Storage};

use crate::limits::{MOST_FORMULA_BYTES, MOST_FORMULA_COMMANDS, Refusal};
use crate::tex::{self, Expander};

/// The typesetter calls itself for each command that is the argument of another. This is enough for a formula with
/// [`MOST_FORMULA_COMMANDS`] of those, even in a build without optimisation.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Gives the `math` element, or the cause of the failure. The `expander` has the macros of the earlier formulas.
pub(crate) fn to_mathml(source: &str, is_display: bool, expander: &mut Expander) -> Result<String, String> {
    let source = simplified(source, expander).map_err(|refusal| refusal.to_string())?;
    let mathml = std::panic::catch_unwind(|| typeset(&source, is_display));
    Ok(filter::known_markup(&mathml.map_err(|_| "it cannot be typeset")??))
}

/// Tells whether the command with this name is a formula by itself, as `\le` is.
pub(crate) fn is_symbol(name: &str) -> bool {
    let source = format!("\\{name}");
    let storage = Storage::new();
    matches!(Vec::from_iter(Parser::new(&source, &storage).take(2))[..], [Ok(Event::Content(_))])
}

fn simplified(source: &str, expander: &mut Expander) -> Result<String, Refusal> {
    let nodes = tex::parse(expander.expand(source, &mut |_| None)?)?;
    let source = simplify::whole(&nodes);
    let is_too_long =
        source.len() > MOST_FORMULA_BYTES || source.matches('\\').count() > MOST_FORMULA_COMMANDS;
    if is_too_long { Err(Refusal::Formula) } else { Ok(source) }
}

fn typeset(source: &str, is_display: bool) -> Result<String, String> {
    let storage = Storage::new();
    let events = Parser::new(source, &storage).collect::<Result<Vec<_>, _>>().map_err(|error| {
        let message = error.to_string();
        message.lines().next().unwrap_or_default().trim_start_matches("parsing error: ").to_owned()
    })?;
    let events = events.into_iter().map(|event| match event {
        // The typesetter would escape its own entity for a space.
        Event::Content(Content::Text("&nbsp;")) => {
            Event::Space { width: Some(Dimension::new(0.3, DimensionUnit::Em)), height: None, depth: None }
        }
        // It escapes text, but not the name of a function.
        Event::Content(Content::Function(name)) if name.contains(['<', '&']) => {
            Event::Content(Content::Text(name))
        }
        other => other,
    });
    let display_mode = if is_display { DisplayMode::Block } else { DisplayMode::Inline };
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    let mut mathml = String::new();
    let written = pulldown_latex::push_mathml(&mut mathml, events.map(Ok::<_, Infallible>), config);
    written.map(|()| mathml).map_err(|error| error.to_string())
}
