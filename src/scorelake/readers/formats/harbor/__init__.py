"""Harbor: a job's `result.json`, and a file of the same name in each trial's folder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from scorelake.readers.files import Listing, LogFile, shaped
from scorelake.readers.formats.harbor.evaluation import Evaluation
from scorelake.readers.formats.harbor.runs import records_of, upgrade
from scorelake.readers.formats.harbor.settings import READER_NAME
from scorelake.readers.formats.harbor.shapes import (
    Job,
    JobConfig,
    Lock,
    Trial,
    without_slashes,
)
from scorelake.readers.parts import named, readable_parts
from scorelake.readers.reader import Log, Reader
from scorelake.readers.transcripts import last_said_by, said_by
from scorelake.readers.trees import Tree, as_tree
from scorelake.schemas import AttemptText, Finding, LoggedRun

RESULT, CONFIG, LOCK = "result.json", "config.json", "lock.json"
JOB_KEYS = {"n_total_trials", "stats"}
TRIAL_KEYS = {"trial_name", "task_checksum", "agent_info"}
TRIAL_FOLDER = re.compile(r".+__[A-Za-z0-9]{7}")
IN_A_TRIAL = (CONFIG, LOCK, "trial.log", "exception.txt", "agent", "verifier", "artifacts", "steps")
TERMINUS_TASK = re.compile(r"Task Description:\n(.*?)\s*Current terminal state:", re.DOTALL)


def recognises(file: LogFile) -> bool:
    return file.json_keys >= JOB_KEYS or file.json_keys >= TRIAL_KEYS


def companions(path: Path, listing: Listing) -> list[Path]:
    """A trial takes along those after it, so trials without their job file still make one run."""
    if LogFile(path).name != RESULT:
        return []
    if TRIAL_FOLDER.fullmatch(path.parent.name):
        siblings = _trial_files(path.parent.parent, listing)
        return siblings[siblings.index(path) + 1 :] if path in siblings else []
    return [*listing.named(path.parent, CONFIG, LOCK), *_trial_files(path.parent, listing)]


@lru_cache(maxsize=4)
def _trial_files(job_folder: Path, listing: Listing) -> list[Path]:
    folders = (each for each in listing.in_folder(job_folder) if TRIAL_FOLDER.fullmatch(each.name))
    return [path for folder in folders for path in listing.named(folder, RESULT)]


def is_side_file(file: LogFile) -> bool:
    places = (file.path, *file.path.parents)
    return any(
        TRIAL_FOLDER.fullmatch(place.parent.name) and LogFile(place).name in IN_A_TRIAL
        for place in places
    )


def explain_stray(file: LogFile) -> str | None:
    if file.json_keys >= {"job_name", "jobs_dir"} or file.json_keys >= {"harbor", "trials"}:
        return "belongs to a Harbor job, but no readable result.json is beside it."
    return None


def read(log: Log) -> Iterator[LoggedRun | Finding]:
    job = log.file.read_json(Job) if log.file.json_keys >= JOB_KEYS else None
    read_trial = partial(_read_trial, keeps_text=log.keeps_text)
    files = [] if job else [read_trial(log.file)]
    # The job file lists every reward too, so one damaged part need not lose the job.
    files += yield from readable_parts(named(log, RESULT), read_trial, share_a_name=True)
    configs = yield from readable_parts(named(log, CONFIG), _read_config, share_a_name=True)
    locks = yield from readable_parts(named(log, LOCK), _read_lock, share_a_name=True)
    config, written_config = configs[0] if configs else (JobConfig(), {})

    for (job_id, key), members in _grouped(job, files).items():
        evaluation = Evaluation(
            job_id=job_id,
            key_in_job=key,
            files=members,
            job=job,
            config=config,
            written_config=written_config,
            lock=locks[0] if locks else Lock(),
        )
        yield from records_of(evaluation, log)
    if job is None:
        yield Finding(
            kind="no_job_file",
            message="These Harbor trials have no readable job result.json one folder up, "
            "so nothing tells whether they are all of the job's trials.",
        )


def _grouped(job: Job | None, files: Sequence[Trial]) -> dict[tuple[str, str], list[Trial]]:
    """By the job's id and its key for the agent, model and dataset."""
    groups: defaultdict[tuple[str, str], list[Trial]] = defaultdict(list)
    listed = job.stats.evals if job else {}
    if job:
        groups.update({(job.id, key): [] for key in listed})
    for trial in files:
        job_id = job.id if job else trial.config.job_id or trial.trial_name
        key = trial.eval_key
        if key not in listed and without_slashes(key) in listed:
            key = without_slashes(key)
        groups[job_id, key].append(trial)
    return groups


def _read_trial(file: LogFile, keeps_text: bool) -> Trial:
    trial = file.read_json(Trial)
    if keeps_text:
        result = as_tree(file.read_json(Tree).get("agent_result"))
        messages = as_tree(result.get("metadata")).get("all_messages")
        opening = next(iter(said_by("user", messages)), None)
        task = TERMINUS_TASK.search(opening or "")
        reply = last_said_by("assistant", messages)
        trial.text = AttemptText(question=task[1] if task else opening, reply=reply)
    return trial


def _read_lock(file: LogFile) -> Lock:
    return file.read_json(Lock)


def _read_config(file: LogFile) -> tuple[JobConfig, Tree]:
    written = file.read_json(Tree)
    return shaped(written, JobConfig), written


READER = Reader(
    name=READER_NAME,
    version=3,
    recognises=recognises,
    read=read,
    companions=companions,
    is_side_file=is_side_file,
    explain_stray=explain_stray,
    uses_table_options=True,
    upgrade=upgrade,
)
