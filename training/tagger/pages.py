"""Makes up the parts of web pages that are not prose: menus, lists, tables and citations."""

from collections.abc import Callable

from namesakes.text.tokens import Gap
from training.tagger.labels import (
    ORGANIZATION,
    OTHER,
    PERSON,
    PLACE,
    PRODUCT,
    TAG,
    UNKNOWN,
    Passage,
    Token,
)
from training.tagger.phrases import Phrases

_PERSON_FORMS = {
    "{given} {surname}": 62,
    "{surname}, {given}": 16,
    "{given} {SURNAME}": 5,
    "{SURNAME}, {given}": 4,
    "{initials} {surname}": 6,
    "{surname}, {initials}": 4,
    "{surname} {INITIALS}": 2,
    "{given}\t{surname}": 2,
}
_WORDING = {
    "en": {
        "menu": "Home|About Us|Contact|Contact Us|Search|Sign In|Log In|Register|Help|FAQ|Site Map"
        "|Privacy Policy|Terms of Use|Next|Previous|Back to Top|Read More|Print|Email|E-mail|Phone"
        "|Fax|News|Links|Blog|Home Page|Homepage|Profile|Biography|Photos|Reviews|Share|Index"
        "|All Rights Reserved|Click Here|Add to Cart|Publications|Curriculum Vitae|Obituary|PhD"
        "|Ph.D.|MD|M.D.|Esq.|A B C D E F G H I J K L M N O P Q R S T U V W X Y Z|Family Tree"
        "|N/A|PO Box 12|Vol. 3, No. 2|ISBN|Price|ID|Subject:|Date:|RSS|PDF|Tel:|Page 1|TV|DVD",
        "lead": "By|by|Posted by|Written by|Photo by|Edited by|From:|To:|Name:|Author:|Contact:"
        "|Re:|About|Interview with|Welcome to|Copyright ©|Books by|Directed by|Father:|Spouse:"
        "|Descendants of|Find|Meet|Starring|In Memory of|Papers of|with|and|See also|Thanks,",
        "title": "Dr.|Dr|Mr.|Mr|Mrs.|Mrs|Ms.|Ms|Prof.|Professor|Rev.|Sir|Capt.|Judge|Senator|Coach"
        "|President|Director|Chairman|Secretary|Treasurer|Editor|Associate Professor|CEO|Lt. Col."
        "|Rev|Pvt.|Sgt|Pastor|Elder|Miss|Captain|Mayor|Rep.|The Hon|Attorney|Author|Artist|Manager",
        "month": "January|February|March|April|May|June|July|August|September|October|November"
        "|December|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Monday|Friday|Sunday",
        "joiner": "and|&|at|on|for|in|from",
        "event": "b.|d.|born|Born:|died|Died:|m.|married|was born|Birth:|Updated|on",
        "region": "N.C.|S.C.|N.Y.|N.J.|N.H.|D.C.|B.C.|Calif.|Fla.|Ga.|Va.|Pa.|Mich.|Mo.|Ala.|Tenn."
        "|CA|NY|TX|PA|MA|IL|OH|WA|NC|VA|NSW|ON|UK|USA",
    },
    "nl": {
        "menu": "Home|Over ons|Contact|Zoeken|Inloggen|Nieuws|Lees meer|Volgende|Vorige|Privacy"
        "|Voorwaarden|Delen|Agenda|Foto's|Reacties|Telefoon|E-mail|Alle rechten voorbehouden",
        "lead": "Door|door|Geplaatst door|Foto:|Van:|Aan:|Naam:|Auteur:|Tekst:|Interview met|en",
        "title": "dr.|Dr.|prof.|mr.|dhr.|mevr.|Mevrouw|mevrouw|meneer|de heer|Voorzitter|Minister"
        "|minister|premier|burgemeester|trainer|Directeur|Secretaris|woordvoerder",
        "month": "januari|februari|maart|april|mei|juni|juli|augustus|oktober|december|Maandag",
        "joiner": "en|&|bij|op|voor|in",
        "event": "geb.|geboren|overleden|Geboren:|Bijgewerkt|op",
        "region": "NH|ZH|NL|Gld.|België|Nederland",
    },
}
_FIELDS = {
    "person": 30,
    "introduced": 9,
    "titled": 6,
    "lettered": 3,
    "subject": 16,
    "described": 4,
    "named after": 3,
    "heading": 26,
    "menu": 7,
    "role": 3,
    "organization": 8,
    "place": 5,
    "address": 3,
    "resident": 2,
    "work": 2,
    "number": 6,
    "date": 5,
    "link": 2,
}
_SEPARATORS = {
    **{"\t": 22, ",": 22, " ": 14, "|": 7, "-": 12, ":": 7, "(": 7, ";": 3, ".": 4},
    **dict.fromkeys("·/>»@–&", 1),
}


class Pages:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self._wording = {key: words.split("|") for key, words in _WORDING[phrases.lang].items()}

    def block(self) -> Passage:
        """Rows that share a layout."""
        random, chance = self._phrases.random, self._phrases.chance
        kinds = self._draw(_FIELDS, random.choice((1, 1, 1, 2, 2, 3, 3, 4)))
        if chance(0.15):
            kinds = kinds[:1] * random.randint(2, 4)
        separators = self._draw(_SEPARATORS, len(kinds))
        if chance(0.6):
            separators = separators[:1] * len(kinds)
        fields = [self._field(kind) for kind in kinds]
        line_gap = random.choice((Gap.SHORT_LINE,) * 6 + (Gap.PARAGRAPH,))
        bullet = random.choice(("",) * 12 + ("*", "-", "•", "1.", "12"))
        block: Passage = []
        for _ in range(random.choice((1, 1, 1, 2, 3, 4))):
            row = self._phrases.plain(bullet) if bullet else []
            for at, (field, separator) in enumerate(zip(fields, separators, strict=True)):
                row += self._separated(separator, field()) if at else field()
            row[0].gap, row[0].opens = line_gap, True
            block += row
        return block

    def _separated(self, separator: str, cell: Passage) -> Passage:
        if separator.isspace():
            cell[0].gap = Gap.TAB if separator == "\t" else Gap.SPACE
            return cell
        if separator == "(":
            return self._phrases.bracketed(cell)
        mark = self._phrases.plain(separator)
        if separator == "," and self._phrases.chance(0.05):
            cell[0].gap = Gap.NONE
        if separator in ",:;.":
            mark[0].gap = Gap.NONE
        cell[0].opens = separator == "."
        return mark + cell

    def _field(self, kind: str) -> Callable[[], Passage]:
        phrases, chance = self._phrases, self._phrases.chance
        plain, number = phrases.plain, phrases.random.randint
        (form,) = self._draw(_PERSON_FORMS, 1)
        makers: dict[str, Callable[[], Passage]] = {
            "person": lambda: phrases.person(form),
            "introduced": lambda: plain(self._word("lead")) + phrases.person("{given} {surname}"),
            "titled": lambda: plain(self._word("title")) + phrases.name(PERSON, chance(0.8)),
            "lettered": lambda: phrases.person("{given} {surname}") + self._letters(),
            "subject": self._subject,
            "described": lambda: self._topic() + phrases.person("{given} {surname}"),
            "named after": phrases.named_after_someone,
            "heading": self._heading,
            "menu": lambda: plain(self._word("menu")),
            "role": lambda: plain(self._word("title")),
            "organization": lambda: phrases.name(ORGANIZATION, chance(0.7)),
            "place": lambda: phrases.name(PLACE, chance(0.3)),
            "address": lambda: self._in_region(phrases.name(PLACE, chance(0.3))),
            "resident": lambda: self._in_region(phrases.person("{given} {surname}")),
            "work": lambda: phrases.name(OTHER if chance(0.5) else PRODUCT, True),
            "number": lambda: plain(self._number()),
            "date": lambda: plain(self._date()),
            "link": lambda: plain(f"{self.address()}{number(1, 99)}"),
        }
        cases: tuple[Callable[[str], str], ...] = (str, str.upper, str.lower)
        case = phrases.random.choices(cases, (86, 10, 4))[0]

        def field() -> Passage:
            tokens = makers[kind]()
            for token in tokens:
                token.word = case(token.word)
            return tokens

        return field

    def address(self) -> str:
        form = self._phrases.random.choice(("http://t.co/{}", "www.{}.com/", "{}@mail.org", "@{}"))
        return form.format(self._phrases.noun()[-1].word)

    def _heading(self) -> Passage:
        tokens = self._phrases.noun() if self._phrases.chance(0.5) else self._phrases.fragment()
        every_word = self._phrases.chance(0.7 if self._phrases.lang == "en" else 0.1)
        for token in tokens if every_word else tokens[:1]:
            token.word = token.word.capitalize()
        return tokens

    def _subject(self) -> Passage:
        """A page's title, such as "Ana Ruiz Photos"."""
        phrases, chance = self._phrases, self._phrases.chance
        kind = phrases.random.choices((PERSON, PLACE, ORGANIZATION), (85, 10, 5))[0]
        title = phrases.name(kind, kind == PERSON or chance(0.5))
        if chance(0.1):
            title.append(Token("'s", Gap.NONE, TAG["PART"]))
        if chance(0.12):
            title = self._topic() + title
        title += self._topic()
        if chance(0.2):
            title += phrases.plain(self._word("joiner")) + self._topic()
        return title

    def _topic(self) -> Passage:
        tokens = self._phrases.topic()
        if self._phrases.chance(0.9 if self._phrases.lang == "en" else 0.6):
            for token in tokens:
                token.word = token.word.capitalize()
        return tokens

    def _in_region(self, name: Passage) -> Passage:
        phrases = self._phrases
        region = phrases.name(PLACE, False)
        if phrases.chance(0.5):
            region = phrases.named(self._word("region"), PLACE)
        if phrases.chance(0.3):
            region += phrases.plain(str(phrases.random.randint(1000, 99999)))
        return name + self._separated(",", region)

    def _letters(self) -> Passage:
        """A degree, a party or a column's code."""
        random = self._phrases.random
        letters = "".join(random.choices("ABCDFGHJKLMNPQRSTW", k=random.choice((1, 2, 2, 3, 3, 4))))
        separator, code = random.choice("  ,\t("), self._phrases.plain(letters)
        if separator == "(":
            code[0].boundary = UNKNOWN  # a party is a name, a player's position is not
        return self._separated(separator, code)

    def _number(self) -> str:
        random = self._phrases.random
        form = random.choice(
            ("{0}", "{0}", "{1}", "{0}:{0}:{0}", "{1}-{1}", "$ {0}.99", "M{0}", "F")
        )
        return form.format(random.randint(1, 60), random.randint(1700, 2025))

    def _date(self) -> str:
        random = self._phrases.random
        form = random.choice(("{0} {1} {2}", "{1} {0}, {2}", "{3} {0} {1} {2}", "{3} {2}"))
        day, year = random.randint(1, 28), random.randint(1700, 2025)
        return form.format(day, self._word("month"), year, self._word("event"))

    def _word(self, kind: str) -> str:
        return self._phrases.random.choice(self._wording[kind])

    def _draw(self, weights: dict[str, int], count: int) -> list[str]:
        return self._phrases.random.choices(list(weights), list(weights.values()), k=count)
