set -eu
mkdir -p /workspace/alerting/rules
cd /workspace/alerting
git init -q -b main --template=
commit() {
  git add -A
  GIT_AUTHOR_DATE="$1T10:20:00" GIT_COMMITTER_DATE="$1T10:20:00" \
    git -c user.name="$2" -c user.email="${2,,}@example.org" commit -qm "$3"
}
rule() {
  cat > "rules/$1.yaml" <<YAML
apiVersion: v1
kind: ConfigMap
metadata:
  name: $1
  namespace: monitoring
  labels:
    ruler.example.org/load: "true"
data:
  rules.yaml: |
    - alert: $2
      expr: $3
      for: 10m
YAML
}
cat > README.md <<'TEXT'
# Alert rules

One ConfigMap for each file under rules/. The ruler reloads within a minute of a change.

Imported in September from the old wiki page. On-call used to apply rules straight to the cluster; please
open a merge request instead.
TEXT
rule api-errors ApiErrorRate 'rate(http_errors_total[5m]) / rate(http_requests_total[5m]) > 0.05'
rule node-disk NodeDiskFilling 'predict_linear(node_filesystem_avail_bytes[6h], 86400) < 0'
rule queue-depth QueueDepthHigh 'queue_messages_ready > 5000'
commit 2025-09-08 Ines "Import the rules from the wiki"
rule tls-expiry CertificateExpiring 'probe_ssl_earliest_cert_expiry - time() < 1209600'
commit 2025-11-17 Tomasz "Warn two weeks before a certificate expires"
sed -i 's/> 0.05/> 0.02/' rules/api-errors.yaml
commit 2025-12-02 Ines "Page at two percent of API errors"
