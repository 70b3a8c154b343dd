//! Expands macros and conditionals, and includes files. Macros have no scope: each holds until it is defined anew.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::pending::{Pending, word};
use super::tokens::{Token, tokens};
use crate::limits::{MOST_EXPANDED, MOST_INCLUDES, MOST_SOURCE_BYTES, Refusal};
use crate::warnings::{Warnings, quoted};

/// The commands that can be put in terms of others, or that only affect the layout on paper.
static PRELUDE: LazyLock<Macros> = LazyLock::new(|| {
    let mut expander = Expander::default();
    expander.expand(include_str!("prelude.tex"), &mut |_| None).expect("the prelude is within the limits");
    expander.macros
});

/// An environment has the keys `begin NAME` and `end NAME`, which no command can have.
type Macros = HashMap<Arc<str>, Arc<Macro>>;
/// It gives the text of a file that the statement names, if the statement may read that.
type Read<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

#[derive(Default)]
struct Macro {
    parameters: usize,
    /// If this is set, the first argument is optional.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
}

/// It keeps one statement's macros, and counts its work against the limits.
#[derive(Default)]
pub(crate) struct Expander {
    prelude: Option<&'static Macros>,
    macros: Macros,
    pending: Pending,
    source_bytes: usize,
    expanded: usize,
    includes: usize,
    pub(crate) warnings: Warnings,
}

impl Expander {
    pub(crate) fn new() -> Self {
        Self { prelude: Some(&PRELUDE), ..Self::default() }
    }

    pub(crate) fn expand(&mut self, source: &str, read: Read) -> Result<Vec<Token>, Refusal> {
        self.pending = Pending::default();
        self.count_source(source)?;
        self.pending.put_first(tokens(source));
        let mut output = Vec::new();
        while let Some(token) = self.pending.next() {
            let found = match &token {
                Token::Command(name) => self.find(name),
                Token::Begin(name) => self.find(&format!("begin {name}")),
                Token::End(name) => self.find(&format!("end {name}")),
                _ => None,
            };
            match (found, token) {
                (Some(found), _) => self.call(&found)?,
                (None, Token::Command(name) | Token::Saved(name)) => {
                    self.primitive(name, read, &mut output)?
                }
                (None, other) => output.push(other),
            }
        }
        Ok(output)
    }

    fn find(&self, name: &str) -> Option<Arc<Macro>> {
        self.macros.get(name).or_else(|| self.prelude?.get(name)).cloned()
    }

    fn count_source(&mut self, source: &str) -> Result<(), Refusal> {
        self.source_bytes += source.len();
        if self.source_bytes > MOST_SOURCE_BYTES { Err(Refusal::Size) } else { Ok(()) }
    }

    fn call(&mut self, called: &Macro) -> Result<(), Refusal> {
        let mut arguments = Vec::new();
        if called.parameters > 0 && called.body.is_empty() {
            // A command that is ignored may have a starred form, such as `\vspace*`.
            self.pending.skip('*');
        }
        let given = called.default.as_ref().and_then(|_| self.pending.optional());
        while arguments.len() + usize::from(called.default.is_some()) < called.parameters {
            arguments.push(self.pending.argument());
        }
        let arguments =
            Vec::from_iter(given.as_ref().or(called.default.as_ref()).into_iter().chain(&arguments));
        let mut expansion = Vec::new();
        for token in &called.body {
            let tokens = match token {
                Token::Parameter(index) => arguments.get(*index).map_or(&[][..], |argument| argument),
                other => std::slice::from_ref(other),
            };
            self.expanded += tokens.iter().map(Token::size).sum::<usize>().max(1);
            if self.expanded > MOST_EXPANDED {
                return Err(Refusal::Expansion);
            }
            expansion.extend_from_slice(tokens);
        }
        self.pending.put_first(expansion);
        Ok(())
    }

    /// Obeys a command that defines, decides or includes. Any other goes to the `output`.
    fn primitive(&mut self, name: Arc<str>, read: Read, output: &mut Vec<Token>) -> Result<(), Refusal> {
        match &*name {
            "newcommand" | "renewcommand" | "providecommand" => self.new_command(&*name != "providecommand"),
            "newenvironment" | "renewenvironment" => self.new_environment(),
            "def" | "gdef" | "edef" | "xdef" => self.def(),
            "let" => self.copy_command(),
            "input" | "include" => {
                let file = self.pending.word();
                let text = self.include(&file, read)?;
                self.pending.put_first(tokens(text.trim_end()));
            }
            "verbatiminput" | "lstinputlisting" | "VerbatimInput" => {
                self.pending.optional();
                let file = self.pending.word();
                output.push(Token::Verbatim(self.include(&file, read)?.into()));
            }
            "iftrue" | "fi" => {}
            "ifdefined" => {
                if self.pending.command().is_none_or(|name| self.find(&name).is_none()) {
                    self.skip_branch();
                }
            }
            "iffalse" | "else" => self.skip_branch(),
            _ if is_conditional(&name) => {
                self.warnings
                    .add(format!("the condition {} is taken as false", quoted(&format!("\\{name}"))));
                self.skip_branch();
            }
            _ => output.push(Token::Command(name)),
        }
        Ok(())
    }

    fn include(&mut self, file: &str, read: Read) -> Result<String, Refusal> {
        self.includes += 1;
        if self.includes > MOST_INCLUDES {
            return Err(Refusal::Includes);
        }
        let text = read(file).unwrap_or_else(|| {
            self.warnings.add(format!("{} is left out: it is no file of the statement", quoted(file)));
            String::new()
        });
        self.count_source(&text).map(|()| text)
    }

    /// Reads `[PARAMETERS][DEFAULT]{BODY}`.
    fn definition(&mut self) -> Macro {
        let parameters = self.pending.optional().and_then(|count| word(&count).parse().ok()).unwrap_or(0);
        let default = self.pending.optional();
        Macro { parameters: usize::min(parameters, 9), default, body: self.pending.argument() }
    }

    fn new_command(&mut self, replaces: bool) {
        self.pending.skip('*');
        let name = self.pending.command();
        let definition = self.definition();
        if let Some(name) = name.filter(|name| replaces || self.find(name).is_none()) {
            self.macros.insert(name, definition.into());
        }
    }

    fn new_environment(&mut self) {
        self.pending.skip('*');
        let name = self.pending.word();
        let mut begin = self.definition();
        let mut end = Macro { body: self.pending.argument(), ..Macro::default() };
        begin.body.insert(0, Token::Open);
        end.body.push(Token::Close);
        self.macros.insert(format!("begin {name}").into(), begin.into());
        self.macros.insert(format!("end {name}").into(), end.into());
    }

    fn def(&mut self) {
        let Some(name) = self.pending.command() else { return };
        let mut parameters = 0;
        while self.pending.peek().is_some_and(|next| *next != Token::Open) {
            parameters += usize::from(matches!(self.pending.next(), Some(Token::Parameter(_))));
        }
        let body = self.pending.argument();
        self.macros.insert(name, Macro { parameters: parameters.min(9), default: None, body }.into());
    }

    fn copy_command(&mut self) {
        let Some(name) = self.pending.command() else { return };
        self.pending.skip('=');
        let Some(original) = self.pending.command() else { return };
        let found = self.find(&original);
        let saved = || Macro { body: vec![Token::Saved(original)], ..Macro::default() }.into();
        self.macros.insert(name, found.unwrap_or_else(saved));
    }

    /// Skips to the `\else` or the `\fi` of the conditional that is open.
    fn skip_branch(&mut self) {
        let mut depth = 0;
        while let Some(token) = self.pending.next() {
            let Token::Command(name) = token else { continue };
            match &*name {
                "else" | "fi" if depth == 0 => return,
                "fi" => depth -= 1,
                other => depth += usize::from(is_conditional(other)),
            }
        }
    }
}

fn is_conditional(name: &str) -> bool {
    name.starts_with("if") && !["iff", "ifthenelse"].contains(&name)
}
