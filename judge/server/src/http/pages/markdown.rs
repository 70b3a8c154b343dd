//! Renders a statement as HTML. It may come from a stranger's package, so its own HTML stays text and it loads nothing.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

const SAFE_LINKS: [&str; 4] = ["https://", "http://", "mailto:", "#"];

pub(super) fn statement(text: &str) -> Markup {
    if ["\\problemname", "\\section"].iter().any(|command| text.contains(command)) {
        return html! { pre.latex { (text) } };
    }
    let mut page = String::new();
    let mut links = Vec::new();
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let events = parser.filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        // Alignment would be an inline style, which the content security policy forbids.
        Event::Start(Tag::Table(row)) => Some(Event::Start(Tag::Table(vec![Alignment::None; row.len()]))),
        Event::Start(Tag::Image { .. }) => Some(Event::Text("[picture: ".into())),
        Event::End(TagEnd::Image) => Some(Event::Text("]".into())),
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            links.push(SAFE_LINKS.iter().any(|start| dest_url.starts_with(start)));
            links.last()?.then_some(event)
        }
        Event::End(TagEnd::Link) => links.pop()?.then_some(event),
        other => Some(other),
    });
    pulldown_cmark::html::push_html(&mut page, events);
    PreEscaped(page)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_markdown_becomes_markup() {
        let table = [
            ("a <b onclick=x>c</b>", "<p>a &lt;b onclick=x&gt;c&lt;/b&gt;</p>\n"),
            ("<script>x</script>", "<pre><code>&lt;script&gt;x&lt;/script&gt;</code></pre>\n"),
            ("[a](javascript:x) [b](https://c.test/)", "<p>a <a href=\"https://c.test/\">b</a></p>\n"),
            ("![a *b*](https://c.test/d.png)", "<p>[picture: a <em>b</em>]</p>\n"),
            ("\\section*{<i>}", "<pre class=\"latex\">\\section*{&lt;i&gt;}</pre>"),
        ];
        for (text, page) in table {
            assert_eq!(super::statement(text).0, page);
        }
    }
}
