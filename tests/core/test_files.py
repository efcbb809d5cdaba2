import pytest

from nextpick import InputError
from nextpick.core.files import check_target, replacing, write_text


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "result"
    path.write_text("old")

    def write_half():
        with replacing(path) as draft:
            draft.write_text("ne")
            raise RuntimeError

    with pytest.raises(RuntimeError):
        write_half()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("result", "old")]


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "result").touch(mode=0o600)
    write_text(tmp_path / "result", "new")
    assert (tmp_path / "result").stat().st_mode & 0o777 == 0o600


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"


def test_a_link_to_the_input_is_no_target(tmp_path):
    (tmp_path / "input").touch()
    (tmp_path / "link").symlink_to(tmp_path / "input")
    with pytest.raises(InputError, match="also uses"):
        check_target(tmp_path / "link", tmp_path / "input")
