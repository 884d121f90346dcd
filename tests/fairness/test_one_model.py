"""One model's rates and gaps."""

import numpy as np
import pytest
from scipy.stats import binomtest

from tests.analysis.test_gaps import GROUP, by_hand
from tests.fairness.known import USUAL, Reads, known_set, rows_for
from tests.kinds import weighted_case


def test_rates_have_exact_binomial_intervals():
    case = weighted_case("cart", weighted=False)
    rs, (X, y, _) = case.open(), case.test
    rs.add_groups("g", GROUP, reference="b")
    says, truth = rs[3].predict(X) == rs.positive_label, (y == rs.positive_label).to_numpy()
    hits = {"acc": says == truth, "positive_rate": says, "recall": says, "fpr": says}
    table = rs.group_rates(3, confidence=0.9)
    for (rate, group), row in table[table.rows > 0].iterrows():
        own = hits[rate][(group == GROUP) & {"recall": truth, "fpr": ~truth}.get(rate, True)]
        ends = binomtest(int(own.sum()), len(own)).proportion_ci(0.9)
        assert [row.rows, row.value, row.low, row.high] == pytest.approx([len(own), own.mean(), *ends])
        assert row.counted == (len(own) >= 20)
        assert row.difference == pytest.approx(own.mean() - table.loc[(rate, "b"), "value"])


def test_intervals_hold_on_added_rows_of_very_unequal_weight():
    rs, rng, held = known_set([USUAL], 100, 0), np.random.default_rng(0), []
    truths = [0.8, 0.8, 0.4, 0.6, 0.7, 0.9, 0.1, 0.3]
    for _ in range(25):
        rs.add_data("march", *rows_for([USUAL], 600, rng), rng.lognormal(0, 1.2, 600))
        rates = rs.group_rates(0, data="march")
        held.append((rates.low <= truths) & (truths <= rates.high))
    assert np.mean(held) > 0.93
    rs.add_reference("same", Reads("m0"))
    for model in (0, "same"):
        gaps = rs.group_gaps(model, data="march").iloc[:4]
        assert ((gaps.low < 0.2) & (gaps.high > 0.2) & (gaps.high < 0.7)).all()


@pytest.mark.parametrize("reference", [None, "b"])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_named_groups_class_and_rate_make_each_gap(n_classes, reference):
    case = weighted_case("classifiers", n_classes)
    rs, (X, y, w) = case.open(), case.test
    rs.add_groups("g", GROUP, min_group_size=5, reference=reference)
    for index in rs.index:
        table, says = rs.group_gaps(index), rs[index].predict(X)
        for name, row in table.drop("worst_acc").iterrows():
            rates = by_hand(says == row.label, (y == row.label).to_numpy(), w, 5, row.rate)
            higher, lower = rates[row.higher], rates[row.lower]
            assert row.value == pytest.approx(lower / higher if name == "impact_ratio" else higher - lower)
            assert row.value == rs.column(f"g_{name}")[index]
            assert reference in (None, row.higher, row.lower)
            assert "tiny" in row.left_out
        worst = table.loc["worst_acc"]
        assert worst.value == rs.column(f"test_acc[g={worst.lower}]")[index]
    assert table.loc["odds_gap", ["expected", "low", "high"]].tolist() == pytest.approx(
        rs.estimate(index, "g_odds_gap").iloc[0, 1:].tolist()
    )


def test_the_grouping_must_be_plain():
    rs = known_set([USUAL], 100, 0)
    rs.add_groups("h", "g")
    with pytest.raises(ValueError, match="has the groupings 'g', 'h'"):
        rs.group_gaps(0)
