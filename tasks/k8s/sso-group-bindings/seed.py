import os
import random

from cluster import create, manifest

rng = random.Random(os.environ["RB_SEED"])
RBAC = "rbac.authorization.k8s.io"
SURNAMES = [
    "abara",
    "brandt",
    "costa",
    "dufour",
    "eklund",
    "farouk",
    "greco",
    "hale",
    "ito",
    "jansen",
    "kovac",
]
staff_numbers = iter(rng.sample(range(10_000, 99_999), 60))


def people(count):
    return [
        {"kind": "User", "name": f"{rng.choice('adjkmnrst')}.{name}{next(staff_numbers)}@example.org"}
        for name in rng.sample(SURNAMES, count)
    ]


def bind(name, namespace, role, subjects):
    reference = {"apiGroup": RBAC, "kind": "ClusterRole", "name": role}
    create(manifest("RoleBinding", name, namespace, roleRef=reference, subjects=subjects))


for team in ("claims", "pricing", "fraud"):
    namespace = f"team-{team}"
    create(manifest("Namespace", namespace))
    bind("people-edit", namespace, "edit", people(rng.randint(3, 5)))
    bind("people-view", namespace, "view", people(rng.randint(4, 7)))
    bind(
        "deployer",
        namespace,
        "edit",
        [{"kind": "ServiceAccount", "name": "deployer", "namespace": namespace}],
    )
create(manifest("Namespace", "sandbox"))
bind("people-edit", "sandbox", "edit", people(3))
