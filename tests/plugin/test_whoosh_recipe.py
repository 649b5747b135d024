"""The recipe is run as the manual has it."""

import re
from pathlib import Path

from whoosh.filedb.filestore import RamStorage

from tests.samples import NAMESAKES, entities_of

PAGE = Path(__file__).parents[2] / "docs" / "integrations.md"


def test_the_recipe_adds_which_one_to_whoosh(empty_index):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    recipe = {}
    exec(next(block for block in blocks if "def search(" in block), recipe)
    engine = RamStorage().create_index(recipe["SCHEMA"])
    recipe["add"](engine, empty_index, NAMESAKES)

    def search(query, entity=None):
        choices, ids = recipe["search"](engine, empty_index, query, entity)
        return {choice.id for choice in choices}, sorted(ids)

    ruiz = entities_of(empty_index)
    dentist, cyclist = ruiz["dentist-1"], ruiz["cyclist-1"]
    assert search("ana ruiz") == ({dentist, cyclist}, sorted(ruiz))
    assert search("ana ruiz", dentist)[1] == ["dentist-1", "dentist-2"]
    assert search("ana ruiz crowns", dentist)[1] == ["dentist-1"]
    assert search("peloton") == (set(), ["cyclist-1", "cyclist-2"])
    empty_index.merge(dentist, cyclist)
    assert search("ana ruiz", dentist)[1] == sorted(ruiz)
