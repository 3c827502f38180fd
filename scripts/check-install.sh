#!/usr/bin/env bash
# Installs the packed package in an empty project, with no flag or variable, and uses it as a new user would.
# Usage: scripts/check-install.sh [FOLDER]. A folder that is named is kept.
# With NEWER_NODE set to the folder of another `node`, the demo also runs on that.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
project=${1:-$(mktemp -d)}
(($#)) || trap 'rm -rf "$project"' EXIT
mkdir -p "$project"
cd "$project"
project=$PWD

# `npm run` hands the checkout's settings down in variables, and a user has none of them.
unset npm_config_local_prefix ONNXRUNTIME_NODE_INSTALL

(cd "$checkout" && npm pack --loglevel=warn --pack-destination "$project")
echo '{ "private": true, "type": "module" }' >package.json
npm install ./dialbench-*.tgz 2>&1 | tee install.txt
# Fastify would bring a light-my-request whose `cookie` warns that it needs Node 22, so package.json names an older one.
if grep -E 'EBADENGINE|Unknown .* config' install.txt; then exit 1; fi
size_mb=$(du -sm --exclude=onnxruntime-node node_modules | cut -f1)
echo "installed: $size_mb MB, without onnxruntime-node"
((size_mb <= 260))
dialbench=node_modules/.bin/dialbench

# npm leaves out an optional package whose install script fails. The demo must pass either way.
for optional in onnxruntime-node @discordjs/opus; do
  if [[ -d node_modules/$optional ]]; then echo "$optional: installed"; else echo "$optional: left out"; fi
done

# Help loads every command, so it fails if one imports a package that only a checkout has.
$dialbench --help >/dev/null
$dialbench init
$dialbench validate agent.yaml scenarios

# With no skipLibCheck, a declaration that needs one of the checkout's @types packages is an error.
cp "$checkout/test/api/consumer.mts" .
"$checkout/node_modules/.bin/tsc" consumer.mts --noEmit --strict --module nodenext --target es2023 \
  --types node --typeRoots "$checkout/node_modules/@types"
node --input-type=module --eval 'import { call, run } from "dialbench"'

demo() {
  echo "The demo, on Node $(node --version)"
  $dialbench demo --short --out "$1" --tolerance 1000 | tee "$1.txt"
  node "$checkout/scripts/check-demo.js" "$dialbench" "$1.txt" "$1"
  $dialbench report "$1"
  test -s "$1/report/index.html"
}

# A demo mostly waits for speech to be played, so the two run side by side.
demo demo &
first=$!
if [[ -n ${NEWER_NODE:-} ]]; then PATH="$NEWER_NODE:$PATH" demo demo-newer; fi
wait "$first"
