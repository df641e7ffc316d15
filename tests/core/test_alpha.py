"""The expected figures are those of the krippendorff package, 0.9.0."""

import pytest

from baselines.corpora.alpha import alpha, describe_alpha

ITEMS = ["aab", "cc", "abcc", "b", "bbbbb", "", "ac", "aaaa"]


def test_nominal_and_ordinal_alpha_match_the_package():
    assert alpha(ITEMS) == pytest.approx(0.46819338)
    assert alpha(ITEMS, "abc") == alpha(ITEMS, "abdc") == pytest.approx(0.34596154)


@pytest.mark.parametrize("items", [[], ["a", "b"], ["aa", "aaa", "b"]])
def test_alpha_is_undefined_without_pairs_or_without_variety(items):
    assert alpha(items) is None


def test_full_agreement_is_high_and_none_is_low():
    assert alpha(["aa", "bbb"]) == 1
    assert [describe_alpha(value) for value in (1, 0.7, alpha(["ab", "ab"]))] == ["high", "moderate", "low"]
