"""Names for a detector's numbered classes."""

from collections.abc import Sequence
from functools import lru_cache

# In the order of the 80 classes that YOLO models are trained on.
_COCO = """person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light,
fire hydrant, stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear,
zebra, giraffe, backpack, umbrella, handbag, tie, suitcase, frisbee, skis, snowboard, sports ball,
kite, baseball bat, baseball glove, skateboard, surfboard, tennis racket, bottle, wine glass, cup,
fork, knife, spoon, bowl, banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut,
cake, chair, couch, potted plant, bed, dining table, toilet, tv, laptop, mouse, remote, keyboard,
cell phone, microwave, oven, toaster, sink, refrigerator, book, clock, vase, scissors, teddy bear,
hair drier, toothbrush"""
# Pascal VOC, as MobileNet-SSD numbers it.
_VOC = """background, airplane, bicycle, bird, boat, bottle, bus, car, cat, chair, cow,
dining table, dog, horse, motorcycle, person, potted plant, sheep, sofa, train, tv"""
_BUILT_IN = {"coco": _COCO, "voc": _VOC, "none": ""}


@lru_cache(maxsize=16)
def class_names(listed: Sequence[str]) -> dict[str, str]:
    """By number, from one built-in list's name, or from entries such as "cup" and "7: bowl"."""
    if len(listed) == 1 and listed[0].casefold() in _BUILT_IN:
        listed = [name for name in _BUILT_IN[listed[0].casefold()].split(",") if name]
    names, number = {}, -1
    for entry in listed:
        given, _, name = (part.strip() for part in entry.rpartition(":"))
        if given and not given.isdecimal():
            raise ValueError(f"write 'cup' or '41: cup', unlike '{entry}'")
        number = int(given) if given else number + 1
        names[str(number)] = name
    return names
