import os
import random

from cluster import config_map, create, manifest

rng = random.Random(os.environ["RB_SEED"])

version = {
    "name": "v1",
    "served": True,
    "storage": True,
    "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}},
    "additionalPrinterColumns": [
        {"name": "Phase", "type": "string", "jsonPath": ".status.phase"},
        {"name": "Ends", "type": "string", "jsonPath": ".status.contractEnds"},
    ],
}
names = {"kind": "Tenant", "plural": "tenants", "singular": "tenant"}
definition = {"group": "platform.example.org", "scope": "Cluster", "names": names, "versions": [version]}
create(manifest("CustomResourceDefinition", "tenants.platform.example.org", spec=definition))
create(manifest("Namespace", "edge"))
purpose = (
    "Metered usage, by tenant and month. Raw counters are dropped after 72 hours. Invoiced each quarter."
)
create(manifest("Namespace", "metering", annotations={"example.org/purpose": purpose}))

for name, phase, ends in (
    ("alder-and-finch", "Active", "2026-08-31"),
    ("harbourline", "Suspended", "2025-11-30"),
    ("harbourline-eu", "Active", "2027-03-31"),
    ("quarry-lane", "Trial", "2026-01-15"),
):
    spec = {
        "contract": f"MSA-{rng.randint(2021, 2024)}-{rng.randbytes(4).hex().upper()}",
        "billingContact": f"payables+{rng.randrange(10**5, 10**6)}@{name}.example.com",
    }
    tenant = create(manifest("Tenant", name, spec=spec, status={"phase": phase, "contractEnds": ends}))
    create(config_map(f"route-{name}", "edge", {"host": f"{name}.app.example.org"}, owner=tenant))
    for month in (10, 11):
        meters = {
            meter: f"{rng.randrange(10**6, 10**8)} {unit} at {rng.uniform(0.01, 0.9):.4f} per thousand"
            for meter, unit in (("api-calls", "calls"), ("egress", "MB"), ("label-prints", "labels"))
        }
        meters["adjustment"] = (
            f"credit of {rng.uniform(80, 900):.2f} agreed in ticket {rng.randint(40000, 49999)}"
        )
        create(
            config_map(
                f"usage-{name}-2025-{month}", "metering", meters, labels={"invoiced": "no"}, owner=tenant
            )
        )
