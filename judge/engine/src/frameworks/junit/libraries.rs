//! Finds the jars of JUnit and of the other libraries that tests import: among the teacher's, or on this machine.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::frameworks::Teacher;
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::paths::ending;

const SYSTEM_JARS: &str = "/usr/share/java";
/// This is within the home folder.
const MAVEN_REPOSITORY: &str = ".m2/repository";
/// The sandbox hides the home folder, so the jars of Maven's repository are copied here.
const COPIES: &str = ".judge/jars";

struct Library {
    name: &'static str,
    /// The starts of the full names of its classes.
    packages: &'static [&'static str],
    /// The teacher's jars hold all of the library if they have these classes.
    classes: &'static [&'static str],
    /// Each is Maven's `GROUP:ARTIFACT`, followed by `:NAME` if Debian gives the jar another name.
    jars: &'static [&'static str],
    debian_package: &'static str,
}

/// A class belongs to the first library that has its package.
const LIBRARIES: [Library; 8] = [
    Library {
        name: "JUnit 5's parameterized tests",
        packages: &["org.junit.jupiter.params."],
        classes: &["org.junit.jupiter.params.ParameterizedTest"],
        jars: &["org.junit.jupiter:junit-jupiter-params"],
        debian_package: "junit5",
    },
    Library {
        name: "JUnit 5",
        packages: &["org.junit.jupiter.", "org.junit.platform.", "org.opentest4j."],
        classes: &[
            "org.junit.jupiter.api.Test",
            "org.junit.jupiter.engine.JupiterTestEngine",
            "org.junit.platform.launcher.core.LauncherConfig",
        ],
        jars: &[
            "org.junit.jupiter:junit-jupiter-api",
            "org.junit.jupiter:junit-jupiter-engine",
            "org.junit.platform:junit-platform-commons",
            "org.junit.platform:junit-platform-engine",
            "org.junit.platform:junit-platform-launcher",
            "org.opentest4j:opentest4j",
            "org.apiguardian:apiguardian-api",
        ],
        debian_package: "junit5",
    },
    Library {
        name: "JUnit 4",
        packages: &["org.junit.", "junit."],
        classes: &["org.junit.runner.JUnitCore", "org.hamcrest.SelfDescribing"],
        jars: &["junit:junit:junit4", "org.hamcrest:hamcrest-core"],
        debian_package: "junit4",
    },
    Library {
        name: "Hamcrest's core",
        packages: &["org.hamcrest.CoreMatchers", "org.hamcrest.MatcherAssert", "org.hamcrest.core."],
        classes: &["org.hamcrest.CoreMatchers"],
        jars: &["org.hamcrest:hamcrest-core"],
        debian_package: "libhamcrest-java",
    },
    Library {
        name: "Hamcrest",
        packages: &["org.hamcrest."],
        classes: &["org.hamcrest.Matchers"],
        jars: &["org.hamcrest:hamcrest"],
        debian_package: "libhamcrest-java",
    },
    Library {
        name: "AssertJ",
        packages: &["org.assertj."],
        classes: &["org.assertj.core.api.Assertions"],
        jars: &["org.assertj:assertj-core", "net.bytebuddy:byte-buddy"],
        debian_package: "libassertj-core-java",
    },
    Library {
        name: "Truth",
        packages: &["com.google.common.truth."],
        classes: &["com.google.common.truth.Truth"],
        jars: &["com.google.truth:truth", "com.google.guava:guava", "junit:junit:junit4"],
        debian_package: "libtruth-java",
    },
    Library {
        name: "Mockito",
        packages: &["org.mockito."],
        classes: &["org.mockito.Mockito"],
        jars: &[
            "org.mockito:mockito-core",
            "net.bytebuddy:byte-buddy",
            "net.bytebuddy:byte-buddy-agent",
            "org.objenesis:objenesis",
        ],
        debian_package: "libmockito-java",
    },
];

/// The jars that a build uses, in the order of the class path.
#[derive(Default)]
pub(super) struct Jars {
    pub(super) paths: Vec<String>,
    /// The contents of those that lie in the built folder.
    pub(super) files: Tree,
    /// The sizes and times of the others, which tell one version from another.
    pub(super) stamps: String,
}

/// The jars in the teacher's folder, and those that the problem names as its libraries.
pub(super) struct TeachersJars {
    jars: Jars,
    /// The full names of their top-level classes.
    classes: BTreeSet<String>,
}

impl Jars {
    fn add_file(&mut self, path: String, bytes: Vec<u8>) {
        self.paths.push(path.clone());
        self.files.insert(path, bytes);
    }

    fn add_path(&mut self, path: &Path) -> Result<()> {
        let about = path.metadata().map_err(|error| Error::file(path.display(), error))?;
        self.paths.push(path.display().to_string());
        self.stamps += &format!("{} {:?} ", about.len(), about.modified().ok());
        Ok(())
    }

    /// Adds the library from the system's jars, or else from Maven's repository.
    fn add_installed(&mut self, library: &Library) -> Result<()> {
        let system = |jar: &&str| {
            Path::new(SYSTEM_JARS).join(format!("{}.jar", jar.rsplit(':').next().unwrap_or(jar)))
        };
        let system = Vec::from_iter(library.jars.iter().map(system));
        if system.iter().all(|path| path.is_file()) {
            return system.iter().try_for_each(|path| self.add_path(path));
        }
        let repository = std::env::home_dir().map(|home| home.join(MAVEN_REPOSITORY));
        let Some(paths) = repository.and_then(|folder| in_repository(&folder, library.jars)) else {
            let Library { name, debian_package, .. } = library;
            return Err(Error::Toolchain(format!(
                "the tests need {name}, which is neither among the problem's jars nor installed\n\
                 To install it: sudo apt install {debian_package}"
            )));
        };
        for path in paths {
            let bytes = std::fs::read(&path).map_err(|error| Error::file(path.display(), error))?;
            self.add_file(format!("{COPIES}/{}", base_name(&path.to_string_lossy())), bytes);
        }
        Ok(())
    }
}

impl TeachersJars {
    pub(super) fn read(teacher: &Teacher) -> Result<Self> {
        let mut found = Self { jars: Jars::default(), classes: BTreeSet::new() };
        for (path, bytes) in &teacher.assignment.provided {
            if ending(path) == "jar" && !base_name(path).contains("-wrapper") {
                found
                    .classes
                    .extend(classes_in(Cursor::new(bytes)).map_err(|error| teacher.fault(path, error))?);
                found.jars.add_file(path.clone(), bytes.clone());
            }
        }
        for path in &teacher.programs.problem.libraries.jars {
            let jar = std::fs::File::open(path).map_err(|error| Error::file(path.display(), error))?;
            let classes = classes_in(std::io::BufReader::new(jar));
            found.classes.extend(classes.map_err(|error| Error::file(path.display(), error))?);
            found.jars.add_path(path)?;
        }
        Ok(found)
    }

    pub(super) fn define(&self, class: &str) -> bool {
        self.classes.contains(class)
    }

    /// Whether what an import names belongs to Java itself, to a known library, or to one of these jars.
    pub(super) fn is_external(&self, name: &str) -> bool {
        let is_in_jar = match name.strip_suffix('*') {
            Some(start) => {
                self.classes.range(start.to_owned()..).next().is_some_and(|it| it.starts_with(start))
            }
            None => self.define(name),
        };
        is_reserved(name) || is_in_jar || name.match_indices('.').any(|(end, _)| self.define(&name[..end]))
    }

    /// These jars, and those of the libraries that the full `names` need and these lack. The latter come first, so
    /// that a part of another version among the teacher's does not mix with them.
    pub(super) fn with_libraries<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<Jars> {
        let needed = BTreeSet::from_iter(names.filter_map(library_of));
        let mut jars = Jars::default();
        for library in needed.into_iter().map(|index| &LIBRARIES[index]) {
            if !library.classes.iter().all(|class| self.define(class)) {
                jars.add_installed(library)?;
            }
        }
        jars.paths.extend_from_slice(&self.jars.paths);
        jars.files.extend(self.jars.files.clone());
        jars.stamps += &self.jars.stamps;
        Ok(jars)
    }
}

/// Whether this full name belongs to Java itself or to a known library, so that no student's class may have it.
pub(super) fn is_reserved(name: &str) -> bool {
    regex!(r"^(?:javax?|jdk|sun|com\.sun|org\.(?:w3c|xml|ietf))\.").is_match(name)
        || library_of(name).is_some()
}

fn library_of(name: &str) -> Option<usize> {
    LIBRARIES.iter().position(|library| library.packages.iter().any(|package| name.starts_with(package)))
}

fn classes_in(jar: impl Read + Seek) -> Result<Vec<String>, String> {
    let archive = zip::ZipArchive::new(jar).map_err(|error| format!("is no jar: {error}"))?;
    let class =
        |file: &str| Some(file.strip_suffix(".class").filter(|it| !it.contains('$'))?.replace('/', "."));
    Ok(archive.file_names().flatten().filter_map(|file| class(&file)).collect())
}

/// The newest version of each of these `jars` in a Maven repository. Those of JUnit 5 must be of one release.
fn in_repository(repository: &Path, jars: &[&str]) -> Option<Vec<PathBuf>> {
    let newest_first = |jar: &str| {
        let mut names = jar.split(':');
        let group = names.next().unwrap_or_default().replace('.', "/");
        let artifact = names.next().unwrap_or_default();
        let folder = repository.join(group).join(artifact);
        let versions = folder.read_dir().into_iter().flatten().flatten();
        let mut versions =
            Vec::from_iter(versions.map(|entry| entry.file_name().to_string_lossy().into_owned()));
        versions.sort_by(|one, other| natord::compare(other, one));
        let jars = versions.into_iter().map(|it| (folder.join(&it).join(format!("{artifact}-{it}.jar")), it));
        Vec::from_iter(jars.filter(|(path, _)| path.is_file()))
    };
    newest_first(jars[0]).into_iter().find_map(|(_, release)| {
        // Jupiter 5.9 goes with Platform 1.9. From JUnit 6 on, the numbers are the same.
        let is_of_release = |version: &str| version == release || version.replacen("1.", "5.", 1) == release;
        let choose = |jar: &&str| {
            let mut versions = newest_first(jar).into_iter();
            versions.find(|(_, version)| !jar.starts_with("org.junit.") || is_of_release(version))
        };
        jars.iter().map(|jar| Some(choose(jar)?.0)).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_whole_release_is_taken_from_a_maven_repository() {
        let repository = tempfile::tempdir().unwrap();
        let jars = ["org.junit.jupiter:api", "org.junit.platform:launcher", "org.opentest4j:opentest4j"];
        let files = [
            "org/junit/jupiter/api/5.10.0/api-5.10.0.jar",
            "org/junit/platform/launcher/1.10.0/launcher-1.10.0.jar",
            "org/opentest4j/opentest4j/1.3.0/opentest4j-1.3.0.jar",
            "org/opentest4j/opentest4j/1.2.0/opentest4j-1.2.0.jar",
            "org/junit/jupiter/api/5.9.1/api-5.9.1.jar",
            "org/junit/platform/launcher/1.9.1/launcher-1.9.1.jar",
            "org/junit/jupiter/api/5.11.0/api-5.11.0.jar",
            "org/junit/platform/launcher/1.11.0/launcher-1.11.0.pom",
        ];
        let paths = files.map(|file| repository.path().join(file));
        for path in &paths {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        assert_eq!(in_repository(repository.path(), &jars).unwrap(), paths[..3]);
        assert_eq!(in_repository(repository.path(), &["junit:junit:junit4"]), None);
    }
}
