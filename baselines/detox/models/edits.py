"""A rewrite as one edit for each token of the comment: finding the edits, and carrying them out."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import regex
from rapidfuzz import fuzz

KEEP, CAPITALISE, DELETE = "keep", "capitalise", "delete"
REPLACE = "replace:"  # the new words follow; with none, they were too rare to learn
TOKEN = regex.compile(r"\w+(?:['’*-]+\w+)*|\X")
RESPELLING = 80  # a word this similar to its counterpart (0 to 100) is a spelling fix, not a replacement
PAUSES = ",;:"
BRACKETS = {"(": ")", "[": "]", "«": "»", '"': '"'}
OPENED = re.compile(r'\s[(\[«"]')
SMILEY = re.compile(r"[:;]-?[()]")


def tokenize(text: str) -> list[regex.Match[str]]:
    return [token for token in TOKEN.finditer(text) if not token[0].isspace()]


def words_of(text: str) -> list[str]:
    return [token[0] for token in tokenize(text)]


def find_edits(source: Sequence[str], target: Sequence[str], *, in_full: bool = False) -> list[str]:
    """Label each source token. What a rewrite only inserts has no token to carry it, and is lost.

    A replacement has only the words that the source lacks, so that more replacements recur. With `in_full`,
    it also has those that stand elsewhere in the source, such as a second «не».
    """
    ours, theirs = list(map(_fold, source)), list(map(_fold, target))
    known = set(ours)
    theirs = [word if word in known else _respelled(word, ours) for word in theirs]
    edits = [DELETE] * len(source)
    for kind, start, stop, first, last in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if kind == "equal":
            for index, new in zip(range(start, stop), target[first:last], strict=True):
                edits[index] = CAPITALISE if source[index][0].islower() and new[0].isupper() else KEEP
            continue
        dropped = []
        for index in (index for index in range(start, stop) if is_word(source[index])):
            if ours[index] in theirs and ours.count(ours[index]) <= theirs.count(ours[index]):
                edits[index] = KEEP  # it only moved
            else:
                dropped.append(index)
        present = {ours[n] for n in range(start, stop) if edits[n] == KEEP} if in_full else known
        added = [
            _fold(target[n]) for n in range(first, last) if is_word(target[n]) and theirs[n] not in present
        ]
        if dropped and added:
            edits[max(dropped, key=lambda index: len(source[index]))] = REPLACE + " ".join(added)
    return edits


def apply_edits(text: str, edits: Sequence[str]) -> str:
    """Apply the edits. Kept text is unchanged, except spaces, commas and brackets orphaned by a deletion."""
    tokens = tokenize(text)
    result, gap, done, after_deletion, after_replacement = "", "", 0, False, False
    settled = []  # the start of the result, which no deletion can reach, and which need not be copied again
    for token, edit in zip(tokens, edits, strict=True):
        gap, done = gap or text[done : token.start()], token.end()
        word = _edited(token[0], edit)
        if word and after_deletion:
            just_opened = bool(OPENED.fullmatch(f" {result}"[-2:]))
            if just_opened and word == BRACKETS[result[-1]]:
                result, gap, word = result[:-1].rstrip(), "", ""
            elif word in PAUSES + ".!?" and not SMILEY.match(text, token.start()):
                gap, result = "", result.rstrip(PAUSES + " ")
                word = "" if not result or result[-1] in ".!?" else word
            elif is_word(word):
                gap = "" if just_opened else gap or " "
                word = _capital(word) if not result and tokens[0][0][0].isupper() else word
        after_deletion = not word
        if word:
            if is_word(word):
                settled.append(result)
                result = ""
            result, gap, after_replacement = result + gap + word, "", edit.startswith(REPLACE)
        elif after_replacement:  # the new words stand for this token too, and for the space before it
            gap = ""
    return "".join([*settled, result.rstrip(PAUSES + " ") if after_deletion else result]).strip()


def _edited(word: str, edit: str) -> str:
    if edit.startswith(REPLACE):
        new = edit.removeprefix(REPLACE)
        return _capital(new) if word[0].isupper() else new
    return {KEEP: word, CAPITALISE: _capital(word), DELETE: ""}[edit]


def _respelled(word: str, originals: Sequence[str]) -> str:
    nearest = max(originals, key=lambda original: fuzz.ratio(word, original), default=word)
    return nearest if fuzz.ratio(word, nearest) >= RESPELLING else word


def _fold(word: str) -> str:
    return word.lower().replace("ё", "е")


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]


def is_word(token: str) -> bool:
    return bool(re.match(r"\w", token))
