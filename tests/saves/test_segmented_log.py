"""A segmented log behaves as a plain list does, wherever its records lie."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drillyard.campaign.history import segmented_log
from drillyard.campaign.history.segmented_log import MissingHistory, Part, SegmentedLog


class StoreInMemory(dict):
    """Sealed segments, by name."""

    def seal(self, kind, records):
        self[name := str(len(self))] = list(records)
        return name

    def fetch(self, kind, name):
        if name not in self:
            raise MissingHistory(name)
        return self[name]


def read(log, indexes, backward=False):
    slices = list(log.slices(indexes, backward=backward))
    return [record for segment in slices[:: -1 if backward else 1] for record in segment.records]


EDITS = st.lists(st.tuples(st.sampled_from(["add", "add", "cut"]), st.integers(0, 40)), max_size=14)


def edited(edits, segment_records, parts_per_index):
    """Each version of a log, beside the list that the same edits make."""
    log = SegmentedLog(tuple, StoreInMemory())
    plain = []
    versions = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segmented_log, "SEGMENT_RECORDS", segment_records)
        patch.setattr(segmented_log, "PARTS_PER_INDEX", parts_per_index)
        for turn, (edit, size) in enumerate([("add", 9), *edits]):
            if edit == "add":
                records = [(turn, each) for each in range(size)]
                log = log.extended(records)
                plain = plain + records
            else:
                plain = plain[: max(0, len(plain) - size)]
                log = log.cut(len(plain))
            versions.append((log, plain))
    return versions


@given(EDITS, st.integers(1, 5), st.integers(2, 4), st.integers(0, 99), st.integers(0, 99))
def test_every_version_reads_as_its_list(edits, segment_records, parts_per_index, start, length):
    for log, plain in edited(edits, segment_records, parts_per_index):
        indexes = range(len(plain))[start : start + length]
        assert len(log) == len(plain) and [log[index] for index in range(len(log))] == plain
        assert read(log, indexes) == read(log, indexes, backward=True) == plain[start : start + length]
        assert list(log.read(indexes)) == plain[start : start + length]
        assert list(log.read(indexes, backward=True)) == plain[start : start + length][::-1]


@given(EDITS, st.integers(1, 5), st.integers(2, 4), st.integers(0, 999))
def test_a_lost_file_costs_one_segment_and_moves_nothing(edits, segment_records, parts_per_index, lost):
    log, plain = edited(edits, segment_records, parts_per_index)[-1]
    del log.store[str(lost % len(log.store))]
    slices = list(log.slices(range(len(log))))
    assert [index for segment in slices for index in segment.indexes] == list(range(len(plain)))
    assert sum(bool(segment.damage) for segment in slices) <= 1
    for segment in slices:
        assert segment.damage or list(segment.records) == [plain[index] for index in segment.indexes]


def test_indexes_keep_the_parts_few():
    log, _ = edited([("add", 3**7 - 9)], 1, 3)[-1]
    assert [(part.count, part.depth) for part in log.parts] == [(3**7, 7)]


@pytest.mark.parametrize("depth", [0, 1])
def test_a_part_that_claims_too_many_records_is_damage(depth):
    store = StoreInMemory({"0": ["a", "b"], "1": [Part("0", 2)]})
    (segment,) = SegmentedLog(str, store, (Part(str(depth), 5, depth),)).slices(range(5))
    assert "holds 2 records, not 5" in str(segment.damage)
