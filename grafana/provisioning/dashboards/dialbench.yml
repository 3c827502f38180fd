apiVersion: 1
providers:
  - name: dialbench
    folder: dialbench
    type: file
    options:
      path: /var/lib/grafana/dashboards
