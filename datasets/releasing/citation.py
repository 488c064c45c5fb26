"""Who made a dataset, and on what terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.text import slugify

LICENCES = ("CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-NC-4.0", "CC-BY-NC-SA-4.0", "CC0-1.0", "Apache-2.0", "MIT")
"""SPDX identifiers that Hugging Face knows too, in lower case. Any other text is a licence of the lead's own."""
SPELLED_OUT = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": "'"}
# BibTeX counts a brace even after a backslash.
SPELLED_OUT |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}


@dataclass(frozen=True)
class Credits:
    title: str
    project: str
    description: str
    authors: Sequence[str]
    licence: str
    url: str
    version: str
    published: date

    @property
    def spdx(self) -> str | None:
        return next((each for each in LICENCES if each.lower() == self.licence.lower().replace(" ", "-")), None)

    @property
    def licence_url(self) -> str | None:
        return f"https://spdx.org/licenses/{self.spdx}.html" if self.spdx else None

    @property
    def bibtex(self) -> str:
        fields = {
            "title": f"{{{_latex(self.title)}}}",
            "author": " and ".join(map(_latex, self.authors)) or f"{{{_latex(self.project)}}}",
            "year": self.published.year,
            "note": f"Dataset, version {self.version}",
            "url": re.sub(r"[{}`\\]", lambda found: f"%{ord(found[0]):02X}", self.url),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@misc{{{slugify(self.title)[:40] or 'dataset'}-{self.version},\n{lines}}}"


def _latex(text: str) -> str:
    return re.sub(r"[\\~^`{}&%$#_]", lambda found: SPELLED_OUT.get(found[0], "\\" + found[0]), " ".join(text.split()))
