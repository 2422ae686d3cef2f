import pytest

from fitwidgets.export.cells import Cell
from fitwidgets.export.document import Document
from fitwidgets.export.prose import Prose


@pytest.fixture
def render(tmp_path):
    def render(source, offline=False, **fields):
        document = Document(tmp_path / "a.ipynb", ())
        prose = Prose(document, {}, {"data/marks.csv": b"1,2"}, offline)
        render.notes = prose.notes
        return prose.render(Cell(4, False, source, **fields))

    return render


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$\frac{m}{c}$", "<mfrac><mrow><mi>m</mi></mrow><mrow><mi>c</mi></mrow></mfrac>"),
        (r"$a_i < b_j$", "<mo>&lt;</mo>"),
        (r"$\text{</script><b>}$", "&lt;/script&gt;&lt;b&gt;"),
        ("$$\\begin{aligned}a &= 1 \\\\ b &= 2\\end{aligned}$$", "</mtr><mtr>"),
        ("From $5 to $10", "From $5 to $10"),
        ("<details><summary>Answer</summary>\n\n**Yes**\n\n</details>", "<strong>Yes</strong>"),
        ("$5 and $10, so $x$", '$5 and $10, so <span class="math'),
        ("$5 and $ 10", "$5 and $ 10"),
        ("from $5 (US$) on", "from $5 (US$) on"),
        ("$5-$10 or $1,000.50, **$y$**", "$5-$10 or $1,000.50, <strong><span"),
        ("$1 - R^2$", "<mn>1</mn>"),
        ("$2 + 2$ and $0.5$", "<mn>0.5</mn>"),
        ("$2 x$", "<mi>x</mi>"),
        ("Run each cell with Shift+Enter. Drag it.", "<p>Drag it.</p>"),
        ("[x](./data/marks.csv)", 'download="marks.csv" href="data:'),
        ("a | b\n-|-\n1 | 2", "<td>2</td>"),
        ("`</script>`", "<code>&lt;/script&gt;</code>"),
    ],
)
def test_markdown_renders(render, source, expected):
    assert expected in render(source)


@pytest.mark.parametrize(
    ("source", "gone"),
    [
        ("<script>alert(1)</script>", "alert"),
        ('<b onclick="alert(1)">x</b>', "alert"),
        ('<a href="javascript:alert(1)">x</a>', "alert"),
        ("<!-- the answer is 4 -->", "answer"),
        ("[not exported](other.ipynb)", "href"),
        ('<iframe src="javascript:alert(1)" srcdoc="alert"></iframe>', "alert"),
        ('<iframe src="data:text/html,alert"></iframe>', "alert"),
    ],
)
def test_scripts_comments_and_dead_links_are_dropped(render, source, gone):
    assert gone not in render(source)


def test_pictures_are_taken_in(render, tmp_path):
    (tmp_path / "my plot.png").write_bytes(b"PNG")
    assert 'src="data:image/png;base64,UE5H"' in render("![plot](my%20plot.png)")
    attached = {"a.png": {"image/png": "QUJD"}}
    assert "base64,QUJD" in render("![plot](attachment:a.png)", attachments=attached)


def test_only_pictures_are_taken_in(render, tmp_path):
    (tmp_path / "marks.csv").write_text("1")
    with pytest.raises(ValueError, match=r"cell 4: there is no picture marks\.csv"):
        render("![](marks.csv)")


def test_an_offline_page_loads_no_picture_from_elsewhere(render):
    source = "![badge](https://example.org/b.svg)"
    assert "example.org" in render(source)
    assert "example.org" not in render(source, offline=True)


def test_a_broken_formula_names_its_cell(render):
    with pytest.raises(ValueError, match=r"cell 4: cannot read the formula \$x\^\$"):
        render("$x^$")


@pytest.mark.parametrize("target", ["other.ipynb", "notes.pdf"])
def test_the_teacher_hears_of_a_link_to_what_is_not_exported(render, target):
    render(f"[see]({target})")
    assert target in render.notes[0]


@pytest.mark.parametrize("tag", ["iframe", "video"])
def test_a_video_is_embedded_or_offline_is_a_link(render, tag):
    source = f'<{tag} src="https://example.org/v"></{tag}>'
    assert f'<{tag} src="https://example.org/v"' in render(source)
    offline = render(source, offline=True)
    assert tag not in offline and 'href="https://example.org/v"' in offline
