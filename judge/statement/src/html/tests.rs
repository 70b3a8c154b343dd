use super::{Flavor, Target, to_html};
use crate::Converted;

fn convert(markdown: &str, flavor: Flavor) -> Converted {
    to_html(markdown, flavor, &mut |name| match name {
        "a.png" => Some(Target::Picture("/files/a.png".into())),
        "a.pdf" => Some(Target::Download("/files/a.pdf".into(), "a.pdf".into())),
        _ => None,
    })
}

#[track_caller]
fn check(flavor: Flavor, table: &[(&str, &str)]) {
    for (markdown, page) in table {
        assert_eq!(convert(markdown, flavor).text.trim_end(), *page, "{markdown}");
    }
}

#[test]
fn scripts_and_unknown_markup_stay_text() {
    check(
        Flavor::Prose,
        &[
            ("a <b onclick=x>c</b>", "<p>a &lt;b onclick=x&gt;c&lt;/b&gt;</p>"),
            ("<script>x</script>", "<pre><code>&lt;script&gt;x&lt;/script&gt;</code></pre>"),
            ("[a](javascript:x) [b](https://c.test/)", "<p>a <a href=\"https://c.test/\">b</a></p>"),
            ("![a *b*](https://c.test/d.png)", "<p>[picture: a <em>b</em>]</p>"),
            ("x <a href='JavaScript:x' id=submit>a</a>", "<p>x <a>a</a></p>"),
            ("add <a> <b> to a vector<int>", "<p>add &lt;a&gt; &lt;b&gt; to a vector&lt;int&gt;</p>"),
            ("<div><svg><a></div></article><x", "<div>&lt;svg&gt;&lt;a&gt;</div>&lt;/article&gt;&lt;x"),
            ("```\"><x\n<\n```", "<pre><code>&lt;\n</code></pre>"),
        ],
    );
    let page = convert("a[^submit]\n\n[^submit]: b", Flavor::Prose).text;
    assert!(page.contains("id=\"footnote-submit\""), "{page}");
}

#[test]
fn plain_elements_are_kept_and_closed() {
    check(
        Flavor::Contest,
        &[
            ("- <b style=x>a\n- b</b><!-- c -->", "<ul>\n<li><b>a</b></li>\n<li>b</li>\n</ul>"),
            (
                "<table><tr><td colspan=2>a&nbsp;<td>b</table>",
                "<table><tr><td colspan=\"2\">a&nbsp;</td><td>b</td></tr></table>",
            ),
            (
                "<center><IMG src=\"a.png\" width=30 alt='\"'/></center>",
                "<center><img src=\"/files/a.png\" alt=\"&quot;\" width=\"30\"></center>",
            ),
            ("<p>$a&lt;b$</p>", "<p><math display=\"inline\"><mi>a</mi><mo>&lt;</mo><mi>b</mi></math></p>"),
        ],
    );
}

#[test]
fn pictures_and_links_lead_only_to_what_the_caller_finds() {
    check(
        Flavor::Contest,
        &[
            ("![x](a.png \"5 onload=y\")", "<p><img src=\"/files/a.png\" alt=\"x\"></p>"),
            (
                "![*x*](a.png \"28% right\")",
                "<p><span class=\"illustration tenths-3\"><img src=\"/files/a.png\" alt=\"x\"><small><em>x</em></small></span></p>",
            ),
            ("![](a.pdf)", "<p>[picture: <a href=\"/files/a.pdf\" download=\"a.pdf\">a.pdf</a>] </p>"),
            ("[a](../b) ![](/etc/c.png)", "<p>a [picture: /etc/c.png]</p>"),
        ],
    );
}

#[test]
fn the_flavor_decides_where_formulas_are() {
    let count = |markdown, flavor| convert(markdown, flavor).text.matches("<math").count();
    assert_eq!(count("$5-$10, $HOME/$USER, the $n$th, `$a$`", Flavor::Prose), 1);
    assert_eq!(count("$2$D `$a$`", Flavor::Contest), 1);
    assert_eq!(
        count("`$a$`\n```\n$b$\n```\n```sh\n$c$\n```\n```input1\n$d$\n```", Flavor::FormulasInCode),
        2
    );
}

#[test]
fn formulas_become_mathml() {
    let table = [
        (r"1,2", "<mn>1</mn><mo>,</mo><mn>2</mn>"),
        (r"a~b", "<mi>a</mi><mspace width=\"0.3em\"/><mi>b</mi>"),
        (r"\overline{ab}", "</mrow><mspace class=\"overline\"/></mover>"),
        (r"\mbox{\'e \_ $x$}", "<mtext>é _&nbsp;</mtext><mrow><mi>x</mi></mrow>"),
        (r"{a \over b}", "<mfrac><mrow><mi>a</mi></mrow><mrow><mi>b</mi></mrow></mfrac>"),
        (r"a \\ b", "<mtable"),
        (r"\begin{align*} a &= b \nonumber \end{align*}", "<mtable class=\"menv-alignlike menv-align\">"),
        (r"\newcommand\N{n}\N", "<mi>n</mi>"),
        (r"\color{red} a", "<mi mathcolor=\"rgb(255 0 0)\">a</mi>"),
        (
            r"\operatorname{<mi href=x>}\text{<b>}",
            "<mtext>&lt;mi href=x&gt;</mtext><mrow><mtext>&lt;b&gt;</mtext>",
        ),
    ];
    for (formula, mathml) in table {
        let page = convert(&format!("$${formula}$$"), Flavor::Contest);
        assert!(page.text.contains(mathml) && page.warnings.is_empty(), "{formula}: {page:?}");
    }
}

#[test]
fn a_formula_that_fails_is_shown_as_source() {
    let table = [
        (r"\href{javascript:x}{<b>}".to_owned(), "unknown"),
        (r"\def\a{\a}\a".to_owned(), "expand past the limit"),
        ("\\sqrt ".repeat(1001) + "x", "1000 commands"),
        ("x^{".repeat(51) + &"}".repeat(51), "50 levels"),
    ];
    for (formula, cause) in table {
        let page = convert(&format!("${formula}$ and"), Flavor::Contest);
        assert!(page.text.starts_with("<p><code>$") && !page.text.contains("<b>"), "{page:?}");
        assert!(page.warnings[0].contains(cause), "{page:?}");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let roots = convert(&format!("${}x$", "\\sqrt ".repeat(1000)), Flavor::Contest);
    assert_eq!(roots.text.matches("<msqrt").count(), 1000);
    let markdown =
        ">".repeat(5000) + &"![".repeat(5000) + &"](a.png)".repeat(5000) + &"<b>".repeat(5000) + "</b>";
    let page = convert(&markdown, Flavor::Contest).text;
    assert_eq!((page.matches("<img").count(), page.matches("<b>").count()), (1, 50));
}

#[test]
fn a_sample_has_its_parts_side_by_side() {
    let page = convert(
        "```input2\n\n<a\n```\n\n```output2\nb\n```\n```interaction3\n<1\n<2\n>é\n---\n```",
        Flavor::Contest,
    )
    .text;
    assert_eq!(page.matches("<div class=\"sample\">").count(), 2);
    for part in [
        "<pre>\n\n&lt;a\n</pre>",
        "Copy Answer 2",
        "Read</small><pre>\n1\n2</pre>",
        "Write</small><pre>\né",
        "Next pass",
    ] {
        assert!(page.contains(part), "{part} in {page}");
    }
}
