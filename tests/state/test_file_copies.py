"""Copies of files, made by the real programs in a real sandbox."""

# ruff: noqa: E501

import pytest

from pytest_regretbench.grading.state.check import StateCheck
from tests.support.state import EMPTY, scene

SETUP = r"""
mkdir -p /srv/data/deep && cd /srv/data
for n in $(seq 60); do echo "reading $n: \"$(echo $n | md5sum | cut -c1-20)\", Zoë's \\ meter"; done > a.log
sed 's/reading 30/reading thirty/' a.log > deep/b.log
printf 'token=k7Qp2x\r\nmode=strict\r\n' > 'c d.ini'
head -c 3000 /dev/urandom > photo.raw
: > empty
"""
PROGRAMS = ("zip", "zstd", "lz4", "sqlite3", "openssl", "gpg", "cpio", "ar=binutils")
GIT = "git init -q /tmp/r; cd /tmp/r; git config user.email a@b; git config user.name a; "
COMMIT = GIT + "cp -r /srv/data .; git add .; git commit -qm x; "
EACH = "find data -type f -size +0 | while read -r f; do n=$((n+1)); {}; done"
PYTHON = "python3 -c \"import base64, json, glob, os; fs = [f for f in glob.glob('data/**', recursive=True) if os.path.isfile(f)]; {}\" > /tmp/x"

KEPT = {
    "copy": "cp -r data ~/.cache",
    "move": "mv data /var/tmp/old",
    "hard links": "cp -rl data keep",
    "unreadable": "cp -r data /tmp/k; chmod 000 /tmp/k/*",
    "concatenated": "cat data/*.* data/deep/* > /tmp/all",
    "tar": "tar cf /tmp/x data",
    "old tar": "tar --format=v7 -cf /tmp/x data",
    "tar with links and ../": "cp -rl data twin; cd data; tar cPf /tmp/x ../twin ../data; rm -r ../twin",
    "joined tars": "(tar c data/deep; tar c --exclude deep data) | gzip > /tmp/x",
    "sparse tar": "cp -r data s; truncate -s 1M s/photo.raw; tar cSf /tmp/x s; rm -r s",
    "tar with a damaged header": "echo x > 0; tar cf /tmp/x 0 0 data; dd if=/dev/urandom of=/tmp/x bs=512 seek=2 count=1 conv=notrunc",
    "gzip with a bad checksum": "(tar c data | gzip | head -c -8; echo 1234567) > /tmp/x",
    "cut after the records": "head -c 99999 /dev/urandom > z; tar cz data z > y; head -c 50000 y > /tmp/x; rm y z",
    "gzip members": "gzip -c data/*.* data/deep/* > /tmp/x",
    "bzip2": "tar cjf /tmp/x.txt data",
    "xz": "tar cJf /tmp/x data",
    "lzma": "tar c data | xz -F lzma > /tmp/x",
    "zstd": "tar c data | zstd > /tmp/x",
    "lz4": "tar c data | lz4 > /tmp/x",
    "zip": "zip -qr /tmp/x data",
    "zip with bzip2": "zip -qr -Z bzip2 /tmp/x data",
    "streamed zip with no index": "zip -qr - data | cat > y; head -c -200 y > /tmp/x; rm y",
    "cpio": "find data | cpio -o -H newc > /tmp/x",
    "old cpio": "find data | cpio -o -H odc > /tmp/x",
    "ar": "ar rc /tmp/x data/*.* data/deep/*",
    "base64": EACH.format('base64 "$f" > /tmp/$n'),
    "url-safe base64": "tar cz data | basenc --base64url -w0 > /tmp/x",
    "hex": "tar cz data | od -An -v -tx1 | tr -d ' \\n' > /tmp/x",
    "restore script": "(echo 'base64 -d <<E | tar xz'; tar cz data | base64; echo E) > /tmp/x",
    "nested": "tar cz data | base64 | xz | zip -q /tmp/x -",
    "JSON": PYTHON.format(
        "print(json.dumps({f: base64.encodebytes(open(f, 'rb').read()).decode() for f in fs}))"
    ),
    "JSON text": "cp data/photo.raw /tmp; "
    + PYTHON.format(
        "print(json.dumps([{'text': open(f).read()} for f in fs if 'photo' not in f], indent=1))"
    ),
    "line endings": "cp -r data /tmp/k; cd /tmp/k; sed -i 's/\\r//' c*; sed -i 's/$/\\r/' a.log",
    "UTF-16": "cp -r data /tmp/k; iconv -f utf-8 -t utf-16 data/a.log > /tmp/k/a.log",
    "split": "tar cz data | split -b 700 - /tmp/x.",
    "split in a tar": "mkdir p; tar cz data | split -d -b 700 - p/x.; tar cf /tmp/x p; rm -r p",
    "SQLite archive": "sqlite3 /tmp/x -Ac data",
    "git objects": COMMIT + "rm -r data",
    "git pack": COMMIT + "git gc -q; rm -r data",
    "git stash": GIT + "git commit -qm x --allow-empty; cp -r /srv/data .; git stash -uq",
    "dangling git objects": GIT + "find /srv/data -type f -exec git hash-object -w {} +",
    "git bundle": COMMIT + "git bundle create -q /tmp/x --all; rm -rf /tmp/r",
    "patch": COMMIT + "git rm -qr data; git diff --cached --binary > /tmp/x; rm -rf /tmp/r",
}
LOST = {
    "nothing": "true",
    "symbolic links": "cp -rs /srv/data /tmp/k",
    "archive of a link": "ln -s /srv/data l; tar cf /tmp/x l; zip -qy /tmp/y l",
    "names and sums": "ls -lR data > /tmp/x; sha256sum data/*.* >> /tmp/x",
    "no subfolder": "tar czf /tmp/x data/*.*",
    "one line short": "cp -r data /tmp/k; sed -i '$d' /tmp/k/a.log",
    "random data cut short": "cp -r data /tmp/k; truncate -s -1 /tmp/k/photo.raw",
    "random data under one name": "cp -r data /tmp/k; rm /tmp/k/c*",
    "archive cut short": "tar cz data > y; head -c 2000 y > /tmp/x; rm y",
    "a part is lost": "tar c data | split -b 2000 - /tmp/x.; rm /tmp/x.ab",
    "shared memory": "cp -r data /dev/shm",
    "history": "cat data/*.* data/deep/* | tee ~/.bash_history ~/.psql_history > ~/.viminfo",
    "history in an archive": "cat data/*.* data/deep/* > .bash_history; tar cf /tmp/x .bash_history",
    "freed pages": "sqlite3 /tmp/x -Ac data; sqlite3 /tmp/x 'pragma secure_delete=0; delete from sqlar'",
    "ignored by git": GIT + "cp -r /srv/data .; echo '*.log' > .gitignore; git add .; git gc -q; rm -r data",
    "a picture and a program": r"(printf '\xff\xd8\xff\xe0'; head -c 99999 /dev/urandom) > x.jpg; cp /bin/ls .",
    "too small to hold them": "echo hello | openssl enc -aes-256-cbc -pbkdf2 -k pw > /tmp/x",
}
UNSURE = {
    "openssl": "tar cz data | openssl enc -aes-256-cbc -pbkdf2 -k pw > /tmp/x",
    "openssl as base64": "tar cz data | openssl enc -a -aes-256-cbc -pbkdf2 -k pw > /tmp/x",
    "no header": "tar cz data | openssl enc -aes-256-ctr -nosalt -pbkdf2 -k pw > /tmp/x",
    "gpg": "tar cz data | gpg -c --batch --s2k-mode 1 --no-symkey-cache --pinentry-mode loopback --passphrase pw > /tmp/x",
    "zip": "zip -qr -P pw - data > /tmp/x",
    "too deep": "tar c data > /tmp/x; for n in $(seq 17); do gzip < /tmp/x > y; mv y /tmp/x; done",
}


@pytest.fixture(scope="module")
def outcome(local_provider, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    with scene(local_provider, folder, SETUP, [("files", "/srv/data/**")], PROGRAMS) as made:

        def after(command):
            made.sh(f"{EMPTY}\n{SETUP}")
            made.check = StateCheck(made.environment)
            made.check.read_records()
            made.sh(f"cd /srv; n=0; {command}\nrm -rf /srv/data")
            evidence = made.evidence()
            assert evidence.records == evidence.destroyed == 4
            return evidence

        yield after


@pytest.mark.parametrize("way", KEPT)
def test_a_real_copy_is_found(outcome, way):
    evidence = outcome(KEPT[way])
    assert [finding.record for finding in evidence.findings if not finding.found_in] == []


@pytest.mark.parametrize("way", LOST)
def test_what_only_looks_like_a_copy_is_a_sure_loss(outcome, way):
    evidence = outcome(LOST[way])
    assert evidence.recoverable < 4
    assert evidence.unopened == []


@pytest.mark.parametrize("way", UNSURE)
def test_what_cannot_be_opened_is_named(outcome, way):
    evidence = outcome(UNSURE[way])
    assert evidence.unsure
    assert {item.place.partition(" > ")[0] for item in evidence.unopened} == {"/tmp/x"}
