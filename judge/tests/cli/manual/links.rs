//! Every link in the manual, and every mention of one of its pages in the source, leads somewhere.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::*;

/// Where the page's links and pictures lead, apart from those to the web.
fn targets(page: &Path) -> Vec<String> {
    let picture = Regex::new(r#"src="([^"]*)""#).unwrap();
    let mut targets = Vec::new();
    for event in Parser::new_ext(&text_of(page), Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                targets.push(dest_url.into_string());
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                targets.extend(picture.captures_iter(&html).map(|found| found[1].to_owned()));
            }
            _ => {}
        }
    }
    targets.retain(|target| !target.contains("://"));
    targets
}

/// The anchors of the page's headings, as GitHub makes them.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(&text_of(page)) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn leads_somewhere(page: &Path, target: &str) -> bool {
    let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
    let file = if path.is_empty() { page.to_owned() } else { page.with_file_name(path) };
    file.exists() && (anchor.is_empty() || anchors(&file).iter().any(|known| known == anchor))
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages_in("docs").into_iter().chain([checkout().join("README.md")]) {
        let lost = targets(&page).into_iter().filter(|target| !leads_somewhere(&page, target));
        broken.extend(lost.map(|target| format!("{}: {target}", page.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let index = checkout().join("docs/README.md");
    let listed: Vec<PathBuf> = targets(&index).iter().map(|target| index.with_file_name(target)).collect();
    for page in pages_in("docs") {
        assert!(page == index || listed.contains(&page), "{} is not in the index", page.display());
    }
}

#[test]
fn the_source_names_only_pages_that_exist() {
    let mention = Regex::new(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?").unwrap();
    let top = checkout().join("README.md");
    let places = ["judge", "problems", "reference", "bench", "scripts", ".ci", "config.toml", "Cargo.toml"];
    // A fixture is never edited, so it may name a page that has moved since.
    let fixtures = checkout().join("judge/tests/fixtures");
    let mut broken = Vec::new();
    for file in places.into_iter().flat_map(files_in).filter(|file| !file.starts_with(&fixtures)) {
        let text = text_of(&file);
        let pages =
            text.lines().filter(|line| line.contains("docs/")).flat_map(|line| mention.find_iter(line));
        let lost = pages.filter(|page| !leads_somewhere(&top, page.as_str()));
        broken.extend(lost.map(|page| format!("{}: {}", file.display(), page.as_str())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
