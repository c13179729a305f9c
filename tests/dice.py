"""Dice that fall as a test says."""

from collections import deque


class Script:
    """Shows the given faces in order. A Double Trouble die shows 0 when its face is 6."""

    def __init__(self, *faces):
        self.faces = deque(faces)
        # The size of each die rolled so far.
        self.rolled = []

    def add(self, *faces):
        self.faces.extend(faces)

    def roll(self, sides):
        assert self.faces, f"a d{sides} was rolled that the script doesn't expect"
        face = self.faces.popleft()
        assert 1 <= face <= sides, f"the script's next face, {face}, is not on a d{sides}"
        self.rolled.append(sides)
        return face

    def assert_spent(self):
        assert not self.faces, f"these faces were never rolled: {list(self.faces)}"
