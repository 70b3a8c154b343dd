use super::to_markdown;
use crate::{Flavor, Refusal, to_html};

fn read(name: &str) -> Option<String> {
    match name {
        "part" => Some("\\textit{included}\n".into()),
        "self" => Some("\\input{self}".into()),
        "1.in" => Some("1  2\n".into()),
        _ => None,
    }
}

#[track_caller]
fn check(table: &[(&str, &str)]) {
    for (latex, markdown) in table {
        let converted = to_markdown(latex, &mut read).unwrap();
        assert_eq!((converted.text.trim_end(), converted.warnings), (*markdown, vec![]), "{latex}");
    }
}

#[test]
fn text_keeps_its_fonts_and_characters() {
    check(&[
        ("a % no\n  b%\nc\n%\n\nd\\\\[2mm] e", "a bc\n\nd\\\ne"),
        ("``a'' <<b>> 1--2 --- x~y \\ldots", "“a” «b» 1–2 — x\u{a0}y …"),
        (r#"\"a \'{e} \c c \aa{} \^{\i} \v{s} \^{} 5\% \& \#"#, "ä é ç å î š ^ 5% & #"),
        (r"\textbf{a \emph{b}} {\tt --x\_y} \t{? $i$} \verb|%`|", "<b>a *b*</b> `--x_y` `?` $i$ `` %` ``"),
        (r"\textbf{Note: }a{\it (b)}c 2\textsuperscript{nd}", "**Note:** a<i>(b)</i>c 2<sup>nd</sup>"),
        ("{\\bf a\n\nb} c", "**a**\n\n**b** c"),
        ("1. a*b\\_c [d] <e> \\$\n\n- f", "1\\. a\\*b\\_c \\[d\\] \\<e> \\$\n\n\\- f"),
        (r"\vspace*{1cm}\itemsep=-0.5em\noindent a \le b", "a $\\le$b"),
        (
            r"\href{http://a.test/~b#c%20}{d}!\url{http://e.test}",
            "[d](http://a.test/~b#c%20)!<wbr>[http://e.test](http://e.test)",
        ),
    ]);
}

#[test]
fn formulas_stay_tex_on_one_line() {
    check(&[
        ("$ 1 \\le\n n $, \\(x\\)$y$ $\\text{if $a$}$", "$1 \\le n$, $x$<wbr>$y$ $\\text{if \\(a\\)}$"),
        ("a \\[ x % c\n + y \\] b", "a\n\n$$x + y$$\n\nb"),
        ("\\begin{align*}a&=b\\\\c\\end{align*}", "$$\\begin{align*}a&=b\\\\c\\end{align*}$$"),
        ("$a\n\nb", "$a$b"),
    ]);
}

#[test]
fn structure_becomes_markdown() {
    check(&[
        ("x\\problemname{A $b$}\\begin{Input}c\\end{Input}", "# A $b$\n\nx\n\n## Input\n\nc"),
        (
            "\\begin{enumerate}[a)]\\item a\\begin{itemize}\\item[k] b\\end{itemize}\\item c\\end{enumerate}",
            "1. a\n\n   - **k** b\n2. c",
        ),
        (
            "\\begin{tabular}{|c|p{2cm}|r}\\hline\\multicolumn{2}{c}{a}&b\\\\\\hline $|s|$&c\\newline d\\end{tabular}",
            "| a |  | b |\n|:-:|---|--:|\n| $\\|s\\|$ | c<br>d |",
        ),
        ("\\begin{verbatim}\n % \\a\n\\end{verbatim}", "```\n % \\a\n```"),
        ("a\\footnote{b}\\begin{quote}c\\par d\\end{quote}", "a[^1]\n\n> c\n>\n> d\n\n[^1]: b"),
        (
            "\\ref{f}\\begin{figure}[h]\\includegraphics[width=.5\\textwidth]{a_b}\\caption{c}\\label{f}\\end{figure}",
            "1\n\n![](a_b \"50%\")\n\n*Figure 1:* c",
        ),
        ("\\illustration{0.3}{a b.jpg}{c}\\nextsample", "![c](<a b.jpg> \"30% right\")\n\n{{nextsample}}"),
        (
            "\\begin{problem}{A}{in}{out}{1 s}{1 MB}\\exmp{\n1 {%}\n}{\n2\n}\\exmpfile{1.in}{1.in}\\end{problem}",
            "# A\n\n```input1\n1 {%}\n```\n\n```output1\n2\n```\n\n```input2\n1  2\n```\n\n```output2\n1  2\n```",
        ),
        ("\\begin{tutorial}{A}secret\\end{tutorial}\\begin{comment}secret\\end{comment}a}\\end{b}", "a"),
    ]);
}

#[test]
fn macros_and_files_are_expanded() {
    check(&[
        (r"\newcommand{\maxn}{10^5}\def\p#1#2{(#2,#1)}$n\le\maxn$ \p ab", "$n\\le 10^5$ (b,a)"),
        (r"\newcommand\a[2][x]{#1#2}\providecommand\a{no}\a y \a[z]y", "xy zy"),
        (r"\newenvironment{b}[1]{\bf #1}{!}\begin{b}{x}y\end{b} z", "**xy!** z"),
        (r"\let\old\textbf\renewcommand\textbf[1]{\old{#1!}}\textbf{a}", "**a!**"),
        (r"\iffalse a\iftrue b\fi\else c\fi\ifdefined\x d\fi \input{part}", "c*included*"),
    ]);
}

#[test]
fn what_is_not_converted_is_named() {
    let latex = r"\odd{a} \input{../secret} \begin{tikzpicture}\draw;\end{tikzpicture}\ifsolution b\fi";
    let converted = to_markdown(latex, &mut read).unwrap();
    assert_eq!(converted.text, "`\\odd` a\n\n\\[a drawing that needs TeX\\]\n");
    for (warning, named) in
        converted.warnings.iter().zip(["../secret", "\\ifsolution", "\\odd", "tikzpicture"])
    {
        assert!(warning.contains(named), "{warning}");
    }
    assert_eq!(converted.warnings.len(), 4);
}

#[test]
fn each_limit_is_a_refusal() {
    let table = [
        (r"\def\a{\a}\a".to_owned(), Refusal::Expansion),
        (r"\def\a#1{\a{#1#1}}\a x".to_owned(), Refusal::Expansion),
        (r"\input{self}".to_owned(), Refusal::Includes),
        ("{".repeat(10_000), Refusal::Depth),
        ("\\begin{quote}".repeat(100), Refusal::Depth),
        ("a".repeat((1 << 20) + 1), Refusal::Size),
    ];
    for (latex, refusal) in table {
        assert_eq!(to_markdown(&latex, &mut read).unwrap_err(), refusal);
    }
    let deepest = "\\footnote{\\begin{itemize}\\item ".repeat(25);
    assert!(to_markdown(&(deepest + &"\\textbf\\bf\\item[".repeat(2000)), &mut read).is_ok());
}

/// Whatever order the pieces come in, there is no panic, and the statement's own markup stays text.
#[test]
fn any_order_of_pieces_gives_a_safe_page() {
    let pieces = r"{ } $ $$ \[ \] \\ & # #1 % [ ] é ~ ^ _ \ \' \def \a \let \item \textbf \verb \url \href \exmp
        \begin{tabular} \end{tabular} \begin{itemize} \multicolumn \footnote \frac \left( \right) \text \operatorname
        \char 60 \includegraphics \illustration \caption \newcommand \else \begin{verbatim} <script> \sqrt \begin";
    let pieces = Vec::from_iter(pieces.split_whitespace().chain([" ", "\n\n"]));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let latex = String::from_iter((0..20).map(|_| pieces[random.usize(..pieces.len())]));
        let markdown = to_markdown(&latex, &mut read).map_or(String::new(), |converted| converted.text);
        for text in [markdown, crate::tighten_formulas(&latex)] {
            let page = to_html(&text, Flavor::Contest, &mut |_| None);
            assert!(!page.text.contains("<script") && !page.text.contains("class=\"source\""), "{latex}");
        }
    }
}
