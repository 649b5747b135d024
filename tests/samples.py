"""Small documents about invented people, for tests of the whole product."""

DENTIST = [
    {
        "id": "dentist-1",
        "title": "Our dental team",
        "date": "2019-03-04",
        "text": "Ana Ruiz is a dentist at the Harbour Dental Clinic in Valencia. She treats "
        "patients with gum disease and fits crowns and implants. Dr Ruiz studied dentistry in "
        "Madrid.",
    },
    {
        "id": "dentist-2",
        "title": "How to keep your teeth healthy",
        "date": "2021-06-01",
        "text": "Brush twice a day, says Ana Ruiz, a dentist at the Harbour Dental Clinic. Many "
        "of her patients only come when a tooth hurts, and by then gum disease has set in.",
    },
]
CYCLIST = [
    {
        "id": "cyclist-1",
        "title": "Late attack decides mountain stage",
        "date": "2020-07-12",
        "text": "Spanish cyclist Ana Ruiz won the mountain stage of the Giro Rosa on Sunday. "
        "Ruiz, who rides for Movistar, left the peloton on the last climb and now leads the race.",
    },
    {
        "id": "cyclist-2",
        "title": "Movistar names its riders",
        "date": "2020-09-02",
        "text": "Movistar has picked climber Ana Ruiz to lead the team in the race. The cyclist "
        "won a stage of the Giro Rosa in July, and the peloton expects her to attack again.",
    },
]
NAMESAKES = DENTIST + CYCLIST


def marked(id, text, *names, type="person"):
    """A document whose mentions are given, so that a test does not depend on the tagger."""
    mentions, start = [], 0
    for name in names:
        start = text.index(name, start)
        mentions.append({"start": start, "end": start + len(name), "type": type})
        start += len(name)
    return {"id": id, "text": text, "mentions": mentions}


def entities_of(index, name="Ruiz"):
    """For each document, the entity of its first mention that holds `name`."""
    return {
        document["id"]: mentions[0]["entity"]
        for document in index.export()
        if (
            mentions := [
                mention
                for mention in document["mentions"]
                if name in document[mention["field"]][mention["start"] : mention["end"]]
            ]
        )
    }
