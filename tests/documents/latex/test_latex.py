import pytest

from metricaudit.documents.model import Comment
from tests.documents.files import cells, headings, places, prose, read, spans, tables


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"91\% % was 80\%", "91%"),
        (r"see \url{a.org/x%20y} for 0.91", "see  for 0.91"),
        (r"\verb|f1_score % {| is 0.91, \lstinline!r2!", "f1_score % { is 0.91, r2"),
        (r"\verb*+a b+", "a b"),
        (r"$R^2$, $F_1$, $10^{-3}$, 0.91\textsuperscript{2}", "R², F1, 10⁻³, 0.91²"),
        (r"$0.81_{\pm 0.03}$ $0.81_{0.03}$", "0.81± 0.03 0.81 0.03"),
        (r"\num{0.91}, \SI{91.5}{\percent}, \qty{4.2}{\year}", "0.91, 91.5%, 4.2 year"),
        (r"\SIrange{72}{75}{\percent}, 0.7--0.8, $\frac{8}{10}$", "72–75%, 0.7–0.8, 8/10"),
        (r"p \textless{} 0.001, \textgreater0.9, \textminus0.2", "p < 0.001, >0.9, −0.2"),
        (r"{\ensuremath{\leq}}1 \textpm2 \textasciitilde3 $\gtrsim4$", "≤1 ±2 ~3 ≥4"),
        (r"\myapprox0.9 $\kappa\approx0.5$", "≈0.9 κ≈0.5"),
        (r"na\"ive \gls{rmse} 1{,}200 \cite[p.~3]{a2020}", "naïve rmse 1,200 [1]"),
        (r"\vspace{0.5cm}\textcolor{red!50}{\textbf{0.9}}\\[0.4ex]a", "0.9\na"),
        (r"\iffalse 0.1 \ifx ab 0.2 \fi 0.3\else0.9\fi", "0.9"),
        (r"\newcommand{\pct}[2][about]{#1 #2\%}\pct{9} \pct[over]{8}", "about 9% over 8%"),
        (r"0.9\newcommand{}{a}\SI{}{\percent}", "0.9"),
        (r"\def\score#1{F1 #1}\score{0.9}", "F1 0.9"),
        (r"\title{}junk 0.1\begin{document}0.9\end{document} notes 0.2", "0.9"),
    ],
)
def test_text_is_what_latex_would_print(project, typed, shown):
    assert prose(read(project, "a.tex", typed)) == [shown]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_positions_are_those_of_the_source(project, ending):
    lines = [r"\emph{F1} is $0.91$ % not 0.91", r"  or \SI{0.91}{\percent} -- \verb|0.91| 0.91\%"]
    document = read(project, "a.tex", ending.join(lines).encode())
    assert sorted(spans(document, "0.91")) == [
        (1, 15, 19),
        (1, 27, 31),
        (2, 10, 14),
        (2, 35, 39),
        (2, 41, 45),
    ]
    assert spans(document, "0.91%") == [(2, 10, 14), (2, 41, 47)]
    assert [b.text.value for b in document.blocks if isinstance(b, Comment)] == ["not 0.91"]


def test_a_macros_value_is_located_in_its_definition(project):
    text = "\\newcommand{\\acc}{91.5}\n" + "Words.\n" * 20 + "It is \\acc\\%."
    assert spans(read(project, "a.tex", text), "91.5%") == [(1, 19, 23)]


def test_sections_lists_and_footnotes(project):
    text = r"""
        \section*{Results}\subsection[short]{Test}
        One\footnote{A note.} sentence.
        \begin{itemize}\item outer \begin{enumerate}\item[a)] inner\end{enumerate}\end{itemize}
    """
    document = read(project, "a.tex", text)
    assert headings(document) == [(2, "Results"), (3, "Test")]
    assert prose(document) == ["One sentence.", "A note.", "outer", "a) inner"]
    assert [block.depth for block in document.blocks[-2:]] == [1, 2]


def test_a_booktabs_table_with_merged_cells(project):
    text = r"""
        \begin{table}[t]\resizebox{0.9\textwidth}{!}{
        \begin{tabular}{@{}lS[table-format=1.2]c@{}}\toprule
        \multirow{2}{*}{Data} & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){2-3}
          & {P \& R} & \begin{tabular}{c}Macro\\F1\end{tabular} \\ \midrule
        % Old & 0.1 & 0.2 \\
          & 0.91
          & \textbf{0.82} \\[2pt]
        \multirow{-2}{*}{North} & 0.73 & 0.64 \\ \bottomrule
        \end{tabular}}\caption{Scores}\label{tab:1}\end{table}
    """
    document = read(project, "a.tex", text)
    assert cells(document) == [
        ["Data", "Test", "Test"],
        ["Data", "P & R", "Macro F1"],
        ["North", "0.91", "0.82"],
        ["North", "0.73", "0.64"],
    ]
    assert (tables(document)[0].header_rows, tables(document)[0].caption.value) == (2, "Scores")
    assert spans(document, "0.82") == [(7, 13, 17)]


@pytest.mark.parametrize(
    "command",
    [r"\input{parts/a}", r"\include{parts/a.tex}", r"\input parts/a ", r"\import{parts}{a}"],
)
def test_an_input_is_read_in_place_and_keeps_its_own_positions(project, command):
    project.write("parts/a.tex", "% generated\nrecall \\best\\ and 0.91\n")
    document = read(project, "main.tex", rf"\def\best{{0.8}}{command}")
    assert prose(document) == ["recall 0.8 and 0.91"]
    assert [str(at) for at in places(document, "0.91")] == ["parts/a.tex:2:19"]
    assert [source.name for source in document.included] == ["parts/a.tex"]


def test_a_file_that_includes_itself_is_read_once(project):
    document = read(project, "a.tex", r"0.91 \input{a}")
    assert prose(document) == ["0.91"]
    assert "includes itself" in document.gaps[0].reason


def test_a_table_printed_from_a_data_file_is_reported(project):
    (gap,) = read(project, "a.tex", r"\csvautotabular{scores.csv}").gaps
    assert "scores.csv" in gap.reason
