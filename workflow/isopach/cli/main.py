"""The command line. Each command's module has `add_arguments` and `run`, and imports little."""

import argparse
import sys
from importlib import import_module

from isopach.errors import reporting_mistakes

COMMANDS = {
    "run": "run a study: by default, the paper's on real seismic picks",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="isopach",
        description="Estimate the subsurface between the places where it was measured.",
        epilog="Anything after -- goes to Snakemake, such as: isopach run -- --dry-run",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    modules = {name: import_module(f"isopach.cli.{name}") for name in COMMANDS}
    for name, summary in COMMANDS.items():
        modules[name].add_arguments(commands.add_parser(name, help=summary, description=summary))

    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split], argparse.Namespace(snakemake=words[split + 1 :]))
    try:
        with reporting_mistakes():
            sys.exit(modules[options.command].run(options))
    except KeyboardInterrupt:
        print("Stopped. Run the same command to carry on.", file=sys.stderr)
        sys.exit(130)
