"""fusion language train: rebuilds the reader and the lexicon that ship in the package."""

from argparse import Namespace
from pathlib import Path

from fusion_nodes.cli.common import stage
from fusion_nodes.errors import BadInput
from fusion_nodes.files.atomic import atomically
from fusion_nodes.language.tagger import MODEL


def run(options: Namespace) -> None:
    from fusion_nodes.training.language.lexicon import build_lexicon
    from fusion_nodes.training.language.reader import train_reader

    data, wordnet = Path(options.data), Path(options.wordnet)
    base = Path(options.base) if options.base else None
    folder = Path(options.output or MODEL.parent)
    if options.rounds < 1:
        raise BadInput("--rounds must be at least 1.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: {error.strerror}. Choose another folder with -o.") from None
    contents = {
        "lexicon.json.gz": build_lexicon(wordnet, data),
        MODEL.name: train_reader(data, wordnet, options.rounds, stage, base),
    }
    for name, content in contents.items():
        with atomically(folder / name) as path:
            path.write_bytes(content)
        print(f"Wrote {folder / name} ({len(content) / 1e6:.1f} MB).")
