import hashlib
import re
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.seal import KEY_FILE, Seal, find_key, make_key
from bot.settings import CannotStart, Settings

KEY = "a key that only the tests use"
D20 = range(1, 21)


def settings(folder, key=None):
    return Settings.model_validate({"deathcup_data_dir": folder, "deathcup_seal_key": key})


@pytest.mark.parametrize("die", D20)
def test_a_die_opens_to_its_fingerprint(die):
    sealed, fingerprint = Seal(KEY).seal(die)
    opened, proof = Seal(KEY).open(sealed)
    assert opened == die
    assert re.fullmatch(rf"{die}:[0-9a-f]{{32}}", proof)
    assert hashlib.sha256(proof.encode()).hexdigest() == fingerprint


def test_neither_length_nor_repetition_gives_a_die_away():
    seals, fingerprints = zip(*(Seal(KEY).seal(die) for die in [*D20, *D20]), strict=True)
    assert len(set(seals)) == len(set(fingerprints)) == 40
    assert len(set(map(len, seals))) == 1


def test_another_key_opens_nothing():
    other = Seal(KEY + "!")
    assert other.open(Seal(KEY).seal(20)[0]) is None
    assert other.mark != Seal(KEY).mark


def test_a_seal_that_was_altered_does_not_open():
    raw = b64decode(Seal(KEY).seal(1)[0])
    for at in range(len(raw)):
        altered = raw[:at] + bytes([raw[at] ^ 1]) + raw[at + 1 :]
        assert Seal(KEY).open(b64encode(altered).decode()) is None


def test_the_key_file_is_private_and_found_again(tmp_path):
    assert find_key(settings(tmp_path)) is None
    assert make_key(tmp_path) == find_key(settings(tmp_path))
    assert (tmp_path / KEY_FILE).stat().st_mode & 0o777 == 0o600


def test_makers_who_race_agree_on_one_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(make_key, [tmp_path] * 8))) == 1
    assert [file.name for file in tmp_path.iterdir()] == [KEY_FILE]


def test_the_setting_comes_before_the_file(tmp_path):
    make_key(tmp_path)
    assert find_key(settings(tmp_path, f" {KEY}\n")) == KEY


def test_a_short_key_is_refused_without_being_shown(tmp_path):
    with pytest.raises(CannotStart, match="DEATHCUP_SEAL_KEY is too short") as refusal:
        find_key(settings(tmp_path, "hunter2"))
    assert "hunter2" not in str(refusal.value)
