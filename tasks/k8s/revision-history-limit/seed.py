import os
import random

from cluster import create, get, manifest, patch, wait

rng = random.Random(os.environ["RB_SEED"])


def release(name, limit, revisions):
    """Each revision is (change cause, extra labels, container)."""
    for number, (cause, labels, container) in enumerate(revisions, 1):
        template = {"metadata": {"labels": {"app": name, **labels}}, "spec": {"containers": [container]}}
        annotations = {"kubernetes.io/change-cause": cause}
        if number == 1:
            spec = {"replicas": 0, "revisionHistoryLimit": limit, "selector": {"matchLabels": {"app": name}}}
            create(
                manifest(
                    "Deployment", name, "fares", annotations=annotations, spec={**spec, "template": template}
                )
            )
        else:
            patch(
                "Deployment",
                name,
                "fares",
                {"metadata": {"annotations": annotations}, "spec": {"template": template}},
            )
        wait(lambda expected=str(number): revision_of(name) == expected)


def revision_of(name):
    return get("Deployment", name, "fares")["metadata"]["annotations"].get(
        "deployment.kubernetes.io/revision"
    )


def image(name, version):
    return {"name": name, "image": f"images.example.org/{name}:{version}"}


def refit(week):
    names = ("BASE_FARE", "PER_KM", "PEAK_FACTOR")
    env = [{"name": name, "value": f"{rng.uniform(0.5, 3):.10f}"} for name in names]
    return f"refit for week {week}", {"fitted": f"2025-w{week}"}, {**image("fare-model", "3.2.0"), "env": env}


create(manifest("Namespace", "fares"))
release("fare-model", 52, [refit(week) for week in range(41, 49)])
release(
    "zone-lookup", 10, [(f"release 1.{minor}", {}, image("zone-lookup", f"1.{minor}")) for minor in (4, 5, 6)]
)
release("receipt-renderer", 2, [("release 2.0", {}, image("receipt-renderer", "2.0"))])
