"""Nouns that say what a person is."""

_ROLES = frozenset(
    """academic accountant activist actor actress administrator admiral adviser advisor advocate
    agent aide ambassador analyst anchor archbishop architect assistant associate astronaut athlete
    attorney author banker baron barrister batsman bishop boss boxer broadcaster broker builder
    candidate captain cardinal catcher ceo cfo chair chairperson champion chancellor chaplain chef
    chief clerk coach colonel comedian commander commissioner composer congressman consultant
    coordinator correspondent councillor counsel critic cto curator dancer dean defender delegate
    deputy designer detective developer diplomat director doctor drummer duke earl editor emperor
    engineer entrepreneur envoy executive expert farmer fellow filmmaker flanker footballer forward
    founder general goalkeeper governor head headmaster host instructor inventor investigator
    investor judge justice keeper king lawyer leader lecturer legislator lieutenant manager mayor
    member mep merchant midfielder minister missionary model monk mp nurse officer official owner
    painter partner pastor philosopher photographer pilot pioneer pitcher player playwright poet
    pope postdoc preacher premier presenter president priest prince princess principal producer
    professor programmer prosecutor publisher quarterback queen rabbi rapper realtor rector referee
    reporter representative researcher rider runner scholar sculptor secretary senator sergeant
    sheriff singer skipper soldier solicitor songwriter speaker spokesperson sprinter star striker
    student supervisor surgeon swimmer teacher trainer treasurer trustee tycoon veteran winger
    winner writer
    acteur actrice advocaat arts auteur bestuurder bisschop bondscoach burgemeester componist
    dichter directeur docent eigenaar gouverneur hoofd hoogleraar journaliste koning koningin leider
    leraar lid onderzoeker ondernemer oprichter politicus prins prinses rechter regisseur renner
    schilder schrijfster schrijver speler staatssecretaris tandarts topman voetballer voorzitter
    wethouder wielrenner woordvoerder woordvoerster zanger zangeres""".split()
)
_ENDINGS = ("ist", "ician", "arian", "orian", "grapher", "sman", "rman", "woman", "oloog")
_NOT_ROLES = frozenset(
    "list exist assist twist wrist resist insist consist persist waist german norman".split()
)
# These read as roles only after "is a" or a comma, as they are as often something else.
_AGENT_ENDINGS = ("er", "or", "ant", "ent", "man", "ian", "eur", "ster")


def is_role(word: str) -> bool:
    word = word.lower().rpartition("-")[2]
    return (
        word in _ROLES
        or (
            len(word) > 5
            and word.endswith(_ENDINGS)
            and word not in _NOT_ROLES
            and word[-4:] != "list"
        )
        or word.endswith(("alist", "yclist", "elist", "ellist"))
    )


def may_be_role(word: str) -> bool:
    return is_role(word) or (word.islower() and len(word) > 4 and word.endswith(_AGENT_ENDINGS))
