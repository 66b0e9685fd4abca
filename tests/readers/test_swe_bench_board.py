from support.agent_logs import FIXTURES, kinds_in, runs_in

SITE = FIXTURES / "swe-bench-board"


def test_instances_are_kept_only_where_they_give_the_published_rate():
    owl, wren, *_ = runs_in(SITE)
    assert [(each.value, each.cost_usd) for each in owl.attempts] == [(1, 0.5), (1, 0.5), (0, 0.5)]
    assert (wren.attempts, wren.metrics[0].reported_value) == ([], 0.6667)
    assert kinds_in(SITE) == ["score_mismatch"]


def test_entries_of_one_name_are_versions_on_a_split_of_known_size():
    runs = [run for run in runs_in(SITE) if run.benchmark == "Lite"]
    found = [(run.model, run.metadata.model_version, run.n_planned) for run in runs]
    assert found == [("Pilot", "01_pilot", 300), ("Pilot", "02_pilot", 300)]


def test_the_submitter_is_no_vendor_and_a_cost_of_zero_is_unknown():
    owl, wren, *_ = runs_in(SITE)
    assert owl.model_facts == {
        "cost": "1.5",
        "open_weights": "false",
        "checked": "false",
        "models": "owl-2, wren-1",
        "submitter": "Aviary",
    }
    assert "cost" not in wren.model_facts


def test_an_entry_that_does_not_say_whether_it_was_checked_has_no_such_fact():
    pilots = [run for run in runs_in(SITE) if run.benchmark == "Lite"]
    assert [run.model_facts.get("checked") for run in pilots] == [None, "false"]
