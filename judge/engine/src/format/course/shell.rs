//! Finds the commands in a teacher's shell line, without running it.

use std::ops::Range;

/// After one of these words, the next word is a command again.
const OPENERS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "{", "!"];
/// These commands run the one that follows their own options.
const WRAPPERS: [&str; 8] = ["sudo", "env", "time", "timeout", "exec", "nice", "stdbuf", "valgrind"];
/// The shell does these itself, so no program need be installed for them.
const BUILT_IN: &str = "cd pushd popd pwd echo printf read test true false : [ [[ exit return set unset export local \
    declare let eval exec source . alias type command trap wait kill ulimit umask shopt time sudo }";

/// One simple command of a line.
#[derive(Debug)]
pub(super) struct Command {
    /// Its bytes in the line, without a word such as `then` before it.
    pub(super) place: Range<usize>,
    /// All of its words, without their quotes.
    pub(super) words: Vec<String>,
    /// Whether the line may well work without it, because a condition or `||` comes before it.
    pub(super) is_optional: bool,
}

impl Command {
    /// Its words from the program on, which follows any variables and any command such as `timeout 5`.
    pub(super) fn call(&self) -> &[String] {
        let is_before =
            |word: &&String| WRAPPERS.contains(&word.as_str()) || regex!(r"^(?:-|\d|\w+=)").is_match(word);
        &self.words[self.words.iter().take_while(is_before).count()..]
    }

    pub(super) fn program(&self) -> &str {
        self.call().first().map_or("", String::as_str)
    }

    /// The programs that it starts by their names, and that must therefore be installed.
    pub(super) fn tools(&self) -> impl Iterator<Item = &str> {
        let wrappers = self.words[..self.words.len() - self.call().len()].iter().map(String::as_str);
        let started = wrappers.filter(|word| WRAPPERS.contains(word)).chain([self.program()]);
        let is_tool = |word: &&str| {
            regex!(r"^[A-Za-z][\w.+-]*$").is_match(word) && BUILT_IN.split(' ').all(|own| own != *word)
        };
        started.filter(is_tool).filter(|_| !self.is_optional)
    }
}

/// The commands of `line`. Those within `$(...)` or after the start of a here-document are left out.
pub(super) fn commands(line: &str) -> Vec<Command> {
    let pieces = regex!(
        r#"(?sx) ( (?: (?m:^|[\x20\t])\#[^\n]* | '[^']*' | "(?:[^"\\]|\\.)*" | \\. | `[^`]*` | [$<>]\( (?:[^()]|\([^()]*\))* \)
            | [<>]& | &> | [^;&|()\n] )* ) ( \|\| | && | \(\) | \(\( | . | $ )"#
    );
    let mut commands = Vec::new();
    let mut is_optional = false;
    for piece in pieces.captures_iter(line) {
        let Some(text) = piece.get(1) else { continue };
        let mut rest = text.as_str().trim();
        while let Some((first, after)) = rest.split_once(char::is_whitespace)
            && OPENERS.contains(&first)
        {
            is_optional |= !["{", "!"].contains(&first);
            rest = after.trim_start();
        }
        let end = text.start() + text.as_str().trim_end().len();
        let words = shlex::split(rest).unwrap_or_default();
        // What follows these may be no command at all, or one that only they make known.
        is_optional |= regex!(r"^(?:for|case|function|source|\.|\[\[)\s|\bPATH=").is_match(rest);
        is_optional |= ["()", "(("].contains(&&piece[2]);
        if !words.is_empty() {
            commands.push(Command { place: end - rest.len()..end, words, is_optional });
        }
        is_optional |= &piece[2] == "||";
        if regex!(r"(?:^|[^<])<<[^<]").is_match(rest) {
            break;
        }
    }
    commands
}

/// All that could be a path in the `line`, without a `./` at its start.
pub(super) fn paths(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|letter: char| letter.is_whitespace() || "\"'`<>|&;()=:".contains(letter));
    words.map(|word| word.trim_start_matches("./")).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tools_are_the_programs_that_a_line_cannot_do_without() {
        let table = [
            ("gcc a.c 2>&1 && ./a.out | grep -q 'a;b | c'", "gcc grep"),
            ("cd src; A=1 timeout 5 python3 a.py &> log", "timeout python3"),
            ("echo $(date; id) x \"a\\\"; b\" | diff - <(sort a)", "diff"),
            ("python3 a.py || python a.py", "python3"),
            ("make; if which a; then b; fi", "make"),
            ("f() { g; }; f", ""),
            ("cat <<END\nsome text\nEND", "cat"),
            ("(make -s)\n# a comment; with words\nsudo -H cmp a b", "make cmp"),
            ("echo 'never closed", ""),
        ];
        for (line, tools) in table {
            assert_eq!(
                Vec::from_iter(commands(line).iter().flat_map(Command::tools)).join(" "),
                tools,
                "{line}"
            );
        }
    }
}
