"""Split an article, then cut it again without running the model."""

from pathlib import Path

import segue

result = segue.load().split(segue.read(Path(__file__).with_name("lighthouse.txt")))
for segment in result:
    print(f"{segment.start:5} to {segment.end:5}  {segment.confidence:.2f}  {segment.title}")
print("In three parts, the boundaries are at sentences", result.recut(count=3).boundaries)
