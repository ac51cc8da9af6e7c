"""500 random kills across five jobs that run at once. Target: nothing lost, nothing said twice."""

import sys
import tempfile
from pathlib import Path

from tests.support.chaos import Storm


def main():
    with tempfile.TemporaryDirectory() as folder:
        storm = Storm(Path(folder), seed=2)
        lost, twice = storm.rage(kills=500)
    print(
        f"{storm.kills} kills, {len(storm.asked)} requests: {len(lost)} lost, {len(twice)} said twice"
    )
    print(
        f"{len(storm.unlucky)} unheard but listed: a message and its follow-up were both killed in mid-send"
    )
    return int(bool(lost or twice))


if __name__ == "__main__":
    sys.exit(main())
