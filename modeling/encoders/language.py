"""The default encoder for a body of text, told by its script."""

import re
from collections.abc import Iterable, Mapping

from projects.errors import Refusal
from projects.text import fold

CHINESE, ENGLISH, MULTILINGUAL = "chinese", "english", "multilingual"

SENTENCE_ENCODERS = {
    CHINESE: "google-bert/bert-base-chinese",
    ENGLISH: "sentence-transformers/all-mpnet-base-v2",
    MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
MASKED_LANGUAGE_MODELS = {
    CHINESE: "google-bert/bert-base-chinese",
    ENGLISH: "google-bert/bert-base-uncased",
    MULTILINGUAL: "google-bert/bert-base-multilingual-cased",
}
SEQUENCE_TO_SEQUENCE = {ENGLISH: "facebook/bart-base"}

HAN = re.compile(r"[\u3400-\u9fff]")
KANA_OR_HANGUL = re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")
# Real data has brand names and loan words in another script.
ONE_LANGUAGE_SHARE = 0.9


def encoder_for_language(texts: Iterable[str], encoders: Mapping[str, str] = SENTENCE_ENCODERS) -> str:
    language = language_of(texts)
    if language not in encoders:
        raise Refusal("This model has a default encoder for English only. Name one that reads the triples’ language.")
    return encoders[language]


def language_of(texts: Iterable[str]) -> str:
    languages = [language_of_text(fold(text)) for text in texts]
    for language in (CHINESE, ENGLISH):
        if languages.count(language) > ONE_LANGUAGE_SHARE * len(languages):
            return language
    return MULTILINGUAL


def language_of_text(text: str) -> str:
    if HAN.search(text) and not KANA_OR_HANGUL.search(text):
        return CHINESE
    return ENGLISH if all(letter.isascii() for letter in text if letter.isalpha()) else MULTILINGUAL
