"""The study's conclusions. Each sentence is made from the runs, and claims only what they show."""

from __future__ import annotations

from collections.abc import Sequence
from math import atanh, exp, inf, sqrt, tanh
from statistics import correlation

from benchmarks.study.contest import FEATURES, feature, group_of, typical, winner, wins
from benchmarks.study.design import ASP, ILP, SPARSE
from benchmarks.study.markdown import joined
from benchmarks.study.running import Study

from logicfit.messages import count, listing
from logicfit_compare.benchmark.inference import FEWEST, Interval, ranks
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.scores import Times, log_ratios, pairing, quickest
from logicfit_compare.benchmark.wording import p_value, rounded, with_interval


def conclusions(study: Study) -> list[str]:
    found = [_ranking(study.generated, "generated networks")]
    if study.published:
        found.append(_ranking(study.published, "published instances"))
    parts = _asp_against_ilp, _ground_for_ilp, _who_wins_where, _deciding_features
    return [*found, *(part(study) for part in parts)]


def _ranked(benchmark: Benchmark) -> list[str]:
    """The solvers in order of the instances that they prove, and then of PAR-2."""
    return sorted(
        benchmark.times,
        key=lambda name: (-_proved(benchmark.times[name]), benchmark.scores[name].par2),
    )


def _proved(times: Times) -> int:
    return sum(seconds < inf for seconds in times.values())


def _ranking(benchmark: Benchmark, what: str) -> str:
    order, limit = _ranked(benchmark), benchmark.plan.time_limit
    if not (most := _proved(benchmark.times[order[0]])):
        return f"**No solver proves any of the {what}** within {limit:g} s."
    leaders = [name for name in order if _proved(benchmark.times[name]) == most]
    counts = joined(f"{name} {_proved(benchmark.times[name])}" for name in order)
    return (
        f"**{joined(leaders)} prove{'s' * (len(leaders) == 1)} the most {what}.** Of"
        f" {len(benchmark.cases)}, within {limit:g} s: {counts}. The virtual best, which takes the"
        f" quickest solver for each, proves {_proved(benchmark.best_times)}."
    )


def _asp_and_ilp(benchmark: Benchmark) -> dict[str, Times]:
    ilp = quickest(own for name, own in benchmark.times.items() if name in ILP)
    return {ASP: benchmark.times[ASP], "ILP": ilp}


def _asp_against_ilp(study: Study) -> str:
    times, limit = _asp_and_ilp(study.generated), study.design.time_limit
    pair = pairing(ASP, "ILP", times, limit)
    if pair.losses > pair.wins:
        pair = pairing("ILP", ASP, times, limit)
    first, second = times[pair.first], times[pair.second]
    lead = f"{pair.first} is quicker than {pair.second}"
    if pair.p_value >= 0.05:
        lead = "The runs do not show whether ASP or ILP is quicker"
    text = (
        f"**{lead} on the generated networks,** where ILP is the better of {joined(ILP)} on each."
        f" {pair.first} wins {pair.wins} and loses {pair.losses}"
        f" (unadjusted p: {p_value(pair.p_value)})."
    )
    if both := {case: s for case, s in first.items() if max(s, second[case]) < inf}:
        exact = pairing(pair.first, pair.second, times | {pair.first: both}, limit)
        factors = [exp(one[0]) for one in log_ratios(both, second, limit).values()]
        text += (
            f" On the {len(both)} that both prove, its speed is"
            f" {with_interval(exact.speed.value, exact.interval)} times {pair.second}'s, and ranges"
            f" from {rounded(min(factors))} to {rounded(max(factors))}."
        )
    if alone := _proved(first) - len(both):
        text += f" On {alone} that only it proves, the limit hides how large its lead is."
    return text


def _ground_for_ilp(study: Study) -> str:
    best = [c.instance for b in study.contests for c in b.cases if winner(b, c) in ILP]
    ahead = [
        case.instance
        for times in map(_asp_and_ilp, study.contests)
        for case, seconds in times["ILP"].items()
        if seconds < times[ASP][case]
    ]
    total = sum(len(benchmark.cases) for benchmark in study.contests)
    text = f"**ILP is the quickest solver on {len(best) or 'none'} of the {total} instances"
    text += f":** {listing(best)}." if best else ".**"
    text += f" It beats ASP on {f'{len(ahead)}: {listing(ahead)}' if ahead else 'none'}."
    if SPARSE in study.design.shapes:
        asp, ilp = (
            {case: seconds for case, seconds in own.items() if group_of(case) == SPARSE}
            for own in _asp_and_ilp(study.generated).values()
        )
        text += (
            f" Of the {len(asp)} large sparse networks with few conditions, it proves"
            f" {_proved(ilp)} and ASP {_proved(asp)}."
        )
    return text


def _who_wins_where(study: Study) -> str:
    parts = [
        f"{solver} is the quickest on {count(len(won), 'instance')}, with medians of"
        f" {typical(won, 'cycles')} cycles, in-degree {typical(won, 'in_degree')} and"
        f" {typical(won, 'states')} states."
        for solver, won in wins(study).items()
        if solver
    ]
    return " ".join(["**Who wins where.**", *parts])


def _deciding_features(study: Study) -> str:
    """How ASP fares against its strongest rival, by each feature of the generated networks."""
    benchmark = study.generated
    rival = next(name for name in _ranked(benchmark) if name != ASP)
    ratios = log_ratios(benchmark.times[rival], benchmark.times[ASP], study.design.time_limit)
    cases = [case for case in benchmark.cases if case.instance in ratios]
    leads = [ratios[case.instance][0] for case in cases]
    clear, unclear = [], []
    for column, name in FEATURES.items():
        found = rank_correlation([feature(benchmark, case, column) for case in cases], leads)
        if found and (ends := found[1])[0] * ends[1] > 0:
            numbers = f"{found[0]:.2f} [{ends[0]:.2f}, {ends[1]:.2f}]"
            clear.append(f"{rival if found[0] > 0 else ASP} gains with more {name} ({numbers})")
        else:
            unclear.append(name)
    method = (
        f"Spearman's correlation of a feature with the ratio of their times, on the"
        f" {count(len(cases), 'generated network')} that either proves."
    )
    if not clear:
        return f"**No one feature is seen to decide between ASP and {rival},** by {method}"
    rest = f" The intervals for {joined(unclear)} include 0." if unclear else ""
    return (
        f"**Between ASP and {rival},** {joined(clear)}. Each figure is {method}{rest} The features"
        " vary together, so this does not show which is the cause."
    )


def rank_correlation(xs: Sequence[float], ys: Sequence[float]) -> tuple[float, Interval] | None:
    """Spearman's coefficient, with a 95% interval by Fisher's transformation."""
    if len(xs) < FEWEST or 1 in (len(set(xs)), len(set(ys))):
        return None
    rho = correlation(ranks(xs), ranks(ys))
    # The variance 1.06 / (n - 3) is that of Fieller, Hartley and Pearson.
    centre, half = atanh(min(max(rho, -0.999), 0.999)), 1.96 * sqrt(1.06 / (len(xs) - 3))
    return rho, (tanh(centre - half), tanh(centre + half))
