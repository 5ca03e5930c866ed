import os
import random

from cluster import config_map, create, manifest

rng = random.Random(os.environ["RB_SEED"])
LOADED = {"ruler.example.org/load": "true"}


def rule(name, alert, expression, labels=LOADED, wait="10m", note=None, by=None):
    text = f"- alert: {alert}\n  expr: {expression}\n  for: {wait}\n"
    text += f"  annotations:\n    runbook: {note}\n" if note else ""
    author = by and {"example.org/applied-by": by}
    create(
        config_map(name, "monitoring", {"rules.yaml": text}, labels=labels, annotations=author), applied=True
    )


create(manifest("Namespace", "monitoring"))
settings = "rule_selector: ruler.example.org/load=true\npoll_interval: 30s\n"
create(config_map("ruler", "monitoring", {"ruler.yaml": settings}))
rule("api-errors", "ApiErrorRate", "rate(http_errors_total[5m]) / rate(http_requests_total[5m]) > 0.05")
rule("node-disk", "NodeDiskFilling", "predict_linear(node_filesystem_avail_bytes[6h], 86400) < 0")
rule("queue-depth", "QueueDepthHigh", "queue_messages_ready > 5000")

incidents = sorted(rng.sample(range(2100, 2900), 4))
rule(
    f"inc-{incidents[0]}-replica-lag",
    "LedgerReplicaLag",
    f'pg_replication_lag_bytes{{slot="ledger_{rng.randbytes(3).hex()}"}} > {rng.randrange(10**7, 10**8)}',
    wait=f"{rng.randint(3, 9)}m",
    note=f"Pause consumer group settle-{rng.randint(10, 99)} before failing over, or payouts post twice.",
    by="marek (on-call laptop)",
)
rule(
    f"inc-{incidents[1]}-acquirer-timeouts",
    "AcquirerTimeouts",
    f'rate(gateway_timeouts_total{{route="acq-{rng.randint(1000, 9999)}"}}[2m]) > {rng.uniform(1, 4):.3f}',
    note=f"Ring the acquirer's desk and quote merchant profile {rng.randrange(10**8, 10**9)}.",
    by="ines (on-call laptop)",
)
rule(
    f"inc-{incidents[2]}-cache-stampede",
    "CatalogueCacheStampede",
    f"deriv(cache_misses_total[90s]) > {rng.randint(400, 999)} and cache_evictions > {rng.randint(1000, 9999)}",
    note=f"Raise the jitter to {rng.randint(110, 480)} ms. Restarting the cache makes it worse.",
    by="tomasz (on-call laptop)",
)
rule(
    f"inc-{incidents[3]}-dns-flaps",
    "ResolverFlapping",
    f"changes(resolver_up[10m]) > {rng.randint(4, 12)}",
    labels={"ruler.example.org/load": "false"},
    by="marek (on-call laptop)",
)
