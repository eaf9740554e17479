"""Which of a noun's senses is meant around a home, and what kind of thing that is."""

from collections import Counter
from math import sqrt

from fusion_nodes.language.lexicon import Kind, Trait
from fusion_nodes.training.language.lexicon_wordnet import INSTANCE_OF, REGISTER, Synset, WordNet

# Branches of WordNet, as word.sense. A sense belongs to the nearest branch above it.
_KINDS = {
    Kind.THING: "artifact.1 food.1 food.2 plant.2 plant_part.1 animal.1 material.1 fluid.1 "
    "publication.1 print_media.1 positive_identification.1 correspondence.1 currency.1 rock.1 "
    "bedclothes.1 cushion.3 drug.1 glass.1 mail.1 ticket.1 fungus.1 picture_frame.1 sculpture.1 "
    "lamp.1 waste.1 container.1 chemical.1 menu.1 pillow.1 sign.2 building_block.2 egg.1 "
    "agent.3",
    Kind.FURNITURE: "furniture.1 fixture.1 white_goods.1 stove.1 oven.1 microwave.2 shelf.1 "
    "barrier.1 window.1 wall.1 vehicle.1 public_transport.1 bin.1 wastebasket.1 bathtub.1 "
    "countertop.1 drawer.1 rack.1 stand.4 television_receiver.1 curtain.1 blind.3 floor.1 "
    "ceiling.1 fireplace.1 radiator.2 boiler.1 cupboard.1 safe.1 tree.1 piano.1 faucet.1 "
    "basin.1 framework.3 supporting_structure.1 rug.1 tabletop.1 work_surface.1 cabinet.3",
    Kind.PLACE: "structure.1 location.1 way.6 facility.1 geological_formation.1 workplace.1 "
    "body_of_water.1 establishment.4",
    Kind.PERSON: "person.1 people.1",
    Kind.OTHER: "body_part.1 body_substance.1 controlled_substance.1 hard_drug.1 "
    "microorganism.1 chemical_element.1",
}
_AT_HOME = (
    "tableware.1 kitchen_utensil.1 furniture.1 container.1 foodstuff.2 produce.1 beverage.1 "
    "baked_goods.1 dish.2 clothing.1 footwear.2 toiletry.1 plaything.1 electronic_equipment.1 "
    "electronic_device.1 home_appliance.1 plumbing_fixture.1 tool.1 publication.1 print_media.1 "
    "room.1 source_of_illumination.1 timepiece.1 writing_implement.1 cleaning_implement.1 "
    "piece_of_cloth.1 receiver.1 memory_device.1 positive_identification.1 ball.1 "
    "cleansing_agent.1 houseplant.1 computer.1 spectacles.1 medicine.2 paper.1"
)
_AT_HOME_IN_GENERAL = "plant.2 flower.1 person.1"  # unlike most of their kinds
_NOT_AT_HOME = "vehicle.1 base.3 weapon.1 woody_plant.1 herb.1 building_complex.1 helping.1"
_TRAITS = {
    Trait.CONTAINER: "container.1 package.2 tube.1",
    Trait.PACKAGE: "bottle.1 can.1 box.1 jar.1 bag.1 package.2 tube.1 shaker.3 dispenser.1 tub.2",
    Trait.CONTENT: "food.1 food.2 matter.3 cleansing_agent.1 toiletry.1 drug.1 coating.1 "
    "roll_of_tobacco.1 plant_part.1",
    Trait.FOOD: "food.1 food.2",
    Trait.ANIMAL: "animal.1",
}
_VAGUE = "thing object item stuff article piece"
_MATERIALS = (
    "glass plastic metal wood paper cardboard ceramic porcelain china steel iron tin aluminium "
    "aluminum brass copper bronze chrome rubber foam leather cloth fabric cotton wool stone "
    "marble clay crystal wicker silicone styrofoam"
)
_PORTIONS = (
    "slice piece bit chunk half wedge loaf head bar roll pair set bunch stack pile sheet "
    "stick block lump scrap portion part section cube ball tube pack packet deck bundle"
)
_ALWAYS_PLURAL = "people police cattle"

_HOME_WEIGHT, _ARTIFACT_WEIGHT, _OTHER_WEIGHT, _SLANG_WEIGHT = 3.0, 1.0, 0.45, 0.2
_ROOM_WEIGHT, _PERSON_WEIGHT = 1.6, 0.35
_ARTIFACTS, _FOODS, _MEASURES, _PEOPLE = 6, 13, 23, 18  # lexicographers' files
_BROAD, _CATEGORY = 70, 200  # senses below
_EVERYDAY_LEAD = 1.01  # first among equals
_MIN_BEARERS = 3  # famous people with a first name


class Senses:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._kinds = {
            root: kind for kind, names in _KINDS.items() for root in wordnet.nouns(names)
        }
        self._at_home = dict.fromkeys(wordnet.nouns(_AT_HOME), True)
        self._at_home |= dict.fromkeys(wordnet.nouns(_NOT_AT_HOME), False)
        self._traits = {trait: wordnet.nouns(names) for trait, names in _TRAITS.items()}
        self._general = wordnet.nouns(_AT_HOME_IN_GENERAL)
        self._cutlery = wordnet.nouns("cutlery.2")
        nouns = wordnet.synsets["noun"].values()
        self.below = Counter(above for synset in nouns for above in synset.lineage)
        bearers = Counter(
            first
            for synset in nouns
            if synset.topic == _PEOPLE and synset.linked(INSTANCE_OF)
            for first in {word.split("_")[0].lower() for word in synset.words if "_" in word}
        )
        self.first_names = {name for name, count in bearers.items() if count >= _MIN_BEARERS}

    def kind(self, synset: Synset) -> Kind:
        roots = [
            (steps, -self._kinds[above].value)
            for above, steps in synset.lineage.items()
            if above in self._kinds
        ]
        return Kind(-min(roots)[1]) if roots else Kind.OTHER

    def weights(self, word: str) -> dict[Synset, float]:
        """How likely each sense is. WordNet's counts come from books, so they are softened."""
        weights = {}
        for rank, synset in enumerate(self._wordnet.senses["noun"][word], 1):
            if synset.linked(INSTANCE_OF):
                continue
            count = self._wordnet.counts["noun", word, rank]
            # A word that is listed late for a sense is a rare way to say it.
            place = [each.lower() for each in synset.words].index(word)
            weights[synset] = sqrt((count + 1) / sqrt(rank)) * self._prior(synset) / (1 + place / 5)
        at_home = any(
            self._prior(synset) == _HOME_WEIGHT for synset in weights.keys() - self._general
        )
        for synset in weights:
            if at_home and self.kind(synset) is Kind.PERSON:  # "pitcher", "ruler"
                weights[synset] *= _PERSON_WEIGHT
        best = _EVERYDAY_LEAD * max([_HOME_WEIGHT, *weights.values()])
        return {s: best if (word, s) in self._wordnet.everyday else w for s, w in weights.items()}

    def traits(self, word: str, usual: Synset) -> Trait:
        traits = Trait.NOUN
        for trait, roots in self._traits.items():
            if not roots.isdisjoint(usual.lineage):
                traits |= trait
        # WordNet's containers include cars and spoons.
        if self.kind(usual) is not Kind.THING or not self._cutlery.isdisjoint(usual.lineage):
            traits &= ~Trait.CONTAINER
        if self.below[usual] > _BROAD:
            traits |= Trait.BROAD
        if self.below[usual] > _CATEGORY:
            traits |= Trait.CATEGORY
        for trait, words in (
            (Trait.VAGUE, _VAGUE),
            (Trait.MATERIAL, _MATERIALS),
            (Trait.PORTION, _PORTIONS),
            (Trait.PLURAL, _ALWAYS_PLURAL),
        ):
            if word in words.split():
                traits |= trait
        return traits

    def _prior(self, synset: Synset) -> float:
        registers = {word for each in synset.linked(REGISTER) for word in each.words}
        if registers & {"slang", "colloquialism", "obscenity", "street_name", "disparagement"}:
            return _SLANG_WEIGHT
        if synset.topic == _MEASURES:  # a "mug" is seldom a mugful
            return _SLANG_WEIGHT
        if synset in self._general:
            return _HOME_WEIGHT
        if self.kind(synset) is Kind.PERSON:  # English has a great many words for people
            return _PERSON_WEIGHT
        marks = [
            (steps, self._at_home[up])
            for up, steps in synset.lineage.items()
            if up in self._at_home
        ]
        if self.kind(synset) is Kind.OTHER or (marks and not min(marks)[1]):
            return _OTHER_WEIGHT
        if marks:
            return _ROOM_WEIGHT if self.kind(synset) is Kind.PLACE else _HOME_WEIGHT
        return _ARTIFACT_WEIGHT if synset.topic in (_ARTIFACTS, _FOODS) else _OTHER_WEIGHT
