import random

from tests.bot.contest.alerts.cohort import Cohort, case


def sweeps(factors, cases=100):
    """A history in which all cases follow the factors, each with 2% noise of its own."""
    rng = random.Random(1)
    return [[factor * (10 + n) * rng.gauss(1, 0.02) for n in range(cases)] for factor in factors]


def test_a_sweep_of_100_cases_is_quiet():
    assert len(Cohort().alerted(sweeps([1] * 30))) <= 1


def test_a_small_loss_in_every_case_alerts_once_and_recovers_once():
    found = Cohort().play(sweeps([1] * 6 + [1.02] * 4 + [1] * 2))
    assert [len(each.alerts) for each in found] == [0] * 6 + [1] + [0] * 5
    assert "geometric mean of all cases" in found[6].alerts[0].message
    assert [len(each.notes) for each in found] == [0] * 10 + [1, 0]


def test_a_large_loss_in_every_case_takes_three_lines():
    alerts = Cohort().play(sweeps([1] * 5 + [2]))[-1].alerts
    assert len(alerts) == 3
    assert alerts[-1].message.endswith("98 more cases did too.")


def test_one_bad_case_is_named_alone():
    history = sweeps([1] * 6)
    history[-1][15] *= 1.4
    (alert,) = Cohort().play(history)[-1].alerts
    assert "threads=16 " in alert.message


def test_one_bad_case_of_a_few_shows_in_the_second_submission():
    (alert,) = Cohort().play([[50, 40, 35.8], [50.3, 39.9, 44.4]])[-1].alerts
    assert alert.message.startswith("The score for threads=3 got 24% worse than #1 (35.8 → 44.4 ms; noise is about")


def test_adding_dropping_and_reordering_cases_is_no_change():
    slow, fast, slower = case(1, 100), case(2, 10), case(3, 1000)
    history = [[slow, fast]] * 3 + [[slower, fast, slow]] * 2 + [[slow, slower], [fast], [fast, slow, slower]]
    assert Cohort().alerted(history) == []


def test_a_case_is_compared_with_its_own_last_result_however_long_ago():
    found = Cohort().play([[case(1, 100)], [case(2, 10)], [case(2, 10)], [case(1, 200)]])
    assert "worse than #1 (100 → 200 ms" in found[-1].alerts[0].message


def test_a_file_with_many_entrants_needs_stronger_evidence_for_each():
    alone, crowded = Cohort(), Cohort()
    for cohort in (alone, crowded):
        cohort.play([100, 101.5, 98.5, 100])
    assert alone.submit(107).alerts
    assert not crowded.submit(107, measurements=100).alerts


def test_one_bad_case_of_two_has_one_alert_and_its_own_recovery():
    found = Cohort().play([[50, 40]] * 3 + [[50, 60], [50, 40]])
    assert [len(each.alerts) for each in found] == [0, 0, 0, 1, 0]
    assert found[-1].notes == ["The score for threads=2 has recovered: 40 ms, against 40 ms in #3."]
