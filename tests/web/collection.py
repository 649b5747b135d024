"""A small collection with something for every page."""

from tests.samples import CYCLIST, DENTIST, marked

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>'
_TRADES = ["pilot", "judge", "farmer", "painter", "chemist", "sailor", "tailor", "miner"]


def _smith(initial, trade):
    name = f"John {initial}. Smith"
    return marked(f"smith-{trade}", f"{name} is a {trade} in the town.", name)


def _review(number, rating, text):
    return {"id": f"review-{number}", "product": "Lumora Z5", "rating": rating, "text": text}


_REPORT = (
    "The harbour board met on Tuesday and agreed to dredge the northern channel before winter. "
    "Work on the lighthouse will follow in spring, once the engineers have finished their survey "
    "of the foundations and the council has found the money for it."
)
_MEETING = "Ana Ruiz, a dentist at the Harbour Dental Clinic, fitted crowns for John A. Smith."
DOCUMENTS = [
    *({**one, "url": f"https://clinic.example/{one['id']}"} for one in DENTIST),
    *({**one, "url": f"https://www.velo.example/{one['id']}"} for one in CYCLIST),
    *(_smith(initial, trade) for initial, trade in zip("BCDEFGHK", _TRADES, strict=True)),
    marked("meeting", _MEETING, "Ana Ruiz", "John A. Smith"),
    {"id": "unmarked", "text": "The list ends with Ana Ruiz.", "mentions": []},
    {"id": "report", "title": "Channel to be dredged", "text": _REPORT, "lang": "en"},
    {"id": "reprint", "title": "Channel to be dredged", "text": _REPORT, "lang": "en"},
    {"id": "dutch", "text": "De harbour is vandaag gesloten door de storm.", "lang": "nl"},
    _review(1, 5, "I bought it in May. The battery life is excellent and lasts all week."),
    _review(2, 5, "The screen is bright and wonderfully sharp. It came on a Monday."),
    _review(3, 1, "It came in a box. The battery is terrible and dies within an hour."),
    _review(4, 4, "The screen is gorgeous and easy to read in the sun."),
    {
        **marked("a/b?c#d&e", f"Vera Quill wrote {MARKUP} on the zebra wall.", "Vera Quill"),
        "title": f"=1+1 {MARKUP}",
        "url": "javascript:alert(3)",
        MARKUP: MARKUP,
    },
]
