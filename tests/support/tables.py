import csv
import io


def csv_text(header, rows):
    """`header` is the column names with spaces between them."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(), *rows])
    return text.getvalue()


def item_table(scores_by_run, header="model benchmark"):
    """`scores_by_run` maps the values of the `header` columns to a list of item scores."""
    rows = [
        (*run, item, score)
        for run, scores in scores_by_run.items()
        for item, score in enumerate(scores)
    ]
    return csv_text(f"{header} item score", rows)
