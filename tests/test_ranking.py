import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.funnel import ranking as ranking_module
from tests.tables.engines import ENGINES, as_table

SHOPPERS = Path(__file__).parents[2] / "shared/tables/online_shoppers.csv"


def only(values, outcome, **options):
    return fw.rank_groupings({"by": values, "won": outcome}, "won", **options)[0]


def test_200_random_groups_score_what_luck_scores():
    won = np.random.RandomState(0).permutation(1000) < 200
    found = only(np.arange(1000) % 200, won)
    assert found.raw == pytest.approx(0.24, abs=0.04)
    assert found.chance == pytest.approx(0.239, abs=0.001)
    assert (found.score, found.groups, found.suggested) == (found.raw - found.chance, 200, False)
    assert found.raw == pytest.approx(found.funnel.spectrum.r2, rel=1e-12)


@pytest.mark.parametrize(
    "ids",
    [np.arange(500), np.arange(500.0), np.arange(500) * 10**12, [f"u{n}" for n in range(500)]],
)
def test_a_user_id_explains_everything_and_scores_nothing(ids):
    found = only(ids, np.arange(500) < 100)
    assert (found.raw, found.score, found.suggested, found.restates_outcome) == (1, 0, False, False)
    assert "one user a group" in found.note


@pytest.mark.skipif(not SHOPPERS.exists(), reason="the online shoppers table is not in ../shared")
def test_online_shoppers():
    table = fw.read_table(SHOPPERS)
    noise = np.random.RandomState(0).randint(500, size=table.rows)
    ranking = fw.rank_groupings({**table, "noise": noise}, "Revenue")
    raws = {"TrafficType": 0.0367, "Month": 0.0358, "VisitorType": 0.0114, "Region": 0.0009}
    assert {name: round(ranking[name].raw, 4) for name in raws} == raws
    assert ranking["noise"].raw == pytest.approx(0.05, abs=0.008)
    assert not ranking["noise"].suggested
    assert all(ranking[name].score > ranking["noise"].score for name in list(raws)[:3])


@pytest.mark.parametrize(
    ("users", "rate", "skew"),
    [(60, 0.3, 0), (1000, 0.2, 0), (1000, 0.005, 1.5), (3000, 0.02, 1), (1000, 0.9, 2.5)],
)
def test_noise_is_seldom_suggested(users, rate, skew):
    random = np.random.RandomState(users)
    alarms = 0
    for _ in range(120):
        table = {"won": random.rand(users) < rate}
        for levels in (2, 7, 40, 900):
            shares = np.arange(1.0, levels + 1) ** -skew
            table[f"by {levels}"] = random.choice(levels, users, p=shares / shares.sum())
        alarms += any(each.suggested for each in fw.rank_groupings(table, "won"))
    assert alarms <= 120 * 0.05


def test_real_effects_are_found_among_noise():
    random = np.random.RandomState(0)
    found = 0
    for _ in range(20):
        table = {f"noise {n}": random.randint(n, size=2000) for n in (2, 5, 50, 900)}
        table["real"] = random.randint(2, size=2000)
        table["won"] = random.rand(2000) < 0.1 + 0.08 * table["real"]
        found += fw.rank_groupings(table, "won")["real"].suggested
    assert found >= 18


def test_codes_with_real_effects_stay_categories():
    random = np.random.RandomState(0)
    codes = random.randint(500, size=20_000)
    found = only(codes, random.rand(20_000) < random.uniform(0.05, 0.4, 500)[codes])
    assert (found.groups, found.suggested, found.note) == (500, True, "")
    assert found.sentence.endswith("over 500 groups.")


@pytest.mark.parametrize("kind", ["float", "whole", "date"])
def test_amounts_are_cut_into_quantile_bins(kind):
    random = np.random.RandomState(0)
    amount = random.rand(2000)
    values = {
        "float": amount,
        "whole": (amount * 50_000).astype(np.int64),
        "date": (amount * 1e9).astype("datetime64[s]"),
    }[kind]
    found = only(values, random.rand(2000) < amount)
    assert (found.note, found.suggested) == ("cut into 10 quantile bins", True)
    assert np.abs(found.funnel.users - 200).max() <= 2
    assert found.funnel.rates[0] < 0.15 < 0.85 < found.funnel.rates[-1]


@pytest.mark.parametrize("common", [-1.0, 2.0])
def test_a_common_value_and_the_gaps_get_their_own_bins(common):
    values = np.concatenate([np.full(950, common), np.linspace(0.1, 0.9, 40), np.full(10, np.nan)])
    found = only(values, np.arange(1000) % 2)
    assert found.funnel.groups == {
        f"{common:g}": (475, 950),
        "0.1 to 0.9": (20, 40),
        "(blank)": (5, 10),
    }


@pytest.mark.parametrize("kind", ENGINES)
def test_every_engine_ranks_rows_and_counts_alike(kind):
    random = np.random.RandomState(0)
    counts = {
        "device": random.choice(["Mobile", "Desktop", None], 90).tolist(),
        "price": (random.randint(60, size=90) / 4).tolist(),
        "users": random.randint(0, 30, 90),
    }
    counts["won"] = random.binomial(counts["users"], np.array(counts["price"]) / 20)
    rows = {name: np.repeat(counts[name], counts["users"]).tolist() for name in ("device", "price")}
    pairs = zip(counts["won"], counts["users"], strict=True)
    rows["won"] = [int(user < won) for won, users in pairs for user in range(users)]
    options = {"columns": ["device", "price", ("device", "price")], "progress": False}
    expected = fw.rank_groupings(rows, "won", **options)
    for found in (
        fw.rank_groupings(as_table(kind, rows), "won", **options),
        fw.rank_groupings(as_table(kind, counts), "won", users="users", **options),
    ):
        assert repr(found) == repr(expected)
        assert [(each.raw, each.chance) for each in found] == [(e.raw, e.chance) for e in expected]
        assert list(found["price"].funnel.groups.items()) == list(
            expected["price"].funnel.groups.items()
        )


def test_a_long_pandas_frame_ranks_as_its_arrays_do():
    random = np.random.RandomState(0)
    codes = random.randint(50, size=70_000)
    columns = {
        "wide": codes * 10**9,
        "float": np.where(codes == 7, np.nan, codes / 4),
        "day": np.where(codes == 7, np.datetime64("NaT", "s"), (codes * 86_400).astype("M8[s]")),
        "won": random.rand(70_000) < codes / 100,
    }
    found, expected = (fw.rank_groupings(t, "won") for t in (as_table("pandas", columns), columns))
    assert [(each.raw, each.funnel) for each in found] == [(e.raw, e.funnel) for e in expected]


def test_columns_that_restate_the_outcome_are_flagged_and_come_last():
    random = np.random.RandomState(0)
    device = random.randint(2, size=4000)
    won = random.rand(4000) < 0.1 + 0.2 * device
    leaks = {
        "copy": np.where(won, "paid", "free"),
        "opposite": ~won,
        "nearly": won ^ (random.rand(4000) < 0.002),
        "revenue": won * random.uniform(5, 90, 4000),
        "order": [f"order {n}" if each else None for n, each in enumerate(won)],
    }
    ranking = fw.rank_groupings({**leaks, "device": device, "won": won}, "won")
    assert (ranking[0].name, ranking[0].suggested) == ("device", True)
    assert ranking.summary.startswith(f"{ranking[0].sentence} Set aside: copy, opposite")
    assert all(each.restates_outcome and not each.suggested for each in ranking[1:])
    assert all("restates the outcome" in each.note for each in ranking[1:])


def test_no_single_user_is_named():
    labels = ["common"] * 900 + [f"user{n}@mail" for n in range(100)]
    won = np.concatenate([np.arange(900) % 10 == 0, np.ones(100, bool)])
    ranking = fw.rank_groupings({"email": labels, "won": won}, "won")
    assert ranking[0].suggested
    assert "@" not in repr(ranking) + repr(ranking[0]) + ranking[0].sentence + ranking[0].note


def test_an_empty_outcome_is_left_out_of_every_grouping():
    table = {"a": ["x", None, "y", "z"], "b": [1, 1, None, 2], "won": [1, 0, 1, None]}
    ranking = fw.rank_groupings(table, "won")
    assert ranking.dropped == 1
    assert [(each.funnel.total_users, each.funnel.dropped) for each in ranking] == [(3, 1)] * 2
    assert ranking.summary == "No grouping explains won clearly better than luck."


@pytest.mark.parametrize("outcome", [0, 1])
def test_one_outcome_for_everybody_is_undefined(outcome):
    ranking = fw.rank_groupings({"by": [1, 1, 2], "won": [outcome] * 3}, "won")
    assert math.isnan(ranking[0].score)
    assert not ranking[0].suggested
    assert "undefined" in ranking.summary


def test_one_group_scores_exactly_nothing():
    found = only(["a"] * 3, [1, 0, 0])
    assert (found.raw, found.chance, found.note) == (0, 0, "the same for everybody")


def test_a_ranking_is_a_frozen_snapshot():
    table = {"by": np.array([1, 1, 2]), "won": np.array([1, 0, 0])}
    ranking = fw.rank_groupings(table, "won")
    table["by"][:] = 7
    assert pickle.loads(pickle.dumps(ranking))[0].funnel.groups == {"1": (1, 2), "2": (0, 1)}
    with pytest.raises(AttributeError, match="cannot change"):
        ranking[0].score = 1


def test_mistakes_are_explained():
    table = {"device": [1, 2], "won": [1, 0]}
    with pytest.raises(ValueError, match="Did you mean 'device'"):
        fw.rank_groupings(table, "won", columns=["devcie"])
    with pytest.raises(ValueError, match="no column to group by"):
        fw.rank_groupings({"won": [1, 0]}, "won")


def test_progress_shows_only_when_long(capsys, monkeypatch):
    table = {"a": [1, 2], "b": [1, 1], "won": [1, 0]}
    monkeypatch.setattr(ranking_module, "QUIET_SECONDS", 60)
    fw.rank_groupings(table, "won")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(ranking_module, "QUIET_SECONDS", 0)
    steps = []
    fw.rank_groupings(table, "won", progress=lambda *step: steps.append(step))
    fw.rank_groupings(table, "won", progress=False)
    assert (steps, capsys.readouterr()) == ([(1, 2), (2, 2)], ("", ""))
    fw.rank_groupings(table, "won")
    assert "0/2" in capsys.readouterr().err


def repeated_people(seed, identical=True, lift=0.0):
    random = np.random.RandomState(seed)
    rows, colour = random.randint(1, 10, 400), random.randint(4, size=400)
    rate = 0.3 + lift * (colour == 0)
    if identical:
        won = np.repeat(random.rand(400) < rate, rows)
    else:
        won = random.rand(rows.sum()) < np.repeat(random.beta(2 * rate, 2 - 2 * rate), rows)
    return {"konto": np.repeat(np.arange(400), rows), "colour": np.repeat(colour, rows), "won": won}


@pytest.mark.parametrize(
    ("identical", "options"),
    [(True, {}), (False, {}), (True, {"columns": ["colour"]}), (True, {"user": "konto"})],
)
def test_repeated_people_are_not_more_evidence(identical, options):
    rankings = [
        fw.rank_groupings(repeated_people(s, identical), "won", **options) for s in range(60)
    ]
    assert sum(any(each.suggested for each in ranking) for ranking in rankings) <= 3


def test_a_real_trait_of_repeated_people_is_still_found():
    table = repeated_people(0, lift=0.35)
    ranking = fw.rank_groupings(table, "won")
    assert [(each.name, each.status) for each in ranking] == [
        ("colour", "suggested"),
        ("konto", "id"),
    ]
    assert "user='konto'" in ranking.notes[0]
    assert fw.rank_groupings(table, "won", user="konto")[0].funnel.total_users == 400


def test_distinct_incomes_are_amounts_and_row_numbers_are_not():
    random = np.random.RandomState(0)
    income = np.sort(random.choice(100_000, 200, replace=False))
    won = random.rand(200) < 1 / (1 + np.exp((50_000 - income) / 12_000))
    ranking = fw.rank_groupings({"income": income, "n": np.arange(200), "won": won}, "won")
    assert (ranking["income"].groups, ranking["income"].suggested) == (10, True)
    assert ranking["income"].score == pytest.approx(0.5, abs=0.1)
    assert (ranking["n"].status, ranking["n"].score) == ("id", 0)


@pytest.mark.parametrize(
    ("outcome", "success"), [("sex", "male"), ("species", "Adelie"), ("year", 2008)]
)
def test_whole_measurements_are_binned(outcome, success):
    ranking = fw.rank_groupings(fw.datasets.penguins(), outcome, success=success)
    assert "quantile bins" in ranking["flipper_length_mm"].note


@pytest.mark.parametrize("nothing", [None, "-", "no payment"])
def test_a_column_filled_in_afterwards_is_set_aside(nothing):
    random = np.random.RandomState(0)
    won = random.rand(2000) < 0.2
    table = {
        "payment": [random.choice(["card", "cash", nothing]) if each else nothing for each in won],
        "excuse": [None if each else random.choice(["price", None]) for each in won],
        "won": won,
    }
    ranking = fw.rank_groupings(table, "won")
    assert [(each.status, each.note) for each in ranking] == [
        ("suspect", "perhaps recorded afterwards")
    ] * 2
    assert "payment" in ranking.summary and "excuse" in ranking.summary


def test_a_group_in_which_nobody_converts_is_a_finding():
    counts = {"browser": ["Old", "New"], "won": [0, 200], "n": [200, 800]}
    assert fw.rank_groupings(counts, "won", users="n")[0].suggested


@pytest.mark.parametrize(
    "derived",
    [[0.3, 0.1, 1 / 3], [0.3, 0.1, 0.33], ["30%", "10%", "33%"], [70, 90, 66.7], [350, 450, 200]],
)
def test_a_column_computed_from_the_counts_is_not_suggested(derived):
    counts = {"z": derived, "age": [20, 30, 40], "won": [150, 50, 100], "n": [500, 500, 300]}
    ranking = fw.rank_groupings(counts, "won", users="n")
    assert [(each.name, each.leak) for each in ranking] == [("age", ""), ("z", "computed")]


def test_a_cure_is_named_and_three_coins_are_luck():
    trial = fw.rank_groupings(
        {"arm": ["drug", "none"], "won": [99, 1], "n": [100] * 2}, "won", users="n"
    )
    assert "99.0% for drug" in trial.summary and "cannot tell a cause" in trial.summary
    coin = only(["H", "H", "T"], [1, 1, 0])
    assert (coin.status, coin.restates_outcome) == ("luck", False)


@pytest.mark.parametrize("kind", ["file", "pandas", "duckdb"])
def test_a_funnel_by_an_amount_is_binned_as_in_the_ranking(kind):
    random = np.random.RandomState(0)
    seconds = np.where(random.rand(500) < 0.05, np.nan, random.rand(500))
    columns = {"seconds": seconds, "new": random.rand(500) < 0.5, "won": random.rand(500) < seconds}
    table = as_table(kind, columns)
    funnel, notes = ranking_module.funnel_by(table, "seconds", "won")
    assert funnel == fw.rank_groupings(table, "won")["seconds"].funnel
    assert notes[0] == "Cut 'seconds' into 10 quantile bins."
    both = ranking_module.funnel_by(table, ["seconds", "new"], "won")[0]
    assert both.users.reshape(11, 2).sum(axis=1).tolist() == funnel.users.tolist()
