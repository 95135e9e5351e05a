"""Turning a function into a command: groups of options, `--json` and the exit code."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, NamedTuple, is_typeddict

import typer

import sameas
from sameas.cli import options
from sameas.cli.output import print_json


class Group(NamedTuple):
    """Marks a parameter that stands for several options: the parameters of `build`, which makes it.

    A `TypedDict` is a group too. It holds the options that were given, so the library's own
    defaults apply to the others.
    """

    build: Callable[..., object]


def _open(store: options.Location = options.DEFAULT_STORE) -> "sameas.Store":
    return sameas.open(store)


def _open_if_wanted(
    no_store: Annotated[bool, typer.Option("--no-store", help="Remember nothing.")] = False,
    store: options.Location = options.DEFAULT_STORE,
) -> "sameas.Store | None":
    return None if no_store else sameas.open(store)


Store = Annotated["sameas.Store", Group(_open)]
StoreOrNone = Annotated["sameas.Store | None", Group(_open_if_wanted)]


def column_options(*roles: str) -> Group:
    """A `--ROLE-column` for each role. They make a dict of the headings that were given."""

    def build(name_column: Sequence[str] = (), **given: str) -> dict[str, str]:
        given["name"] = ",".join(name_column)
        return {name.removesuffix("_column"): value for name, value in given.items() if value}

    kinds = {role: options.NameColumns if role == "name" else options.Column for role in roles}
    return Group(declare(build, [_option(f"{role}_column", kind) for role, kind in kinds.items()]))


Report = Iterator[object]
"""A command yields its result, and goes on to print it. With `--json` it stops at the yield."""


class Outcome(NamedTuple):
    """Yielded by a command that can fail in part. If it `failed`, the exit code is 1."""

    result: object
    failed: object


class Commands(typer.Typer):
    """The commands under one heading of the help."""

    def __init__(self, panel: str | None = None, help: str | None = None) -> None:
        super().__init__(help=help, no_args_is_help=True)
        self.panel = panel

    def add(self, function: Callable[..., Report | None]) -> Callable[..., None]:
        return self.command(rich_help_panel=self.panel)(with_shared_options(function))


def with_shared_options(function: Callable[..., Report | None]) -> Callable[..., None]:
    """Expand the function's groups of options, and add `--json` if it gives a `Report`."""
    declared = signature(function)
    groups = {name: g for name, p in declared.parameters.items() if (g := _group(p.annotation))}
    expanded = {name: p for name, p in declared.parameters.items() if name not in groups}
    own = list(expanded)
    for _, members in reversed(groups.values()):
        expanded |= {option.name: option for option in members}
    if declared.return_annotation is Report:
        expanded["json"] = _option("json", options.Json)

    @wraps(function)
    def run(**values: Any) -> None:
        given = {name: value for name, value in values.items() if value is not None}
        arguments = {name: given[name] for name in own if name in given}
        for name, (build, members) in groups.items():
            arguments[name] = build(**{m.name: given[m.name] for m in members if m.name in given})
        if report := function(**arguments):
            found = next(report)
            result, failed = found if isinstance(found, Outcome) else (found, False)
            if given.get("json"):
                print_json(result)
            else:
                next(report, None)
            raise typer.Exit(1 if failed else 0)

    return declare(run, [p.replace(kind=Parameter.KEYWORD_ONLY) for p in expanded.values()])


def _group(annotation: Any) -> tuple[Callable[..., object], list[Parameter]] | None:
    """What makes the group's value, and its options."""
    if is_typeddict(annotation):
        return annotation, [_option(*member) for member in annotation.__annotations__.items()]
    if isinstance(group := getattr(annotation, "__metadata__", [None])[0], Group):
        return group.build, list(signature(group.build).parameters.values())
    return None


def _option(name: str, annotation: Any) -> Parameter:
    default = False if annotation.__origin__ is bool else None
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def declare(function: Any, parameters: list[Parameter]) -> Callable[..., None]:
    """Tell Typer the parameters of a function that takes them as keywords."""
    function.__signature__ = Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function
