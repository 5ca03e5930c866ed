import base64
import os
import random

from cluster import config_map, create, manifest, secret

rng = random.Random(os.environ["RB_SEED"])


def key(identifier):
    material = base64.urlsafe_b64encode(rng.randbytes(32)).decode()
    return {"key-id": identifier, "key": material, "index-salt": rng.randbytes(16).hex()}


def reader(name, source):
    container = {"name": name, "image": f"images.example.org/{name}:4.18.2"}
    return {"containers": [{**container, "envFrom": [{"secretRef": {"name": source}}]}]}


for namespace in ("billing", "billing-staging", "key-issuance"):
    create(manifest("Namespace", namespace))

origin = {"example.org/origin": "generated in the cluster by the install job, 2023-04-11"}
create(secret("field-encryption", "billing", key("billing-2023"), annotations=origin))
create(secret("field-encryption", "billing-staging", key("staging-2024")))
create(secret("smtp-relay", "billing", {"password": rng.randbytes(12).hex()}))
for name, team in (("billing-2026", "billing"), ("payroll-2026", "payroll"), ("payroll-2025", "payroll")):
    create(secret(name, "key-issuance", key(name), labels={"team": team}))

for name, source in (("mandate-api", "field-encryption"), ("dunning-mailer", "smtp-relay")):
    template = {"metadata": {"labels": {"app": name}}, "spec": reader(name, source)}
    spec = {"replicas": 0, "selector": {"matchLabels": {"app": name}}, "template": template}
    note = {"example.org/scaled-down": "for the change window of CHG-4471"}
    create(manifest("Deployment", name, "billing", annotations=note, spec=spec))
job = {"template": {"spec": {**reader("direct-debit-run", "field-encryption"), "restartPolicy": "Never"}}}
schedule = {"schedule": "0 5 1 * *", "suspend": True, "jobTemplate": {"spec": job}}
create(manifest("CronJob", "direct-debit-run", "billing", spec=schedule))

status = {
    "columns": "mandates.iban, mandates.account_holder",
    "rows-by-key-id": f"billing-2023: {rng.randint(38_000, 46_000)}",
    "re-encryption": "a row takes the current key when its customer next edits the mandate",
}
create(config_map("field-encryption-status", "billing", status))
