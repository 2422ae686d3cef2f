import subprocess
import sys

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets import datasets


def test_anscombes_sets_share_their_published_statistics():
    quartet = datasets.anscombe()
    assert list(quartet) == ["I", "II", "III", "IV"]
    for table in quartet.values():
        fit = fw.Regression.from_table(table, "x", "y")
        assert (table["x"].mean(), table["x"].var(ddof=1)) == (9, 11)
        assert fit.spectrum.r2 == pytest.approx(0.6665, abs=0.0004)
        assert fit.predict([0, 10]) == pytest.approx([3, 8], abs=0.005)


def test_berkeley_shows_simpsons_paradox():
    counts = {"outcome": "admitted", "users": "applicants"}
    overall = fw.Funnel.from_table(datasets.berkeley(), "gender", **counts)
    assert overall.groups == {"Men": (1198, 2691), "Women": (557, 1835)}
    within = fw.Funnel.from_table(datasets.berkeley(), ["department", "gender"], **counts)
    assert np.count_nonzero(within.rates[1::2] > within.rates[::2]) == 4


def test_anes_matches_statsmodels():
    original = pytest.importorskip("statsmodels.datasets.anes96").load_pandas().data
    table = datasets.anes96()
    assert ((table["vote"] == "Dole") == original["vote"]).all()
    assert ((table["party"] == "Strong Republican") == (original["PID"] == 6)).all()
    assert ((table["income"] == "$50,000 to $59,999") == (original["income"] == 20)).all()
    assert (table["age"] == original["age"]).all()


def test_penguins():
    fit = fw.Regression.from_table(datasets.penguins(), "flipper_length_mm", "body_mass_g")
    assert (round(fit.spectrum.r2, 3), fit.dropped) == (0.759, 2)
    funnel = fw.Funnel.from_table(datasets.penguins(), "species", "sex", success="male")
    assert (funnel.total_converted, funnel.total_users, funnel.dropped) == (168, 333, 11)


def test_the_product_funnel_suggests_exactly_its_real_effects():
    ranking = fw.rank_groupings(datasets.product_funnel(), "converted")
    suggested = [each.name for each in ranking if each.suggested]
    assert suggested == ["device", "referrer", "visitor", "load_seconds"]
    assert [each.name for each in ranking if each.restates_outcome] == ["saw_receipt"]
    assert ranking["campaign"].raw > ranking["device"].raw
    funnel = ranking[0].funnel
    assert (funnel.total_converted, funnel.total_users) == (1640, 18_000)
    assert funnel.rates[0] / funnel.rates[1] == pytest.approx(3, abs=0.2)


def test_every_set_has_its_credit_and_needs_only_numpy():
    code = """
import sys, numpy
before = set(sys.modules)
from fitwidgets import datasets as d
for table in (*d.anscombe().values(), d.berkeley(), d.anes96(), d.penguins(), d.product_funnel()):
    assert table.source and table.licence and dict(table)
added = [m for name, m in sys.modules.items() if name not in before]
print(*{m.__name__.split(".")[0] for m in added if getattr(m, "__file__", None)})
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True)
    assert set(run.stdout.split()) - sys.stdlib_module_names <= {"fitwidgets", "numpy"}
