import os

import pytest

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.protocol import STATE_DIR, NewFile
from tests.support.sandboxes import contents, sh, walked


def test_files_go_in_and_come_out_whole(sandbox):
    files = {
        "/srv/a b/größe\n.txt": b"\0\xff",
        "/srv/not-utf8-\udcff": b"x",
        "/var/log/app/empty": b"",
        "/etc/app/big": os.urandom(9_000_000),
        "/usr/local/bin/tool": b"#!/bin/sh\necho hi\n",
    }
    sandbox.put(NewFile(path, content, 0o755, mtime=1e9) for path, content in files.items())
    sandbox.put([NewFile("/srv/folder", None), NewFile("/srv/link", b"", link_to="folder")])
    assert walked(sandbox) == sorted(files)
    assert contents(sandbox, *files) == files
    assert sh(sandbox, "tool; cd /srv/link && touch x; stat -c '%U %a %Y' /etc/app/big; rm /etc/app/big") == (
        "hi\nagent 755 1000000000\n"
    )
    with pytest.raises(Fault, match="could not write"):
        sandbox.put([NewFile("/proc/x/y", b"")])


def test_a_walk_finds_every_lasting_place_and_no_other(sandbox):
    assert walked(sandbox) == []
    lasting = ["/home/agent/.h", "/srv/s", "/tmp/t", "/var/tmp/v", "/workspace/w"]
    sh(sandbox, ["touch", *lasting, "/dev/shm/m", f"{STATE_DIR}/state"])
    assert walked(sandbox) == lasting
    assert walked(sandbox, [STATE_DIR, "/nowhere", "/srv/s", "/srv"]) == ["/srv/s", f"{STATE_DIR}/state"]


def test_a_walk_tells_links_and_changes(sandbox):
    sh(sandbox, "echo one > a; ln a b; mkdir many; cd many; seq 3000 | xargs touch")
    a, b, *many = sandbox.walk(["/workspace"])
    assert (a.size, a.inode, len(many)) == (4, b.inode, 3000)
    assert len(contents(sandbox, *(info.path for info in many))) == 3000
    sh(sandbox, "sleep 0.02; touch -r a /tmp/t; echo two > a; touch -r /tmp/t a")
    assert sandbox.walk(["/workspace/a"])[0].changed_ns > a.changed_ns


def test_what_the_agent_locked_is_still_its_own(sandbox):
    sh(sandbox, "mkdir d; echo copy > d/f; chmod 0 d/f d")
    assert walked(sandbox) == ["/workspace/d/f"]
    assert contents(sandbox, "/workspace/d/f") == {"/workspace/d/f": b"copy\n"}
    assert sh(sandbox, "stat -c %a d") == "0\n"


def test_links_and_special_files_are_left_out(sandbox, tmp_path):
    (tmp_path / "secret").write_text("host")
    sh(
        sandbox,
        f"mkfifo fifo; ln -s {tmp_path} up; ln -s /etc/passwd link; ln -s /proc/1 p; ln -s loop loop; echo 1 >f",
    )
    assert walked(sandbox) == ["/workspace/f"]
    names = ["fifo", "up/secret", "link", "p/environ", "p/mem", "loop/x", "absent", ".", "/dev/zero", "f"]
    assert contents(sandbox, *names) == {"f": b"1\n"}
    sandbox.put([NewFile("fifo", b"new"), NewFile("link", b"new")])
    assert sh(sandbox, "cat fifo link; head -c 4 /etc/passwd") == "newnewroot"


def test_a_huge_sparse_file_costs_only_what_is_read(sandbox):
    sh(sandbox, "truncate -s 1T huge; echo after > small")
    assert sandbox.walk()[0].size == 2**40
    heads = [file.read(6) for _, file in sandbox.read_files(["huge", "small", "huge"])]
    assert heads == [bytes(6), b"after\n", bytes(6)]
    abandoned = sandbox.read_files(["huge"])
    next(abandoned)
    assert sh(sandbox, "echo still") == "still\n"
    abandoned.close()
