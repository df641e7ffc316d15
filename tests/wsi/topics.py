"""A tiny world in which each ambiguous word has one sense among animals and another among tools."""

import csv
import random

TOPICS = {
    "animals": ["кот", "пес", "волк", "заяц", "медведь", "лось"],
    "tools": ["топор", "нож", "молоток", "гвоздь", "рубанок", "шуруп"],
}
AMBIGUOUS = ["замок", "ключ", "кран"]
NOUNS = [
    "год",
    "дом",
    "мир",
    "час",
    "раз",
    "вид",
    "сын",
    "суд",
    "бог",
    "день",
    "дело",
    "рука",
    "вода",
    "город",
]
WORDS = [*AMBIGUOUS, *TOPICS["animals"], *TOPICS["tools"], *NOUNS, "или"]


def line(chance, topic, middle):
    """Every word of the topic, in some order, around the middle one."""
    words = chance.sample(TOPICS[topic], 6)
    return " ".join([*words[:3], middle, *words[3:]])


def rows():
    """Sorted by sense, as RUSSE's training rows are."""
    chance = random.Random(0)
    cases = [(word, topic) for word in AMBIGUOUS for topic in TOPICS for _ in range(6)]
    return [
        {"context_id": str(n), "word": word, "gold_sense_id": topic, "context": line(chance, topic, word)}
        for n, (word, topic) in enumerate(cases, start=1)
    ]


def corpus_lines(count=3000):
    chance = random.Random(1)
    return [line(chance, chance.choice(list(TOPICS)), chance.choice(AMBIGUOUS)) for _ in range(count)]


def dictionary_rows(words=AMBIGUOUS):
    return [
        {"word": word, "sense_id": topic, "definition": line(random.Random(2), topic, word)}
        for word in words
        for topic in TOPICS
    ]


def example_rows(words=AMBIGUOUS):
    """A dictionary with two examples of each sense."""
    chance = random.Random(3)
    return [
        {"word": word, "sense_id": topic, "definition": " ".join(own), "example": line(chance, topic, word)}
        for word in words
        for topic, own in TOPICS.items()
        for _ in range(2)
    ]


def write_vectors(path):
    """Each topic has dimensions of its own, and an ambiguous word lies between the two."""
    chance, sides = random.Random(4), {"animals": [1, 0], "tools": [0, 1]}
    rows = {word: sides[topic] for topic, own in TOPICS.items() for word in own} | dict.fromkeys(
        AMBIGUOUS, (1, 1)
    )
    lines = [" ".join([w, *(f"{x + chance.gauss(0, 0.1):.3f}" for x in row * 8)]) for w, row in rows.items()]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_ruwordnet(folder):
    """An ambiguous word is alone in each of its synsets, whose hypernym holds a topic's words."""
    synsets = TOPICS | {f"{word}-{topic}": [word] for word in AMBIGUOUS for topic in TOPICS}
    senses = {id: "".join(f"<sense>{word.upper()}</sense>" for word in own) for id, own in synsets.items()}
    links = [(id, id.partition("-")[2]) for id in synsets if "-" in id]
    files = {
        "synsets": (
            "synsets",
            [f'<synset id="{id}" definition="">{own}</synset>' for id, own in senses.items()],
        ),
        "synset_relations": (
            "relations",
            [f'<relation name="hypernym" parent_id="{a}" child_id="{b}"/>' for a, b in links],
        ),
    }
    folder.mkdir()
    for name, (root, lines) in files.items():
        (folder / f"{name}.N.xml").write_text(
            "\n".join([f"<{root}>", *lines, f"</{root}>"]), encoding="utf-8"
        )
    return folder


def write_table(path, rows, delimiter="\t"):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def partition(senses):
    groups = {}
    for id, sense in senses.items():
        groups.setdefault(sense, set()).add(id)
    return set(map(frozenset, groups.values()))
