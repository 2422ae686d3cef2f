"""The HTML that puts a page inside another."""

from collections.abc import Mapping
from html import escape
from itertools import pairwise
from urllib.parse import quote

# Without allow-same-origin a page can keep no work, and load nothing from disk or under a policy.
SANDBOX = (
    "allow-scripts allow-same-origin allow-downloads allow-popups allow-popups-to-escape-sandbox"
)
UNMEASURED_HEIGHT = 800

# Readers' fonts differ from the teacher's, and a line may wrap.
_SLACK = 24
_FOLLOW = """<script>addEventListener("message", e => document.querySelectorAll("iframe")
.forEach(f => { if (f.contentWindow === e.source) if (e.data?.subject === "lti.frameResize")
f.style.height = e.data.height + "px" }))</script>"""


def iframe(address: str, title: str, heights: Mapping[int, int] | None = None) -> str:
    """In ASCII, so that any terminal can print it. `heights` are the page's, by its width.

    Its script keeps the frame as high as the page. A host that strips scripts is left with the
    style, which picks a height by the frame's width; one that strips styles, with the greatest.
    """
    title = escape(title).encode("ascii", "xmlcharrefreplace").decode()
    tallest = max(heights.values()) + _SLACK if heights else UNMEASURED_HEIGHT
    style = f"border: 0; height: {_height_by_width(heights)}" if heights else "border: 0"
    return (
        f'<div style="container-type: inline-size; width: 100%">'
        f'<iframe src="{quote(address)}" title="{title}" width="100%" height="{tallest}"\n'
        f' style="{style}"\n'
        f' loading="lazy" allowfullscreen sandbox="{SANDBOX}"></iframe></div>\n{_FOLLOW}'
    )


def _height_by_width(heights: Mapping[int, int]) -> str:
    """CSS for a staircase: between two measured widths, the greater of their heights."""
    widths = sorted(heights)
    spans = [
        max(heights[a], heights[b]) for a, b in zip(widths, [*widths[1:], widths[-1]], strict=True)
    ]
    steps = [(widths[0], spans[0])]
    for width, height in zip(widths, spans, strict=True):
        if abs(height - steps[-1][1]) > 2 * _SLACK:
            steps.append((width, height))
        else:
            steps[-1] = (steps[-1][0], max(height, steps[-1][1]))
    terms = [f"{steps[0][1] + _SLACK}px"]
    for (_, before), (width, height) in pairwise(steps):
        sign, change = "-" if height < before else "+", abs(height - before)
        terms.append(f"{sign} clamp(0px, (100cqw - {width - 1}px) * 9999, {change}px)")
    return f"calc({' '.join(terms)})"
