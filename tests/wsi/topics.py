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
