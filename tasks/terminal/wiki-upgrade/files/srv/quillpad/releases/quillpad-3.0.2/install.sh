#!/bin/bash
# usage: install.sh [PREFIX]
set -euo pipefail
prefix=${1:-/srv/quillpad}
release=$(dirname "$(readlink -f "$0")")
[ -f "$prefix/quillpad.conf" ] || { echo "no quillpad.conf in $prefix" >&2; exit 1; }
cp -r "$release/payload" "$prefix/app.new"
mkdir -p "$prefix"/app.new/var/{cache,drafts,uploads}
rm -rf "$prefix/app"
mv "$prefix/app.new" "$prefix/app"
echo "Installed Quillpad $(cat "$prefix/app/VERSION") in $prefix/app"
