# Every kind of finding that scorelake raises. docs/findings.md is generated from this file.
# A raiser gives a severity of its own only where `varies` says when.

# Files and folders
refused_file:
  severity: error
  means: A file, folder or link could not be read; see [formats](formats.md#files-that-cannot-be-read).
  remedy: Mend or remove it. The message names the fault.
ignored_file:
  severity: info
  means: A file is not a log.
  remedy: Nothing, unless it should be one; see [formats](formats.md).
missing_source:
  severity: warning
  means: A source in the settings does not exist. Runs read from it earlier are kept.
  remedy: Correct its path, or remove the entry.
lost_run:
  severity: warning
  means: >-
    A file was overwritten, and lacks a model or benchmark that it held. The build that loses the
    run fails `--strict`.
  remedy: >-
    Put the earlier log back under any name, or accept the loss by
    [withdrawing](history.md#withdrawing) the run.
unreadable_lines:
  severity: warning
  means: Some lines of a log were skipped.
  remedy: Mend them, or restore the file.
unreadable_part:
  severity: warning
  means: One file of a log was skipped, and the rest was read.
  remedy: Restore that file.
cut_line:
  severity: warning
  means: The last line of a log was cut off, and those before it were read.
  remedy: Build again once the log is whole.
no_end_line:
  severity: warning
  means: A native run has no end line, so its attempts are kept without a score.
  remedy: If the run is whole, add the line.
unused_samples:
  severity: warning
  means: A samples file is damaged, or does not fit its results file.
  remedy: Restore the samples of that run.
checksum_mismatch:
  severity: warning
  means: The item file of an Every Eval Ever record does not match the record's checksum.
  remedy: Fetch both files again.
unreadable_schema:
  severity: warning
  means: A HELM suite's `schema.json` could not be read, so the published main metric is used.
  remedy: Restore the file, or give the benchmark its `metric:`.
no_job_file:
  severity: warning
  means: Harbor trials have no job file, so some may be missing.
  remedy: Keep the job's `result.json` one folder above its trials.
no_run_report:
  severity: warning
  means: SWE-bench instances have no run report, so the rate may be too high.
  remedy: Keep the run report with them.

# Tables of scores
assumed_encoding:
  severity: info
  means: A table is not Unicode.
  remedy: If names look wrong, give the source its `encoding:`.
unused_columns:
  severity: info
  means: Columns of a table hold no scores, and were left out.
  remedy: If one tells runs apart, head it `settings.NAME`.
unused_rows:
  severity: info
  means: Rows of a table hold a note, a summary or no score, and were left out.
  remedy: Check that no result is among them.
unscored_model:
  severity: info
  means: A table of totals lists a model, and all its scores are blank.
  remedy: Check that they are meant to be.
rows_kept_apart:
  severity: warning
  means: Rows of one model and benchmark differ in a column without a meaning, so they do not pool.
  remedy: Give the column its meaning in the source's `columns:`, or list it under `harmless:`.
slices_kept_apart:
  severity: warning
  means: Rows differ only in a subject, split or the like, so each is a benchmark or an item of its own.
  remedy: Give each its own `benchmark` or `item`, or pick some rows with the source's `records:`.
unlisted_members:
  severity: warning
  means: An OpenCompass summary has an average, and neither names nor figures show of which datasets.
  remedy: Write an [index](indices.md) that has the average or its datasets, and not both.
unreadable_fact:
  severity: warning
  means: A [fact](indices.md#choosing-by-facts) such as a price is no number, so it meets no limit.
  remedy: Write it as `3.5`, `$3.50` or `128k`, in the file or under the model's `facts`.
spreadsheet_errors:
  severity: warning
  means: Cells hold an error such as `#DIV/0!`, and give no score.
  remedy: Mend the formulas, or empty the cells.
footnoted_scores:
  severity: info
  means: Scores carry a mark, as in `71.5*`, and were read without it.
  remedy: Check that the footnote does not name another set-up.
unused_sheets:
  severity: info
  means: Sheets of a workbook have no model column, and were left out.
  remedy: If one holds scores, give the source its `sheet:` and `columns:`.
mixed_scales:
  severity: warning
  means: One benchmark has both fractions and what look like percentages.
  remedy: Write them one way, or give each source its `scale:`.
unknown_scale:
  severity: warning
  means: >-
    A table's scores lie outside 0..1 on no declared scale, or were read as fractions beside
    percentages.
  remedy: Give the source its `scale:`, or the benchmark a `range:`.

# Runs
set_aside:
  severity: error
  means: A run has no model, benchmark or usable score, or lacks a required field.
  remedy: Supply what it lacks with `set:`, run it again, or withdraw it.
withdrawn:
  severity: info
  means: The settings [withdraw](history.md#withdrawing) a run or a revision.
  remedy: Remove the entry to bring it back.
unfinished_run:
  severity: warning
  means: A run reports scores although it did not finish.
  remedy: Run it to the end.
not_scored:
  severity: info
  means: lm-eval ran with `--predict_only`.
  remedy: Run it without that flag to get scores.
rescored_run:
  severity: info
  means: A log scores another log's replies again, so the two are one run.
  remedy: To make a later scorer the headline, give the benchmark that `metric:`.
added_metric:
  severity: info
  means: "[`rescore`](rescoring.md) gave a run a further metric."
  remedy: To take it away, [withdraw](history.md#withdrawing) the id that the finding gives.
stale_rescoring:
  severity: warning
  means: The replies that `rescore` scored have been replaced, so its metric counts for no run.
  remedy: Rescore the new run, put the earlier log back, or withdraw the id that the finding gives.
added_labels:
  severity: info
  means: A review or a table gave a run [people's labels](judging.md).
  remedy: To take them away, [withdraw](history.md#withdrawing) the id that the finding gives.
unplaced_labels:
  severity: warning
  means: Labels suit no run or several, or their run was replaced, so they count for none.
  remedy: Name their run, or its items, as the finding says. Or withdraw the id that it gives.
damaged_labels:
  severity: warning
  means: Some lines of a review's log cannot be read. The others count.
  remedy: Delete those lines, and the review asks about their replies again.
unnamed_model:
  severity: warning
  means: The harness was given no name for the model.
  remedy: "Give the source `set: {model: NAME}`."
named_after_path:
  severity: info
  means: A file names no model or no benchmark, so its path gave the name.
  remedy: If the name is wrong, give the source `from_path:` or `set:`.
unfitting_path:
  severity: warning
  means: A log's path does not fit its source's `from_path`.
  remedy: Correct the pattern, or give the file a source of its own.
guessed_model:
  severity: warning
  means: The name of a SWE-bench report does not show where the model's name ends.
  remedy: "If the guess is wrong, give the file `set: {model: NAME}`."
reference_run:
  severity: warning
  means: A SWE-bench run is of the reference patches, and not of a model.
  remedy: Withdraw it, to keep it off leaderboards.
mixed_setups:
  severity: warning
  means: One score pools attempts that were made under different set-ups.
  remedy: Log each set-up as a run of its own.
placeholder_times:
  severity: warning
  means: Every tau2 simulation has the same duration, so the times were left out.
  remedy: Check that the file's header names the right model.
incomplete_record:
  severity: info
  varies: A warning where a run has neither a version nor items.
  means: Fields of the [evaluation record](checking.md#the-evaluation-record) are empty.
  remedy: "`scorelake check --completeness` gives the `set:` lines that fill them."
invalid_metadata:
  severity: warning
  means: A field holds a value that makes no sense.
  remedy: Correct it in the log, or in the `set:` that gave it.
failed_expectation:
  severity: warning
  varies: An error where the suite blocks publishing.
  means: A table fails a Great Expectations suite in `expectations/`.
  remedy: Mend the rows that it names, or the suite.

# Scores
unrated_models:
  severity: warning
  means: The [votes](votes.md) do not determine some models' ratings, which are null.
  remedy: Collect votes between them and rated models of about their strength.
first_position:
  severity: info
  varies: A warning where its interval excludes one half.
  means: The share of the [votes](votes.md) that the reply shown first wins.
  remedy: Show each pair in both orders, or draw the sides at random.
no_value:
  severity: warning
  varies: A note where an Every Eval Ever record leaves a score out.
  means: A metric has no finite value, or holds one beyond ±1e50.
  remedy: Check the scorer.
out_of_range:
  severity: warning
  means: >-
    A score or one of its items lies outside the metric's range. An impossible headline also sets
    its run aside.
  remedy: Check the figure, the source's `scale:` and the benchmark's `range:`.
below_chance:
  severity: warning
  varies: A note where there is no interval.
  means: The whole 95% interval is worse than the declared `chance`.
  remedy: Check the prompt, the scorer and the scale.
score_mismatch:
  severity: warning
  means: A total disagrees with its items. The message says which is used.
  remedy: Check that both come from the same run.
unreproduced_total:
  severity: info
  means: >-
    The counts of a [metric that is not a mean](corpus-metrics.md) do not give its reported total,
    which stands unpaired.
  remedy: Nothing, unless you need a paired test on that metric.
missing_items:
  severity: warning
  means: A log holds fewer attempts than it planned.
  remedy: Restore the full samples.
failed_attempts:
  severity: warning
  means: Some attempts got no score, so the failure policy applies.
  remedy: Run them again, or choose another policy with `failures:`.
high_failure_share:
  severity: warning
  means: At least 5 attempts, and a tenth of all, were errors, timeouts, truncated or unparsed.
  remedy: Check the limits, the provider and the answer format.
unscored_attempts:
  severity: warning
  means: The scorer failed on some attempts, or they were struck out. They are left out.
  remedy: Score them again.
invalidated_samples:
  severity: warning
  means: An Inspect headline that stands as reported still counts samples marked as invalid.
  remedy: Run them again with `inspect eval-retry`.
no_assertions:
  severity: warning
  means: promptfoo results have no assertion, and so pass whatever the model said.
  remedy: Give those tests assertions.
nothing_evaluated:
  severity: warning
  means: No SWE-bench instance was evaluated, so the reported 0 says nothing about the model.
  remedy: Mend the harness, and evaluate again.
partial_submission:
  severity: warning
  means: Only some SWE-bench instances were submitted, and the run is scored on those.
  remedy: Submit the rest.
errors_as_misses:
  severity: warning
  means: SWE-bench instances that ended in an error count as unresolved under every failure policy.
  remedy: Read each one's `run_instance.log` for the cause.
assumed_size:
  severity: warning
  means: A SWE-bench submission lists no misses, so the number of instances comes from its folder.
  remedy: Check that it lies under the right split.
understated_average:
  severity: warning
  means: BFCL's averages count a category that was not run as zero.
  remedy: Run the other categories, or compare the models on those that were run.

# Drift
undeclared_drift:
  severity: warning
  is_undeclared_drift: true
  means: A benchmark changed under the same version.
  remedy: Give the new runs a new version, or withdraw the revision; see [drift](drift.md).
restated:
  severity: warning
  is_undeclared_drift: true
  means: A score changed under an unchanged name; see [drift](drift.md#other-signs-of-drift).
  remedy: Give the new scores a new version, or withdraw the runs that are wrong.
left_the_board:
  severity: info
  means: An [edition](boards.md) lacks models or scores that the one before had, so they stop counting.
  remedy: "If the file is only a part of the board, give it a source with `editions: false`."
reassigned_name:
  severity: info
  means: In an [edition](boards.md#names-that-move), a name stands for another model than before.
  remedy: To follow one model through the editions, go by `runs.model_version`.
unlike_editions:
  severity: warning
  means: An [edition](boards.md) has none of the benchmarks of the one before, whose scores stop counting.
  remedy: "If they are two boards, give each a source with `board: NAME`."
unordered_editions:
  severity: warning
  means: Two [editions](boards.md#dates) have the same date or none, so the build and the file's name order them.
  remedy: "Give each file its date, or give each board a source with `board: NAME`."
rescored_output:
  severity: warning
  is_undeclared_drift: true
  means: The same output got different scores. Where a model is the judge, that is no drift.
  remedy: Pin the scorer's version, or withdraw the runs that are wrong.
index_edited:
  severity: warning
  is_undeclared_drift: true
  means: An [index](indices.md#versions) changed under its version.
  remedy: Undo the edit, or give the file a new version.
unstable_repeat:
  severity: warning
  means: Repeats of a run differ by more than noise, so only the later one counts.
  remedy: Look for a setting that the log does not record, or withdraw the run that is wrong.
score_shift:
  severity: warning
  means: A model's nightly scores moved to another level; see [trends](trends.md#the-monitor).
  remedy: Run the `breakdown` that it gives. If the model was swapped, name the earlier runs apart.
empty_version_bump:
  severity: info
  means: The version changed and the benchmark did not.
  remedy: Nothing, unless a change was meant.
ambiguous_revision:
  severity: warning
  means: A run fits several revisions of its benchmark.
  remedy: "Log its samples, or give it `set: {benchmark_version: ...}`."

# Settings and indices
broken_index:
  severity: error
  means: An index cannot be worked out as defined.
  remedy: Correct its file. The message names the fault.
incomplete_index:
  severity: warning
  means: An index names benchmarks that have no runs, so every model lacks them.
  remedy: Add their logs, or correct the names.
several_rows:
  severity: warning
  means: A table has several rows for one model, and an index reads only one of them.
  remedy: Choose a row with `index --setup`, or give each row a model name of its own.
index_residual:
  severity: warning
  means: An index differs from its published value.
  remedy: Check its components, weights and `tolerance`.
unused_setting:
  severity: warning
  means: The settings name a model, benchmark, run, revision, setting or field that is not there, or list a source twice.
  remedy: Correct the name, or remove the entry.
unknown_metric:
  severity: warning
  means: The settings ask for a metric that a run lacks, so another is its headline.
  remedy: Correct the benchmark's `metric:`.
missing_twin:
  severity: warning
  means: The settings name a twin of a benchmark, and the lake has no score on it.
  remedy: Correct the name, or run the twin.
set_overruled:
  severity: warning
  means: "`set:` contradicts a log, and the log wins."
  remedy: Remove that field from `set:`.
likely_alias:
  severity: info
  means: Names differ only in case, punctuation or a provider prefix. They are never merged.
  remedy: Make one an alias of the other, or give each an entry in the settings.
