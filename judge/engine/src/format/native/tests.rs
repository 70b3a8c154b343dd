//! Reads the `[[tests]]` of `problem.toml`, which are command-line tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytesize::ByteSize;
use toml::{Spanned, Value};

use super::alternatives::{ListOr, OneOrMore, TextOr};
use super::names::check_name;
use super::test_table::{ComparisonTable, Comparisons, Contents, TestTable, TurnTable};
use crate::config::Text;
use crate::error::Result;
use crate::hash::Tree;
use crate::ignored::{base_name, is_script};
use crate::location::Location;
use crate::paths::{inside, join};
use crate::problem::{
    Comparison, Constants, Input, Invocation, ListedTest, MOST_TESTS, MemoryCheck, Method, Output,
    OutputCheck, Script, ShellLine, Status, Step, Turn, matches, read_tree,
};
use crate::text::{self, DATA_LIMIT};
use crate::units::show_size;

const USUAL_GROUP: &str = "tests";
const MOST_TURNS: usize = 100;
/// A terminal takes no longer lines either.
const MOST_REPLY_BYTES: usize = 4000;
/// All that the tests take from files is held in memory.
const FILES_LIMIT: ByteSize = ByteSize::gib(1);

/// The tests, and the problem's files and folders that they have been read from.
#[derive(Default)]
pub(super) struct CommandTests {
    pub(super) tests: Vec<ListedTest>,
    /// No submission may ever see these paths.
    expected: BTreeSet<String>,
    /// A submission gets these paths only in the tests that name them.
    given: BTreeSet<String>,
}

/// How the problem builds a submission, which decides what its tests can ask for.
#[derive(Clone, Copy)]
pub(super) struct Building {
    pub(super) has_command: bool,
    /// Whether the judge knows the command that starts the built program.
    pub(super) has_program: bool,
}

struct Reader<'a> {
    text: &'a Text,
    folder: &'a Location,
    building: Building,
    found: CommandTests,
    bytes_read: u64,
    /// Tests often start with the same files. The key is the text of their `files`.
    trees: BTreeMap<&'a str, Arc<Tree>>,
}

pub(super) fn read(
    tables: &[Spanned<TestTable>],
    text: &Text,
    folder: &Location,
    building: Building,
) -> Result<CommandTests> {
    if let Some(table) = tables.get(MOST_TESTS) {
        return Err(text.error(table, format!("the problem has more than the limit of {MOST_TESTS} tests")));
    }
    let found = CommandTests::default();
    let mut reader = Reader { text, folder, building, found, bytes_read: 0, trees: BTreeMap::new() };
    let mut sequences: Vec<Vec<Script>> = Vec::new();
    for table in tables {
        let script = reader.script(table)?;
        let continues = table.get_ref().continues.as_ref().filter(|key| *key.get_ref());
        match (continues, sequences.last_mut()) {
            (None, _) => sequences.push(vec![script]),
            (Some(_), Some(earlier)) if earlier[0].memory_check == script.memory_check => {
                earlier.push(script)
            }
            (Some(key), Some(_)) => {
                return Err(text.error(key, "tests that share a folder must have the same `memory_check`"));
            }
            (Some(key), None) => return Err(text.error(key, "the first test has none to continue")),
        }
    }
    let steps = sequences.into_iter().flat_map(Step::sequence);
    let mut names = BTreeSet::new();
    for ((table, step), number) in tables.iter().zip(steps).zip(1..) {
        let test = listed(table.get_ref(), step, number, text)?;
        if !names.insert((test.group.clone(), test.name.clone())) {
            return Err(text.error(table, format!("the test name `{}` is used twice", test.name)));
        }
        reader.found.tests.push(test);
    }
    Ok(reader.found)
}

fn listed(table: &TestTable, step: Step, number: usize, text: &Text) -> Result<ListedTest> {
    let name = |kind: &str, key: &Option<Spanned<String>>, usual: String| match key {
        Some(key) => check_name(kind, key.get_ref())
            .map(|()| key.get_ref().clone())
            .map_err(|cause| text.error(key, cause)),
        None => Ok(usual),
    };
    if let Some(key) = table.points.as_ref().filter(|key| !(0.0..=1e15).contains(key.get_ref())) {
        return Err(text.error(key, "`points` must be a number from 0 to 1e15"));
    }
    let mut test = ListedTest {
        name: name("test", &table.name, number.to_string())?,
        group: name("group", &table.group, USUAL_GROUP.to_owned())?,
        points: table.points.as_ref().map(|points| *points.get_ref()),
        hidden: table.hidden,
        ..ListedTest::of_step(step)
    };
    test.settings.title.clone_from(&table.title);
    test.settings.hint.clone_from(&table.hint);
    Ok(test)
}

/// A script does not run with a byte-order mark or CRLF, so it loses them. Any other file is given as it is.
fn runnable(path: &str, bytes: Vec<u8>) -> Vec<u8> {
    if is_script(path, &bytes) { text::clean(bytes) } else { bytes }
}

impl CommandTests {
    /// The globs of the paths that must not be among the teacher's files. `provided` has the globs of those that are.
    pub(super) fn private_globs(&self, provided: &[String]) -> Vec<String> {
        let given = self.given.iter().filter(|path| !provided.iter().any(|glob| matches(glob, path)));
        let glob = |path: &String| regex!(r"[\\*?\[\]{}!]").replace_all(path, r"\$0").into_owned();
        self.expected.iter().chain(given).map(glob).collect()
    }
}

impl Reader<'_> {
    fn script(&mut self, spanned: &Spanned<TestTable>) -> Result<Script> {
        let table = spanned.get_ref();
        let command = self.command(spanned)?;
        let mut checks = Vec::new();
        for (output, key) in [(Output::Stdout, &table.stdout), (Output::Stderr, &table.stderr)] {
            if let Some(key) = key {
                checks.extend(self.checks(&output, key)?);
            }
        }
        for (path, key) in &table.writes {
            checks.extend(self.checks(&Output::File(self.inner_path(path, key)?), key)?);
        }
        Ok(Script {
            prerequisites: Vec::new(),
            place: self.text.place(spanned.span().start),
            needs: table.needs.clone(),
            files: self.files(table)?,
            variables: self.variables(table)?,
            before: self.lines(table.before.as_ref())?,
            input: self.input(table)?,
            limits: table.limits,
            memory_check: table
                .memory_check
                .as_ref()
                .map(|key| self.memory_check(key, &command))
                .transpose()?,
            command,
            status: table.status.as_ref().map_or(Ok(Status::default()), |key| self.status(key))?,
            checks,
            after: self.lines(table.after.as_ref())?,
        })
    }

    fn command(&self, table: &Spanned<TestTable>) -> Result<Invocation> {
        match (&table.get_ref().run, &table.get_ref().args) {
            (Some(_), Some(args)) => {
                Err(self.text.error(args, "`args` do not go with `run`; put them into its line"))
            }
            (Some(run), None) => Ok(Invocation::Shell(self.line(run.get_ref(), run)?)),
            (None, _) if !self.building.has_program => {
                Err(self.text.error(table, "this test needs `run`, or [build] needs `program`"))
            }
            (None, Some(args)) if args.get_ref().iter().any(|word| word.contains('\0')) => {
                Err(self.text.error(args, "an argument cannot hold a null character"))
            }
            (None, args) => {
                Ok(Invocation::Program(args.iter().flat_map(Spanned::get_ref).cloned().collect()))
            }
        }
    }

    fn lines(&self, key: Option<&Spanned<OneOrMore<String>>>) -> Result<Vec<ShellLine>> {
        let Some(key) = key else { return Ok(Vec::new()) };
        let line = |line: &String| Ok(ShellLine { text: self.line(line, key)?, must_succeed: true });
        key.get_ref().items().iter().map(line).collect()
    }

    fn line<T>(&self, line: &str, key: &Spanned<T>) -> Result<String> {
        if line.trim().is_empty() || line.contains('\0') {
            return Err(self.text.error(key, "a command cannot be empty, or hold a null character"));
        } else if Invocation::names_program(line) && !self.building.has_program {
            return Err(self.text.error(key, "`{program}` needs `program` under [build]"));
        }
        Ok(line.to_owned())
    }

    fn variables(&self, table: &TestTable) -> Result<Vec<(String, String)>> {
        let variable = |(name, value): (&String, &Spanned<String>)| {
            if !regex!(r"^[A-Za-z_]\w*$").is_match(name) || value.get_ref().contains('\0') {
                return Err(self
                    .text
                    .error(value, format!("`env`: a shell cannot set the variable {name:?} so")));
            }
            Ok((name.clone(), value.get_ref().clone()))
        };
        table.env.iter().map(variable).collect()
    }

    fn input(&mut self, table: &TestTable) -> Result<Input> {
        match (&table.input, &table.dialogue) {
            (None, None) => Ok(Input::default()),
            (Some(input), Some(_)) => Err(self.text.error(input, "`input` does not go with `dialogue`")),
            (Some(input), None) => Ok(Input::Bytes(match input.get_ref() {
                TextOr::Text(text) => text::with_line_end(text),
                TextOr::Table(table) => text::clean(self.given_file(&table.file, input)?),
            })),
            (None, Some(dialogue)) => {
                let turns = self.turns(dialogue)?;
                match &table.status {
                    Some(status) if turns.iter().any(|turn| turn.reply.is_none()) => {
                        Err(self.text.error(status, "a test that ends with `rejected` has no exit status"))
                    }
                    _ => Ok(Input::Dialogue(turns)),
                }
            }
        }
    }

    fn turns(&self, key: &Spanned<Vec<Spanned<TurnTable>>>) -> Result<Vec<Turn>> {
        let tables = key.get_ref();
        if !(1..=MOST_TURNS).contains(&tables.len()) {
            return Err(self.text.error(key, format!("a dialogue has from 1 to {MOST_TURNS} entries")));
        }
        let mut turns = Vec::new();
        for table in tables {
            let TurnTable { prompt, send, .. } = table.get_ref();
            if send.contains('\n') || send.len() > MOST_REPLY_BYTES {
                let cause =
                    format!("`send` is one line without its line end, of at most {MOST_REPLY_BYTES} bytes");
                return Err(self.text.error(table, cause));
            }
            turns.push(Turn { prompt: prompt.clone(), reply: Some(send.clone()) });
        }
        if tables.last().is_some_and(|last| last.get_ref().rejected) {
            turns.push(Turn { prompt: String::new(), reply: None });
        }
        Ok(turns)
    }

    fn status(&self, key: &Spanned<Value>) -> Result<Status> {
        match key.get_ref() {
            Value::Integer(status @ 0..=255) => Ok(Status::Is(*status as i32)),
            Value::String(word) if word == "nonzero" => Ok(Status::NotZero),
            Value::String(word) if word == "any" => Ok(Status::Any),
            _ => Err(self.text.error(key, "`status` is a number from 0 to 255, \"nonzero\" or \"any\"")),
        }
    }

    fn memory_check(&self, key: &Spanned<MemoryCheck>, command: &Invocation) -> Result<MemoryCheck> {
        let starts_with_path = |line: &str| regex!(r"^\s*[^\s=]*/").is_match(line);
        match (*key.get_ref(), command) {
            (MemoryCheck::Valgrind, Invocation::Shell(line))
                if !Invocation::names_program(line) && !starts_with_path(line) =>
            {
                let cause = "for valgrind, `run` must have `{program}`, or start with a path such as ./main";
                Err(self.text.error(key, cause))
            }
            (MemoryCheck::Sanitizers, _) if !self.building.has_command && !command.runs_program() => {
                let cause =
                    "for the sanitizers, `run` must have `{program}`, or [build] must have a `command`";
                Err(self.text.error(key, cause))
            }
            (check, _) => Ok(check),
        }
    }

    fn checks(&mut self, output: &Output, key: &Comparisons) -> Result<Vec<OutputCheck>> {
        let mut checks = Vec::new();
        for item in key.get_ref().items() {
            let (comparison, expected) = match item {
                TextOr::Text(text) => (Method::Tokens.into(), text.clone().into_bytes()),
                TextOr::Table(table) => self.comparison(table, key)?,
            };
            let check = OutputCheck::new(output.clone(), comparison, expected);
            checks.push(check.map_err(|cause| self.text.error(key, cause))?);
        }
        Ok(checks)
    }

    /// Gives the comparison, and the text that it expects.
    fn comparison(&mut self, table: &ComparisonTable, key: &Comparisons) -> Result<(Comparison, Vec<u8>)> {
        let methods = [
            (Method::Tokens, &table.tokens),
            (Method::Exact, &table.exact),
            (Method::Contains, &table.contains),
            (Method::Regex, &table.regex),
            (Method::Lines, &table.lines),
        ];
        let named: Vec<(Method, &Contents)> =
            methods.into_iter().filter_map(|(method, contents)| Some((method, contents.as_ref()?))).collect();
        let (method, expected) = match (&named[..], &table.file) {
            ([], Some(path)) => (Method::Tokens, self.expected_file(path, key)?),
            (&[(method, TextOr::Text(text))], None) => (method, text.clone().into_bytes()),
            (&[(method, TextOr::Table(table))], None) => {
                (method, method.expected_in(self.expected_file(&table.file, key)?))
            }
            _ => {
                let cause = "a comparison has one of `tokens`, `exact`, `contains`, `regex` and `lines`, \
                             as in { exact = { file = \"1.txt\" } }; for several, write a list";
                return Err(self.text.error(key, cause));
            }
        };
        Ok((Comparison { ignores_case: table.ignore_case, ..method.into() }, expected))
    }

    fn files(&mut self, table: &TestTable) -> Result<Arc<Tree>> {
        let Some(key) = &table.files else { return Ok(Arc::default()) };
        let mut tree = Tree::new();
        match key.get_ref() {
            ListOr::List(paths) => {
                let written = &self.text.text[key.span()];
                if let Some(known) = self.trees.get(written) {
                    return Ok(Arc::clone(known));
                }
                for path in paths {
                    tree.extend(self.given_tree(path, key)?);
                }
                let tree = Arc::new(tree);
                self.trees.insert(written, Arc::clone(&tree));
                return Ok(tree);
            }
            ListOr::Other(files) => {
                for (path, contents) in files {
                    let bytes = match contents {
                        TextOr::Text(text) => text.clone().into_bytes(),
                        TextOr::Table(table) => runnable(path, self.given_file(&table.file, key)?),
                    };
                    tree.insert(self.inner_path(path, key)?, bytes);
                }
            }
        }
        Ok(Arc::new(tree))
    }

    /// The file or folder at `path`, under its own name.
    fn given_tree<T>(&mut self, path: &str, key: &Spanned<T>) -> Result<Tree> {
        let path = self.inner_path(path, key)?;
        let name = base_name(&path).to_owned();
        let place = self.folder.join(&path);
        if !place.is_dir() {
            let bytes = runnable(&name, self.given_file(&path, key)?);
            return Ok(Tree::from([(name, bytes)]));
        }
        let files = read_tree(&place, &Constants::default())?;
        self.count(files.values().map(Vec::len).sum(), key)?;
        self.found.given.insert(path);
        Ok(files.into_iter().map(|(path, bytes)| (inside(&name, &path), runnable(&path, bytes))).collect())
    }

    fn given_file<T>(&mut self, path: &str, key: &Spanned<T>) -> Result<Vec<u8>> {
        self.found.given.insert(self.inner_path(path, key)?);
        self.file(path, key)
    }

    fn expected_file<T>(&mut self, path: &str, key: &Spanned<T>) -> Result<Vec<u8>> {
        self.found.expected.insert(self.inner_path(path, key)?);
        self.file(path, key)
    }

    fn file<T>(&mut self, path: &str, key: &Spanned<T>) -> Result<Vec<u8>> {
        let file = self.folder.join(path);
        if !file.is_file() {
            return Err(self.text.error(key, format!("there is no file {file}")));
        }
        let bytes = file.bytes(DATA_LIMIT)?;
        self.count(bytes.len(), key).map(|()| bytes)
    }

    fn count<T>(&mut self, bytes: usize, key: &Spanned<T>) -> Result<()> {
        self.bytes_read += bytes as u64;
        if self.bytes_read > FILES_LIMIT.as_u64() {
            let limit = show_size(FILES_LIMIT);
            return Err(self
                .text
                .error(key, format!("with this, the tests' files are past the limit of {limit}")));
        }
        Ok(())
    }

    fn inner_path<T>(&self, path: &str, key: &Spanned<T>) -> Result<String> {
        let plain = join("", path).filter(|plain| !plain.is_empty() && !path.contains('\0'));
        plain.ok_or_else(|| self.text.error(key, format!("{path:?} is no path within the folder")))
    }
}
