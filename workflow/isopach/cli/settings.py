"""`isopach settings`: every key of a study file, as Markdown or as a JSON schema."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--schema", metavar="KIND", help="print the JSON schema of this kind instead"
    )


def run(options: Namespace) -> int:
    import json

    from isopach.kinds import KINDS, kind_named
    from isopach.study.reference import reference, schema

    if options.schema:
        print(json.dumps(schema(kind_named(options.schema)), indent=1))
    else:
        print(reference({name: kind_named(name) for name in KINDS}), end="")
    return 0
