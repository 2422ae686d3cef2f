"""Chooses the one form in which a page shows a Python object."""

from base64 import b64encode
from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"

# Richest first. A widget has no method of its own: it arrives in a bundle.
METHODS = {
    WIDGET: "_repr_mimebundle_",
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
}


def _ask(value: object, method: str, **options: Any) -> Any:
    # Looked up on the type, so that displaying a class does not call its instances' methods.
    if not hasattr(type(value), method):
        return None
    answer = getattr(value, method)(**options)
    return answer[0] if isinstance(answer, tuple) else answer


def bundle_of(value: object) -> dict[str, Any]:
    """The forms that `value` offers, by MIME type; empty if it has displayed itself."""
    if hasattr(type(value), "_ipython_display_"):
        _ask(value, "_ipython_display_")
        return {}
    if bundle := _ask(value, "_repr_mimebundle_", include=None, exclude=None):
        return dict(bundle)
    for mime, method in METHODS.items():
        if mime != WIDGET and (form := _ask(value, method)) is not None:
            return {mime: form}
    from IPython.lib.pretty import pretty

    return {"text/plain": pretty(value)}


def richest(bundle: dict[str, Any]) -> dict[str, Any]:
    """The best form in `bundle`, as a bundle that the page can draw unaided."""
    mime = next((mime for mime in METHODS if mime in bundle), "text/plain")
    form = bundle.get(mime, "")
    if mime in ("text/markdown", "text/latex"):
        from fitwidgets.export.kernel.markup import markdown

        return {"text/html": markdown().render(form)}
    return {mime: b64encode(form).decode() if isinstance(form, bytes) else form}
