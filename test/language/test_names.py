"""Which things a spoken name fits, and how surely. The expectations are model-labelled."""

import pytest

from fusion_nodes.events import SceneObject
from fusion_nodes.language.command import Description
from fusion_nodes.language.names import Certainty, Kind, Names, is_plural, kind_of
from fusion_nodes.language.text import words_of


def scene(*things, **options):
    """Each thing is a label, or labels with their scores."""
    labels = [{each: 0.9} if isinstance(each, str) else each for each in things]
    return Names([SceneObject(f"id-{'x' * at}", own) for at, own in enumerate(labels)], **options)


def fit(names, name, qualities="", number=None):
    return names.fit(Description(tuple(words_of(name)), tuple(words_of(qualities)), number=number))


def certainty(name, label, qualities="", **options):
    return Certainty(fit(scene(label, **options), name, qualities).certainty[0])


def pairs(text):
    """From "said = label; ..."."""
    return [tuple(map(str.strip, each.split("="))) for each in text.split(";")]


@pytest.mark.parametrize(
    ("name", "label"),
    pairs(
        """cup = cup; cups = cup; key = keys; knives = knife; mice = mouse; shelves = shelf;
        glasses = glass; cellphone = cell_phone; counter top = countertop; t-shirt = shirt;
        tee shirt = t-shirt; jalapeño = jalapeno; T.V. = tv; hot dog = hot dog;
        hotdogs = hot dog; bat = baseball bat; phone = CellPhone; mug = 025_mug_red;
        cup = cup_a; cup = cup12; bottle = bottle of water; bottle = glassbottle;
        drill = 035_power_drill; cups = 065-a_cups; bat = bat_(animal);
        orange = orange_(fruit); tv = Monitor/TV; remote = TVRemote; couch = sofa;
        fridge = refrigerator; television = tv; spanner = 042_adjustable_wrench;
        mobile phone = cell phone; bike = bicycle; doughnut = donut; trash can = garbage can;
        spectacles = glasses; racquet = tennis racket; washer = washing machine;
        mustard = 006_mustard_bottle; sugar = 004_sugar_box; soup = 005_tomato_soup_can;
        tomato soup = 005_tomato_soup_can; crackers = 003_cracker_box;
        tuna = 007_tuna_fish_can; coke can = coke; soup tin = tomato_soup_can;
        water bottle = bottle; milk carton = milk; water = bottle of water;
        pringles = pringles_can; soap = soap bar; tissues = tissue box; apple slice = apple;
        bread loaf = bread; scissors pair = scissors; key set = key chain; fruit = apple;
        vegetable = carrot; tool = hammer; drink = coke; container = bottle;
        laptop = computer; sneakers = shoe; armchair = chair; guy = person; daniel = person;
        postman = person; tv remote = remote; coffee cup = cup; kitchen table = dining table;
        plant = potted plant; bear = teddy bear; mouse = computer mouse; ball = sports ball;
        spatual = spatula; tomatoe = tomato; refridgerator = fridge; bananna = banana;
        bleach = 021_bleach_cleanser; drink = coke can; mobile = cell phone; dishes = plate;
        light = lamp; cubes = block; piece = block; cup thing = cup; cutlery = knife;
        mug = cup; cup = mug; rag = cloth; disk = cd; cupboard = cabinet; sink = SinkBasin;
        credt card = credit card; orange juice = juice; trousers = pants;
        cushion = pillow; Tasse = tasse; केला = केला; 杯子 = 杯子; 杯子 = 红色杯子; чашка = Чашка"""
    ),
)
def test_names_that_are_sure(name, label):
    assert certainty(name, label) is Certainty.SURE


@pytest.mark.parametrize(
    ("name", "label"),
    pairs(
        """baseball = baseball bat; apple = apple_juice; tomato = tomato_soup_can;
        cup = object; coke bottle = coke can; apple = fruit; can = garbage can;
        paper = paper cup"""
    ),
)
def test_names_that_need_a_ray(name, label):
    assert certainty(name, label) is Certainty.WITH_RAY


@pytest.mark.parametrize(
    ("name", "label"),
    pairs(
        """ball = bowl; cap = cup; dog = corn dog; dog = hot dog; cup holder = cup;
        steak knife = butter knife; coffee = coffee table; pencil = pen; bowl = cup"""
    ),
)
def test_names_that_are_worth_a_question(name, label):
    assert certainty(name, label) is Certainty.ASK


@pytest.mark.parametrize(
    ("name", "label"),
    pairs(
        """water bottle = bleach bottle; water bottle = wine bottle; soup can = coke can;
        कील = केला; 椅子 = 杯子; spanner = cup; cupboard = cup; can = cup; apple = tomato;
        apple = orange; knife = scissors; hammer = screwdriver; cat = dog; banana = bowl;
        water = bleach bottle; fruit = carrot; daniel = mary; hand = person;
        apple juice = orange juice"""
    ),
)
def test_another_kind_does_not_fit(name, label):
    assert certainty(name, label) is Certainty.NONE


@pytest.mark.parametrize(
    ("name", "label"),
    pairs(
        """fork = spoon; salt = pepper shaker; salt shaker = pepper shaker; hot dog = dog;
        pot = toilet; can = toilet; glass = mirror; glass = glasses; apple juice = apple;
        wine = wine glass; pencil = pencil case; teapot = watering can; latte = espresso;
        bread = 003_cracker_box; container = car; racket = baseball bat; pan = pot;
        counter = soap bar; bread = paper towel roll; clothes = cloth; house coffee = latte;
        toilet paper = toilet; toothbrush = hairbrush; bowel = bowl; peanut butter = butter"""
    ),
)
def test_another_kind_is_never_sure(name, label):
    assert certainty(name, label) < Certainty.SURE


@pytest.mark.parametrize(
    ("name", "better", "worse"),
    [
        ("dog", "dog", "hot dog"),
        ("apple", "apple", "apple_juice"),
        ("bowl", "bowl", "ball"),
        ("can", "coke can", "garbage can"),
        ("butter knife", "butter knife", "knife"),
        ("water bottle", "water bottle", "bottle"),
        ("salt", "salt shaker", "pepper shaker"),
        ("orange", "orange", {"cup": 0.9, "orange": 0.9}),
        ("cup b", "cup_b", "cup_a"),
    ],
)
def test_a_better_fit_takes_the_weight(name, better, worse):
    plain = fit(scene(better, worse), name).plain
    assert plain[0] == 1 and plain[1] < 0.25


def test_twins_fit_alike_and_scores_weigh_them():
    found = fit(scene({"cup": 0.5, "red": 1.0}, {"cup": 0.1, "blue": 1.0}), "cup")
    assert found.plain.tolist() == [1, 1]
    assert found.weights.tolist() == [0.5, 0.1]
    assert found.certainty.tolist() == [Certainty.SURE] * 2


def test_a_second_guess_is_only_asked_about():
    assert certainty("spoon", {"knife": 0.75, "spoon": 0.2}) is Certainty.ASK
    assert certainty("spoon", {"knife": 0.5, "spoon": 0.4}) is Certainty.SURE
    assert certainty("spoon", {"knife": 0.9, "spoon": 0.0}) is Certainty.NONE
    assert certainty("cup", {"cup": 0.9, "red": 0.9, "pink": 0.1}, "pink") is Certainty.ASK


@pytest.mark.parametrize(
    ("name", "qualities", "fitting"),
    [
        ("cup", "gray", [0]),
        ("cup", "blue", [1]),
        ("", "blue", [1, 2]),
        ("things", "blue", [1, 2]),
        ("blue cup", "", [1]),
        ("cup", "green", []),
        ("cup", "grean", []),
        ("knife thing", "", []),
        ("cup", "dirty", [0, 1]),
        ("", "", [0, 1, 2]),
    ],
)
def test_colours(name, qualities, fitting):
    names = scene({"cup": 0.9, "grey": 0.8}, {"cup": 0.9, "navy": 0.8}, "blue_bowl")
    assert fit(names, name, qualities).plain.nonzero()[0].tolist() == fitting


def test_a_quality_that_cannot_be_checked_blocks_nothing():
    for quality in ("dirty", "red", "big old wooden"):
        found = fit(scene("sponge", "bowl"), "sponge", quality)
        assert (found.plain.tolist(), found.certainty[0]) == ([1, 0], Certainty.SURE)
    assert certainty("", "sponge", "red") is Certainty.WITH_RAY


def test_qualities_in_labels_are_checked():
    assert fit(scene("large cup", "small cup"), "", "big").plain.tolist() == [1, 0]
    assert fit(scene({"cup": 0.5, "metal": 1.0}, "cup"), "cup", "metal").plain[1] < 0.25
    assert fit(scene({"tasse": 0.9, "rot": 0.9}, "tasse"), "rot tasse").plain[1] < 0.25
    assert certainty("dog", "hot dog", "hot") is Certainty.SURE
    assert certainty("juice", "orange juice", "orange") is Certainty.SURE


def test_a_users_synonyms():
    synonyms = (
        "cup: Tasse, 杯子",
        "red: rote",
        "cleanser: the blue stuff",
        "sports ball: football",
    )
    names = scene(
        {"cup": 0.9, "red": 0.9},
        {"cup": 0.9, "blue": 0.9},
        "021_bleach_cleanser",
        "sports_ball",
        synonyms=synonyms,
    )
    assert fit(names, "Tasse", "rote").plain.tolist() == [1, 0, 0, 0]
    assert fit(names, "rote Tasse").plain.tolist() == [1, 0, 0, 0]
    assert fit(names, "杯子").plain.tolist() == [1, 1, 0, 0]
    assert fit(names, "", "rote").plain[:2].tolist() == [1, 0]
    assert fit(names, "footballs").certainty.tolist() == [0, 0, 0, Certainty.SURE]
    for name in ("mustard", "mustard bottle"):
        found = certainty(name, "006_mustard_bottle", synonyms=("mustard bottle: mustard",))
        assert found is Certainty.SURE


def test_synonyms_make_colours_of_another_language_count():
    options = {"synonyms": ("red: rot, rote", "blue: blau")}
    assert certainty("rote tasse", {"tasse": 0.3, "rot": 0.9}, **options) is Certainty.SURE
    assert certainty("rote tasse", {"tasse": 0.9, "blau": 0.9}, **options) is Certainty.NONE
    assert scene({"tasse": 0.3, "rot": 0.9}, **options).spoken(0) == ("rot", "tasse")


def test_any_word():
    names = scene({"cup": 0.9, "red": 0.8}, {"cup": 0.9, "blue": 0.8}, "bowl", any_word=True)
    assert fit(names, "cup", "red").weights.tolist() == [1, 1, 0]
    moods = Names([SceneObject("happy", {}), SceneObject("sad", {})], any_word=True)
    assert fit(moods, "", "very happy").plain.tolist() == [1, 0]
    assert fit(moods, "sad face").plain.tolist() == [0, 1]


def test_ids_and_numbers():
    things = [
        SceneObject("cup_2", {"cup": 0.9}),
        SceneObject("cup_12", {"cup": 0.9}),
        SceneObject("006_mustard_bottle", {}),
        SceneObject("part_7", {"bolt": 0.9}),
        SceneObject("a", {"bin 3": 0.9}),
    ]
    names = Names(things)
    assert [names.number(at) for at in range(5)] == [2, 12, None, 7, 3]
    assert fit(names, "cup", number=12).plain.tolist() == [0, 1, 0, 0, 0]
    assert fit(names, "", number=2).plain.argmax() == 0
    assert not fit(names, "cup", number=5).plain.any()
    assert fit(names, "part", number=7).plain.tolist() == [0, 0, 0, 1, 0]
    assert fit(names, "mustard").plain.tolist() == [0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("labels", "spoken"),
    [
        ("004_sugar_box", ("", "sugar box")),
        ("025_mug_red", ("red", "mug")),
        ("AlarmClock", ("", "alarm clock")),
        ("glassbottle", ("", "glass bottle")),
        ("cup_12", ("", "cup")),
        ("orange", ("", "orange")),
        ("orange juice", ("", "orange juice")),
        ("bat_(animal)", ("", "bat")),
        ("bottle of water", ("", "bottle of water")),
        ("杯子", ("", "杯子")),
        ("o4", ("", "thing")),
        ("9f3b2c1e-77aa-4b1d", ("", "thing")),
        ("Löffel_2", ("", "löffel")),
        ("rubik's cube", ("", "rubik's cube")),
        ("17", ("", "thing")),
        ({"block": 0.8, "orange": 0.9}, ("orange", "block")),
        ({"knife": 0.2, "spoon": 0.7, "red": 0.1, "grey": 0.8}, ("grey", "spoon")),
    ],
)
def test_names_can_be_spoken(labels, spoken):
    assert scene(labels).spoken(0) == spoken


def test_names_that_hold_a_stop_word():
    names = scene("stop_sign", "stop", "DoorStop")
    assert names.holds(words_of("point at the stop signs")) == [(3, 5)]
    assert names.holds(words_of("the door stop, stop")) == [(1, 3)]
    assert names.holds(words_of("stop the sign")) == []


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (
            Kind.THING,
            "cup, keys, book, credit card, mouse, plant, cake piece, soap bar, beer, controller",
        ),
        (Kind.FURNITURE, "table, sink, fridge, shelves, trash can, door, toilet, tv stand"),
        (Kind.PLACE, "kitchen, living room, garden, corridor"),
        (Kind.PERSON, "person, sister, guy, john, people"),
        (Kind.OTHER, "second, birthday, hand, break, advice piece"),
        (Kind.UNKNOWN, "flurb, केला"),
    ],
)
def test_kinds(kind, names):
    assert {name for name in names.split(", ") if kind_of(name.split()) is not kind} == set()


def test_each_thing_has_a_kind():
    names = scene("cup", "DiningTable", "person", {"orange": 1.0, "sofa": 0.6})
    assert names.kinds == [Kind.THING, Kind.FURNITURE, Kind.PERSON, Kind.FURNITURE]


def test_plurals():
    assert all(is_plural([word]) for word in ("cups", "knives", "boxes", "people", "eggs"))
    assert not any(is_plural([word]) for word in ("cup", "glass", "scissors", "bus", "tasse"))


@pytest.mark.parametrize("label", ["", "_", "()", "/", "of", "the", "9" * 200, "a " * 100, "🍌"])
def test_odd_labels_and_names(label):
    names = scene(label)
    assert not fit(names, "cup").plain.any()
    assert fit(names, label, label).plain.shape == (1,)
    assert names.spoken(0)[1] and len(names.kinds) == 1 and names.holds(["cup"]) == []
    assert fit(scene(), "cup").plain.shape == (0,)
