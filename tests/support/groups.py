import json
from statistics import fmean

from scorelake.demo import run_from_scores, write_lm_eval_log


def write_group(folder, scores, **fields):
    """An lm-eval log in which `exam` averages the benchmarks in `scores`."""
    runs = [run_from_scores(own, benchmark=name, **fields) for name, own in scores.items()]
    path = write_lm_eval_log(folder, runs)
    log = json.loads(path.read_text())
    member = log["results"][runs[0].benchmark]
    metric = next(key for key in member if "," in key and "stderr" not in key)
    log["results"]["exam"] = {"alias": "exam", metric: fmean(map(fmean, scores.values()))}
    groups = {"groups": {"exam": log["results"]["exam"]}, "group_subtasks": {"exam": [*scores]}}
    path.write_text(json.dumps(log | groups))
