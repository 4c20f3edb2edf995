"""A sweep from start to finish."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing

from fastbrain.base.atomic import write_atomically
from fastbrain.sweeps.folder import SweepFolder
from fastbrain.sweeps.grid import Job, Output, Row
from fastbrain.sweeps.summary import Summary, summarise

PLOT, SUMMARY = "finished.png", "summary.csv"

Backend = Callable[[Iterable[Job]], Generator[Output, None, None]]


def run_missing(folder: SweepFolder, backend: Backend) -> Generator[Row, None, None]:
    """Run what an opened folder lacks, and save each result before yielding its row."""
    folder.write_results(row for row in folder.rows() if not row.error)
    with closing(backend(folder.missing())) as outputs:
        for output in outputs:
            folder.save(output)
            yield output.row


def conclude(folder: SweepFolder) -> Summary:
    """Put results.csv in order, and write the table and the plot."""
    from fastbrain.sweeps import figures  # Here, so that the runs do not wait for matplotlib.

    folder.write_results(folder.rows())
    summary = summarise(folder.rows())
    write_atomically(folder.path / SUMMARY, figures.table_csv(summary))
    write_atomically(folder.path / PLOT, figures.plot(summary))
    return summary
