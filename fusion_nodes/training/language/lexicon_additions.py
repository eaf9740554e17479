"""Everyday meanings that WordNet 3.0, finished in 2006, lacks. They are model-labelled."""

from fusion_nodes.training.language.lexicon_wordnet import PARENT, Synset, WordNet

# By sense, other words for it.
_SYNONYMS = {
    "cellphone.1": "mobile smartphone",
    "remote_control.1": "controller clicker zapper tv_remote",
    "cutlery.2": "silverware utensil flatware",
    "soft_drink.1": "soda pop fizzy_drink",
    "medicine.2": "meds",
    "computer_monitor.1": "monitor screen",
    "ashcan.1": "trashcan rubbish_bin waste_bin garbage_bin wastebasket",
    "earphone.1": "earbud",
    "gelatin.2": "jello jelly",
    "vacuum.4": "hoover",
    "block.1": "cube",
    "mother.1": "mum",
    "trouser.1": "pants trousers",
    "rubbish.1": "garbage",
    "lamp.1": "light",
    "dish.1": "dish",
    "bookcase.1": "bookshelf",
}
# By sense, its kinds. Words for the same kind are joined by "/".
_KINDS = {
    "cellphone.1": "iphone android_phone",
    "portable_computer.1": "tablet/tablet_computer/ipad e-reader/kindle",
    "laptop.1": "macbook chromebook",
    "memory_device.1": "usb_stick/flash_drive/thumb_drive/memory_stick sd_card/memory_card",
    "electronic_equipment.1": "gamepad/game_controller game_console/xbox/playstation webcam "
    "power_bank smart_speaker router",
    "earphone.1": "airpod",
    "watch.1": "smartwatch",
    "sweatshirt.1": "hoodie/hoody",
    "table.2": "nightstand/night_table/bedside_table/bedstand side_table/end_table",
    "cleansing_agent.1": "sanitizer/sanitiser/hand_sanitizer",
}
# By sense, one that it is also a kind of.
_PARENTS = {"plate.4": "dish.1", "bowl.1": "dish.1", "knife.1": "cutlery.2"}


def add_everyday_words(wordnet: WordNet) -> None:
    """Each addition counts as a usual sense of its word."""
    for name, words in _SYNONYMS.items():
        [synset] = wordnet.nouns(name)
        _add(wordnet, synset, words.split())
    for name, above in _PARENTS.items():
        [synset] = wordnet.nouns(name)
        synset.links[PARENT].extend(wordnet.nouns(above))
    for name, kinds in _KINDS.items():
        [parent] = wordnet.nouns(name)
        for kind in kinds.split():
            offset = -len(wordnet.synsets["noun"])
            synset = Synset(offset, parent.topic, [], "", {PARENT: [parent]})
            wordnet.synsets["noun"][offset] = synset
            _add(wordnet, synset, kind.split("/"))


def _add(wordnet: WordNet, synset: Synset, words: list[str]) -> None:
    for word in words:
        senses = wordnet.senses["noun"].setdefault(word, [])
        if synset not in senses:
            senses.append(synset)  # last, so that the ranks which name senses stay as they are
            synset.words.append(word)
        wordnet.everyday.add((word, synset))
