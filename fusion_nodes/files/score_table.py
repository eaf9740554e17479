"""Score tables: one trial per row, with a column <source>.<hypothesis> for each score."""

from collections.abc import Iterator

from fusion_nodes.events import Event, SceneObject, Scores
from fusion_nodes.files.tables import Table
from fusion_nodes.files.text import FilePath
from fusion_nodes.files.trial import LISTING_STEP, Trial


def table_trials(path: FilePath) -> Iterator[Trial]:
    table = Table(path, _is_score_header, "a column <source>.<hypothesis> for each score")
    rows = table.rows
    target, group = table.column("target"), table.column("group")
    named = [
        (at, *name.partition(".")[::2]) for at, name in table.numeric_columns() if _is_score(name)
    ]
    # One spelling for each hypothesis, whatever the letter case: lower-case where any is.
    spellings = [name for _, _, name in named] + [
        cells[target] for _, cells in rows if target is not None
    ]
    spelling = {name.casefold(): name for name in sorted(spellings)}
    columns: dict[str, dict[str, int]] = {}
    for at, source, name in named:
        columns.setdefault(source.casefold(), {})[spelling[name.casefold()]] = at
    objects = [
        SceneObject(name, {}) for name in dict.fromkeys(n for own in columns.values() for n in own)
    ]

    for line, cells in rows:
        cues: list[Event] = [
            Scores(
                source,
                index * LISTING_STEP,
                list(own),
                [table.number(cells, at, line) for at in own.values()],
            )
            for index, (source, own) in enumerate(columns.items())
            if any(cells[at] for at in own.values())
        ]
        meant = "" if target is None else spelling[cells[target].casefold()]
        yield Trial(
            f"{path}:{line}",
            objects,
            cues,
            0.0,
            meant,
            "",
            "" if group is None else cells[group],
            objects_are_implied=True,
        )


def _is_score(name: str) -> bool:
    source, _, hypothesis = name.partition(".")
    return source.isidentifier() and bool(hypothesis) and hypothesis == hypothesis.strip()


def _is_score_header(cells: list[str]) -> bool:
    return sum(map(_is_score, cells)) >= 2
