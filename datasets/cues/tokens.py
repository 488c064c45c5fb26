"""The characters, words and bigrams of concepts. Chinese is segmented by jieba-rs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import rjieba

WORD, BIGRAM, CHARACTER = KINDS = ("word", "bigram", "character")

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HAN_RUN = re.compile(f"[{HAN}]+")
# Python's \w lacks combining marks, without which the words of Indic scripts, Thai and Arabic fall apart.
LETTER = f"(?:[^\\W_{HAN}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0e4e])"
RUN = re.compile(f"[{HAN}]+|{LETTER}+(?:['’]{LETTER}+)*")


def cues_in(texts: Sequence[str]) -> tuple[list[set[str]], dict[str, str]]:
    """The cues of each folded text, and the kind of every cue.

    A Chinese cue counts wherever its characters stand together, so that no count depends on how the segmenter
    happened to cut that text. Letters of an alphabet are no cues.
    """
    kinds: dict[str, str] = {}
    found = []
    for text in texts:
        words = _words(text)
        bigrams = [_joined(*pair) for pair in pairwise(words)]
        pairs = [first + second for run in HAN_RUN.findall(text) for first, second in pairwise(run)]
        for bigram in (*bigrams, *pairs):
            kinds.setdefault(bigram, BIGRAM)
        kinds.update(dict.fromkeys(words, WORD))
        found.append({*words, *bigrams})
    kinds.update(dict.fromkeys("".join(HAN_RUN.findall("".join(texts))), CHARACTER))
    longest = max((len(cue) for cue in kinds if HAN_RUN.fullmatch(cue)), default=0)
    for text, cues in zip(texts, found, strict=True):
        cues.update(part for part in _chinese_parts(text, longest) if part in kinds)
    return found, kinds


def _words(text: str) -> list[str]:
    return [word for run in RUN.findall(text) for word in (rjieba.cut(run) if HAN_RUN.match(run) else [run])]


def _joined(first: str, second: str) -> str:
    return first + second if HAN_RUN.match(first) or HAN_RUN.match(second) else f"{first} {second}"


def _chinese_parts(text: str, longest: int) -> Iterator[str]:
    for run in HAN_RUN.findall(text):
        for start in range(len(run)):
            yield from (run[start:end] for end in range(start + 1, min(start + longest, len(run)) + 1))
