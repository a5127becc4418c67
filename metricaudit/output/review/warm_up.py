"""Importing this does what every submission would repeat, once, before the workers are forked."""

from importlib import import_module

from metricaudit.checks.pages import page
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.sentences import read_sentences
from metricaudit.core.resources import rule_names
from metricaudit.documents.text import Text
from metricaudit.output.plots.canvas import Plot
from metricaudit.output.review.rendering import compile_templates

for module in ("metricaudit.documents.markdown", "scipy.special"):
    import_module(module)
for name in rule_names():
    page(name)
compile_templates()
read_sentences(Text("The accuracy is 0.9."), Lexicon())
Plot("", "", lambda axes: axes.grid()).saved("svg")
