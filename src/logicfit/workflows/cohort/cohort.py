"""`cohort`: from a network and the data of several samples to what differs between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Unpack

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.formats.inputs import NetworkSource, Time
from logicfit.formats.samples import CohortSource, read_samples
from logicfit.messages import listing
from logicfit.problem.settings import split_settings
from logicfit.solving.backend import Backend
from logicfit.solving.plugins import DEFAULT_BACKEND
from logicfit.workflows.cohort.comparison import Comparison, compare_groups, with_confidence
from logicfit.workflows.cohort.groups import GroupSource, read_groups
from logicfit.workflows.cohort.notices import merged_notices
from logicfit.workflows.cohort.outcome import Cohort
from logicfit.workflows.cohort.samples import Fitter, Sample
from logicfit.workflows.cohort.saving import reserve_cohort, save_cohort
from logicfit.workflows.cohort.work import Work
from logicfit.workflows.learn.learn import LearnKeywords

PERMUTATIONS = 10_000
REPLICATES = 100


def cohort(
    network: NetworkSource,
    data: CohortSource,
    time: Time = None,
    *,
    samples: Iterable[str] = (),
    joint: bool = False,
    one: bool = False,
    count: bool = False,
    evidence: bool | None = None,
    groups: GroupSource | None = None,
    permutations: int = PERMUTATIONS,
    bootstrap: int | None = None,
    out: FilePath | None = None,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
    **keywords: Unpack[LearnKeywords],
) -> Cohort:
    """Learn each sample of the data exactly, and find what differs between the samples.

    After a time limit or Ctrl-C the cohort holds what was found, and is not `complete`.

    Args:
        data: A table with several cell lines or samples, several tables, or a table or `Dataset`
            under each sample's name.
        samples: The names of the samples to take. By default, all of them.
        joint: Also choose one model for each sample together, so that they share the most.
        one: Stop at one optimum for each sample.
        count: Save each family in compact form alone, and do not list its models.
        evidence: Find how much worse each sample fits without and with each edge, which gives the
            forced differences. By default, unless `one`.
        groups: A table with the columns `sample` and `group`, or each sample's group by its name.
        permutations: The most assignments of samples to groups that the test tries.
        bootstrap: The number of replicates that rate the differences between two groups. By
            default, 100 where each group is one sample, and otherwise none.
        out: A folder in which each sample is saved once it is fitted, and at the end the tables and
            the report. A later call takes up the samples that it finds finished there.
        time_limit: Seconds for each fit, for each sample's evidence, and for the joint fit.
        jobs: The number of local processes, by default one for each core.
        scheduler: The address of a Dask scheduler, to use in place of local processes.
        progress: Called with a few words on how far the work has got.
        keywords: As for `learn`, and so are the other arguments.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    settings, reading = split_settings(keywords)
    fitter = Fitter(settings, backend, options, one, count, time_limit, threads, seed)
    # These two refuse a wrong backend or limit before any work is done.
    fitter.solver(), fitter.start()
    permutations = whole_number("permutations", permutations, 1)
    chosen = [samples] if isinstance(samples, str) else list(samples)
    inputs = read_samples(network, data, time, samples=chosen, **reading)
    members = {} if groups is None else read_groups(groups, inputs, others_allowed=bool(chosen))
    replicates = _replicates(bootstrap, members)
    has_evidence = not one if evidence is None else evidence
    say = progress or (lambda words: None)
    folders = reserve_cohort(out, inputs, [groups]) if out else {}

    fitted = {name: Sample(name, own) for name, own in inputs.items()}
    work = Work(fitter, fitted, folders, ExitStack(), jobs, scheduler, say)
    together = comparison = None
    try:
        with work.stack:
            work.fit()
            comparison = compare_groups(fitted, members, permutations, seed) if members else None
            if joint:
                together = work.fit_jointly()
            if work.stopped == "interrupt":
                raise KeyboardInterrupt
            if has_evidence:
                work.weigh_edges()
            if comparison and replicates:
                work.resample(
                    [n for names in comparison.groups.values() for n in names], replicates
                )
    except KeyboardInterrupt:
        work.stopped = "interrupt"
    if joint and not together:
        together = work.fit_jointly()
    if comparison and replicates:
        comparison = with_confidence(comparison, work.replicates, replicates)
    if not has_evidence:
        fitted = {name: replace(sample, evidence={}) for name, sample in fitted.items()}
    notices = (*_sample_notices(fitted), *_group_notices(fitted, members, comparison))
    found = Cohort(
        fitted, work.stopped, together, members, comparison, has_evidence, notices, fitter
    )
    if out:
        say("writing the tables and the report")
        save_cohort(found, out, samples=False)
    return found


def _replicates(bootstrap: int | None, groups: Mapping[str, Sequence[str]]) -> int:
    if bootstrap is None:
        return REPLICATES if list(map(len, groups.values())) == [1, 1] else 0
    if (replicates := whole_number("bootstrap", bootstrap, 0)) and len(groups) != 2:
        raise InputError("--bootstrap compares two groups, so it needs --groups with exactly two")
    return replicates


def _sample_notices(samples: Mapping[str, Sample]) -> Iterator[str]:
    yield from merged_notices({name: one.inputs.notices for name, one in samples.items()})
    if len(samples) == 1:
        yield "the data has one sample, so there is nothing to compare it with"
    if len({frozenset(one.shares) for one in samples.values() if one.shares}) > 1:
        yield (
            "the samples differ in their cues or readouts, and so in the edges that their models"
            " can have. A difference may then be one of design, and not of biology. --compress"
            " none keeps the edges' names alike"
        )


def _group_notices(
    samples: Mapping[str, Sample], groups: Mapping[str, Sequence[str]], found: Comparison | None
) -> Iterator[str]:
    if not groups:
        return
    grouped = {name for names in groups.values() for name in names}
    if others := [name for name in samples if name not in grouped]:
        yield f"in no group, and so left out of the test: {listing(others)}"
    if unproved := [name for name in samples if name in grouped and not samples[name].proved]:
        yield f"not proved, and so left out of the test: {listing(unproved)}"
    if not found:
        yield "the groups were not compared"
    elif found.unfinished:
        yield (
            f"{found.unfinished:,} of the bootstrap's replicates did not finish, so each confidence"
            " is only a lower bound"
        )
    elif not (found.testable or found.replicates):
        advice = " --bootstrap 100 rates the differences between these very samples"
        yield (
            f"with so few samples or permutations no p-value can be below {found.least_p:.2g}, so"
            f" the test cannot find any difference.{advice * (len(groups) == 2)}"
        )
