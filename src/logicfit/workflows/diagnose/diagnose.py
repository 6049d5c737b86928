"""`diagnose`: from a network and data to the reasons for their fit."""

from __future__ import annotations

from typing import Unpack

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.formats.inputs import DataSource, NetworkSource, Time
from logicfit.solving.plugins import DEFAULT_BACKEND
from logicfit.workflows.diagnose.diagnosis import Diagnosis
from logicfit.workflows.diagnose.stages import Plan, Work
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.questions.reading import QuestionKeywords, read_questions

SHUFFLES = 20
REPAIRS = 10
PER_NODE = 1
TIME_LIMIT = 60
MAX_SHUFFLES = 100_000


@collecting_rarely
def diagnose(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    shuffles: int = SHUFFLES,
    repairs: int | None = REPAIRS,
    per_node: int | None = PER_NODE,
    any_node: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **keywords: Unpack[QuestionKeywords],
) -> Diagnosis:
    """Find why the best model fits as it does, and which changes to the network would help.

    A time limit or Ctrl-C ends the work early. The result then says what is `unproved`.

    Args:
        shuffles: How many times to shuffle the data, the network and the residuals.
        repairs: How many repairs to list. 0 looks for none, and None lists all that gain.
        per_node: How many of them may be added edges into one node. None or 0 sets no limit.
        any_node: Let added edges join any two nodes, and not only cues and readouts.
        jobs: The number of processes for the shuffles, by default one for each core.
        scheduler: The address of a Dask scheduler to use instead.
        keywords: As for `evidence`, but `time_limit` is 60 seconds unless it is given.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    if (shuffles := whole_number("shuffles", shuffles, 0)) > MAX_SHUFFLES:
        raise InputError(f"shuffles must be at most {MAX_SHUFFLES:,}")
    if jobs is not None:
        whole_number("jobs", jobs, 1)
    if any_node and keywords.get("compress") == "caspo":
        raise InputError(
            "--any-node needs --compress structural or none. Under caspo, an edge at a hidden node"
            " would change the fit just by changing what is compressed"
        )
    plan = Plan(
        shuffles,
        None if repairs is None else whole_number("repairs", repairs, 0),
        whole_number("per_node", per_node or 0, 0),
        any_node,
        jobs,
        scheduler,
        keywords.get("backend", DEFAULT_BACKEND),
        keywords.get("options"),
    )
    keywords.setdefault("time_limit", TIME_LIMIT)
    work = Work(*read_questions(network, data, time, keywords), plan)
    with work.questions.until_stopped():
        work.run()
    return work.result()
