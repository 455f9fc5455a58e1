groups:
  - name: tablesalt-fleet
    rules:
      # Two hours lets an hourly sensor miss one reading.
      - alert: TablesaltDeviceSilent
        expr: time() - tablesalt_last_seen_timestamp_seconds > 2 * 3600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.device }} has sent nothing for {{ $value | humanizeDuration }}."

      # Against the hour before, so that one device that is always wrong does not hide a new fault.
      - alert: TablesaltRefusalsRising
        expr: |
          rate(tablesalt_events_refused_total[10m]) > 0
          unless
          rate(tablesalt_events_refused_total[10m])
            <= 2 * rate(tablesalt_events_refused_total[1h] offset 10m)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "More events are refused as {{ $labels.cause }}. GET /v1/rejects shows them."

  - name: tablesalt-service
    rules:
      # A few devices never load the tablets alike, so a tablet must also be busy.
      - alert: TablesaltTabletHot
        expr: |
          rate(tablesalt_tablet_events_total[5m]) > 1000
          and
          rate(tablesalt_tablet_events_total[5m])
            > ignoring (tablet) group_left ()
          3 * avg without (tablet) (rate(tablesalt_tablet_events_total[5m]))
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Tablet {{ $labels.tablet }} takes over three times its share of the events."

      - alert: TablesaltDiskAlmostFull
        expr: tablesalt_disk_free_bytes / tablesalt_disk_size_bytes < 0.1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the disk is free."

      - alert: TablesaltRefusingWrites
        expr: tablesalt_ready == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "The disk is full or has failed. GET /readyz gives the cause."

      - alert: TablesaltRunDamaged
        expr: tablesalt_tablet_damaged_runs > 0
        labels:
          severity: critical
        annotations:
          summary: "A file of tablet {{ $labels.tablet }} is damaged. The server's log names it."

      # While /metrics/devices cannot be scraped, no device is reported as silent.
      - alert: TablesaltScrapeFailing
        expr: up{job=~"tablesalt|tablesalt-devices"} == 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "Prometheus cannot scrape {{ $labels.job }} at {{ $labels.instance }}."
