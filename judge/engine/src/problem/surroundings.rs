//! Gathers a program of one source with the files that it includes or imports from elsewhere in its package.

use bytesize::ByteSize;
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::hash::{Key, Tree};
use crate::location::Location;
use crate::paths::{self, ending, folder_of};

const MOST_FILES: usize = 500;
/// Some generators hold large tables, and a checker may come as a static binary.
const FILE_LIMIT: ByteSize = ByteSize::mib(64);

/// What a program's own judge lets it find when it is built.
#[derive(Debug, Clone)]
pub(crate) struct Surroundings {
    /// No relative path leads out of this folder.
    pub(crate) top: Location,
    /// A header that is not beside the file which includes it is looked for in these.
    pub(crate) header_folders: Vec<Location>,
    /// Files that the format makes from its settings, by their paths from `top`.
    pub(crate) made: Tree,
    /// Files that are put beside the source, whether or not it names them.
    pub(crate) added: Tree,
    /// More words for the compiler.
    pub(crate) flags: Vec<String>,
    /// Whether the file is no source, but a program that is ready to run.
    pub(crate) is_executable: bool,
    /// A solution may use the standard streams in a task with files, as it does when its own tools make the answers.
    pub(crate) may_use_streams: bool,
    pub(crate) working_folder: Option<PackageFolder>,
}

/// The folder of its package in which a generator starts, and the folders that it can read from there.
#[derive(Debug, Clone)]
pub(crate) struct PackageFolder {
    pub(crate) start: Location,
    pub(crate) readable: Vec<Location>,
}

impl PackageFolder {
    /// Adds the files that can be read to `key`. Of a large one, only the size counts.
    pub(crate) fn add_to(&self, key: &mut Key) {
        const LARGE: u64 = 1 << 20;
        for top in &self.readable {
            let files = WalkDir::new(top.path()).sort_by_file_name().into_iter().flatten();
            for entry in files.filter(|entry| entry.file_type().is_file()) {
                let size = entry.metadata().map_or(0, |about| about.len());
                let contents = (size < LARGE).then(|| std::fs::read(entry.path()).ok()).flatten();
                key.add(entry.file_name().as_encoded_bytes())
                    .add(size.to_le_bytes())
                    .add(contents.unwrap_or_default());
            }
        }
    }
}

impl Surroundings {
    pub(crate) fn new(top: Location) -> Self {
        Self {
            header_folders: vec![top.clone()],
            top,
            made: Tree::new(),
            added: Tree::new(),
            flags: Vec::new(),
            is_executable: false,
            may_use_streams: false,
            working_folder: None,
        }
    }

    /// Reads `source` and all that it reaches.
    pub(super) fn gather(&self, source: &Location) -> Result<Tree> {
        let bytes = source.bytes(FILE_LIMIT)?;
        if self.is_executable {
            return Ok(Tree::from([("run".to_owned(), bytes)]));
        }
        let own_path = source.path().strip_prefix(self.top.path());
        let own_path = own_path.map_or_else(|_| source.name(), |path| path.to_string_lossy().into_owned());
        let beside =
            |(name, bytes): (&String, &Vec<u8>)| (paths::inside(folder_of(&own_path), name), bytes.clone());
        let mut tree: Tree = self.added.iter().map(beside).collect();
        tree.insert(own_path, bytes);

        let mut unread: Vec<String> = tree.keys().cloned().collect();
        while let Some(user) = unread.pop() {
            for written in names_in(&user, &tree[&user]) {
                let path = paths::join(folder_of(&user), &written).filter(|path| !tree.contains_key(path));
                if let Some(path) = path
                    && let Some(bytes) = self.find(&path, &written)?
                {
                    tree.insert(path.clone(), bytes);
                    unread.push(path);
                }
            }
            if tree.len() > MOST_FILES {
                return Err(Error::file(
                    source,
                    format!("it includes more than the limit of {MOST_FILES} files"),
                ));
            }
        }
        let shared = paths::shared_folder(tree.keys().map(String::as_str)).to_owned();
        Ok(tree.into_iter().map(|(path, bytes)| (paths::below(&shared, &path).to_owned(), bytes)).collect())
    }

    /// Reads the file at `path`, or else the header that is `written` so.
    fn find(&self, path: &str, written: &str) -> Result<Option<Vec<u8>>> {
        if let Some(bytes) = self.made.get(path) {
            return Ok(Some(bytes.clone()));
        }
        let inner = paths::join("", written);
        let elsewhere =
            inner.iter().flat_map(|inner| self.header_folders.iter().map(move |folder| folder.join(inner)));
        let is_visible = !path.split('/').any(|part| part.starts_with('.'));
        let mut places = [self.top.join(path)].into_iter().chain(elsewhere);
        // A compiled program may well have the name of a standard header, such as `random`.
        let file = places.find(|file| is_visible && !file.ending().is_empty() && file.is_file());
        file.map(|file| file.bytes(FILE_LIMIT)).transpose()
    }
}

/// The files that a source may need, by their paths from its own folder.
fn names_in(path: &str, source: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(source);
    let modules = |list: &str, ending: &str| {
        let names = list.split(',').filter_map(|part| part.split_whitespace().next());
        names.map(|name| format!("{name}.{ending}")).collect::<Vec<_>>()
    };
    match ending(path) {
        "py" => {
            let import = regex!(r"^\s*(?:from\s+(\w+)\s+import|import\s+([\w, ]+))");
            let found = text.lines().filter_map(|line| import.captures(line));
            found
                .flat_map(|found| {
                    modules(found.get(1).or(found.get(2)).map_or("", |list| list.as_str()), "py")
                })
                .collect()
        }
        "pas" | "dpr" | "pp" => {
            let lists = regex!(r"(?i)\buses\s+([\w,\s]+);").captures_iter(&text);
            lists.flat_map(|found| modules(&found[1], "pas")).collect()
        }
        _ => {
            let include = regex!(r#"^\W*#\s*include\s*["<]([^">]+)"#);
            let lines = text.lines().filter(|line| line.contains("include"));
            lines.filter_map(|line| Some(include.captures(line)?[1].to_owned())).collect()
        }
    }
}
