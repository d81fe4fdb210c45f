"""Buying and defining by key."""

from tests.support.screen import opened


async def test_an_attribute_is_bought_by_key_after_its_price_is_shown(table):
    table.do("add Reg system=gurps4 points=45")
    async with opened(table) as screen:
        await screen.type("bDX\t")
        assert "Buys DX at 11 for 20 points" in screen.prose
        await screen.type("12\n")
    assert (table.character("Reg")["attributes"]["DX"], table.character("Reg")["points"]) == (12, 5)


async def test_a_language_is_made_up_in_the_form_that_trains_it(table):
    table.do("add Reg system=gurps4")
    async with opened(table) as screen:
        await screen.type("nNorse\n")
        await screen.fill(kind="language\n")
    assert table.training("Reg", "Norse")["goal"] == "broken"
