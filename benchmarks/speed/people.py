"""Made-up people with real names and real lives, for collections of any size."""

import random
import re
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from training.corpus import read_rows

COMMON_NAME = ("John", "Smith")
COMMON_SHARE = 0.3
_NEW_PERSON, _NEW_NAMESAKE = 0.25, 0.002  # the chance that a document is about someone new
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])")
_PLAIN_NAME = re.compile(r"([A-Z][^\W\d_]+) ([A-Z][^\W\d_]+)")


class Life(NamedTuple):
    given: str
    surname: str
    description: str
    sentences: list[str]


class Person(NamedTuple):
    number: int
    given: str
    surname: str
    life: Life

    @property
    def name(self) -> str:
        return f"{self.given} {self.surname}"

    def rename(self, text: str) -> str:
        return text.replace(self.life.given, self.given).replace(self.life.surname, self.surname)


@cache
def lives(data: Path) -> list[Life]:
    found = []
    for row in read_rows(data / "train" / "biographies.jsonl.gz"):
        name, sentences = _PLAIN_NAME.fullmatch(row["title"]), _short_sentences(row["text"])[1:]
        about = row.get("description") or ""
        if name and sentences and 0 < len(about) < 80 and " is " not in about:
            found.append(Life(name[1], name[2], about, sentences))
    return found


def invent(number: int, data: Path, rng: random.Random) -> Person:
    """Given names and surnames are drawn apart, each as often as it occurs in the biographies."""
    given, surname, life = rng.choices(lives(data), k=3)
    return Person(number, given.given, surname.surname, life)


def short_documents(data: Path) -> Iterator[dict[str, Any]]:
    """An endless series of about 45 words each: who, something they did, and a line of news.

    Those written about before are likelier to be written about again (Simon's model), so the
    number of people grows with the collection, and their fame follows a power law.
    """
    rng = random.Random(0)
    articles = read_rows(data / "train" / "news-bbc.jsonl.gz")
    news = [sentence for row in articles for sentence in _short_sentences(row["text"])]
    others: list[Person] = []
    namesakes: list[Person] = []
    for number in count():
        is_common = rng.random() < COMMON_SHARE
        earlier, novelty = (namesakes, _NEW_NAMESAKE) if is_common else (others, _NEW_PERSON)
        if len(earlier) < 20 or rng.random() < novelty:
            person = invent(number, data, rng)
            if is_common:
                person = person._replace(given=COMMON_NAME[0], surname=COMMON_NAME[1])
        else:
            person = rng.choice(earlier)
        earlier.append(person)
        deed = person.rename(rng.choice(person.life.sentences))
        yield {
            "id": f"{rng.getrandbits(48):012x}",
            "text": f"{person.name} is a {person.life.description}. {deed} {rng.choice(news)}",
            "date": f"{rng.randint(2000, 2020)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "truth": f"{person.name}/{person.number}",
        }


def entries(data: Path, size: int) -> Iterator[dict[str, Any]]:
    """A knowledge base: Wikipedia's entries, which real documents do mention, then made-up people.

    Each has a description, an opening, counted aliases and ten links, mostly to a famous few.
    """
    rng = random.Random(1)

    def subjects() -> Iterator[dict[str, Any]]:
        seen = set()
        for file in ("wiki-schools", "biographies-pantheon", "wiki-leads", "biographies"):
            for row in read_rows(data / "train" / f"{file}.jsonl.gz"):
                if row["title"] not in seen:
                    seen.add(row["title"])
                    kind = {"type": "person"} if file.startswith("bio") else {}
                    about = row.get("description") or ""
                    yield {"name": row["title"], "description": about, "text": row["text"], **kind}
        for number in count():
            person = invent(number, data, rng)
            text = person.rename(" ".join(person.life.sentences[:3]))
            about = person.life.description
            yield {"name": person.name, "description": about, "text": text, "type": "person"}

    for number, subject in zip(range(size), subjects(), strict=False):
        name, fame = subject["name"].partition(" (")[0], int(rng.paretovariate(0.8))
        aliases = [{"text": name, "count": 4 * fame}]
        if "type" in subject:
            aliases.append({"text": name.split()[-1], "count": fame})
        links = [f"K{int(size ** rng.random()) - 1}" for _ in range(10)]
        text = subject["text"][:300]
        yield {"id": f"K{number}", **subject, "text": text, "aliases": aliases, "links": links}


def _short_sentences(text: str) -> list[str]:
    sentences = _SENTENCE_END.split(" ".join(text.split()))
    return [sentence for sentence in sentences if 30 < len(sentence) < 160]
