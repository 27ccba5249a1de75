"""The quality of titles, packets and redaction on a data folder, each beside its baseline and target."""

import argparse
import os
import tempfile
from pathlib import Path

from hermes_common.base.text import table

from . import quality_model, quality_packets, quality_secrets, quality_titles
from .quality_data import scratch

PARTS = {
    "titles": quality_titles.figures,
    "packets": quality_packets.figures,
    "secrets": quality_secrets.figures,
}


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="titles.jsonl, sessions/ and the scorers")
    parser.add_argument("--only", choices=[*PARTS, "model"], action="append")
    parser.add_argument(
        "--endpoint", metavar="URL", help="OpenAI-compatible, up to /v1; its key is read from QUALITY_API_KEY"
    )
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--seed", type=int, default=1, help="for the long chats and the secrets")
    parser.add_argument(
        "--details", action="store_true", help="print what was lost, and every model title and raw reply"
    )
    args = parser.parse_args()
    if bool(args.endpoint) != bool(args.model) or ("model" in (args.only or ()) and not args.model):
        parser.error("comparing model titles takes both --endpoint and --model")
    for name in ("titles.jsonl", "score_titles.py", "secret_cases.py", "sessions"):
        if not (args.folder / name).exists():
            parser.error(f"{args.folder} has no {name}")
    return args


def main():
    args = arguments()
    data, wanted = args.folder.resolve(), args.only or [*PARTS, "model"]
    rows, details = [], []
    with tempfile.TemporaryDirectory(prefix="quality-") as temporary:
        folder = Path(temporary).resolve()
        with scratch(folder / "cli"):
            for name, figures in PARTS.items():
                rows += figures(data, args.seed, details) if name in wanted else ()
        if rows:
            print(table([("What", "Ours", "Baseline", "Target", "", "The baseline is"), *rows]), flush=True)
        if args.model and "model" in wanted:
            endpoint = quality_model.Endpoint(args.endpoint, args.model, os.environ.get("QUALITY_API_KEY"))
            print("\n" + quality_model.compare(data, folder / "model", endpoint, details))
    if args.details:
        print("", *details, sep="\n")


if __name__ == "__main__":
    main()
