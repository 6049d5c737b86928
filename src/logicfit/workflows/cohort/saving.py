"""Writing a cohort's summary, tables and report."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats.caspo import write_networks
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.ledger import read_ledger, saved_result
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import atomic, reserve_folder, writing
from logicfit.formats.inputs import Inputs
from logicfit.workflows.cohort.index import EDGE_COSTS, JOINT_MODEL, SUMMARY, folder_names
from logicfit.workflows.cohort.outcome import Cohort
from logicfit.workflows.cohort.resuming import save_costs
from logicfit.workflows.cohort.samples import files_read
from logicfit.workflows.cohort.tables import TABLES
from logicfit.workflows.control import strategy_files
from logicfit.workflows.learn import storage

PAGE = "report.html"
FILES = (SUMMARY, *(f"cohort-{name}.csv" for name in TABLES), PAGE)


def reserve_cohort(
    folder: FilePath, inputs: Mapping[str, Inputs], others: Iterable[object] = ()
) -> dict[str, Path]:
    """Check that the cohort's files may be written, and give each sample's folder.

    Args:
        others: Further inputs that must not be overwritten.
    """
    home, files = Path(folder).expanduser(), files_read(inputs.values())
    if saved_result(home):
        raise InputError(f"{home} holds the result of one sample. Choose another folder")
    reserve_folder(home, FILES, others, files)
    folders = {name: home / safe for name, safe in folder_names(inputs).items()}
    for own in filter(Path.exists, folders.values()):
        reserve_folder(own, [*storage.FILES, EDGE_COSTS, JOINT_MODEL], others, files)
    return folders


def save_cohort(found: Cohort, folder: FilePath, samples: bool) -> list[Path]:
    """Write the cohort's files, and return the paths of those that are not in a sample's folder.

    Args:
        samples: Whether the samples' separate fits are still to be written.
    """
    home = Path(folder).expanduser()
    folders = reserve_cohort(home, {name: one.inputs for name, one in found.samples.items()})
    for name, result in found.results.items():
        if samples:
            storage.save(result, folders[name])
        if samples and found.samples[name].evidence:
            save_costs(found.samples[name], folders[name])
        with writing(folders[name], [JOINT_MODEL], result.inputs.fingerprint):
            if found.joint and found.joint.status == "optimal":
                with atomic(folders[name] / JOINT_MODEL) as file:
                    write_networks(Family.of([found.joint.models[name]], result.family.setup), file)
    page, source = found.report().html, found.fingerprint
    written = [home / SUMMARY]
    with writing(home, FILES, source) as batch:
        with atomic(home / SUMMARY) as file:
            print(json.dumps(found.summary()), file=file)
        for name, make in TABLES.items():
            if table := make(found):
                header, rows = table
                cells = ([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
                written.append(home / f"cohort-{name}.csv")
                write_rows(list(map(as_text, header)), cells, written[-1])
        with atomic(home / PAGE) as file:
            file.write(page)
        for name, entry in read_ledger(home).items():
            if name in strategy_files.FILES and entry.source != source:
                batch.discard(home.resolve() / name, entry)
    return [*written, home / PAGE]
