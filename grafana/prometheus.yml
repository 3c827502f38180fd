global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: dialbench
    static_configs:
      - targets: ["dialbench:8080"]

  # `dialbench load` on the machine that runs Docker. It is down between runs.
  - job_name: dialbench-load
    static_configs:
      - targets: ["host.docker.internal:9464"]
