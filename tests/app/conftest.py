import pytest


@pytest.fixture
def ship(table):
    """Fred of the worked example, at the start of the voyage."""
    table.do("""
        add Fred ST=12 DX=11 points=1 money=100
        add Mate DX=12 IQ=11
        skill Mate Seamanship level=14
        skill Mate Climbing level=13
        skill Mate Teaching level=12
        train Fred Seamanship method=quick teacher=Mate
        train Fred Climbing method=quick teacher=Mate
    """)
    return table


@pytest.fixture
def without_scrollbars(monkeypatch):
    """For tests that compare whole frames. Textual paints a scrollbar in its own time."""
    monkeypatch.setattr("drillyard.app.widgets.long_table.LongTable._place_scrollbar", lambda table: None)
