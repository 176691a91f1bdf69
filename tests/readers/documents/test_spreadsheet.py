import pytest

import segue

TABLE = "| item | price |\n| --- | --- |\n| tea, green | 3 |\n| cake | 4 |\n"


def read(content, name="menu.csv"):
    return segue.read(content.encode(), name=name)


@pytest.mark.parametrize(
    "content",
    [
        'item,price\n"tea, green",3\ncake,4\n',
        "\ufeffitem;price\r\ntea, green;3\r\n;\r\ncake;4\r\n",
        "sep=;\nitem;price;\ntea, green;3;\ncake;4;\n",
        'item\tprice\r"tea,\ngreen"\t3\rcake\t4',
    ],
    ids=["commas", "semicolons", "named delimiter", "tabs"],
)
def test_delimited_values_are_a_table(content):
    document = read(content)
    assert (document.text, [block.kind for block in document.blocks]) == (TABLE, ["table"])


def test_a_title_is_not_the_header():
    assert read('Menu,\n\nitem,price\n"tea, green",3\ncake,4\n').text == "Menu\n\n" + TABLE


def test_a_quotation_mark_that_is_never_closed_swallows_no_rows():
    assert read('size\tuse\n"3 inch\tnails\n4 inch\tscrews\n', "a.tsv").sentences[-1] == "| 4 inch | screws |\n"


def test_a_single_column_keeps_its_commas():
    assert read("Remarks\nSlow, but kind\nGood\nFine\n").text == "Remarks\n\nSlow, but kind\n\nGood\n\nFine\n"
