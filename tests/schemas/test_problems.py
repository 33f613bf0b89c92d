import pickle

from schemas.problems import Problem, RefusedError, closest, quoted, suggest


def test_an_error_lists_each_problem_with_its_place_and_can_cross_a_process():
    error = RefusedError(Problem(where="row 2", message="Too slow."), Problem(where="", message="Try again."))
    assert str(pickle.loads(pickle.dumps(error))) == "row 2: Too slow.\nTry again."


def test_the_closest_name_keeps_its_own_spelling():
    assert closest("LATNCY", ["Latency", "power"]) == ["Latency"]


def test_a_suggestion_falls_back_on_the_first_choices():
    assert suggest("cpus", ["cpu", "model"]) == 'Did you mean "cpu"?'
    assert suggest("x", map(str, range(12))).endswith('"9" and 2 more.')
    assert suggest("x", []) == "There are none yet."


def test_quoted_text_is_one_short_line():
    assert quoted("a\n  b") == '"a b"'
    assert quoted("x" * 500, most=5) == '"xxxx…"'
