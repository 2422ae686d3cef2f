"""Markdown with LaTeX formulas, as HTML with MathML, which browsers draw without a script."""

import html
import re
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# An amount, then no LaTeX before a dollar sign that cannot close a formula, or before plain words.
_PRICE = re.compile(
    r"\$ ?\d(?:[^$\\^_=]*?(?:[\s(*–-]\$|\$\d)|[\d.,]*[kKmM]?[ ,.;:)]+\(?[^\W\d_]{2,}[^$\\^_=]*\$)"
)


def _mathml(latex: str, block: bool) -> str:
    # The converter lays out `align*` but not its twin for use inside $$.
    latex = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex)
    try:
        formula = convert_to_element(latex, display="block" if block else "inline")
    except Exception as error:  # its errors share no base class
        raise ValueError(f"cannot read the formula ${latex}$ ({type(error).__name__})") from error
    # The converter's own serialiser would let \text{<b>} through as a tag.
    for element in formula.iter():
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mi" and len(element.text or "") > 1:
            element.set("class", "function")  # such as log, which needs space beside it
    return tostring(formula, encoding="unicode")


def _money(state: StateInline, silent: bool) -> bool:
    """Takes the dollar sign of a price as text, so that it opens no formula."""
    if not _PRICE.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def markdown(**options: Any) -> MarkdownIt:
    """A parser for the Markdown that notebooks use."""
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, block=True))
    parser.use(
        dollarmath_plugin,
        allow_digits=False,  # "5$ or 10$" is money too
        double_inline=True,
        renderer=lambda latex, where: _mathml(latex, where["display_mode"]),
    )
    parser.inline.ruler.before("math_inline", "money", _money)
    return parser
