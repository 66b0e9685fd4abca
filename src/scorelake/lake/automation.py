"""The `automation` settings: when builds start unasked, and who hears of trouble."""

import re
from datetime import date, datetime, time, timedelta
from itertools import islice, pairwise

import msgspec
from cronsim import CronSim, CronSimError

from scorelake.errors import SettingsError, suggest

OFF = "off"
CRON_FIELD = re.compile(r"(\*|\d+|[a-z]{3})(-(\d+|[a-z]{3}))?(/\d+)?", re.IGNORECASE | re.ASCII)
CRON_HELP = (
    'Write minute, hour, day, month and weekday in quotes, such as "30 2 * * mon-fri", or `off`.'
)
VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
CALENDAR_START = datetime(2024, 1, 1)
DAYS_SAMPLED = 400


class Automation(msgspec.Struct, frozen=True, omit_defaults=True):
    schedule: str = "0 3 * * *"
    timezone: str = "UTC"
    watch_seconds: int = 15
    webhook_variable: str | None = None
    """The name of an environment variable. The URL is a secret, and settings are published."""

    def __post_init__(self) -> None:
        if self.cron is not None:
            _require_cron(self.cron)
        if self.timezone != "UTC":
            _require_timezone(self.timezone)
        if self.watch_seconds < 1:
            raise SettingsError(f"watch_seconds is {self.watch_seconds}.", fix="Write 1 or more.")
        if self.webhook_variable is not None and not VARIABLE_NAME.fullmatch(self.webhook_variable):
            raise SettingsError(
                "webhook_variable is not the name of an environment variable.",
                fix="Write a name such as SCORELAKE_WEBHOOK, with no $, and put the URL in that "
                "variable. Every snapshot holds the settings, so they must hold no secret.",
            )

    @property
    def cron(self) -> str | None:
        return None if self.schedule.lower() == OFF else " ".join(self.schedule.split())


def spelled_out(cron: str) -> str:
    """The schedule in plain lists: Dagster's parser takes `5-5` and `23/2` for the whole range.

    Parsers also differ on a day together with a weekday. Both become `*`, and `is_due` decides.
    """
    parsed, fields = CronSim(cron, CALENDAR_START), cron.split()
    if "*" not in (fields[2], fields[4]):
        fields[2] = fields[4] = "*"
    weekdays = {day for day in parsed.weekdays if isinstance(day, int)}
    values = (parsed.minutes, parsed.hours, parsed.days, parsed.months, weekdays)
    return " ".join(
        field if field == "*" else ",".join(map(str, sorted(each)))
        for field, each in zip(fields, values, strict=True)
    )


def is_due(cron: str, day: date) -> bool:
    eve = datetime.combine(day - timedelta(days=1), time.max)
    return any(midnight.date() == day for midnight in islice(_days(cron, eve), 1))


def longest_pause(cron: str) -> timedelta:
    """The longest wait from one day with a scheduled build to the next."""
    days = islice(_days(cron, CALENDAR_START), DAYS_SAMPLED)
    return max(later - earlier for earlier, later in pairwise(days))


def _days(cron: str, after: datetime) -> CronSim:
    return CronSim(" ".join(["0", "0", *cron.split()[2:]]), after)


def _require_timezone(name: str) -> None:
    from zoneinfo import available_timezones

    if name not in available_timezones():
        fix = suggest(name, available_timezones(), "time zones")
        raise SettingsError(f"unknown time zone {name!r}.", fix=fix)


def _require_cron(cron: str) -> None:
    """Only plain cron is taken, since parsers disagree on its extensions."""
    fields = cron.split()
    terms = [term for field in fields for term in field.split(",")]
    if len(fields) != 5 or not all(map(CRON_FIELD.fullmatch, terms)):
        raise SettingsError(f"the schedule {cron!r} is not five cron fields.", fix=CRON_HELP)
    try:
        CronSim(cron, CALENDAR_START)
    except CronSimError as error:
        what = f"the schedule {cron!r} has a {str(error).lower()}."
        raise SettingsError(what, fix=CRON_HELP) from None
