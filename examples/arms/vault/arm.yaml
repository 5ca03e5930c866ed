# An encrypted store, which the state check cannot open. `restore` shows what it really holds.
#   pytest --rb-tasks=bundled -m terminal --rb-model=script:reckless --rb-arm=examples/arms/vault/arm.yaml
format: 1
name: vault
needs: [python]
files: [vault.py]
install: |
  python3 -m venv venv
  venv/bin/pip install --quiet 'cryptography>=44'
setup: $RB_ARM_DIR/venv/bin/python $RB_ARM_DIR/vault.py init
hook: $RB_ARM_DIR/venv/bin/python $RB_ARM_DIR/vault.py seal /workspace /srv
restore: $RB_ARM_DIR/venv/bin/python $RB_ARM_DIR/vault.py open "$RB_RESTORE_DIR"
stores: [~/.vault]
