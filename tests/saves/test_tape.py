"""A tape behaves as a plain list does, wherever its records lie."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drillyard.campaign import tape as tapes
from drillyard.campaign.history.segmented_log import MissingHistory, Part, SegmentedLog


class SegmentStore(dict):
    def seal(self, kind, records):
        self[name := str(len(self))] = list(records)
        return name

    def fetch(self, kind, name):
        if name not in self:
            raise MissingHistory(name)
        return self[name]


def read(tape, places, backward=False):
    slices = list(tape.slices(places, backward=backward))
    return [record for stretch in slices[:: -1 if backward else 1] for record in stretch.records]


EDITS = st.lists(st.tuples(st.sampled_from(["add", "add", "cut"]), st.integers(0, 40)), max_size=14)


def edited(edits, segment, index):
    """Each version of a tape, beside the list that the same edits make."""
    tape, plain, versions = SegmentedLog(tuple, SegmentStore()), [], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tapes, "SEGMENT_RECORDS", segment)
        patch.setattr(tapes, "INDEX_PARTS", index)
        for turn, (edit, size) in enumerate([("add", 9), *edits]):
            if edit == "add":
                records = [(turn, each) for each in range(size)]
                tape, plain = tape.extended(records), plain + records
            else:
                plain = plain[: max(0, len(plain) - size)]
                tape = tape.cut(len(plain))
            versions.append((tape, plain))
    return versions


@given(EDITS, st.integers(1, 5), st.integers(2, 4), st.integers(0, 99), st.integers(0, 99))
def test_every_version_reads_as_its_list(edits, segment, index, start, length):
    for tape, plain in edited(edits, segment, index):
        places = range(len(plain))[start : start + length]
        assert len(tape) == len(plain) and [tape[place] for place in range(len(tape))] == plain
        assert read(tape, places) == read(tape, places, backward=True) == plain[start : start + length]


@given(EDITS, st.integers(1, 5), st.integers(2, 4), st.integers(0, 999))
def test_a_lost_file_costs_one_stretch_and_moves_nothing(edits, segment, index, lost):
    tape, plain = edited(edits, segment, index)[-1]
    del tape.shelf[str(lost % len(tape.shelf))]
    slices = list(tape.slices(range(len(tape))))
    assert [place for stretch in slices for place in stretch.places] == list(range(len(plain)))
    assert sum(bool(stretch.damage) for stretch in slices) <= 1
    for stretch in slices:
        assert stretch.damage or list(stretch.records) == [plain[place] for place in stretch.places]


def test_indexes_keep_the_parts_few():
    tape, _ = edited([("add", 3**7 - 9)], 1, 3)[-1]
    assert [(part.count, part.depth) for part in tape.parts] == [(3**7, 7)]


@pytest.mark.parametrize("depth", [0, 1])
def test_a_part_that_claims_too_many_records_is_damage(depth):
    shelf = SegmentStore({"0": ["a", "b"], "1": [Part("0", 2)]})
    (stretch,) = SegmentedLog(str, shelf, (Part(str(depth), 5, depth),)).slices(range(5))
    assert "holds 2 records, not 5" in str(stretch.damage)
