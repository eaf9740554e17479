"""The lexicon's tables of colours and adjectives."""

from fusion_nodes.training.language.lexicon_wordnet import OPPOSITE, WordNet

# WordNet files brown under chromatic colours and gold under yellow, and lists "coffee" and "wine"
# as colours too. These are the shades that people use as adjectives, by family.
_SHADES = {
    "red": "crimson scarlet maroon burgundy",
    "orange": "amber",
    "yellow": "gold/golden",
    "green": "",
    "blue": "navy turquoise cyan teal aqua azure indigo",
    "purple": "violet lilac mauve magenta",
    "pink": "fuchsia",
    "brown": "beige tan khaki",
    "black": "",
    "white": "ivory",
    "grey/gray": "silver/silvery",
}
_MIN_USES = 3


def colours(wordnet: WordNet) -> dict[str, tuple[str, str]]:
    """Each word for a colour, with its shade and family."""
    table = {}
    for family, shades in _SHADES.items():
        name = family.split("/")[0]
        for shade in (family, *shades.split()):
            for word in (spellings := shade.split("/")):
                table[word] = spellings[0], name
    for word in wordnet.senses["adj"]:
        stem = word.removesuffix("ish")
        for plain in (stem, stem + "e", stem[:-1]) if stem != word else ():
            if plain in table:
                table[word] = table[plain]
    return table


def adjectives(wordnet: WordNet) -> tuple[dict[str, str], dict[str, str]]:
    """One word for each set of common adjectives that mean the same, and its opposite."""
    usual = {
        word: senses[0]
        for word, senses in wordnet.senses["adj"].items()
        if word.isalpha() and wordnet.counts["adj", word, 1] >= _MIN_USES
    }
    names = {synset: word for word, synset in reversed(usual.items())}
    same = {word: names[synset] for word, synset in usual.items() if names[synset] != word}
    opposites = {
        name: names[other]
        for synset, name in names.items()
        for other in synset.linked(OPPOSITE)
        if other in names
    }
    return same, opposites
