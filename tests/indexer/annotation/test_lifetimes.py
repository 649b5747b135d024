import pytest

from namesakes.indexer.annotation.lifetimes import birth_year


@pytest.mark.parametrize(
    ("after_name", "year"),
    [
        (" (born 20 December 1984, Leeds) is a boxer", 1984),
        (" (28 May 1908 – 12 August 1964) wrote", 1908),
        (" (1935 – present) is an organic chemist", 1935),
        (" (Irish: Áine; 16 October 1890 – 22 August 1922) was an envoy", 1890),
        (", MBE (31 December 1915 – 25 January 2009) farmed", 1915),
        (", 4th Countess of Leeds PC (1730 – 25 February 1809), known as", 1730),
        (" (Breda, 3 mei 1950) is een zangeres", 1950),
        (" (2009–2017) was succeeded by", 0),
        (" (2009–present) has", 0),
        (" (1999) shows that", 0),
        (" (1999) is a study of", 0),
        (", Tom Lee (1900–1980)", 0),
    ],
)
def test_birth_year(after_name, year):
    assert birth_year(f"Ana Ruiz{after_name}", len("Ana Ruiz")) == year
