"""Text that a person wrote, which is erased with them.

A field says so in its annotation, as in `text: OwnWords`. Its author is whoever the same struct
names: in `who`, or else in `owner` or `user`.
"""

from typing import Annotated

OwnWords = Annotated[str, "own words"]
