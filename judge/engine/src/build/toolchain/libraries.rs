//! Lets a toolchain's programs find a problem's libraries.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Toolchain, installation};
use crate::problem::libraries::{Libraries, distributions, site_packages};

impl Toolchain<'_> {
    /// Its commands find the environment's programs first, as if it had been activated.
    pub(crate) fn add_python_environment(&mut self, environment: &Path, interpreter: &Path) {
        self.readable.extend(installation::parts(interpreter));
        // A venv may have a copy of its interpreter, which then reads the standard library of the original.
        let settings = fs::read_to_string(environment.join("pyvenv.cfg")).unwrap_or_default();
        let home = regex!(r"(?m)^home *= *(/.*/bin)\s*$").captures(&settings);
        let original = home.map(|home| Path::new(&home[1]).join("python3")).filter(|path| path.is_file());
        self.readable.extend(original.iter().flat_map(|path| installation::parts(path)));
        self.change_path(|folders| folders.insert(0, environment.join("bin")));
    }

    /// Lets Python find what `pip install --user` has installed, although a confined command has another home folder.
    pub(crate) fn add_user_packages(&mut self) {
        let usual = || Some(std::env::home_dir()?.join(".local"));
        let Some(base) = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(usual) else { return };
        let folders = site_packages(&base);
        if folders.is_empty() {
            return;
        }
        // The user's own programs lie beside those of the packages, and stay hidden.
        for package in distributions(&base).iter().filter(|path| path.join("entry_points.txt").is_file()) {
            let record = fs::read_to_string(package.join("RECORD")).unwrap_or_default();
            let programs =
                record.lines().filter_map(|line| line.strip_prefix("../../../bin/")?.split(',').next());
            self.readable.extend(programs.map(|name| base.join("bin").join(name)));
        }
        self.readable.extend_from_slice(&folders);
        self.watched.extend(folders);
        self.change_path(|folders| folders.push(base.join("bin")));
        self.set("PYTHONUSERBASE", base.into());
    }

    /// The judge's own commands have the jars in `{class_path}`, and a teacher's find them in `CLASSPATH`.
    pub(crate) fn add_jars(&mut self, libraries: &Libraries) {
        self.jars.clone_from(&libraries.jars);
        self.readable.extend_from_slice(&libraries.jars);
        if !self.jars.is_empty() {
            self.set("CLASSPATH", joined([&[".".into()], &self.jars[..]].concat()));
        }
    }

    /// `link` leads to the packages. Node finds it because it lies above all folders in which commands run.
    pub(crate) fn add_node_modules(&mut self, link: &Path) {
        self.readable.push(link.to_owned());
        let programs = link.canonicalize().map(|real| real.join(".bin"));
        self.change_path(|folders| _ = folders.splice(..0, programs));
    }

    fn change_path(&mut self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        let path = self.environment.iter().find(|(name, _)| name == "PATH");
        let mut folders = Vec::from_iter(path.into_iter().flat_map(|(_, path)| std::env::split_paths(path)));
        change(&mut folders);
        self.set("PATH", joined(folders));
    }

    fn set(&mut self, name: &str, value: OsString) {
        self.environment.retain(|(known, _)| known != name);
        self.environment.push((name.into(), value));
    }
}

pub(super) fn joined(paths: Vec<PathBuf>) -> OsString {
    Vec::from_iter(paths.into_iter().map(OsString::from)).join(OsStr::new(":"))
}
