"""What countries and continents are called in English and Dutch, and the adjectives for them."""

from functools import cache

from namesakes.text.folding import name_key

# Names, a slash, then adjectives. A Dutch adjective also stands for its form in -e.
_TABLE = """
Afghanistan / Afghan, Afghaans; Africa, Afrika / African, Afrikaans
Albania, Albanië / Albanian, Albanees; Algeria, Algerije / Algerian, Algerijns
Angola / Angolan, Angolees; Argentina, Argentinië / Argentine, Argentinian, Argentijns
Armenia, Armenië / Armenian, Armeens; Asia, Azië / Asian, Aziatisch
Australia, Australië / Australian, Australisch; Austria, Oostenrijk / Austrian, Oostenrijks
Bangladesh / Bangladeshi; Belarus, Wit-Rusland / Belarusian, Wit-Russisch
Belgium, België / Belgian, Belgisch, Belg, Belgen; Bolivia / Bolivian, Boliviaans
Bosnia, Bosnië, Bosnia and Herzegovina / Bosnian, Bosnisch
Brazil, Brazilië / Brazilian, Braziliaans; Bulgaria, Bulgarije / Bulgarian, Bulgaars
Cambodia, Cambodja / Cambodian; Cameroon, Kameroen / Cameroonian; Canada / Canadian, Canadees
Chile, Chili / Chilean, Chileens; China, People's Republic of China / Chinese, Chinees, Chinezen
Colombia / Colombian, Colombiaans; Croatia, Kroatië / Croatian, Kroatisch; Cuba / Cuban, Cubaans
Cyprus / Cypriot; Czech Republic, Czechia, Tsjechië / Czech, Tsjechisch
Denmark, Denemarken / Danish, Dane, Deens; Ecuador / Ecuadorian; Egypt, Egypte / Egyptian, Egyptisch
England, Engeland / English, Engels; Estonia, Estland / Estonian
Ethiopia, Ethiopië / Ethiopian, Ethiopisch; Europe, Europa / European, Europees
Finland / Finnish, Finn, Fins; Flanders, Vlaanderen / Flemish, Vlaams
France, Frankrijk / French, Frans, Fransen; Germany, Duitsland / German, Duits, Duitser, Duitsers
Ghana / Ghanaian, Ghanees; Greece, Griekenland / Greek, Grieks; Haiti / Haitian
Hungary, Hongarije / Hungarian, Hongaars; Iceland, IJsland / Icelandic, IJslands
India / Indian, Indiaas; Indonesia, Indonesië / Indonesian, Indonesisch; Iran / Iranian, Iraans
Iraq, Irak / Iraqi, Iraaks; Ireland, Ierland / Irish, Iers; Israel / Israeli, Israëlisch
Italy, Italië / Italian, Italiaans; Jamaica / Jamaican; Japan / Japanese, Japans
Jordan, Jordanië / Jordanian, Jordaans; Kazakhstan, Kazachstan / Kazakh; Kenya, Kenia / Kenyan
Korea / Korean, Koreaans; Kuwait, Koeweit / Kuwaiti; Latvia, Letland / Latvian
Lebanon, Libanon / Lebanese, Libanees; Libya, Libië / Libyan, Libisch
Lithuania, Litouwen / Lithuanian
Luxembourg, Luxemburg / Luxemburgs; Malaysia, Maleisië / Malaysian, Maleisisch; Malta / Maltese
Mexico / Mexican, Mexicaans; Morocco, Marokko / Moroccan, Marokkaans
Myanmar, Burma, Birma / Burmese
Nepal / Nepalese; Netherlands, Nederland, Holland / Dutch, Nederlands, Nederlander, Nederlanders
New Zealand, Nieuw-Zeeland / New Zealander, Nieuw-Zeelands; Nigeria / Nigerian, Nigeriaans
North Korea, Noord-Korea / North Korean, Noord-Koreaans; Norway, Noorwegen / Norwegian, Noors
Pakistan / Pakistani, Pakistaans; Palestine, Palestina / Palestinian, Palestijns; Peru / Peruvian
Philippines, Filipijnen / Filipino, Philippine, Filipijns; Poland, Polen / Polish, Pools
Portugal / Portuguese, Portugees; Qatar / Qatari; Romania, Roemenië / Romanian, Roemeens
Russia, Rusland, Russian Federation / Russian, Russisch, Russen; Rwanda / Rwandan, Rwandees
Saudi Arabia, Saoedi-Arabië / Saudi, Saoedisch; Scotland, Schotland / Scottish, Scots, Schots
Senegal / Senegalese; Serbia, Servië / Serbian, Servisch; Singapore / Singaporean, Singaporees
Slovakia, Slowakije / Slovak, Slowaaks; Slovenia, Slovenië / Slovenian, Sloveens
Somalia, Somalië / Somali; South Africa, Zuid-Afrika / South African, Zuid-Afrikaans
South Korea, Zuid-Korea / South Korean, Zuid-Koreaans; Soviet Union, USSR, Sovjet-Unie / Soviet
Spain, Spanje / Spanish, Spaniard, Spaans; Sri Lanka / Sri Lankan; Sudan, Soedan / Sudanese
Suriname / Surinamese, Surinaams; Sweden, Zweden / Swedish, Swede, Zweeds
Switzerland, Zwitserland / Swiss, Zwitsers; Syria, Syrië / Syrian, Syrisch
Taiwan / Taiwanese, Taiwanees; Tanzania / Tanzanian; Thailand / Thai, Thais
Tunisia, Tunesië / Tunisian, Tunesisch; Turkey, Türkiye, Turkije / Turkish, Turks
Uganda, Oeganda / Ugandan; Ukraine, Oekraïne / Ukrainian, Oekraïens
United Arab Emirates, UAE, Verenigde Arabische Emiraten / Emirati
United Kingdom, UK, Britain, Great Britain, Verenigd Koninkrijk, VK, Groot-Brittannië / British,
Briton, Brits, Britten
United States, US, USA, America, United States of America, Verenigde Staten, VS, Amerika,
Verenigde Staten van Amerika / American, Amerikaans, Amerikaan, Amerikanen
Uruguay / Uruguayan; Venezuela / Venezuelan, Venezolaans; Vietnam / Vietnamese, Vietnamees
Wales / Welsh; Yemen, Jemen / Yemeni; Zimbabwe / Zimbabwean
"""


@cache
def _forms() -> dict[str, tuple[str, bool]]:
    forms: dict[str, tuple[str, bool]] = {}
    for entry in _TABLE.strip().replace(",\n", ", ").replace("\n", ";").split(";"):
        names, adjectives = ([*map(name_key, side.split(","))] for side in entry.split("/"))
        for adjective in adjectives:
            # "Europees" inflects as "Europese".
            inflected = f"{adjective[:-2]}se" if adjective.endswith("ees") else f"{adjective}e"
            forms |= dict.fromkeys((adjective, inflected, f"{adjective}s"), (names[0], True))
        forms |= dict.fromkeys(names, (names[0], False))
    return forms


def country_of(key: str) -> str | None:
    """The folded English name of the country that a folded name or adjective stands for."""
    return found[0] if (found := _forms().get(key)) else None


def is_nationality(key: str) -> bool:
    return _forms().get(key, ("", False))[1]
