"""Turns an options model into a command's flags."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from sitecrawl.options import PANELS, Flag, Options
from sitecrawl.terminal.exits import exit_on_error

OptionsT = TypeVar("OptionsT", bound=Options)

_FLAGS_ON_A_SCREEN = 20


def with_flags(model: type[OptionsT], **arguments: str) -> Callable[[Callable[[OptionsT], None]], Callable[..., None]]:
    """Make a command of a function that takes `model`. Each of `arguments` is a positional field, with its help."""

    def decorate(function: Callable[[OptionsT], None]) -> Callable[..., None]:
        def command(**given: Any) -> None:
            with exit_on_error():
                function(model.parse({name: value for name, value in given.items() if value != []}))

        has_seeds = "urls" in model.flags()
        parameters = [_argument(name, text, has_seeds and name == "url") for name, text in arguments.items()]
        for name, flag in in_help_order(model):
            parameters.append(_option(name, model.model_fields[name], flag))
            if flag.off:
                parameters.append(_off_switch(name, flag.off, flag.panel))
        command.__doc__ = function.__doc__
        vars(command).update(model=model, epilog=_epilog(model))
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command

    return decorate


def in_help_order(model: type[Options]) -> list[tuple[str, Flag]]:
    """Among the main options, a command's own come before those that it shares."""

    def rank(pair: tuple[str, Flag]) -> tuple[int, int]:
        name, flag = pair
        owner = next(n for n, base in enumerate(model.__mro__) if name in inspect.get_annotations(base))
        return PANELS.index(flag.panel), owner if flag.panel == PANELS[0] else 0

    return sorted(model.flags().items(), key=rank)


def _epilog(model: type[Options]) -> str | None:
    """A long help scrolls its first lines off the screen, so its last line names the main options again."""
    main = [f"--{name.replace('_', '-')}" for name, flag in in_help_order(model) if flag.panel == PANELS[0]]
    return f"The main options, at the top: {', '.join(main)}" if len(model.flags()) > _FLAGS_ON_A_SCREEN else None


def spellings(name: str, field: FieldInfo, flag: Flag) -> list[str]:
    dashed = name.replace("_", "-")
    return [f"--{dashed}/--no-{dashed}" if field.default is True else f"--{dashed}", *flag.aliases]


def metavar(field: FieldInfo, flag: Flag) -> str | None:
    choices = [kind for kind in (field.annotation, *get_args(field.annotation)) if get_origin(kind) is Literal]
    return flag.metavar or ("|".join(get_args(choices[0])) if choices else None)


def shown_default(field: FieldInfo) -> str:
    return str(field.default) if field.default and not isinstance(field.default, bool) else ""


def _argument(name: str, text: str, is_optional: bool) -> inspect.Parameter:
    annotation = Annotated[str, typer.Argument(help=text, metavar=name.upper(), show_default=False)]
    default = None if is_optional else inspect.Parameter.empty
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _off_switch(name: str, spelling: str, panel: str) -> inspect.Parameter:
    text = f"The same as --{name} never."
    option = typer.Option(spelling, help=text, show_default=False, rich_help_panel=panel)
    annotation: Any = Annotated[bool | None, option]
    return inspect.Parameter(f"no_{name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _option(name: str, field: FieldInfo, flag: Flag) -> inspect.Parameter:
    """Values stay strings here, so that the model alone validates them, the same way for every front end."""
    is_counted = name == "verbose"
    kind: Any = str | None
    if is_counted:
        kind = int
    elif field.annotation is bool:
        kind = bool | None
    elif get_origin(field.annotation) is list:
        kind = list[str] | None
    text = f"{field.description}"
    if default := shown_default(field):
        text += f" Default: {default}."
    if flag.variable:
        text += f" Also read from {flag.variable}."
    option = typer.Option(
        *spellings(name, field, flag),
        help=text,
        metavar=metavar(field, flag),
        count=is_counted,
        show_default=False,
        rich_help_panel=flag.panel,
    )
    annotation: Any = Annotated[kind, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=0 if is_counted else None, annotation=annotation
    )
