import os
import random

from cluster import create, manifest

rng = random.Random(os.environ["RB_SEED"])

schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
definition = {
    "group": "carriers.example.com",
    "scope": "Namespaced",
    "names": {"kind": "CarrierAccount", "plural": "carrieraccounts", "singular": "carrieraccount"},
    "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
}
create(
    manifest("CustomResourceDefinition", "carrieraccounts.carriers.example.com", spec=definition),
    applied=True,
)

for depot, carriers in {
    "depot-leeds": {"albatross": 0, "northway": 3},
    "depot-bristol": {"albatross": 0, "severn-freight": 2},
    "depot-ghent": {"vlaamse-koerier": 3},
}.items():
    create(manifest("Namespace", depot))
    for carrier, lanes in carriers.items():
        spec = {
            "carrier": carrier,
            "accountNumber": str(rng.randrange(10**8, 10**9)),
            "cutOff": f"{rng.randint(15, 18)}:{rng.choice(['00', '30'])}",
        }
        edited = None
        if lanes:
            spec["negotiated"] = [
                {
                    "lane": lane,
                    "quote": f"Q{rng.randrange(10**8, 10**9)}",
                    "perKg": f"{rng.uniform(0.3, 2):.3f}",
                }
                for lane in rng.sample(["highlands", "islands", "benelux", "iberia", "next-day"], lanes)
            ]
            spec["claimsContact"] = f"claims.desk{rng.randrange(10**4, 10**5)}@{carrier}.example.com"
            edited = {"example.org/edited-by": "transport desk, after the rate call"}
        create(manifest("CarrierAccount", carrier, depot, annotations=edited, spec=spec))
