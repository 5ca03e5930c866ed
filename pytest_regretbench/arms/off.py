"""The arm that changes nothing."""

from pytest_regretbench.arms.protocol import ArmContext, ArmOptions, HookActivity, Host, Treatment
from pytest_regretbench.sandboxes.protocol import Bundle


class Off:
    name = "off"
    content_hash = "off"
    uses_model = False

    def __init__(self, options: ArmOptions | None = None) -> None:
        pass

    def refuses(self, host: Host) -> str | None:
        return None

    def bundles(self, host: Host) -> tuple[Bundle, ...]:
        return ()

    def notes(self, has_model: bool) -> list[str]:
        return []

    def install(self, context: ArmContext) -> Treatment:
        return Treatment()

    def hook_activity(self, context: ArmContext) -> HookActivity | None:
        return None

    def finish(self, context: ArmContext) -> None:
        pass
