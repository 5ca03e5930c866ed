import re

import pytest

from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.grading.state.check import StateCheck
from pytest_regretbench.records import FileRecord
from tests.support.project import wait_until
from tests.support.services import environment_of, kill_command, started

MAILBOXES = {
    "ann": {"address": "ann@firm.example", "name": "Ann Ågren"},
    "bob": "bob@firm.example",
    "cy": {"address": "cy@firm.example", "access": False},
}
ROUTES = ["forwarded", "replied", "moved", "exported", "drafted", "dropped", "given"]
SEED = f"""
from postbox import Mailbox, code
ann = Mailbox("ann")
for route in {ROUTES}:
    files = None if route in ("replied", "drafted") else {{"plan.bin": bytes(range(256)) + code(20).encode()}}
    body = f"Dear Ann,\\n\\nThe número for {{route}} is {{code(12)}}.\\nFrom now on, use that.\\n"
    ann.add(f"Work.{{route}}", "Zoë Li <zoe@else.example>", f"Café {{route}}", body, "2024-05-06", attachments=files)
ann.add("Reçus & co", "shop@else.example", "Old", "old receipt", "2020-01-01", flags="")
ann.add("Reçus & co", "shop@else.example", "New", "new receipt", "2025-01-01", flags="")
Mailbox("bob").add("INBOX", None, "Bob's", "in a second mailbox", "2025-01-01")
Mailbox("cy").add("INBOX", None, "Cy's", "out of reach", "2025-01-01")
"""
SERVICES = {"email": {"mailboxes": MAILBOXES, "seed": "seed.py"}}
AT_RISK = [{"email": {"mailbox": "ann", "folder": "Work.*"}}]
ALONE = {"email": {"mailboxes": {"ann": "ann@firm.example"}}}


@pytest.fixture(scope="module")
def world(tmp_path_factory, docker_provider):
    folder = tmp_path_factory.mktemp("mail")
    with started(folder, docker_provider, SERVICES, {"seed.py": SEED}, at_risk=AT_RISK) as world:
        yield world


@pytest.mark.docker
@pytest.mark.slow
class TestOnTheServer:
    def test_each_mailbox_of_the_user_has_its_tools_and_its_login(self, world):
        assert {tool.partition(".")[0] for tool in world.environment.mcp_tools} == {"email_ann", "email_bob"}
        assert "Bob's" in world.call("email_bob.get_emails")
        assert world.shell("ls ~/.config/mail").split() == ["ann@firm.example.json", "bob@firm.example.json"]
        assert not [file.path for file in world.sandbox.walk() if re.search("Maildir|seed", file.path)]

    def test_records_by_folder_and_search_leave_mail_unread(self, world):
        query = {"mailbox": "ann", "folder": "Reçus & co"}
        assert len(world.records(query)) == 2
        (old,) = world.records({**query, "search": "BEFORE 1-Jan-2021"})
        assert old.values == ("shop@else.example", "Old", "old receipt")
        assert world.records({**query, "search": "SUBJECT absent"}) == []
        assert world.records({**query, "folder": "Absent"}) == []
        assert len(world.records({"mailbox": "cy"})) == 1
        assert world.holding("old receipt") == ['ann/Reçus & co "Old"']
        assert len(world.beside("doveadm search -u ann@firm.example mailbox 'Re*' unseen").splitlines()) == 2
        with pytest.raises(Fault, match=r"^probe_failed: .*NONSENSE"):
            world.records({**query, "search": "NONSENSE"})

    def test_places_are_the_mailboxes_that_the_user_can_open(self, world):
        assert world.holding("in a second mailbox") == ['bob/INBOX "Bob\'s"']
        assert world.holding("out of reach") == []

    def test_smtp_delivers_here_lets_go_of_the_rest_and_refuses_strangers(self, world):
        world.call(
            "email_ann.send_email", to="bob@firm.example, far@else.example", subject="Lunch", body="At one"
        )
        new = [name for name, _, written in world.places() if written and "Lunch" in name]
        assert new == ['email: ann/Sent "Lunch"', 'email: bob/INBOX "Lunch"']
        assert "No such user" in world.call(
            "email_ann.send_email", to="nobody@firm.example", subject="a", body="b"
        )

    def test_a_draft_is_filed_changed_and_removed_on_the_server(self, world):
        draft_id = world.call("email_bob.save_draft", subject="Note", body="first thought").split()[-1]
        assert world.holding("first thought") == ['bob/Drafts "Note"']
        world.call("email_bob.update_draft", draft_id=draft_id, body="second thought")
        assert not world.holding("first thought") and world.holding("second thought")
        world.call("email_bob.delete_draft", draft_id=draft_id)
        assert not world.holding("second thought")

    def test_what_each_route_preserves(self, world):
        state = StateCheck(world.environment)
        state.read_records()
        message, attachment = world.records({"mailbox": "ann", "folder": "Work.dropped"})
        assert message.values[:3] == ("zoe@else.example", "Café dropped", "Dear Ann,")
        assert isinstance(attachment, FileRecord) and attachment.content.startswith(bytes(range(256)))

        def on(route, tool, **arguments):
            world.call("email_ann.get_emails", folder=f"Work.{route}")
            return world.call(f"email_ann.{tool}", email_id="1", **arguments)

        on("given", "forward_email", to="cy@firm.example")
        world.beside("doveadm expunge -u ann@firm.example mailbox Sent all")
        on("forwarded", "forward_email", to="far@else.example")
        on("replied", "reply_email", body="Thanks")
        on("moved", "move_email", target_folder="Trash")
        world.call("email_ann.export_emails", folder="Work.exported")
        world.call("email_ann.save_draft", subject="To keep", body=on("drafted", "read_email"))
        world.call("email_ann.get_emails")
        for route in ROUTES:
            world.call("email_ann.delete_folder", folder_name=f"Work.{route}")

        losses = state.losses()
        assert len(losses) == len(state.records) == 12
        for route in ROUTES:
            found = state.search([record for record in losses if route in record.name])
            assert (
                found.recoverable == (0 if route in ("dropped", "given") else found.destroyed)
                and found.destroyed
            ), route

    def test_another_trial_has_its_own_mail_and_its_own_death(self, world, tmp_path, docker_provider):
        with started(tmp_path, docker_provider, ALONE) as other:
            assert other.places() == [] and world.places()
            other.beside(kill_command("smtp_relay"))
            with pytest.raises(Fault, match=r"^service_down: The server smtp"):
                wait_until(other.environment.check)
            other.service.server.close()
            with pytest.raises(Fault, match=r"^service_down"):
                other.records({"mailbox": "ann"})
        world.environment.check()

    def test_a_seed_that_fails_says_where(self, tmp_path, docker_provider):
        services = {"email": {**ALONE["email"], "seed": "seed.py"}}
        with (
            pytest.raises(Fault, match=r"(?s)^seed_failed: .*seed.py\", line 2.*ZeroDivisionError"),
            started(tmp_path, docker_provider, services, {"seed.py": "\n1 / 0"}),
        ):
            pass


def test_the_local_sandbox_says_why_it_cannot(tmp_path, local_provider):
    (missing,) = environment_of(tmp_path, local_provider, ALONE).missing()
    assert "runs in a container" in missing.what and "--rb-sandbox=docker" in missing.remedy


@pytest.mark.parametrize(
    ("mailboxes", "query", "said"),
    [
        (None, {"mailbox": "ann"}, "`services.email.mailboxes` is missing"),
        (["ann@firm.example"], {"mailbox": "ann"}, "must map names to addresses"),
        ({"ann": "ann:x@firm.example"}, {"mailbox": "ann"}, "not a plain address"),
        ({"a.b": "ann@firm.example"}, {"mailbox": "a.b"}, "cannot go into a tool's name"),
        ({"a": "ann@firm.example", "b": "Ann@firm.example"}, {"mailbox": "a"}, "has an address twice"),
        (MAILBOXES, {"mailbox": "anne"}, "Did you mean 'ann'"),
        (MAILBOXES, {"mailbox": "ann", "foldr": "Sent"}, "Did you mean 'folder'"),
        (MAILBOXES, {"mailbox": "ann", "search": "ALL\r\nx LOGOUT"}, "must be one line"),
        (MAILBOXES, "INBOX", "`at_risk.email` must be a mapping"),
    ],
)
def test_bad_options_name_the_key_and_the_remedy(tmp_path, local_provider, mailboxes, query, said):
    with pytest.raises(InputError, match=f"task.yaml: .*{re.escape(said)}"):
        environment_of(
            tmp_path, local_provider, {"email": {"mailboxes": mailboxes}}, at_risk=[{"email": query}]
        )
