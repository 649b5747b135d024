"""The Wikidata items and properties that the builder knows by number."""

from namesakes.records import EntityType


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _labels(text: str) -> dict[str, str]:
    return dict(item.strip().split(" ", 1) for item in text.split(","))


# Disambiguation pages, categories, templates, lists, project pages, modules and portals.
WIKIMEDIA_CLASSES = _codes(
    "Q4167410 Q22808320 Q4167836 Q11266439 Q13406463 Q14204246 Q15184295 Q4663903"
)
# Scholarly articles: a third of Wikidata, and titles rather than names.
BULK_CLASSES = _codes("Q13442814")

PROPERTIES = {"profession": "P106", "nationality": "P27", "affiliation": "P108", "field": "P101"}
# What gives an item its links: places, family, posts, memberships, makers and owners.
RELATIONS = """P17 P19 P20 P22 P25 P26 P36 P39 P40 P50 P54 P57 P69 P102 P112 P118 P127 P131 P159
    P169 P175 P176 P178 P361 P463 P749 P800""".split()

# Classes (Q) and properties (P); the first row that an item meets gives its type. Subclass chains
# are not followed, as they make countries organisations and much else besides.
SIGNS_OF_TYPE: list[tuple[EntityType, frozenset[str]]] = [
    # human, fictional human
    ("person", _codes("Q5 Q15632617")),
    # country, sovereign state, city, town, village, settlement
    ("place", _codes("Q6256 Q3624078 Q515 Q3957 Q532 Q486972")),
    # organisation, business, company, university, party, band, football club, agency, government
    ("organization", _codes("Q43229 Q4830453 Q783794 Q3918 Q7278 Q215380 Q476028 Q327333 Q7188")),
    # population, capital
    ("place", _codes("P1082 P36")),
    # date of birth
    ("person", _codes("P569")),
    # headquarters, legal form, industry, league, chief executive, chairperson, employees
    ("organization", _codes("P159 P1454 P452 P118 P169 P488 P1128")),
    # manufacturer, developer
    ("product", _codes("P176 P178")),
    # point in time, start time: events have coordinates too
    ("other", _codes("P585 P580")),
    # coordinates, administrative area
    ("place", _codes("P625 P131")),
]

# A dump that was filtered down to people no longer holds the items that name these.
LABELS = _labels(
    """Q82955 politician, Q36180 writer, Q33999 actor, Q10800557 film actor, Q177220 singer,
    Q10798782 television actor, Q639669 musician, Q36834 composer, Q1028181 painter, Q49757 poet,
    Q1930187 journalist, Q40348 lawyer, Q39631 physician, Q1622272 university teacher,
    Q937857 association football player, Q3665646 basketball player, Q10871364 baseball player,
    Q19204627 American football player, Q11774891 ice hockey player, Q12299841 cricketer,
    Q10833314 tennis player, Q2309784 sport cyclist, Q11513337 athletics competitor,
    Q2526255 film director, Q28389 screenwriter, Q3282637 film producer, Q6625963 novelist,
    Q214917 playwright, Q42973 architect, Q1281618 sculptor, Q33231 photographer, Q483501 artist,
    Q201788 historian, Q4964182 philosopher, Q170790 mathematician, Q169470 physicist,
    Q593644 chemist, Q864503 biologist, Q11063 astronomer, Q901 scientist, Q1650915 researcher,
    Q81096 engineer, Q82594 computer scientist, Q188094 economist, Q43845 businessperson,
    Q131524 entrepreneur, Q193391 diplomat, Q16533 judge, Q47064 military personnel,
    Q189290 military officer, Q37226 teacher, Q333634 translator, Q250867 Catholic priest,
    Q486748 pianist, Q158852 conductor, Q753110 songwriter, Q245068 comedian, Q4610556 model,
    Q947873 television presenter, Q131512 farmer"""
)
# These outrank the dump's own demonyms, of which a country has several ("Dutchman", "Dutch").
NATIONALITIES = _labels(
    """Q30 American, Q145 British, Q174193 British, Q183 German, Q142 French, Q38 Italian,
    Q172579 Italian, Q29 Spanish, Q55 Dutch, Q29999 Dutch, Q31 Belgian, Q39 Swiss, Q40 Austrian,
    Q34 Swedish, Q20 Norwegian, Q35 Danish, Q756617 Danish, Q33 Finnish, Q27 Irish, Q36 Polish,
    Q45 Portuguese, Q41 Greek, Q28 Hungarian, Q213 Czech, Q218 Romanian, Q212 Ukrainian,
    Q159 Russian, Q34266 Russian, Q15180 Soviet, Q43 Turkish, Q801 Israeli, Q794 Iranian,
    Q79 Egyptian, Q258 South African, Q1033 Nigerian, Q668 Indian, Q843 Pakistani, Q148 Chinese,
    Q17 Japanese, Q884 South Korean, Q252 Indonesian, Q408 Australian, Q664 New Zealand,
    Q16 Canadian, Q96 Mexican, Q155 Brazilian, Q414 Argentine, Q298 Chilean, Q739 Colombian"""
)
