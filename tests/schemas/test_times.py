from datetime import UTC, datetime

import pytest

from schemas.problems import RefusedError
from schemas.times import lacks_zone, parse_times

MOMENT = datetime(2027, 3, 14, 15, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        *["2027-03-14T15:30:00Z", "2027-03-14t15:30:00z", " 2027-03-14 16:30+01:00", "20270314-153000"],
        *["2027-03-14 15:30:00 UTC", "2027-03-14 10:30:00 -0500", "2027-03-14 15:30:00 +0000 UTC", "2027/3/14 15:30"],
        *["14/03/2027 15:30", "3/14/27 3:30 PM", "14.03.2027, 15:30:00", "14-Mar-2027 21:00 GMT+5:30"],
        *["Sun, 14 Mar 2027 15:30:00 GMT", "March 14th, 2027 at 3:30 p.m.", "Sun Mar 14 16:30:00 2027 +0100"],
        *[1805038200, 1805038200.0, "1805038200", 1805038200000],
    ],
)
def test_usual_spellings_give_one_time_in_utc(written):
    (moment,) = parse_times([written])
    assert (moment, moment.tzinfo) == (MOMENT, UTC)


@pytest.mark.parametrize(
    "written",
    [None, True, [1], "", "soon", 12, 1e300, "2027-02-30", "14/14/2027", "2027-03-14 25:00", "2027-03-14 15:30 CST"],
)
def test_what_is_no_time_is_none(written):
    assert parse_times([written]) == [None]


def test_the_column_settles_whether_days_come_first():
    assert [moment.month for moment in parse_times(["03/04/2027", "13/04/2027"])] == [4, 4]
    assert [moment.month for moment in parse_times(["03/04/2027", "04/13/2027"])] == [3, 4]
    assert [moment.month for moment in parse_times(["04/04/2027", "03.04.2027"])] == [4, 4]


@pytest.mark.parametrize("column", [["03/04/2027", "2027-04-13"], ["13/04/2027", "04/13/2027"]])
def test_an_order_that_the_column_does_not_settle_is_refused(column):
    with pytest.raises(RefusedError, match=column[0]):
        parse_times(column)


def test_the_caller_can_learn_that_a_zone_was_assumed():
    assert lacks_zone(["2027-03-14T15:30:00Z", "2027-03-14 15:30"])
    assert not lacks_zone(["2027-03-14T15:30:00Z", 1805038200, None])
