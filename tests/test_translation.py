"""After changing a message: `bsee makemessages -a`, translate, then `bsee compilemessages -i .venv`."""

import ast
import gettext
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.utils import translation

from bsee.home import ROOT
from bsee.management.commands.makemessages import KEYWORDS
from projects.templating import markdown

CATALOGUE = Path("locale/zh_Hans/LC_MESSAGES/django.po")
PACKAGES = ("bsee", "projects", "annotation", "crowd", "quality", "datasets", "candidates", "modeling", "adversarial")
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{[^{}]*\}|%(?:\(\w+\))?[sdr%]")
TAG = re.compile(r"</?[a-z][^>]*>")


class Message(NamedTuple):
    context: str
    source: str
    plural: str
    text: str
    is_fuzzy: bool

    @property
    def compiled_key(self):
        key = f"{self.context}\x04{self.source}" if self.context else self.source
        return (key, 0) if self.plural else key


def read_messages(path):
    messages = []
    for entry in path.read_text(encoding="utf-8").split("\n\n"):
        fields = {
            name: "".join(ast.literal_eval(line) for line in lines.splitlines())
            for name, lines in re.findall(r'^(msg\S+) (".*"(?:\n".*")*)', entry, re.MULTILINE)
        }
        if fields.get("msgid"):
            text = fields.get("msgstr") or fields.get("msgstr[0]", "")
            is_fuzzy = bool(re.search(r"^#,.*\bfuzzy", entry, re.MULTILINE))
            plural = fields.get("msgid_plural", "")
            messages.append(Message(fields.get("msgctxt", ""), fields["msgid"], plural, text, is_fuzzy))
    return messages


def found(pattern, text):
    return Counter(pattern.findall(text))


@pytest.fixture(scope="module")
def messages():
    return read_messages(ROOT / CATALOGUE)


@pytest.mark.skipif(not shutil.which("xgettext"), reason="install GNU gettext to extract the messages")
def test_the_catalogue_has_exactly_the_messages_of_the_source(messages, tmp_path, monkeypatch, settings):
    # Extraction writes beside each template, so it gets a copy.
    for folder in (*PACKAGES, "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["zh_Hans"], verbosity=0)
    marked = {(each.context, each.source, each.plural) for each in read_messages(tmp_path / CATALOGUE)}
    assert marked == {(each.context, each.source, each.plural) for each in messages}


def test_every_kind_of_refusal_is_extracted():
    source = "\n".join(path.read_text(encoding="utf-8") for each in PACKAGES for path in (ROOT / each).rglob("*.py"))
    classes = re.findall(r"^class (\w+)\((\w+)\)", source, re.MULTILINE)
    unknown = [name for name, base in classes if base in KEYWORDS and name not in KEYWORDS]
    assert [name for name in unknown if re.search(rf'\b{name}\(\s*"', source)] == []


def test_every_message_is_translated(messages):
    assert [each.source for each in messages if each.is_fuzzy or not each.text] == []


def test_the_compiled_catalogue_is_current(messages):
    with (ROOT / CATALOGUE).with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    del compiled[""]
    assert compiled == {each.compiled_key: each.text for each in messages}


@pytest.mark.parametrize("pattern", [PLACEHOLDER, TAG], ids=["placeholders", "tags"])
def test_translations_keep_the_markup_of_their_source(messages, pattern):
    assert [each for each in messages if found(pattern, each.text) != found(pattern, each.plural or each.source)] == []


def test_markdown_renders_to_the_same_elements(messages):
    written = [each for each in messages if "**" in each.source]
    assert written
    assert [each for each in written if found(TAG, markdown(each.text)) != found(TAG, markdown(each.source))] == []


def test_a_weak_password_is_refused_in_chinese():
    with translation.override("zh-hans"):
        with pytest.raises(ValidationError) as refusal:
            validate_password("123456")
        assert [text for text in refusal.value.messages if re.search("[a-z]", text)] == []
