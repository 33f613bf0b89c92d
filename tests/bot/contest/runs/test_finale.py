import pytest

from bot.contest import freezing, moderation, news, runs
from bot.contest.runs import duties
from schemas.problems import ForbiddenError, NotFoundError, RefusedError, UsageError
from tests.playing import BLUE, GREEN, ORGANIZER, RED, send, table
from tests.running import ask, end, on_github, take


@pytest.fixture
def contest(start):
    return start(on_github("per_day = 2", event="closes = 2027-03-01T10:00:00Z"))


def test_the_median_of_the_kept_codes_reruns_stands_in_place_of_a_lucky_score(contest, clock):
    for member, code, score in [(RED, b"lucky", 4), (RED, b"other", 8), (GREEN, b"steady", 5), (BLUE, b"slow", 20)]:
        end(contest, ask(contest, member, code), score)
    clock.advance(hours=2)
    finale = runs.hold_finale(contest, ORGANIZER, "main", top=2, times=3)
    scores = {b"lucky": [7, 7, 3], b"steady": [5, 6, 5.5]}
    for run in finale.runs:
        [file] = duties.job_of(contest, take(contest, run)).files.values()
        assert end(contest, run, scores[file.data].pop()).receipt.status == "accepted"
    assert table(contest) == [(1, "green", 5.5), (2, "red", 7), (3, "blue", 20)]


def test_holding_it_again_makes_up_only_for_faults_of_ours(contest):
    end(contest, ask(contest, RED), 4)
    ours, theirs, _waiting = runs.hold_finale(contest, ORGANIZER, "main", top=1, times=3).runs
    end(contest, ours, failure="No machine.", our_fault=True)
    end(contest, theirs, failure="Wrong answer.")
    assert "as a rerun of #1. Wrong answer." in news.next_bulletin(contest, "organizers").items[1].text
    assert len(runs.hold_finale(contest, ORGANIZER, "main", top=1, times=3).runs) == 1
    assert runs.hold_finale(contest, ORGANIZER, "main", top=1, times=3).runs == []


def test_a_team_cannot_cancel_its_reruns_and_they_spend_no_quota(contest):
    end(contest, ask(contest, RED), 4)
    rerun, *_ = runs.hold_finale(contest, ORGANIZER, "main", top=1, times=3).runs
    with pytest.raises(ForbiddenError):
        runs.cancel(contest, RED, rerun.run)
    assert ask(contest, RED).state == "queued"


def test_a_frozen_finale_takes_the_hidden_best_and_stays_secret_until_the_reveal(contest, clock):
    end(contest, ask(contest, GREEN), 5)
    freezing.freeze(contest, ORGANIZER)
    clock.advance(minutes=1)
    end(contest, ask(contest, RED), 3)
    [rerun] = runs.hold_finale(contest, ORGANIZER, "main", top=1, times=1).runs
    assert end(contest, rerun, 4).team == "red"
    assert (table(contest), len(runs.listing(contest, RED))) == ([(1, "green", 5)], 1)
    with pytest.raises(NotFoundError):
        runs.show(contest, RED, rerun.run)
    freezing.reveal(contest, ORGANIZER)
    assert (table(contest), len(runs.listing(contest, RED))) == ([(1, "red", 4), (2, "green", 5)], 2)


def test_a_finalist_without_code_is_named_and_earlier_epochs_are_left_alone(contest):
    end(contest, ask(contest, RED), 4)
    moderation.new_epoch(contest, ORGANIZER, "main", "New machine.")
    with pytest.raises(RefusedError, match="Nobody is ranked"):
        runs.hold_finale(contest, ORGANIZER, "main", top=1, times=1)
    send(contest, GREEN, 5)
    finale = runs.hold_finale(contest, ORGANIZER, "main", top=3, times=1)
    assert (finale.runs, [problem.where for problem in finale.problems]) == ([], ["green"])
    with pytest.raises(UsageError, match="between 1 and 25"):
        runs.hold_finale(contest, ORGANIZER, "main", top=3, times=0)
