"""Locks, kills, full disks, prompts and undo, with real processes where the fault needs one."""

import errno
import multiprocessing
import os
import signal
import stat
from itertools import count
from pathlib import Path

import pytest

from rulesdsl import Party, RulesError
from rulesdsl.party import file
from rulesdsl.saving import write_atomically
from tests.party.tabletop import done, run, start, stored

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, modes and terminals")

TIP = "roll tally.rules tip who=Bob --party crew.toml"


def coins(path="crew.toml"):
    return stored(path)["Bob"]["coins"]


def drafts():
    return [each for each in Path().rglob("*") if each.suffix in (".tmp", ".pending")]


@posix
def test_twenty_rolls_at_once_all_count_even_through_a_symlink(crew):
    Path("link.toml").symlink_to(crew)
    done(f"{TIP} --dry-run")  # so that each child starts with its modules loaded
    forking = multiprocessing.get_context("fork")
    together, told = forking.Barrier(20), forking.SimpleQueue()

    def play(path):
        together.wait()
        told.put(run(f"roll tally.rules tip who=Bob --party {path} --format json").data["effects"][0]["before"])

    processes = [forking.Process(target=play, args=[path]) for path in ["crew.toml", "link.toml"] * 10]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
        assert process.exitcode == 0
    seen = sorted(told.get() for _ in processes)
    assert seen == list(range(5, 25)) and coins() == 25
    assert Path("link.toml").is_symlink()


def killed_at(call, command):
    """Runs the command in a child that is killed at its nth operation on a file. False if it had fewer."""
    if not (child := os.fork()):
        calls = count(1)

        def deadly(work):
            def operation(*args, **options):
                if next(calls) == call:
                    os.kill(os.getpid(), signal.SIGKILL)
                return work(*args, **options)

            return operation

        try:
            for name in ("fdopen", "fsync", "replace", "rename", "unlink", "mkdir"):
                setattr(os, name, deadly(getattr(os, name)))
            run(command)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@posix
@pytest.mark.parametrize(("command", "after"), [(TIP, 7), ("party crew.toml undo", 5)])
def test_a_kill_at_any_point_leaves_a_whole_file_and_a_history_that_fits_it(command, after, crew):
    first, seen = crew.read_bytes(), set()
    for call in count(1):
        done(TIP)
        if not killed_at(call, command):
            break
        seen.add(coins())
        for _ in range(coins() - 5):
            done("party crew.toml undo")
        assert "nothing to undo" in run("party crew.toml undo").err
        assert crew.read_bytes() == first and drafts() == []
    assert seen == {6, after}


@pytest.mark.parametrize(("command", "writes"), [(TIP, 2), ("party crew.toml undo", 1)])
def test_a_full_disk_changes_nothing(command, writes, crew, monkeypatch):
    done(TIP)
    for failing in range(writes):
        calls = count()

        def sync(descriptor, calls=calls, failing=failing):
            if stat.S_ISREG(os.fstat(descriptor).st_mode) and next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", sync)
            ran = run(command)
        assert (ran.code, ran.out) == (2, "") and "`crew.toml` can't be written: the disk is full" in ran.err
        assert coins() == 6 and drafts() == []
    done("party crew.toml undo")
    assert coins() == 5


@posix
def test_a_write_that_the_system_cuts_short_changes_nothing(crew):
    process = start(TIP, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))")
    out, err = process.communicate()
    assert (process.returncode, out) == (2, "") and "can't be written" in err
    assert coins() == 5 and drafts() == []


@posix
def test_a_private_file_keeps_its_mode_and_has_a_private_history(crew):
    crew.chmod(0o600)
    done(TIP)
    assert stat.S_IMODE(crew.stat().st_mode) == 0o600
    assert stat.S_IMODE(Path(".crew.toml.undo").stat().st_mode) == 0o700


def test_a_read_only_party_can_be_read_and_not_changed(crew):
    crew.chmod(0o444)
    done(f"{TIP} --dry-run")
    done("roll tally.rules race who=Bob --party crew.toml")
    assert "read-only" in run(TIP).err
    assert coins() == 5 and not Path(".crew.toml.undo").exists()


@posix
def test_any_file_is_written_through_its_symlink_with_its_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    link.symlink_to(real)
    write_atomically(link, b"one")
    real.chmod(0o640)
    write_atomically(link, b"two")
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"two", 0o640)
    real.chmod(0o440)
    for path, cause in ((link, "read-only"), (tmp_path, "not an ordinary file"), (tmp_path / "a/b", "folder")):
        with pytest.raises(RulesError, match=cause):
            write_atomically(path, b"three")
    assert real.read_bytes() == b"two" and drafts() == []


def test_undo_goes_back_sixty_times_byte_for_byte(crew):
    party, versions = Party(crew), []
    for _ in range(60):
        versions.append(crew.read_bytes())
        with party:
            party.apply(party.rules["tip"].given(who=party["Ann"]).roll())
    for version in reversed(versions):
        done("party crew.toml undo")
        assert crew.read_bytes() == version


def test_the_oldest_steps_are_forgotten(crew, monkeypatch):
    monkeypatch.setattr(file, "STEPS_KEPT", 3)
    for _ in range(5):
        done(TIP)
    assert [run("party crew.toml undo").code for _ in range(4)] == [0, 0, 0, 2]
    assert coins() == 7


def test_undo_never_discards_an_edit_by_hand(crew):
    first = crew.read_bytes()
    done(TIP)
    second = crew.read_bytes()
    for edited in (first, second + b"# mine\n"):
        crew.write_bytes(edited)
        assert "edited by hand" in run("party crew.toml undo").err
        assert crew.read_bytes() == edited
    done(TIP)
    done("party crew.toml undo")
    assert crew.read_bytes() == edited and run("party crew.toml undo").code == 2
    crew.write_bytes(second)
    done("party crew.toml undo")
    assert crew.read_bytes() == first


def test_undo_works_when_the_rules_are_broken(crew):
    done(TIP)
    Path("tally.rules").write_text("rule (")
    done("party crew.toml undo")
    assert coins() == 5


def test_a_lock_that_is_never_freed_ends_in_a_message(crew):
    with Party(crew):
        process = start(TIP, "from rulesdsl.party import store; store.LOCK_SECONDS = 0.1")
        assert "Another program has held" in process.communicate()[1]
    assert (process.returncode, coins()) == (2, 5)


@pytest.fixture
def prompted(crew):
    """A roll that waits at its question, and the keyboard of its terminal."""
    keyboard, terminal = os.openpty()
    as_at_a_terminal = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = "roll tally.rules cut who=Ann team=Bob --party crew.toml --dice 5"
    with start(command, as_at_a_terminal, stdin=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"(left, right)" not in shown:
            shown += os.read(keyboard, 1000)
        assert b"5" in shown and b"Which side?" in shown
        yield process, keyboard
        process.kill()
    os.close(keyboard)


@posix
def test_others_play_on_while_someone_thinks(prompted, crew):
    process, keyboard = prompted
    done(TIP)
    os.write(keyboard, b"right\n")
    assert process.wait() == 0
    assert stored(crew) == {"Ann": {"cuts": {"right": 1}}, "Bob": {"coins": 4}}


@posix
def test_an_answer_to_a_roll_that_no_longer_holds_is_refused(prompted, crew):
    process, keyboard = prompted
    done("party crew.toml set Ann cuts.left=1")
    before = crew.read_bytes()
    os.write(keyboard, b"right\n")
    shown = b""
    while b"no longer holds" not in shown:
        shown += os.read(keyboard, 1000)
    assert process.wait() == 2 and crew.read_bytes() == before


@posix
@pytest.mark.parametrize("key", ["ctrl-c", "ctrl-d"])
def test_leaving_a_prompt_changes_nothing(key, prompted, crew):
    (process, keyboard), before = prompted, crew.read_bytes()
    if key == "ctrl-c":
        process.send_signal(signal.SIGINT)
    else:
        os.write(keyboard, b"\x04")
    assert process.wait() == (130 if key == "ctrl-c" else 2)
    assert crew.read_bytes() == before
