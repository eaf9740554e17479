"""Finding labels in text as whole words, whatever the case, spacing or simple plural."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fusion_nodes.language.text import words_of


def _inflections(word: str) -> Iterator[str]:
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        yield word + "es"
    if not word.endswith("s"):
        yield word + "s"
    for singular, plural in (("y", "ies"), ("f", "ves"), ("fe", "ves")):
        if word.endswith(singular):
            yield word.removesuffix(singular) + plural
    if len(word) > 3 and not word.endswith("ss"):
        for plural, singular in (
            ("s", ""),
            ("xes", "x"),
            ("sses", "ss"),
            ("hes", "h"),
            ("ies", "y"),
        ):
            if word.endswith(plural):
                yield word.removesuffix(plural) + singular


class Spotter[T]:
    """Looks up runs of words in a table whose keys are written without spaces."""

    def __init__(self, table: Mapping[str, T]) -> None:
        # Exact keys come last, so that "glasses" is not "glass" where both exist.
        self.table = {form: value for key, value in table.items() for form in _inflections(key)}
        self.table.update(table)
        self.beginnings = {key[:end] for key in table for end in range(1, len(key))}

    def at(self, words: Sequence[str], start: int) -> list[tuple[int, T]]:
        """Each match that begins at words[start], shortest first, with where it ends."""
        found = []
        joined = ""
        for end in range(start, len(words)):
            joined += words[end]
            if joined in self.table:
                found.append((end + 1, self.table[joined]))
            if joined not in self.beginnings:
                break
        return found


class Keywords:
    """Each hypothesis's keywords, indexed once so that a look-up costs the same at any K."""

    def __init__(self, keywords: Mapping[str, Iterable[str]] | Iterable[Iterable[str]]) -> None:
        lists = keywords.values() if isinstance(keywords, Mapping) else keywords
        self.lists = tuple((own,) if isinstance(own, str) else tuple(own) for own in lists)
        owners: dict[str, set[int]] = {}
        for index, own in enumerate(self.lists):
            for keyword in own:
                owners.setdefault("".join(words_of(keyword)), set()).add(index)
        owners.pop("", None)
        self._spotter = Spotter(owners)

    def mentioned(self, words: Sequence[str]) -> set[int]:
        """The hypotheses that have a keyword among the words."""
        found: set[int] = set()
        spotter = self._spotter
        for word in spotter.table.keys() & words:
            found |= spotter.table[word]
        if not spotter.beginnings.isdisjoint(words):
            for start in range(len(words)):
                found.update(*(owners for _, owners in spotter.at(words, start)))
        return found
