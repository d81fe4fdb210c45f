"""Clients that fail or ask too much, and the parts of Textual that are not public."""

import asyncio
import gc
import re
import sys
import weakref

import asyncssh
import pytest
from textual.strip import Strip

from drillyard.app.context import ScreenContext
from drillyard.app.pages.ledger import LedgerPage
from drillyard.app.widgets.long_table import LongTable
from drillyard.ssh import limits
from tests.ssh.guests import Guest, until
from tests.ssh.openssh import make_key

REFUSED = (asyncssh.Error, ConnectionError)
COLOUR = re.compile(rb"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])(?:;\d+)*m")


def fail(*_):
    raise RuntimeError("a planted fault")


@pytest.mark.parametrize("where", ["page", "painting", "arrival"])
async def test_a_crashing_screen_ends_alone_and_the_gm_is_told(served, monkeypatch, capfd, where):
    gm = await served.join("gina")
    if where == "arrival":
        monkeypatch.setattr(ScreenContext, "greet", fail)
    player = await served.join("ann")
    if where == "page":
        monkeypatch.setattr(LedgerPage, "draw_body", fail)
    elif where == "painting":
        paint, app = LongTable.render_line, served.app_of("ann")
        monkeypatch.setattr(
            LongTable, "render_line", lambda own, y: fail() if own.app is app else paint(own, y)
        )
    if not player.closed:
        player.send("4")
    assert "connect again" in await player.farewell()
    gm.send("d")
    await gm.sees("Day 1")
    assert served.present == ["gina"] and b"planted" not in player.received
    assert "ann's screen failed" in served.faults.pop()
    assert capfd.readouterr() == ("", "")


async def test_dropped_clients_leave_no_task_and_no_app(served):
    tasks, apps = asyncio.all_tasks(), []
    for keys in ("", ":plan Fred Climbing\r", "n", "\x1b[200~half a paste"):
        guest = await served.join("ann")
        apps.append(weakref.ref(served.app_of("ann")))
        guest.send(keys)
        await asyncio.sleep(0.01)
        guest.connection.abort()
        await until(lambda: not served.server.logins.open)
    connection = await served.connect("ann")
    await connection.create_session(Guest, term_type="xterm", encoding=None)
    connection.abort()  # Before its first frame.
    await until(lambda: asyncio.all_tasks() == tasks, lambda: asyncio.all_tasks() - tasks)
    assert not served.present

    def apps_kept():
        gc.collect()
        return sum(bool(app()) for app in apps)

    await until(lambda: not apps_kept(), apps_kept)


async def test_an_ended_app_leaves_none_of_its_painted_lines(served):
    tasks = asyncio.all_tasks()

    async def visit():
        (await served.join("ann")).connection.abort()
        await until(lambda: asyncio.all_tasks() <= tasks)  # The app ends some time after its connection.

    def lines_kept():
        gc.collect()
        return sum(isinstance(each, Strip) for each in gc.get_objects())

    await visit()
    allowed = lines_kept() + 24  # One screen more.
    for _ in range(4):
        await visit()
    await until(lambda: lines_kept() < allowed, lines_kept)


async def test_a_client_that_stops_reading_is_dropped(served, monkeypatch):
    gm, frozen = await served.join("gina"), await served.join("wat", window=1_024)
    frozen.channel.pause_reading()
    monkeypatch.setattr(limits, "UNREAD_OUTPUT", 2_048)
    for day in range(1, 40):
        gm.send("d")
        await gm.sees(f"Day {day} ")
        if served.present == ["gina"]:
            break
    assert served.present == ["gina"]


async def test_connections_are_limited_for_each_guest_and_in_all(served, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CONNECTIONS", limits.MOST_CONNECTIONS_PER_GUEST + 1)
    for _ in range(limits.MOST_CONNECTIONS_PER_GUEST):
        first = await served.connect("ann")
    with pytest.raises(REFUSED):
        await served.join("ann")
    await served.join("wat")
    with pytest.raises(REFUSED):
        await served.join("gina")
    first.close()
    await until(lambda: len(served.server.logins.open) == limits.MOST_CONNECTIONS_PER_GUEST)
    await (await served.join("gina")).sees("Welcome")


async def test_a_connection_has_one_screen(served):
    guest = await served.join("ann")
    with pytest.raises(asyncssh.ChannelOpenError):
        await guest.connection.create_session(Guest, term_type="xterm")


async def test_connections_that_never_log_in_are_few_and_short(served, monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 0.5)
    await served.serve("stop")
    await served.serve()
    port, most = served.server.port, limits.MOST_LOGGING_IN_PER_ADDRESS
    ends = await asyncio.gather(*(asyncio.open_connection("127.0.0.1", port) for _ in range(most + 3)))
    async with asyncio.timeout(20):
        heard = [await reader.read() for reader, _ in ends]
    assert sum(each.startswith(b"SSH-2.0") for each in heard) == most
    for _, writer in ends:
        writer.close()


async def test_failed_logins_bar_an_address_for_a_while(served, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: clock[0])
    for _ in range(limits.FAILED_LOGINS_A_MINUTE):
        with pytest.raises(asyncssh.PermissionDenied):
            await served.connect("ann", client_keys=None, password="wrong")
    with pytest.raises(REFUSED):
        await served.connect("ann")
    clock[0] += 60 / limits.FAILED_LOGINS_A_MINUTE + 0.1
    await (await served.join("ann")).sees("Welcome")


async def test_one_connection_may_try_only_so_many_keys(served, key, tmp_path):
    wrong = [make_key(tmp_path / f"wrong{number}") for number in range(limits.LOGIN_TRIES)]
    await served.connect("ann", client_keys=[*wrong[1:], key])
    with pytest.raises(REFUSED):
        await served.connect("ann", client_keys=[*wrong, key])


async def test_commands_past_the_rate_wait_their_turn(served, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: clock[0])
    monkeypatch.setattr(limits, "COMMANDS_A_SECOND", 3)
    gm = await served.join("gina")
    gm.send("d" * 9)
    await until(lambda: served.table.state.day == 6)  # Two seconds' worth may be saved up.
    await asyncio.sleep(0.5)
    assert served.table.state.day == 6
    clock[0] += 1
    await gm.sees("Day 9")


async def test_too_much_input_ends_only_that_connection(served):
    watcher = await served.join("wat")
    paste = "\x1b[200~" + "x" * limits.LONGEST_PASTE
    for text, why in (
        (f"{paste}x\x1b[201~", "A paste is at most 16,384 bytes."),
        (paste + "x" * 100, "A paste is at most 16,384 bytes."),
        (f"{paste}\x1b[201~" * 3, "bytes of input a second"),
        ("\x1b[99999999u", "not a key"),
    ):
        guest = await served.join("ann")
        guest.send(text)
        assert why in await guest.farewell()
    watcher.send(f"{paste}\x1b[201~?")
    await watcher.sees("Help:")


async def test_the_window_is_followed_up_to_its_limit(served):
    guest = await served.join("ann", term_size=(60_000, 60_000))
    app = served.app_of("ann")
    assert app.screen.size == limits.LARGEST_WINDOW
    for asked, granted in (((100, 30), (100, 30)), ((0, 0), (80, 24)), ((9_999, 1), (400, 1))):
        guest.channel.change_terminal_size(*asked)
        await until(lambda granted=granted: app.screen.size == granted)
    for _ in range(2 * limits.INPUT_BURST // limits.RESIZE_BYTES):
        guest.channel.change_terminal_size(80, 24)
    assert "too often" in await guest.farewell()


async def test_textuals_parser_gives_split_letters_pastes_arrows_and_a_lone_escape(served):
    guest = await served.join("ann")
    for part in (b":Zo\xc3", b"\xab\x1b[200~ q\x1b[201~", b"\x1b[D!"):
        guest.channel.write(part)
        await asyncio.sleep(0.01)
    await guest.sees("Zoë !q")
    guest.send("\x1b")
    await until(lambda: "Zoë" not in guest.prose)


async def test_no_guests_app_takes_over_the_servers_output(served):
    streams = sys.stdout, sys.stderr
    guests = [await served.join("ann"), await served.join("wat")]
    for guest in guests:  # Not in the reverse order, which nested redirections would survive.
        assert (sys.stdout, sys.stderr) == streams
        guest.send("q")
        await guest.farewell()
    assert (sys.stdout, sys.stderr) == streams


async def test_each_client_decides_on_colour_and_the_server_does_not(served, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    coloured, plain = await served.join("ann"), await served.join("wat", env={"NO_COLOR": "1"})
    for guest in (coloured, plain):
        guest.send("d")
        await guest.sees("use advance")
    assert COLOUR.search(coloured.received) and not COLOUR.search(plain.received)
