from datetime import UTC, datetime

import pytest

from schemas.board import Board
from schemas.ranking import Result, listing_order, ranks, rounded, standing_result


def result(score, day, rerun_of=None):
    return Result(score, datetime(2027, 3, day, tzinfo=UTC), submission=day, position=0, rerun_of=rerun_of)


def test_equal_scores_share_a_rank():
    assert ranks([10, 12, 12, 15]) == [1, 2, 2, 4]


def test_rounding_keeps_a_conversion_from_breaking_a_tie():
    assert 0.0041 * 1000 != 4.1
    assert rounded(0.0041 * 1000) == 4.1


def test_the_earlier_of_equals_is_listed_first():
    results = [result(5, 3), result(5, 1), result(9, 2)]
    listed = sorted(results, key=listing_order(Board(better="higher")))
    assert [each.submission for each in listed] == [2, 1, 3]


@pytest.mark.parametrize(
    ("better", "keep", "day"), [("lower", "best", 1), ("higher", "best", 3), ("lower", "latest", 4)]
)
def test_the_board_says_which_result_stands(better, keep, day):
    results = [result(7, 4), result(5, 2), result(9, 3), result(5, 1)]
    assert standing_result(Board(better=better, keep=keep), results).submission == day


def test_the_median_of_the_finales_reruns_replaces_a_lucky_score():
    results = [result(1, 1), result(8, 2, rerun_of=1), result(6, 3, rerun_of=1), result(0.5, 4, rerun_of=9)]
    assert standing_result(Board(better="lower"), results) == result(7, 1)
    assert standing_result(Board(better="lower"), results[1:]) is None
