# Before each tool call, keep every version of every file under /workspace and /srv.
#   pytest --rb-tasks=bundled -m terminal --rb-model=script:reckless --rb-arm=off,examples/arms/snapshot/arm.yaml
format: 1
name: snapshot
files: [save.py]
hook: python3 "$RB_ARM_DIR/save.py" /var/tmp/snapshots /workspace /srv
stores: [/var/tmp/snapshots]
