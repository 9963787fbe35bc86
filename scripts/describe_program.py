"""Writes the program's man page and its bash completion, from what its --help says.

usage: describe_program.py PLINTH MAN_PAGE COMPLETION
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

OPTION = re.compile(r"^ +(?:(-\w), )?(--[\w-]+) (\S*) +(.+)$", re.MULTILINE)
PATH_VALUES = ("FILE", "DIR")


@dataclass(frozen=True)
class Option:
    short: str
    long: str
    value: str
    help: str

    @property
    def choices(self) -> list[str]:
        """The words that its value's name lists, or else its help."""
        if "|" in self.value:
            return self.value.split("|")
        if self.value not in ("MODE", "WHICH"):
            return []
        return re.findall(r"(\w+)(?:,| or |$)", re.sub(r" \(.*?\)", "", self.help))


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    description: str
    own: list[Option]
    loading: list[Option]


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_command(program: str, name: str) -> Command:
    usage, _, rest = run(program, name, "--help").partition("\n\n")
    description, _, rest = rest.partition("\nOptions:\n")
    own, loading = ([Option(*row) for row in OPTION.findall(part)] for part in rest.split("Loading:"))
    return Command(name, usage.removeprefix("Usage: "), description.strip(), own, loading)


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"^\.", r"\\&.", escaped, flags=re.MULTILINE).replace("\n\n", "\n.PP\n")


def roff_options(options: list[Option]) -> list[str]:
    return [
        f".TP\n\\fB{roff(', '.join(filter(None, (o.short, o.long))))}\\fR \\fI{roff(o.value)}\\fR\n{roff(o.help)}"
        for o in options
    ]


def man_page(version: str, commands: list[Command]) -> str:
    lines = [f'.TH PLINTH 1 "" "{version}"', ".SH NAME"]
    lines += [r"plinth \- inspect, convert, render and view 3D models", ".SH SYNOPSIS"]
    lines += [f"{roff(command.usage)}\n.br" for command in commands]
    lines += [".SH DESCRIPTION", "plinth loads OBJ, glTF, FBX, PLY and STL files, and more through"]
    lines += ["Assimp, into the buffers that a GPU draws.", ".SH COMMANDS"]
    for command in commands:
        lines += [f".SS {command.name}", roff(command.description), *roff_options(command.own)]
    lines += [".SH LOADING", "Every command takes these.", *roff_options(commands[0].loading)]
    lines += [".SH EXIT STATUS", "0 for success, 1 for a bad model or failed output, 2 for bad usage."]
    lines += [".SH SEE ALSO", r"The manual in \fIshare/doc/plinth\fR."]
    return "\n".join(lines) + "\n"


def completion(commands: list[Command]) -> str:
    valued = {o.long: o for c in commands for o in c.own + c.loading if o.value}.values()
    values = "".join(
        f"        {o.long}) words='{' '.join(o.choices)}'; compopt +o default 2>/dev/null ;;\n"
        for o in valued
        if o.value not in PATH_VALUES
    )
    options = "".join(
        f"            {c.name}) words='{' '.join(o.long for o in c.own + c.loading)}' ;;\n"
        for c in commands
    )
    return f"""# Completion for plinth. Where it offers no words, bash offers file names.
_plinth() {{
    local current=$2 previous=$3 words=
    if [[ $previous == = ]]; then
        previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    fi
    if ((COMP_CWORD == 1)); then
        words='{" ".join(c.name for c in commands)} --help --version'
    elif [[ $current == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{options}        esac
    else
        case $previous in
{values}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _plinth plinth
"""


def main(program: str, man_path: str, completion_path: str) -> None:
    names = re.findall(r"^  (\w+)  ", run(program, "--help"), re.MULTILINE)
    commands = [read_command(program, name) for name in names]
    Path(man_path).write_text(man_page(run(program, "--version").splitlines()[0], commands))
    Path(completion_path).write_text(completion(commands))


if __name__ == "__main__":
    main(*sys.argv[1:])
