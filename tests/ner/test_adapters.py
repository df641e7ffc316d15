"""Each of Naeval's systems, as a server on loopback and as saved replies. The replies are model-written."""

import json
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.composition import configure
from baselines.ner.models.http import Http
from baselines.ner.spans import Document
from baselines.ner.systems.adapters import SYSTEMS
from baselines.ner.task import NerTask
from tests import tiny
from tests.ner.reading import named, write
from tests.servers import serving

TEXT = '🙂🙂 Мэр Твери Анна Лыкова\r\n\r\nждёт\xa0St. O’Neil в "Газпроме" 🙂 (Омск).'
NAMES = [("Твери", "LOC"), ("Анна Лыкова", "PER"), ("O’Neil", "PER"), ("Газпроме", "ORG"), ("Омск", "LOC")]


def at(part, width=len):
    """Give the offsets of a part of the text, as a system counts them."""
    start = TEXT.index(part)
    return width(TEXT[:start]), width(TEXT[: start + len(part)])


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def spans(*keys):
    """The names, a shorter one nested in one of them, and a type that is not ours."""
    listed = [("Лыкова", "ORG"), *NAMES, ("Мэр", "MISC")]
    return [dict(zip(keys, (*at(part), type), strict=True)) for part, type in listed]


def pullenti(width):
    matches = [
        ("Мэр Твери Анна Лыкова", "PERSON", ""),
        ("Мэр Твери", "PERSONPROPERTY", 'parent="0"'),
        ("Твери", "GEO", 'parent="1"'),
        ("St. O’Neil", "PERSON", ""),
        ("St.", None, 'parent="3"'),  # its referent is missing from the reply
        ('"Газпроме"', "ORGANIZATION", ""),
        ("(Омск)", "STREET", 'parent="7"'),
        ("(Омск)", "ORGANIZATION", ""),
    ]
    lines = ['\ufeff<?xml version="1.0" encoding="utf-8"?>', "<result>"]
    for id, (part, type, parent) in enumerate(matches):
        start, stop = at(part, width)
        lines += [f'<referent id="r{id}" type="{type}"/><slot parent="r{id}"/>'] if type else []
        lines += [f'<match id="{id}" {parent} referent="r{id}" start="{start}" stop="{stop}"/>']
    return "\n".join([*lines, "</result>"])


def tomita(width):
    places = [at(part, width) for part in ("Лыкова", "Анна Лыкова", "O’Neil")]
    facts = "".join(f'<Person pos="{a}" len="{b - a}"><Name_Surname val="X"/></Person>' for a, b in places)
    return f"<document><facts>{facts}</facts></document>"


def texterra(width):
    tags = ["GPE_CITY", "PERSON", "PERSON", "ORGANIZATION_CORPORATION", "LOCATION_RIVER"]
    listed = [*zip((part for part, _ in NAMES), tags, strict=True), ("Анна", "GPE_OTHER"), ("Мэр", "GAME")]
    entities = [{"start": a, "end": b, "value": {"tag": t}} for p, t in listed for a, b in [at(p, width)]]
    return [{"text": TEXT, "annotations": {"named-entity": entities}}]


MITIE = [
    """🙂🙂 Мэр Твери Анна Лыкова ждёт St O 'Neil в " Газпроме " 🙂 ( Омск ) .""".split(),  # noqa: SIM905
    [[2, 3, "LOC", 1], [3, 5, "PERS", 1], [4, 5, "ORG", 1], [7, 9, "PERS", 1], [10, 13, "ORG", 1]],
]
MITIE[1] += [[15, 16, "LOC", 0.5], [17, 18, "LOC", 0.1], [1, 2, "MISC", 1]]
DEEPPAVLOV = [
    [
        [*"🙂🙂 Мэр Твери Анна Лыкова".split(), "\r", "\n", *"ждёт St. O ’ Neil в `` Газпроме ''".split()],  # noqa: SIM905
        "O I-PER B-LOC B-PER I-ORG O O O O B-PER I-PER I-PER O O B-ORG O".split(),  # noqa: SIM905
    ],
    [["🙂", "(", "Омск", ")", "."], ["I-ORG", "I-ORG", "B-LOC", "O", "O"]],
]
NATASHA = [
    {"type": {"PER": "Name", "LOC": "Location", "ORG": "Organisation"}.get(type, "Date"), "span": [a, b]}
    for a, b, type in map(dict.values, spans("start", "stop", "type"))
]
TEXTERRA_PATH = "/texterra/nlp?targetType=named-entity&language=ru"
# The path, the request, the reply, and a reply with no entities.
EXCHANGES = {
    "pullenti": ("/", TEXT, pullenti(utf16), "<result/>"),
    "tomita": ("/", TEXT, tomita(len), "<document></document>"),
    "texterra": (TEXTERRA_PATH, [{"text": TEXT}], texterra(utf16), [{"text": TEXT, "annotations": {}}]),
    "mitie": ("/", TEXT, MITIE, [MITIE[0], []]),
    "deeppavlov": ("/ner", {"context": [TEXT]}, DEEPPAVLOV, [[t, ["O"] * len(t)] for t, _ in DEEPPAVLOV]),
    "spacy": ("/", TEXT, {"ents": spans("start", "stop", "label")}, {"ents": []}),
    "stanza": ("/", TEXT, {"entities": spans("start_char", "end_char", "type")}, {"entities": []}),
    "natasha": ("/", TEXT, NATASHA, []),
    "slovnet": ("/", [TEXT], [{"text": TEXT, "spans": spans("start", "stop", "type")}], [{"spans": []}]),
}
TAKE_RAW_TEXT = ("pullenti", "tomita", "mitie", "natasha")
NESTED = {"tomita": [("Лыкова", "PER")], "texterra": [("Анна", "LOC")]}
NESTED |= {system: [("Лыкова", "ORG")] for system in ("mitie", "spacy", "stanza", "slovnet")}
DOCUMENTS = [Document("doc/a", TEXT), Document("blank", " ")]


def as_text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)


def expected(system):
    names = [name for name in NAMES if system != "tomita" or name[1] == "PER"]
    after = names.index(("Анна Лыкова", "PER")) + 1
    return [*names[:after], *NESTED.get(system, []), *names[after:]]


def ask(system, reply, posted=None, path=""):
    def answer(method, path, body):
        if posted is not None:
            posted.append((path, body.decode()))
        return 200, reply if isinstance(reply, bytes) else as_text(reply).encode()

    with serving(answer) as url:
        return named(DOCUMENTS, Http(url + path, system=system).predict(DOCUMENTS, None))


@pytest.mark.parametrize("system", [system.name for system in SYSTEMS])
def test_a_system_gets_its_own_request_and_its_reply_becomes_spans(system):
    path, request, reply, empty = EXCHANGES[system]
    assert ask(system, reply, posted := []) == {"doc/a": expected(system), "blank": []}
    assert [(to, body if system in TAKE_RAW_TEXT else json.loads(body)) for to, body in posted] == [
        (path, request)
    ]
    assert ask(system, empty)["doc/a"] == []


@pytest.mark.parametrize(
    ("system", "reply"),
    [
        ("pullenti", pullenti(len)),
        ("pullenti", pullenti(lambda text: len(text.replace("🙂", "")))),
        ("tomita", tomita(utf16)),
        ("texterra", texterra(len)),
        ("spacy", {"text": TEXT, "ents": spans("start", "end", "label")}),
    ],
    ids=["pullenti", "pullenti-wrapper", "tomita", "texterra", "spacy"],
)
def test_a_reply_may_count_and_spell_its_offsets_in_the_other_ways(system, reply):
    assert ask(system, reply)["doc/a"] == expected(system)


def test_a_path_in_the_address_is_kept_and_dropped_types_are_named(caplog):
    ask("DeepPavlov", DEEPPAVLOV, posted := [], "/model")
    assert posted[0][0] == "/model"
    ask("stanza", EXCHANGES["stanza"][2])
    assert "stanza that are not PER, LOC or ORG: MISC (1)" in caplog.text


def test_deeppavlov_gets_a_long_text_in_sections():
    document, sizes = Document("a", "да " * (256 * 64) + "\nАнна"), []

    def answer(method, path, body):
        sections = [section.split() for section in json.loads(body)["context"]]
        sizes.append(list(map(len, sections)))
        reply = [[words, ["B-PER" if word.istitle() else "O" for word in words]] for words in sections]
        return 200, json.dumps(reply).encode()

    with serving(answer) as url:
        predictions = Http(url, system="deeppavlov").predict([document], None)
    assert (named([document], predictions), sizes) == ({"a": [("Анна", "PER")]}, [[256] * 64, [1]])


@pytest.mark.parametrize("system", EXCHANGES)
def test_any_other_reply_names_the_system_and_the_document(system):
    others = [as_text(reply) for name, (_, _, reply, _) in EXCHANGES.items() if name != system]
    for reply in [*others, "", "{}", "null", "7", "[null]", "<error>No data</error>", '{"error": 1}']:
        with pytest.raises(workflows.UserError, match=f"reply of {system} for the document 'doc/a'"):
            NerTask("ner", replies_of=system).read_predictions(write("a.txt", reply), DOCUMENTS[:1])
    with pytest.raises(workflows.UserError, match=f"reply of {system} at .* 'doc/a' is malformed: it is not"):
        ask(system, as_text(EXCHANGES[system][2])[:-2])


@pytest.mark.parametrize(
    ("system", "reply", "cause"),
    [
        (
            "pullenti",
            '<result><match referent="1" start="3" stop="999"/></result>',
            "does not lie in the text",
        ),
        ("pullenti", '<!DOCTYPE a [<!ENTITY b "c">]><result>&b;</result>', "EntitiesForbidden"),
        ("tomita", '<document><facts><Person pos="3"/></facts></document>', "it lacks 'len'"),
        ("texterra", [{"text": "Другой текст", "annotations": {}}], "its text differs"),
        ("mitie", [["🙂🙂", "Твери"], []], "the token 'Твери' where the text has 'Мэр"),
        ("mitie", [["🙂🙂"], [[-1, 1, "PERS", 1]]], "outside its 1 tokens"),
        ("deeppavlov", [[MITIE[0], ["O"]]], "18 tokens and 1 tags"),
        ("deeppavlov", DEEPPAVLOV[:1], "its tokens end, but the text goes on with '🙂 .Омск"),
        ("deeppavlov", [[MITIE[0], ["PER"] * 18]], "'PER' is not a tag"),
        ("spacy", {"ents": [{"start": 3, "stop": 6.5, "label": "PER"}]}, "not two whole numbers"),
        ("stanza", "{}".encode("utf-16"), "not UTF-8"),
        (
            "stanza",
            {"entities": [{"text": "Иван", "start_char": 3, "end_char": 6, "type": "PER"}]},
            "the entity 'Иван' where the text has 'Мэр'",
        ),
        ("natasha", [{"type": "Name", "span": [6, 3]}], "does not lie in the text"),
        ("slovnet", [{"spans": []}] * 2, "2 documents, not one"),
    ],
)
def test_a_malformed_reply_says_why(system, reply, cause):
    with pytest.raises(workflows.UserError, match=f"{system} at .* 'doc/a' is .*{cause}"):
        ask(system, reply)


@pytest.mark.parametrize("system", EXCHANGES)
def test_saved_replies_are_read_in_each_form(system):
    reply, task = EXCHANGES[system][2], NerTask("ner", replies_of=system)
    write("folder/doc/a.out", as_text(reply))
    write("folder/.DS_Store", "\0")
    records = write("records.jsonl", [{"id": "doc/a", "reply": reply}])
    array = write("array.json", json.dumps([{"ID": "doc/a", "Reply": as_text(reply)}], indent=2))
    for path in (Path("folder"), records, array):
        assert named(DOCUMENTS, task.read_predictions(path, DOCUMENTS))["doc/a"] == expected(system)
    numbered = [Document("1", TEXT), Document("2", TEXT)]
    lines = write("lines.txt", "\n".join(as_text(r).replace("\n", "") for r in EXCHANGES[system][2:]))
    assert named(numbered, task.read_predictions(lines, numbered)) == {"1": expected(system), "2": []}
    with pytest.raises(workflows.UserError, match="2 predictions for 3 inputs"):
        task.read_predictions(lines, [*numbered, Document("3", TEXT)])


def test_a_blank_document_needs_no_line_among_bare_replies():
    documents = [Document("1", " "), Document("2", TEXT), Document("3", TEXT)]
    lines = write("lines.txt", "\n".join(map(as_text, EXCHANGES["natasha"][2:])))
    predictions = NerTask("ner", replies_of="natasha").read_predictions(lines, documents)
    assert named(documents, predictions) == {"1": [], "2": NAMES, "3": []}


def test_a_servers_reason_is_shown_and_an_unnamed_system_is_asked_for():
    with serving(lambda *_: (500, b"too long")) as url, pytest.raises(workflows.UserError, match="too long"):
        Http(url, system="deeppavlov").predict(DOCUMENTS, None)
    for reply in ("<result/>", MITIE):
        with pytest.raises(workflows.UserError, match=r"as in baseline\.system="):
            ask(None, reply)


def test_the_commands_take_a_system_live_and_saved():
    gold = write("gold.jsonl", [{"id": "a", "text": TEXT, "spans": [[*at(p), t] for p, t in NAMES]}])
    reply = pullenti(utf16)
    with serving(lambda *_: (200, reply.encode())) as url:
        run = workflows.train(
            task="ner",
            baseline="http",
            train_file=gold,
            **{"baseline.url": url, "baseline.system": "pullenti"},
        )
        assert workflows.evaluate(run=run, gold=gold)["scores"]["span_f1"] == 1
    saved = {"task": "ner", "predictions": write("replies/a.xml", reply).parent, "replies_of": "pullenti"}
    assert workflows.evaluate(gold=gold, **saved)["scores"]["span_f1"] == 1
    packed = workflows.pack(input=gold, output="pullenti.zip", **saved)
    assert workflows.evaluate(task="ner", gold=gold, predictions=packed)["scores"]["span_f1"] == 1

    inputs = tiny.write_jsonl(Path("in.jsonl"), [{"id": id, "text": TEXT} for id in "abc"])
    write("replies/b.xml", "<result>")
    write("replies/z.xml", reply)
    assert [problem.id for problem in workflows.validate(input=inputs, **saved)] == ["b", "z", "c"]
    with pytest.raises(workflows.UserError, match=r"Unknown replies_of 'pulenti'. Did you mean 'pullenti'"):
        workflows.evaluate(gold=gold, **saved | {"replies_of": "pulenti"})


def test_replies_of_also_names_the_system_behind_a_server():
    settings = ["task=ner", "baseline=http"]
    assert configure("evaluate", settings)["baseline"]["system"] is None
    assert configure("evaluate", [*settings, "replies_of=mitie"])["baseline"]["system"] == "mitie"
