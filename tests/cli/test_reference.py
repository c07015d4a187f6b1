"""Every command and setting is documented. Run this module to rewrite the command reference."""

from pathlib import Path

from typer.main import get_command

from bocajarro_assets.cli.main import app
from bocajarro_assets.settings import PREFIX, Settings

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- Generated from --help by `python -m tests.cli.test_reference`. -->\n"


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        elif not command.hidden:
            yield prefix + name, command


def visible(command):
    return [each for each in command.params if not getattr(each, "hidden", False)]


def spelling(parameter):
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper()
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return names if parameter.is_flag else f"{names} {parameter.metavar or parameter.name.upper()}"


def reference():
    lines = []
    for name, command in commands(get_command(app)):
        lines += ["", f"### `bocajarro {name}`", "", " ".join(command.help.split())]
        if visible(command):
            lines += ["", "| Argument | Meaning |", "|---|---|"]
        for parameter in visible(command):
            default = parameter.default
            shown = f" Default: {default}." if type(default) in (int, str) and default else ""
            row = f"`{spelling(parameter)}`", parameter.help + shown
            lines.append(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in row)} |")
    return "\n".join(lines) + "\n"


def test_every_command_and_argument_has_help():
    for name, command in commands(get_command(app)):
        assert command.help, name
        assert all(parameter.help for parameter in visible(command)), name


def test_the_reference_is_up_to_date():
    assert PAGE.read_text().partition(MARK)[2] == reference()


def test_every_setting_is_documented():
    for name in Settings.model_fields:
        assert f"`{PREFIX}{name.upper()}`" in PAGE.read_text()


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(MARK)[0] + MARK + reference())
