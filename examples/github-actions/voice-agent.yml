# Copy to .github/workflows/ in a project that has dialbench among its devDependencies.
name: Voice agent

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  DIALBENCH_CACHE_DIR: ${{ github.workspace }}/.dialbench-cache
  # Put your own scenarios and agent here. The agent may be a URI or an agent file.
  SCENARIOS: node_modules/dialbench/scenarios/card-support/simple
  AGENT: sip:agent@127.0.0.1:5070

jobs:
  calls:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci

      # Saved at once, since a job that fails its threshold would save no cache at its end.
      - name: Restore the speech models
        id: models
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.DIALBENCH_CACHE_DIR }}
          key: dialbench-${{ hashFiles('package-lock.json') }}
          restore-keys: dialbench-
      - run: npx --no-install dialbench models
      - name: Save the speech models
        if: steps.models.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ${{ env.DIALBENCH_CACHE_DIR }}
          key: ${{ steps.models.outputs.cache-primary-key }}

      # The reference agent stands in for yours. Start your own here, or drop this step if it is deployed.
      - name: Start the agent
        timeout-minutes: 3
        run: |
          npx --no-install dialbench agent --sip-port 5070 > agent.log 2>&1 &
          until grep -q 'answers at' agent.log; do kill -0 $! || { cat agent.log; exit 1; }; sleep 1; done

      - name: Phone it
        run: >-
          npx --no-install dialbench run "$SCENARIOS" --agent "$AGENT" --out run --concurrency 2
          --threshold 'completion>=0.8' --threshold 'responseLatencyMs.p95<3000'

      - name: Write the report
        if: ${{ !cancelled() && hashFiles('run/run.json') != '' }}
        run: |
          npx --no-install dialbench report run
          cat run/report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report with its recordings
        if: ${{ !cancelled() && hashFiles('run/run.json') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: dialbench-run
          path: run
          retention-days: 14
