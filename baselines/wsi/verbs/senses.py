"""The verb `senses`: each sense of a word, with its keywords and its most typical contexts."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from baselines.core.errors import UserError
from baselines.core.settings import CountOrZero
from baselines.corpora.text import normalize, same_lexeme
from baselines.wsi.contexts import Context, Sense, by_word

Entry = dict[str, Any]
Finder = Callable[[Callable[[Context], bool]], Sequence[Context]]


def senses(
    baseline: Any,
    word: str | None,
    neighbours: CountOrZero,
    keywords: CountOrZero,
    examples: CountOrZero,
    predict: Callable[[Sequence[Context]], Mapping[str, Sense]],
    find_inputs: Finder,
    names_inputs: bool,
) -> list[Entry]:
    """Give an entry for each sense of the word, or of every word. docs/wsi.md lists its keys."""
    has_inventory = hasattr(baseline, "senses")  # it has learned senses, and needs no contexts to list them
    if has_inventory and word and not names_inputs:
        learned = baseline.senses(word, neighbours)
        return [_entry(word, sense | {"keywords": sense["neighbours"][:keywords]}) for sense in learned]

    from baselines.wsi.verbs.keywords import (
        Clusters,  # only now, since composing a config imports this module
    )

    contexts = _contexts(word, find_inputs)
    labels, found = predict(contexts), []
    for name, group in by_word(contexts).items():
        clusters, sizes = Clusters(group, labels), Counter(labels[context.id] for context in group)
        is_learned = has_inventory and baseline.knows(group[0].word)
        for sense in baseline.senses(group[0].word, neighbours, group) if is_learned else _by_share(sizes):
            sense["contexts"] = sizes[label := sense["sense"]]
            sense["keywords"] = clusters.keywords(label, keywords)
            sense["examples"] = clusters.examples(label, examples)
            if hasattr(baseline, "definition"):  # its labels come from a dictionary
                sense["definition"] = baseline.definition(group[0].word, label)
            found.append(_entry(name, sense))
    return found


def print_senses(found: Sequence[Entry]) -> None:
    word, has_contexts = None, any(sense["contexts"] for sense in found)
    for sense in found:
        if has_contexts and sense["word"] != word:
            print("\n" * bool(word) + (word := sense["word"]))
        about = sense["definition"] or ", ".join(sense["neighbours"])
        print(f"#{sense['sense']}  {sense['probability']:.3f}  {about}".rstrip())
        if has_contexts and sense["keywords"]:
            print(f"    keywords: {', '.join(sense['keywords'])}")
        for example in sense["examples"]:
            print(f"    - {' '.join(example.split())}")


def _contexts(word: str | None, find_inputs: Finder) -> Sequence[Context]:
    """A form such as замки finds the contexts of замок, unless it has contexts of its own."""
    if not word:
        found = find_inputs(lambda _: True)
    else:
        name = normalize(word).strip()
        found = find_inputs(lambda context: normalize(context.word) == name)
        found = found or find_inputs(lambda context: same_lexeme(context.word, name))
    if not found:
        raise UserError(
            f"There are no contexts{f' of {word!r}' if word else ''} to describe the senses with. "
            "Name a file that has some with input=."
        )
    return found


def _by_share(sizes: Counter[Sense]) -> Iterator[Entry]:
    for label in sorted(sizes, key=lambda label: (-sizes[label], len(label), label)):
        yield {"sense": label, "probability": sizes[label] / sizes.total()}


def _entry(word: str, sense: Entry) -> Entry:
    blank = {"sense": "", "probability": 0.0, "neighbours": [], "keywords": [], "examples": [], "contexts": 0}
    return blank | {"definition": ""} | sense | {"word": word}
