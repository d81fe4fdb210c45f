"""Run by the Python of the release that saves format 1, whose names it uses. One JSON request a line."""

import sys
from pathlib import Path

import msgspec
from drillyard.campaign.roles import Actor
from drillyard.campaign.state import State
from drillyard.play.game import Game as OpenCampaign
from drillyard.rules.errors import Refusal

from drillyard.campaign import tape as segmented_log


def serve():
    # So that a small campaign has segments and indexes.
    segmented_log.SEGMENT_RECORDS = 60
    segmented_log.INDEX_PARTS = 3
    campaign = None
    for request in map(msgspec.json.decode, sys.stdin.buffer):
        try:
            if "new" in request:
                campaign = OpenCampaign.create(Path(request["new"]), State("gurps3"), request["seed"])
                answer = {"data": []}
            else:
                reply = campaign.execute(request["line"], Actor(*request["actor"]))
                answer = {"data": list(reply.data or ())}
        except Refusal as refusal:
            answer = {"refused": str(refusal)}
        sys.stdout.buffer.write(msgspec.json.encode(answer) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
