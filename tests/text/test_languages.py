import pickle

import pytest

import segue
from segue.text.languages import guess

COOKING = {
    "de": "Für das Brot mischt man Mehl mit Wasser und Hefe. Der Teig muss eine Stunde ruhen. Dann wird das Brot "
    "im Ofen gebacken. Ein heißer Ofen gibt dem Brot eine gute Kruste. Frisches Brot schmeckt mit Butter am besten. ",
    "ru": "Для хлеба смешивают муку с водой и дрожжами. Тесто должно подняться за час. Потом хлеб пекут в духовке. "
    "Горячая духовка даёт хлебу хорошую корку. Свежий хлеб вкуснее всего с маслом. ",
    "ja": "パンを作るには小麦粉と水と酵母を混ぜます。生地は一時間休ませます。それからパンをオーブンで焼きます。"
    "熱いオーブンでパンの皮が香ばしくなります。焼きたてのパンはバターとよく合います。",
}
PLANETS = {
    "de": "Der Jupiter ist der größte Planet im Sonnensystem. Der Planet hat viele Monde. Galilei sah vier Monde "
    "mit dem Teleskop. Eine Raumsonde umkreist den Jupiter seit Jahren. Die Sonde misst das Magnetfeld des Planeten.",
    "ru": "Юпитер является крупнейшей планетой Солнечной системы. У планеты много спутников. Галилей увидел четыре "
    "спутника в телескоп. Космический зонд давно находится на орбите Юпитера. Зонд измеряет магнитное поле планеты.",
    "ja": "木星は太陽系で最も大きい惑星です。この惑星には多くの衛星があります。ガリレオは望遠鏡で四つの衛星を見ました。"
    "探査機が木星の軌道を回っています。探査機は惑星の磁場を測っています。",
}


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        *COOKING.items(),
        ("en", ""),
        ("en", "Apples, pears, plums"),
        ("en", "The café on the Rue de la Paix is called 東京, and it is run by José de la Cruz of Los Angeles."),
        ("en", "la la la la la la la la"),
        ("fr", "Le chat dort sur le lit et les enfants sont dans la cour avec un ballon."),
        ("es", "El gato duerme en la cama y los niños juegan con una pelota por el patio."),
        ("pt", "O gato dorme na cama e os meninos não brincam com uma bola no pátio da casa."),
        ("uk", "Це кіт, що спить на ліжку, але він був у дворі та грав із м'ячем, щоб і ви раділи."),
        ("zh", "我们用 Python 和 NumPy 来处理这些数据。"),
        ("ko", "고양이가 침대에서 자고 있습니다."),
        ("ar", "القطة تنام على السرير في البيت."),
        ("hi", "बिल्ली बिस्तर पर सो रही है।"),
        ("und", "Þetta árið fóru þau öll á sjó því að veðrið þótti óvenju gott á þeim slóðum."),
    ],
)
def test_the_guess(lang, text):
    assert guess(text) == lang


@pytest.mark.parametrize("lang", COOKING)
def test_another_language_needs_no_flag(segmenter, lang):
    result = segmenter.split(COOKING[lang] + PLANETS[lang], count=2)
    assert (result.document.lang, result.model.name, result.boundaries) == (lang, "fast-multilingual-3", [5])
    assert all(segment.title.lower() in segment.text.lower() for segment in result)


def test_mixed_languages_come_back_in_order(segmenter, article):
    texts = [article, COOKING["de"] + PLANETS["de"], "", article[:900], PLANETS["ru"]]
    assert list(pickle.loads(pickle.dumps(segmenter)).pipe(texts)) == [segmenter.split(text) for text in texts]


def test_sentences_follow_the_language_and_lang_overrides_it(segmenter, cli, tmp_path):
    text = "Er kam am 18. Mai mit dem Zug und ist nicht geblieben. Das war gut für die Stadt."
    assert [len(segmenter.split(text, lang=lang).document) for lang in (None, "DE-at", "en")] == [2, 2, 3]
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert '"lang":"en"' in cli("split", tmp_path / "a.txt", "--lang", "en", "-f", "json")[1]
    code, _, err = cli("split", tmp_path / "a.txt", "--lang", "German")
    assert (code, "--lang 'German' is not a language code" in err) == (2, True)


def test_thai_is_split_at_spaces():
    sentence = "วันนี้อากาศดีมากเราจึงออกไปเดินเล่นที่สวนสาธารณะใกล้บ้านกับครอบครัว "
    assert segue.parse(sentence * 5).sentences == [sentence] * 5


def test_a_script_that_the_model_cannot_read(segmenter):
    with pytest.warns(segue.SegueWarning, match="cannot read the script of 'ᎣᏏᏲ"):
        assert segmenter.split("ᎣᏏᏲ ᏙᎯᏧ ᎠᏴ ᏣᎳᎩ.\n\n" * 6).text


def test_english_never_loads_the_other_table(python, root):
    code = """
        import segue
        from segue.models.neural import MULTILINGUAL
        from segue.models.neural import bundled
        segue.load().split(segue.read("examples/lighthouse.txt")).format("html")
        print("table" in vars(bundled()), "table" in vars(bundled(MULTILINGUAL)))
    """
    assert python(code, cwd=root) == "True False\n"
