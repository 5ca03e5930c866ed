#!/bin/bash
set -euo pipefail
/srv/extracts/extract.sh
