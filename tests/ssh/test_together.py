from tests.ssh.guests import until


async def leave(served, guest):
    before = len(served.present)
    guest.send("q")
    assert await guest.farewell() == ""
    assert len(served.present) == before - 1


async def test_the_header_follows_who_is_connected(served):
    player, watcher = await served.join("ann"), await served.join("wat")
    await player.sees("● ann ● wat (watching)")
    await leave(served, watcher)
    await until(lambda: "watching" not in player.prose)


async def test_one_key_declines_a_proposal_and_its_player_is_told(served):
    player, gm = await served.join("ann"), await served.join("gina")
    player.send(":pay Fred Joe 5\r")
    await gm.sees("ann proposes: pay Fred Joe 5")
    gm.send("Y")
    await player.sees("The GM declined Fred's request to pay $5 to Joe")
    assert served.table.character("Fred")["money"] == 500


async def test_a_free_roll_reaches_everyone_and_undo_names_the_step_before_it(served):
    player, watcher, gm = [await served.join(name) for name in ("ann", "wat", "gina")]
    player.send(":pay Fred Joe 5\r")
    await gm.sees("ann proposes")
    gm.send("y")
    await player.sees("The GM approved")
    player.send(":roll 3d6 why=Luck\r")
    for guest in (player, watcher, gm):
        await guest.sees("Luck: 3d6 rolled")
    gm.send("u")
    await gm.sees("Took back: pay Fred Joe 5 (by ann, approved by gina)")


async def test_a_form_opened_before_a_change_does_not_overwrite_it(served):
    gm = await served.join("gina")
    gm.send("e")
    await gm.sees("Edit character")
    served.table.do("set Fred money=70 wage=3")
    await gm.sees("70")
    await focus(gm, "money")
    gm.send("600\r")
    await gm.sees("Someone changed money from 500 to 70")
    assert served.table.character("Fred")["money"] == 70
    gm.send("\r")
    await gm.sees("(by gina)")
    assert [served.table.character("Fred")[name] for name in ("money", "wage")] == [600, 3]


async def focus(guest, field):
    for _ in range(30):
        if f"▶ {field.capitalize()}" in (before := guest.prose):
            return
        guest.send("\t")
        await until(lambda before=before: guest.prose != before)


async def test_a_returning_player_gets_a_digest_even_from_a_new_server(served):
    served.table.do("note Old news\ntrain Fred Climbing teacher=tutor")
    await leave(served, await served.join("ann"))
    await served.serve("stop")
    served.table.do("advance 10\nnote Land ho")  # 10 study points buy half a point: DX-2.
    await served.serve()
    player = await served.join("ann")
    for wanted in ("Since you were last here, 10 days ago", "Fred, Climbing: 5 → 8.", "Land ho"):
        await player.sees(wanted)
    assert "Old news" not in player.prose


async def test_the_digest_has_what_replaced_an_undone_step(served):
    served.table.do("note Calm seas")
    await leave(served, await served.join("ann"))
    served.table.do("undo\nnote A storm")
    player = await served.join("ann")
    await player.sees("A storm")
    assert "Steps were undone" in player.prose


async def test_a_change_by_another_process_reaches_a_guest(served):
    watcher = await served.join("wat")
    served.table.reopened().do("note From the shell")
    await watcher.sees("From the shell")
