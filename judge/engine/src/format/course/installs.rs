//! Nothing is downloaded while judging. So a command that installs packages is taken out of its line, and the packages
//! become prerequisites of the test.

use std::collections::BTreeSet;

use super::shell::{self, Command};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::problem::Prerequisite;
use crate::text;

/// These programs download what they need whenever they run.
const DOWNLOADERS: [&str; 9] = ["curl", "wget", "mvn", "mvnw", "gradle", "gradlew", "sbt", "docker", "conda"];
/// The tests themselves need none of these packages, which only serve to install others.
const INSTALLERS: [&str; 7] =
    ["pip", "setuptools", "wheel", "python3-pip", "python3-setuptools", "python3-venv", "npm"];
/// The starts of the names of Debian's packages whose programs have other names.
const PROGRAMS_OF_PACKAGES: [(&str, &str); 4] =
    [("build-essential", "g++"), ("default-j", "java"), ("openjdk-", "java"), ("nodejs", "node")];

/// Gives the `line` without `sudo` and without its installing commands, whose packages are added to `needed`.
/// `files` are the teacher's. The error names a command that cannot work without a network.
pub(super) fn take_out(
    line: &str,
    files: &Tree,
    needed: &mut BTreeSet<Prerequisite>,
) -> Result<String, String> {
    let mut kept = line.to_owned();
    for command in shell::commands(line).iter().rev() {
        let program = base_name(command.program());
        if let Some(packages) = installed_by(command, files) {
            needed.extend(packages);
            kept.replace_range(command.place.clone(), "true");
        } else if DOWNLOADERS.contains(&program)
            || command.call().starts_with(&["git", "clone"].map(String::from))
        {
            let advice =
                "if it runs unit tests, the judge can do so itself: put [unit_tests] into problem.toml";
            return Err(format!(
                "`{program}` needs the network, and nothing is downloaded while judging; {advice}"
            ));
        } else if let Some(sudo) = regex!(r"^sudo(?:\s+-\w+)*\s+").find(&line[command.place.clone()]) {
            kept.replace_range(command.place.start..command.place.start + sudo.end(), "");
        }
    }
    Ok(kept)
}

/// The packages that a command installs. It gives `None` for a command that has nothing to do with installing.
fn installed_by(command: &Command, files: &Tree) -> Option<Vec<Prerequisite>> {
    let mut words: Vec<&str> = command.call().iter().map(String::as_str).collect();
    if let [python, "-m", _, ..] = words[..]
        && base_name(python).starts_with("python")
    {
        words.drain(..2);
    }
    let operands = words.iter().copied().take_while(|word| !regex!(r"^[\d&]?>").is_match(word));
    let operands: Vec<&str> = operands.filter(|word| !word.starts_with('-')).collect();
    let (program, operands) = operands.split_first()?;
    let wanted = |name: &&str| !INSTALLERS.contains(name);
    Some(
        match (
            base_name(program).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'),
            operands,
        ) {
            ("pip", ["install", names @ ..]) => {
                python_packages(names, files).iter().map(String::as_str).filter(wanted).map(python).collect()
            }
            ("apt" | "apt-get", ["install", names @ ..]) => {
                names.iter().copied().filter(wanted).map(system).collect()
            }
            ("npm" | "yarn", ["install" | "i" | "ci"]) | ("yarn", []) => {
                node_packages(files).iter().map(|name| node(name)).collect()
            }
            ("npm" | "yarn", ["install" | "i" | "add", names @ ..]) => {
                names.iter().copied().filter(wanted).map(node).collect()
            }
            ("apt" | "apt-get" | "add-apt-repository" | "venv" | "virtualenv" | "ensurepip", _) => Vec::new(),
            ("source" | "", [script]) if script.ends_with("bin/activate") => Vec::new(),
            _ => return None,
        },
    )
}

/// The names of the packages among pip's `operands`, and in those of them that are files of requirements.
fn python_packages(operands: &[&str], files: &Tree) -> Vec<String> {
    let mut requirements = String::new();
    for operand in operands {
        match files.get(operand.trim_start_matches("./")) {
            Some(file) => requirements += &text::decode(file),
            None if operand.ends_with(".txt") => {}
            None => requirements += operand,
        }
        requirements.push('\n');
    }
    // A requirement with a condition after `;` may be for another system.
    let names = regex!(r"(?m)^([A-Za-z][\w.-]*)(?:[\[<>=!~ ][^;\n]*)?\r?$").captures_iter(&requirements);
    names.map(|name| name[1].to_owned()).collect()
}

/// The packages that the teacher's `package.json` depends on.
fn node_packages(files: &Tree) -> Vec<String> {
    let manifest =
        files.get("package.json").and_then(|bytes| serde_json::from_str(&text::decode(bytes)).ok());
    let manifest: serde_json::Value = manifest.unwrap_or_default();
    let lists = ["dependencies", "devDependencies"].into_iter().filter_map(|key| manifest[key].as_object());
    lists.flat_map(|list| list.keys().cloned()).collect()
}

fn python(package: &str) -> Prerequisite {
    let probe = "import importlib.metadata, sys; importlib.metadata.version(sys.argv[1])";
    Prerequisite {
        probe: format!("cd / && python3 -c '{probe}' {}", quoted(package)),
        missing: format!(
            "the Python package {package} is not installed; try: python3 -m pip install {package}"
        ),
    }
}

fn node(package: &str) -> Prerequisite {
    // A version follows an `@`, with which the name of a scope starts too.
    let package =
        package.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(package);
    let advice = format!("in the problem's folder, try: npm install {package}");
    Prerequisite {
        probe: format!(
            "until cd .. && test -d node_modules/{}; do test \"$PWD\" != / || exit; done",
            quoted(package)
        ),
        missing: format!("the npm package {package} is not installed; {advice}"),
    }
}

/// A package counts as installed if its program or its documentation is there.
fn system(package: &str) -> Prerequisite {
    let package = package.split('=').next().unwrap_or(package);
    let known = PROGRAMS_OF_PACKAGES.iter().find(|(start, _)| package.starts_with(start));
    let program = quoted(known.map_or(package, |(_, program)| program));
    Prerequisite {
        probe: format!("command -v {program} || test -d /usr/share/doc/{}", quoted(package)),
        missing: format!("the package {package} is not installed; try: sudo apt install {package}"),
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn installing_is_taken_out_and_the_rest_of_the_line_stays() {
        let files = Tree::from([
            (
                "requirements.txt".to_owned(),
                b"# tests\r\nnumpy>=1.2\r\n-e .\r\ncolorama; os_name == 'nt'\r\n".to_vec(),
            ),
            ("package.json".to_owned(), br#"{"devDependencies": {"jest": "*"}}"#.to_vec()),
        ]);
        let table = [
            ("sudo -H pip3 install pytest", "true", "pytest"),
            ("python3 -m pip install -U pip 'pytest==7.0' -r requirements.txt > log", "true", "numpy pytest"),
            (
                "sudo apt-get update && sudo apt-get -y install valgrind; sudo make",
                "true && true; make",
                "valgrind",
            ),
            ("if [ -f a.txt ]; then pip install -r a.txt; fi", "if [ -f a.txt ]; then true; fi", ""),
            (
                "python -m venv v && . v/bin/activate && python -m pytest",
                "true && true && python -m pytest",
                "",
            ),
            ("npm ci && npm i -g @a/b@1 && npm test", "true && true && npm test", "@a/b jest"),
            ("echo 'pip install a; curl b'", "echo 'pip install a; curl b'", ""),
        ];
        for (line, kept, packages) in table {
            let mut needed = BTreeSet::new();
            assert_eq!(take_out(line, &files, &mut needed).unwrap(), kept);
            let last_word = |need: &Prerequisite| {
                need.missing.split(" is not").next()?.rsplit(' ').next().map(String::from)
            };
            assert_eq!(Vec::from_iter(needed.iter().filter_map(last_word)).join(" "), packages, "{line}");
        }
        assert!(
            take_out("./gradlew test", &files, &mut BTreeSet::new()).unwrap_err().contains("`gradlew` needs")
        );
    }
}
