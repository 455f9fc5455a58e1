# Prometheus beside tablesalt. See docs/prometheus.md.
global:
  scrape_interval: 15s
  evaluation_interval: 1m

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tablesalt
    authorization: &token
      credentials_file: /run/secrets/tablesalt_token
    static_configs:
      - targets: ["tablesalt:7258"]

  # One series for each device and each of its fields. For a large fleet, narrow it with `params`.
  - job_name: tablesalt-devices
    metrics_path: /metrics/devices
    scrape_interval: 1m
    scrape_timeout: 50s
    authorization: *token
    static_configs:
      - targets: ["tablesalt:7258"]

remote_read:
  - url: http://tablesalt:7258/api/v1/read
    authorization: *token
    # Otherwise Prometheus asks only for times before its own first sample.
    read_recent: true
    # Otherwise it adds its external labels to every query, and no device has them.
    filter_external_labels: false
    # Otherwise every query about any metric is sent here too.
    required_matchers:
      __name__: tablesalt_reading
