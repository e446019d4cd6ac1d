"""Listing, opening and saving."""

import codecs

import pytest

from rulesdsl.errors import RulesError
from rulesdsl.service.calls import answer
from rulesdsl.service.workspace import Saved, Stored, WorkspaceFile
from rulesdsl.studio.disk import workspace_at

TEXT = 'rule épreuve "Œuvre"\n  result d6\n'
NOTE = f"# Règles\n\n```rules\n{TEXT}```\n"


def edit(folder, data, old="d6", new="d8", name="a.rules"):
    (folder / name).write_bytes(data)
    workspace = workspace_at(str(folder))
    text, version, _ = workspace.read(name)
    return workspace.save(name, text.replace(old, new), version), (folder / name).read_bytes()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "cp1252"),
    ],
)
def test_a_save_keeps_the_encoding_and_the_line_ends(tmp_path, mark, encoding, end):
    written = TEXT.replace("\n", end)
    saved, data = edit(tmp_path, mark + written.encode(encoding))
    assert data == mark + written.replace("d6", "d8").encode(encoding)
    assert saved.notice == ""


def test_a_text_that_outgrows_its_encoding_is_saved_whole_and_says_so(tmp_path):
    saved, data = edit(tmp_path, TEXT.encode("cp1252"), "Œuvre", "💥")
    assert data.decode() == TEXT.replace("Œuvre", "💥")
    assert "UTF-8" in saved.notice


def test_saving_an_unchanged_text_changes_no_byte(tmp_path):
    mixed = b"rule a\r\n  result d4\n"
    assert edit(tmp_path, mixed)[1] == mixed


def test_a_change_on_disk_is_shown_and_not_overwritten(tmp_path):
    file, workspace = tmp_path / "a.rules", workspace_at(str(tmp_path))
    version = workspace.save("a.rules", "first", None).version
    file.write_text("other")
    conflict = workspace.save("a.rules", "mine", version)
    assert conflict.text == file.read_text() == "other"
    assert isinstance(workspace.save("a.rules", "mine", None), Stored)
    assert isinstance(workspace.save("a.rules", "mine", conflict.version), Saved)
    assert file.read_text() == "mine"


def test_a_deleted_file_is_not_brought_back_unasked(tmp_path):
    workspace = workspace_at(str(tmp_path))
    version = workspace.save("a.rules", TEXT, None).version
    (tmp_path / "a.rules").unlink()
    assert workspace.save("a.rules", TEXT, version) == Stored(None, None)
    assert not list(tmp_path.iterdir())


def test_a_link_inside_the_folder_stays_a_link(tmp_path):
    (tmp_path / "a.rules").symlink_to("real.rules")
    edit(tmp_path, TEXT.encode())
    assert (tmp_path / "a.rules").is_symlink()
    assert b"d8" in (tmp_path / "real.rules").read_bytes()


def test_a_text_past_the_limit_is_not_written(tmp_path):
    with pytest.raises(RulesError, match="1 MiB"):
        workspace_at(str(tmp_path)).save("a.rules", "#" * (2**20 + 1), None)
    assert not list(tmp_path.iterdir())


def test_the_list_has_rule_files_and_notes_with_rules(tmp_path):
    texts = {"z.rules": TEXT, "sub/règles.md": NOTE, "diary.md": "no rules", ".trash/a.rules": TEXT, "b.txt": TEXT}
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert workspace_at(str(tmp_path)).files() == (["z.rules", "sub/règles.md"], True)


def test_one_file_gives_no_hold_on_its_neighbours(tmp_path):
    for name in ("a.rules", "b.rules"):
        (tmp_path / name).write_text(TEXT, encoding="utf-8")
    workspace = workspace_at(str(tmp_path / "a.rules"))
    assert workspace.first == WorkspaceFile("a.rules")
    with pytest.raises(RulesError, match="outside"):
        workspace.read("b.rules")
    with pytest.raises(RulesError, match="outside"):
        workspace.save("b.rules", "changed", None)
    workspace.save("fork.rules", 'extends "a.rules"', None)
    assert workspace.files() == (["a.rules", "fork.rules"], True)


def test_a_bundled_name_or_nothing_works_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert workspace_at("Impact").first == WorkspaceFile("impact", bundled=True)
    assert workspace_at("impact").root == workspace_at(None).root == tmp_path.resolve()


def test_a_loop_of_links_hides_no_link_that_leads_outside(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    (tmp_path / "private.rules").write_text("rule private\n  result 1\n")
    (inner / "loop").symlink_to("loop")
    (inner / "door").symlink_to(tmp_path)
    workspace, name = workspace_at(str(inner)), "loop/../door/private.rules"
    assert "outside" in answer(workspace, "open", {"path": name}).data["message"]
    assert not answer(workspace, "outline", {"path": "a.rules", "text": f'extends "{name}"\n'}).data["ancestors"]
