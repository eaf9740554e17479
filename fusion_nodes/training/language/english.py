"""What training takes from WordNet: words of each kind, their forms, and features of words."""

import re
from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fusion_nodes.training.language.lexicon_wordnet import WordNet

# WordNet's topics, by number.
_PHYSICAL = (5, 6, 8, 13, 17, 20, 27)  # animal, artifact, body, food, object, plant, substance
_ARTIFACT, _FOOD, _COMMUNICATION, _PERSON = 6, 13, 10, 18
_ABSTRACT = (4, 7, 9, 11, 12, 16, 22, 26, 28)  # act, attribute, cognition, event, feeling, ...
_DEEDS = (30, 35, 36)  # verbs of change, contact and creation
# After "the", a short example is often a bare noun phrase.
_SUBJECT = r'he|she|they|we|it|there|(?:the|this|his|her|my|our)(?=(?: [^ "]+){5})'
_STATEMENT = re.compile(rf'"((?:{_SUBJECT}) [^"]+)"', re.IGNORECASE)
_TOPICS = 45
_FORMS = ("plural", "ing", "ed")
FEATURES = _TOPICS + len(_FORMS)


class English:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._irregular: dict[tuple[str, str], str] = {}
        for form, plain in wordnet.irregular("noun").items():
            if not form.endswith(("a", "ae", "i", "im")):  # "cameras", not "camerae"
                self._irregular[plain, "plural"] = form
        for form, plain in wordnet.irregular("verb").items():
            if not form.endswith(("s", "n", "ne")):  # "took", not "taken"
                self._irregular.setdefault((plain, "ing" if form.endswith("ing") else "ed"), form)
        self._plain = {
            self.inflect(word, form): (word, form)
            for part, forms in (("verb", ("s", "ing", "ed")), ("noun", ("plural",)))
            for word in wordnet.senses[part]
            if word.isalpha() and len(word) > 1
            for form in forms
        }
        self.topics = cache(self._topics)

    def inflect(self, word: str, form: str) -> str:
        if (word, form) in self._irregular:
            return self._irregular[word, form]
        if form != "ing" and word.endswith("y") and word[-2:-1] not in "aeiou":
            return word[:-1] + ("ied" if form == "ed" else "ies")
        if form == "ed" and self._irregular.get((word, "ing")) == f"{word}ting":
            return word  # "put", "set", "shut"
        if form in ("ing", "ed"):
            return (word if word.endswith("ee") else word.removesuffix("e")) + form
        if word.endswith(("ss", "x", "ch", "sh", "to", "go")):
            return word + "es"
        return word if word.endswith("s") else word + "s"

    def knows(self, word: str) -> bool:
        return bool(self.topics(word))

    def features(self, word: str) -> NDArray[np.float32]:
        """The share of the word's uses in each topic, and the inflection that it shows."""
        features = np.zeros(FEATURES, np.float32)
        for topic, share in self.topics(word).items():
            features[topic] = share**0.5
        if word in self._plain:
            form = self._plain[word][1]
            features[_TOPICS + _FORMS.index("plural" if form == "s" else form)] = 1
        return features

    def statements(self) -> list[str]:
        """The examples in the glosses that open with a subject, and so ask for nothing."""
        glosses = (each.gloss for part in self._wordnet.synsets.values() for each in part.values())
        return [example for gloss in glosses for example in _STATEMENT.findall(gloss)]

    def things(self) -> list[str]:
        """Nouns, some of two words, that mostly name something made or eaten."""
        return [
            word.replace("_", " ")
            for word, senses in self._wordnet.senses["noun"].items()
            if word.replace("_", "", 1).isalpha()
            and len(word) > 2
            and word in senses[0].words
            and self._share(word, (_ARTIFACT, _FOOD)) > 0.5
        ]

    def deeds(self) -> list[str]:
        """Verbs that often tell of doing something to a thing."""
        verbs = (word for word in self._wordnet.senses["verb"] if word.isalpha())
        return [word for word in verbs if 3 < len(word) < 9 and self._share(word, _DEEDS) > 0.3]

    def kinds(self, words: list[str]) -> dict[str, list[str]]:
        """Those of the words that can stand in each open place of a template."""
        senses = self._wordnet.senses
        words = [word for word in words if len(word) > 3]
        nouns = [word for word in words if word in senses["noun"]]
        return {
            "any_physical": [word for word in nouns if self._share(word, _PHYSICAL) > 0.5],
            "any_person": [word for word in nouns if self._share(word, (_PERSON,)) > 0.7],
            "any_abstract": [
                word
                for word in nouns
                if self._share(word, _ABSTRACT) > 0.6
                and not self._share(word, (*_PHYSICAL, _COMMUNICATION))
            ],
            "any_adjective": [word for word in words if self._share(word, (0, 1, 44)) > 0.6],
            "any_manner": [
                word for word in words if word.endswith("ly") and self._share(word, (2,)) > 0.8
            ],
        }

    def _share(self, word: str, topics: tuple[int, ...]) -> float:
        shares = self.topics(word)
        return sum(shares.get(topic, 0.0) for topic in topics)

    def _topics(self, word: str) -> dict[int, float]:
        entries = [(part, word) for part in self._wordnet.senses]
        if word in self._plain:
            plain, form = self._plain[word]
            entries.append(("noun" if form == "plural" else "verb", plain))
        uses: Counter[int] = Counter()
        for part, lemma in entries:
            for rank, sense in enumerate(self._wordnet.senses[part].get(lemma, ()), start=1):
                uses[sense.topic] += self._wordnet.counts[part, lemma, rank] + (
                    3 if rank < 2 else 1
                )
        total = uses.total()
        return {topic: count / total for topic, count in uses.items()}
