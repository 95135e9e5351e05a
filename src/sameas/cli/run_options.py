"""The options that a run takes, whatever its source."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from sameas.cli import options
from sameas.cli.command import Group
from sameas.cli.output import progress_bar, say
from sameas.core import settings
from sameas.core.errors import SameasError

if TYPE_CHECKING:
    from sameas.pipeline.apply import RunOptions
    from sameas.sources.protocol import Judged

_A_MOMENT = 3
_JUDGE = "An LLM as judge of doubtful pairs"


def _run_options(
    source: Annotated[
        str | None, typer.Option(help="The source's name. By default, that of its folder or file.")
    ] = None,
    policy: Annotated[
        settings.Policy | None,
        typer.Option(case_sensitive=False, help="What may happen to existing entities. Kept."),
    ] = None,
    redact: Annotated[
        str | None,
        typer.Option(
            help="More to redact: emails, phones. It adds to what is redacted already, by default "
            "secrets and cards. `none` switches all kinds off. Kept."
        ),
    ] = None,
    weights: Annotated[
        str | None, typer.Option(help="Your own fit of the name scorer. Kept.")
    ] = None,
    allow_removals: options.AllowRemovals = False,
    dry_run: options.DryRun = False,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers extract and match."),
    ] = None,
    timeout: options.Timeout = None,
    judge: Annotated[
        str | None,
        typer.Option(
            "--judge",
            metavar="URL",
            help="An OpenAI-compatible endpoint. Its key comes from SAMEAS_API_KEY.",
            rich_help_panel=_JUDGE,
        ),
    ] = None,
    judge_model: Annotated[
        str | None, typer.Option(help="The model to ask.", rich_help_panel=_JUDGE)
    ] = None,
    judge_budget: Annotated[
        int, typer.Option(ge=0, help="The most calls in this run.", rich_help_panel=_JUDGE)
    ] = settings.JUDGE_BUDGET,
) -> "RunOptions":
    from sameas.pipeline.judge import EndpointJudge

    if bool(judge) != bool(judge_model):
        raise SameasError("A judge needs both --judge URL and --judge-model NAME.")
    return {
        "source": source,
        "policy": policy,
        "redact": redact,
        "weights": weights,
        "allow_removals": allow_removals,
        "dry_run": dry_run,
        "cluster": cluster,
        "judge": EndpointJudge(judge, judge_model, timeout) if judge and judge_model else None,
        "judge_budget": judge_budget,
    }


Run = Annotated["RunOptions", Group(_run_options)]


@contextmanager
def showing_progress(run: Run) -> Generator[None]:
    """For a run that is over in a moment unless its input is large."""
    with progress_bar("Resolving", after=_A_MOMENT) as run["progress"]:
        yield


def print_run(run: Run, judged: "Judged | None") -> None:
    if run.get("dry_run"):
        say("This was a dry run, so nothing has changed.")
    if judged is not None:
        say(
            f"The judge: {judged.same} same, {judged.different} different, {judged.unsure} unsure, "
            f"{judged.failed} failed, {judged.not_asked} not asked."
        )
