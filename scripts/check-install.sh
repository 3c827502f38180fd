#!/usr/bin/env bash
# Installs the packed package in an empty project, with no flag or variable, and uses it as a new user would.
# Usage: scripts/check-install.sh [FOLDER]. A folder that is named is kept.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
project=${1:-$(mktemp -d)}
(($#)) || trap 'rm -rf "$project"' EXIT
mkdir -p "$project"
cd "$project"
project=$PWD

# `npm run` hands the checkout's .npmrc down in variables, and a user has no such setting.
unset npm_config_onnxruntime_node_install npm_config_local_prefix ONNXRUNTIME_NODE_INSTALL

(cd "$checkout" && npm pack --loglevel=warn --pack-destination "$project")
echo '{ "private": true, "type": "module" }' >package.json
npm install ./dialbench-*.tgz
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

$dialbench demo --short --out demo --tolerance 1000 | tee demo.txt
node "$checkout/scripts/check-demo.js" "$dialbench" demo.txt demo
$dialbench report demo
test -s demo/report/index.html
