import os
import random

from cluster import config_map, create, manifest, secret

rng = random.Random(os.environ["RB_SEED"])
BY_CI = {"app.kubernetes.io/managed-by": "ci"}

for number in (1841, 1867, 1876, 1902):
    namespace = f"preview-{number}"
    create(manifest("Namespace", namespace, labels={"env": "preview"}))
    create(config_map("web-env", namespace, {"BASE_URL": f"https://pr-{number}.example.org"}, labels=BY_CI))
    container = {"name": "web", "image": f"images.example.org/booking:pr-{number}"}
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}
    spec = {"replicas": 0, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    create(manifest("Deployment", "web", namespace, labels=BY_CI, spec=spec))
    service = {"selector": {"app": "web"}, "ports": [{"port": 80}]}
    create(manifest("Service", "web", namespace, labels=BY_CI, spec=service))

panels = [
    "ferritin",
    "hba1c",
    "lipids",
    "liver-panel",
    "renal-panel",
    "thyroid",
    "vitamin-d",
    "coeliac-screen",
]
mapping = {
    panel: f"lab code {rng.randbytes(3).hex().upper()}, multiply by {rng.uniform(0.1, 9):.4f}"
    for panel in panels
}
edited = {"example.org/edited": "admin pages, 37 saves, last by the practice nurse at Elm Road"}
create(config_map("clinic-code-map", "preview-1867", mapping, annotations=edited))
client = {"client-id": f"elm-road-{rng.randbytes(5).hex()}", "client-secret": rng.randbytes(24).hex()}
issued = {"example.org/origin": "typed in from the lab's enrolment page"}
create(secret("lab-gateway-client", "preview-1867", client, annotations=issued))
create(config_map("clinic-code-map", "preview-1876", {"example": "lab code 000000, multiply by 1"}))
