"""Words whose role in a name a small knowledge base cannot teach, in English, Russian and Chinese."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LINKING_WORDS = _set("the of for and at in on в во и с о об к по за для при на им имени")
# A name is the same with or without these.
PARTICLES = _set("van von de da di del der la le al bin ван фон де да ди аль")
LEGAL_FORMS = _set(
    "inc ltd llc plc corp corporation co company group gmbh ag ооо оао зао пао ао компания корпорация"
)
TOWNS = _set("city town republic город г республика")
TITLES = _set(
    "mr mrs ms miss dr prof professor sir lord president senator chancellor king queen pope "
    "господин госпожа мистер миссис доктор профессор президент сенатор канцлер король королева"
)
LANDFORMS = _set("lake river mount mt island озеро река гора остров")
# York is not New York.
DIRECTIONS = _set(
    "new north south east west northern southern eastern western новый нью северный южный восточный западный"
)
# One of these alone names nothing.
INSTITUTIONS = _set(
    "university college institute school bank airport station museum hospital church party street "
    "университет институт школа банк аэропорт вокзал музей больница партия улица "
    "大学 学院 中学 银行 机场 车站 博物馆 医院 公司"
)
CHINESE_OPTIONAL = re.compile(r"(?<=..)(?:[市省县湖河山岛]|(?:股份)?(?:有限)?公司|集团|先生|女士|总统|教授)$")
