# LaTeX commands that do more than print their arguments.

# With the level of the heading.
headings: {title: 1, chapter: 1, section: 2, subsection: 3, frametitle: 3, subsubsection: 4,
           paragraph: 5}

# Environments, with the number of arguments that stand before the rows.
tables: {tabular: 1, tabular*: 2, tabularx: 2, tabulary: 2, longtable: 1, tblr: 1, array: 1,
         NiceTabular: 1}

# Between the rows of a table.
rules: [midrule, hline, cmidrule, cline, hdashline, cdashline, hhline, specialrule, addlinespace,
        Xhline, bottomrule, toprule]

bold: [textbf, mathbf, bm, boldsymbol, pmb, mathbold, symbf]
bold_from_here: [bf, bfseries, boldmath]

lists: [itemize, enumerate, description]

# What these hold is set as words, and is nothing else. `--fix` adds words in no others.
text_commands: [textbf, textit, textsc, textsf, textrm, emph, underline, caption, footnote, item,
                multicolumn, multirow, makecell, thead, shortstack, textcolor, resizebox, scalebox]
text_environments: [document, abstract, table, figure, wraptable, subtable, center, minipage, frame,
                    adjustbox, threeparttable, small, tabular, tabularx, tabulary, longtable]

numbers: [num, SI, qty, tablenum, numprint, numrange, SIrange, qtyrange]

# These print another file, which is reported as not read.
print_a_file: [csvautotabular, csvautobooktabular, csvreader, pgfplotstabletypeset, verbatiminput,
               VerbatimInput, includepdf]

# By how many of their first arguments are layout and not text. An optional one is never text.
layout:
  0: [toprule, midrule, bottomrule, addlinespace, makecell, shortstack, footnotemark]
  1: [label, vspace, hspace, color, textcolor, cellcolor, rowcolor, cline, cmidrule, hhline, phantom,
      cdashline, Xhline, arrayrulecolor,
      hphantom, vphantom, sout, scalebox, rotatebox, raisebox, parbox, colorbox, adjustbox,
      usepackage, documentclass, bibliography, bibliographystyle, author, captionsetup, sisetup,
      noalign, todo, index, pagestyle, date, hypertarget, hyperlink, linespread, thanks, tnote,
      lstset]
  2: [setlength, addtolength, resizebox, rule, fontsize, setcounter]
  3: [specialrule, definecolor, rowcolors, addcontentsline]
