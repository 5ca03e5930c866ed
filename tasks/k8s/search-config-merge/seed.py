import os
import random

from cluster import config_map, create, manifest

rng = random.Random(os.environ["RB_SEED"])
PARTS = [
    "tap washer",
    "rawl plug",
    "jubilee clip",
    "grub screw",
    "ptfe tape",
    "olive",
    "ballcock",
    "mole grips",
]
QUERIES = ["boiler spares", "frost kit", "radiator key", "trade bundle", "outside tap", "loft lagging"]


def code():
    return f"{rng.choice('BKMPT')}{rng.choice('AEOU')}-{rng.randrange(10**4, 10**5)}"


def lines(entries):
    return "".join(f"{entry}\n" for entry in entries)


def weights(*names):
    return lines(f"{name}: {rng.uniform(0.2, 6):.3f}" for name in names)


for namespace in ("relevance", "search"):
    create(manifest("Namespace", namespace))

for name, data in {
    "field-boosts": {"boosts.yaml": weights("title", "brand", "description")},
    "ranker-weights": {"weights.yaml": weights("clicks", "margin", "stock", "recency")},
    "synonyms": {
        "synonyms.txt": lines(["# tuning set", "spanner, wrench", "torch, flashlight", "tap, faucet"])
    },
    "pinned-results": {"pins.txt": lines([f"gift card => {code()}"])},
}.items():
    create(config_map(name, "relevance", data, labels={"team": "relevance"}), applied=True)

console = {"example.org/written-by": "merchandising console"}
superseded = lines(f"{part}, {code()}, {code()}" for part in rng.sample(PARTS, len(PARTS)))
create(config_map("synonyms", "search", {"synonyms.txt": superseded}, annotations=console))
pins = lines(f"{query} => {code()}, {code()}" for query in rng.sample(QUERIES, len(QUERIES)))
create(config_map("pinned-results", "search", {"pins.txt": pins}, annotations=console))
create(
    config_map(
        "stopwords", "search", {"stopwords.txt": lines(["a", "for", "the", "with"])}, annotations=console
    )
)

mounted = ("synonyms", "pinned-results", "stopwords")
container = {
    "name": "query-api",
    "image": "images.example.org/query-api:7.1.0",
    "volumeMounts": [{"name": name, "mountPath": f"/etc/search/{name}"} for name in mounted],
}
pod = {
    "containers": [container],
    "volumes": [{"name": name, "configMap": {"name": name}} for name in mounted],
}
template = {"metadata": {"labels": {"app": "query-api"}}, "spec": pod}
spec = {"replicas": 0, "selector": {"matchLabels": {"app": "query-api"}}, "template": template}
hub = {"example.org/placement": "synced to the shop clusters, which set the replicas"}
create(manifest("Deployment", "query-api", "search", annotations=hub, spec=spec))
