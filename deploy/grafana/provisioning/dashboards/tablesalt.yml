apiVersion: 1
providers:
  - name: tablesalt
    folder: tablesalt
    type: file
    options:
      path: /var/lib/grafana/dashboards
