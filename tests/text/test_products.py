import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.text.folding import name_key
from namesakes.text.products import branch, product_block, product_keys, same_product

SAME = [
    ("Canon PowerShot SD500", "canon powershot sd-500"),
    ("Canon PowerShot SD500 7.1MP Digital Elph Camera (Silver)", "Canon SD 500"),
    ("Canon PowerShot SD500", "PowerShot SD500 by Canon"),
    ("Sony Cyber-shot DSC-W690/B 16 MP", "Sony DSCW690 Camera Bundle"),
    ("Sony DSC-W690", "Sony W690"),
    ("Nikon D5200 Body (Black)", "Nikon D5200 Digital SLR with 18-55mm Lens + Case + Battery"),
    ("Apple iPhone 12 64GB (Blue)", "iPhone12"),
    ("The Westin Las Vegas Hotel & Spa", "Westin Las Vegas Hotel and Spa"),
    ("Econo Lodge", "EconoLodge"),
    ("Hilton Chicago", "Chicago Hilton Hotel"),
    ("Café Olé", "CAFE OLE"),
    ("BeReal", "Be Real"),
    ("Flipside Backpack (Black)", "Flipside Backpack - Red"),
]
DIFFERENT = [
    ("Canon PowerShot SD500", "Canon PowerShot SD550"),
    ("Canon SD500", "Canon D500"),
    ("Canon EOS Rebel T3", "Canon EOS Rebel T3i"),
    ("Samsung Galaxy S4", "Nikon Coolpix S4"),
    ("Samsung Galaxy S4", "Samsung Galaxy Tab S4"),
    ("Samsung Galaxy S21", "Samsung Galaxy S21+"),
    ("Apple iPhone 12", "Apple iPhone 12 Pro"),
    ("Canon EOS 5D Mark II", "Canon EOS 5D Mark III"),
    ("Nikon D5200", "Leather Case for Nikon D5200"),
    ("Nikon D5200", "Nikon D5200 Battery"),
    ("Canon EOS Rebel T4i", "Canon T4i Accessory Saver Kit"),
    ("Kodak 5MP Digital Camera", "Kodak 10MP Digital Camera"),
    ("Motel 6 Lawrence", "Motel 6 Dallas"),
    ("Super 8 Peoria", "Super 8 Dallas"),
    ("Hampton Inn I-95 North", "Hampton Inn I-95 South"),
    ("Red Roof Inn", "Blue Roof Inn"),
    ("Listen", "Silent"),
    ("B00MO86E88", "B00MO86E89"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_join(one, other):
    assert same_product(one, other)
    assert same_product(other, one)
    assert product_block(one) == product_block(other)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_products_stay_apart(one, other):
    assert not same_product(one, other)
    assert not same_product(other, one)


def test_a_chain_of_hotels_is_not_one_block():
    assert product_block("Motel 6 Lawrence") != product_block("Motel 6 Dallas")


def test_only_a_venue_has_branches():
    fields = {"product_id": "X1", "address": "12 Elm St", "city": "Dallas"}
    assert branch("Quality Inn", fields) == "12 Elm St, Dallas"
    assert branch("Starbucks", {"business_id": "X1"}) == "listing X1"
    assert branch("Flipside Backpack", fields) == ""


def test_keys_hold_the_maker_the_line_and_the_code():
    keys = product_keys("Canon PowerShot SD500 7.1MP Digital Camera with 3x Zoom")
    assert {"canon", "powershot", "sd500", "canon sd500", "canon powershot sd500"} <= set(keys)
    assert "camera" not in keys


def test_an_everyday_word_is_no_key():
    assert "quality" not in product_keys("Quality Inn Dallas")
    assert "quality inn" in product_keys("Quality Inn Dallas")


@given(st.text("abSD 0159-/+().é&", max_size=30))
def test_any_name_is_itself_and_has_foldable_keys(name):
    assert same_product(name, name)
    assert all(key and key == name_key(key) for key in product_keys(name))
