"""English and Dutch given names, and what their bearers are called for short."""

from collections import defaultdict
from functools import cache

# The formal name comes first on each line.
_TABLE = """
abigail abby abbie; abraham abe; adrianus adriaan ad arie; albert al bert; alan al
alexander alex sandy sander lex; alexandra alex sandra sandy; alfred al alf alfie fred
amanda mandy; andrew andy drew; angela angie; anthony tony; antonius anton ton toon
arthur art; barbara barb; benjamin ben benny; bernard bernie; bradley brad
catherine cathy kate katie cate; katherine kathy kate katie kat; kathleen kathy kate
kathryn kathy kate; charles charlie chuck chas; christopher chris kit; christian chris
christine chris tina; christina chris tina; clifford cliff; cornelis kees cees cor
cynthia cindy; daniel dan danny daan; david dave davy; deborah debbie deb; debra debbie deb
dennis denny; dominic dom; donald don donnie; dorothy dot dottie; douglas doug
edward ed eddie ted teddy ned; edwin ed eddie; edmund ed; elizabeth liz lizzie beth betty betsy
elisabeth liesbeth els lies; eugene gene; frances fran; francis frank fran; franciscus frans frank
frederick fred freddie; frederik frits freek; gabriel gabe; geoffrey geoff; gerald gerry jerry
gerardus gerard gerrit ger; gregory greg; harold hal harry; hendrik henk; henry hank harry
herbert herb; jacob jake jaap; jacqueline jackie; james jim jimmy jamie; janet jan
jeffrey jeff; jennifer jen jenny; jerome jerry; jessica jess; johannes johan jan hans
john jack johnny; jonathan jon jonny; joseph joe joey; joshua josh; judith judy
kenneth ken kenny; kimberly kim; lawrence larry; laurence larry laurie; leonard len lenny leo
louis lou; margaret maggie meg peggy marge; martin marty; matthew matt; matthijs thijs
maximilian max; michael mike mick mickey; mitchell mitch; nathan nate; nathaniel nat nate
nicholas nick nicky; nicolaas niek nico klaas; oliver ollie; pamela pam; patricia pat patty trish
patrick pat paddy; peter pete; pieter piet; philip phil; phillip phil; randall randy
raymond ray; rebecca becky; reginald reg reggie; richard dick rick ricky rich richie
robert bob bobby rob robbie bert; rodney rod; ronald ron ronnie; rudolf ruud rudy; russell russ
samantha sam; samuel sam sammy; sebastiaan bas; stanley stan; stephen steve stevie
steven steve stevie; stuart stu; susan sue susie; suzanne sue suzy; terence terry
theodore ted teddy theo; thomas tom tommy; timothy tim; victor vic; victoria vicky
vincent vince; virginia ginny; walter walt wally; wilhelmus willem wim; willem wim
william bill billy will willie; zachary zach zack
"""


def _formal_names() -> dict[str, frozenset[str]]:
    formal = defaultdict(set)
    for line in _TABLE.strip().replace("\n", ";").split(";"):
        names = line.split()
        for name in names:
            formal[name].add(names[0])
    return {name: frozenset(names) for name, names in formal.items()}


_FORMAL = _formal_names()


def formal_names(given: str) -> frozenset[str]:
    """What a folded given name can stand for: "bill" is "william"."""
    return _FORMAL.get(given) or frozenset([given])


@cache
def _families() -> dict[str, str]:
    family = {name: min(formal) for name, formal in _FORMAL.items()}
    # A short form that two formal names share ties their families together.
    for formal in _FORMAL.values():
        joined = {family[name] for name in formal}
        if len(joined) > 1:
            family = {name: min(joined) if old in joined else old for name, old in family.items()}
    return family


def name_family(given: str) -> str:
    """One key for all the given names that could stand for one another."""
    return _families().get(given, given)
