import random
from datetime import timedelta

import dagster as dg
import pytest
from dagster._utils.schedules import is_valid_cron_string

from scorelake.errors import SettingsError
from scorelake.lake.automation import Automation
from scorelake.pipelines import definitions_for
from scorelake.pipelines.recovery import close_dead_runs
from scorelake.pipelines.watching import PATIENCE_SECONDS, Look, Memory, decide


class Sensor:
    """Ticks as the daemon would, and says of each tick whether it asked for a run."""

    def __init__(self, project):
        self.definitions = definitions_for(project.root)
        self.instance, self.cursor = dg.DagsterInstance.ephemeral(), None

    def ticks(self, n):
        return [self._tick() for _ in range(n)]

    def _tick(self):
        context = dg.build_sensor_context(self.instance, cursor=self.cursor)
        (sensor,) = self.definitions.sensors
        result = sensor.evaluate_tick(context)
        self.cursor = result.cursor
        return bool(result.run_requests)


def builds_at(looks):
    """When builds are requested, given one look every 15 seconds and builds that succeed."""
    memory, built, times = Memory(), None, []
    for tick, look in enumerate(looks):
        decision = decide(memory, None if look == built else look, tick * 15)
        memory = decision.memory
        if decision.reason_to_wait is None:
            built = look
            times.append(tick * 15)
    return times


def test_the_sensor_builds_once_for_each_change_to_logs_settings_or_indices(project):
    project.log("a", [1, 0])
    sensor = Sensor(project)
    assert sensor.ticks(2) == [False, True]
    project.build()
    assert sensor.ticks(3) == [False] * 3
    for change in (
        lambda: project.log("b", [1, 1]),
        lambda: project.settings(margin=2),
        lambda: project.index("own", 1, [{"benchmark": "exam"}]),
        lambda: project.write("scorelake.yaml", "margn: 2"),
        lambda: project.settings(margin=3),
    ):
        change()
        # No run is made, so to the sensor each build has failed. It must not ask again.
        assert sensor.ticks(5) == [False, True, False, False, False]


def test_a_new_start_of_the_server_tries_an_unfinished_build_again(project, monkeypatch):
    sensor = Sensor(project)
    assert sensor.ticks(3) == [False, True, False]
    job = sensor.definitions.resolve_job_def("build_lake")
    killed = sensor.instance.create_run_for_job(job)
    monkeypatch.setenv("SCORELAKE_SERVE_ID", "second")
    assert sensor.ticks(3) == [False] * 3
    close_dead_runs(sensor.instance)
    assert sensor.instance.get_run_by_id(killed.run_id).is_failure
    assert sensor.ticks(3) == [False, True, False]


def test_a_log_that_never_rests_does_not_keep_others_out_for_ever():
    times = builds_at(Look("same", str(tick)) for tick in range(100))
    assert times == [PATIENCE_SECONDS, 2 * PATIENCE_SECONDS + 15]


@pytest.mark.parametrize("seed", range(20))
def test_a_log_written_in_bursts_for_an_hour_causes_few_builds_and_its_end_is_built(seed):
    chance = random.Random(seed)
    size, looks = 0, []
    for _ in range(240):
        size += chance.random() < (seed + 1) / 20
        looks.append(Look("same", str(size)))
    times = builds_at(looks + looks[-1:] * 45)
    assert len(times) <= 3 + 3600 / PATIENCE_SECONDS
    assert times[-1] >= 15 * looks.index(looks[-1])


@pytest.mark.parametrize(
    ("automation", "cron", "zone", "warning_hours"),
    [
        ({}, "0 3 * * *", "UTC", 26),
        ({"schedule": "30 2 * * mon-fri", "timezone": "Asia/Seoul"}, None, "Asia/Seoul", 74),
        ({"timezone": "Mars/Olympus"}, "0 3 * * *", "UTC", 26),
    ],
)
def test_schedule_and_freshness_follow_the_settings_and_survive_a_typo(
    project, automation, cron, zone, warning_hours
):
    project.settings(automation=automation)
    definitions = definitions_for(project.root)
    (schedule,), (sensor,) = definitions.schedules, definitions.sensors
    assert schedule.cron_schedule == (cron or automation["schedule"])
    assert schedule.execution_timezone == zone
    assert schedule.default_status.value == sensor.default_status.value == "RUNNING"
    specs = definitions.resolve_all_asset_specs()
    policies = [spec.freshness_policy for spec in specs if spec.key.path != ["report"]]
    windows = {policy.warn_window.to_timedelta() for policy in policies}
    assert windows == {timedelta(hours=warning_hours)}


def test_the_schedule_can_be_off(project):
    project.write("scorelake.yaml", "automation: {schedule: off}")
    definitions = definitions_for(project.root)
    assert not definitions.schedules and definitions.sensors


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("schedule: nightly", "not five cron fields"),
        ("schedule: 0 0 3 * * *", "not five cron fields"),
        ("schedule: 0 25 * * *", "bad hour"),
        ("schedule: 0 3 30 2 *", "bad day-of-month"),
        ("timezone: europe/berlin", "Did you mean 'Europe/Berlin'"),
        ("watch_seconds: 0", "Write 1 or more"),
        ("webhook_variable: http://127.0.0.1/s3cret", "not the name of an environment variable"),
    ],
)
def test_bad_settings_stop_serve_before_it_starts(project, setting, message):
    project.write("scorelake.yaml", f"automation:\n  {setting}\n")
    said = project.says("serve", exit_code=2)
    assert message in said and "scorelake.yaml" in said and "s3cret" not in said


def test_dagster_takes_every_schedule_that_the_settings_take():
    chance = random.Random(1)
    others = "0 1 2 7 12 30 31 60 1-5 5-1 */2 */0 2/3 1,15 mon sat-sun feb *-3"
    terms = ["*"] * 12 + others.split()
    n_taken = 0
    for _ in range(2000):
        cron = " ".join(chance.choices(terms, k=5))
        try:
            Automation(schedule=cron)
        except SettingsError:
            continue
        n_taken += 1
        assert is_valid_cron_string(cron), cron
    assert n_taken > 100
