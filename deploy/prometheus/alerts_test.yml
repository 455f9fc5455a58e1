# promtool test rules alerts_test.yml
rule_files:
  - alerts.yml

tests:
  - name: A device that stops is silent, and an hourly one is not
    interval: 1m
    input_series:
      - series: tablesalt_last_seen_timestamp_seconds{device="stopped", site="lyon"}
        values: 0x180
      - series: tablesalt_last_seen_timestamp_seconds{device="hourly"}
        values: 0x59 3600x59 7200x60
    alert_rule_test:
      - {alertname: TablesaltDeviceSilent, eval_time: 2h}
      - alertname: TablesaltDeviceSilent
        eval_time: 2h30m
        exp_alerts:
          - exp_labels: {severity: warning, device: stopped, site: lyon}
            exp_annotations: {summary: stopped has sent nothing for 2h 30m 0s.}

  - name: New and growing refusals alert, and steady ones do not
    interval: 1m
    input_series:
      - series: tablesalt_events_refused_total{cause="bad_time"}
        values: 0x89 0+60x30
      - series: tablesalt_events_refused_total{cause="bad_value"}
        values: 0+10x89 900+100x30
      - series: tablesalt_events_refused_total{cause="bad_json"}
        values: 0+600x120
      - series: tablesalt_events_refused_total{cause="bad_seq"}
        values: 0x120
    alert_rule_test:
      - {alertname: TablesaltRefusalsRising, eval_time: 89m}
      - alertname: TablesaltRefusalsRising
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, cause: bad_time}
            exp_annotations:
              summary: More events are refused as bad_time. GET /v1/rejects shows them.
          - exp_labels: {severity: warning, cause: bad_value}
            exp_annotations:
              summary: More events are refused as bad_value. GET /v1/rejects shows them.

  - name: A tablet is hot only when it is both busy and far above its own server's others
    interval: 1m
    input_series:
      - {series: 'tablesalt_tablet_events_total{instance="skewed", tablet="0"}', values: 0+600000x30}
      - {series: 'tablesalt_tablet_events_total{instance="skewed", tablet="1"}', values: 0+600x30}
      - {series: 'tablesalt_tablet_events_total{instance="skewed", tablet="2"}', values: 0+600x30}
      - {series: 'tablesalt_tablet_events_total{instance="skewed", tablet="3"}', values: 0+600x30}
      - {series: 'tablesalt_tablet_events_total{instance="even", tablet="0"}', values: 0+900000x30}
      - {series: 'tablesalt_tablet_events_total{instance="even", tablet="1"}', values: 0+800000x30}
      - {series: 'tablesalt_tablet_events_total{instance="idle", tablet="0"}', values: 0+600x30}
      - {series: 'tablesalt_tablet_events_total{instance="idle", tablet="1"}', values: 0x30}
      - {series: 'tablesalt_tablet_events_total{instance="idle", tablet="2"}', values: 0x30}
      - {series: 'tablesalt_tablet_events_total{instance="idle", tablet="3"}', values: 0x30}
    alert_rule_test:
      - {alertname: TablesaltTabletHot, eval_time: 10m}
      - alertname: TablesaltTabletHot
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, instance: skewed, tablet: "0"}
            exp_annotations: {summary: Tablet 0 takes over three times its share of the events.}

  - name: A disk that fills warns first, and is critical once writes are refused
    interval: 1m
    input_series:
      - {series: tablesalt_disk_size_bytes, values: 1000x30}
      - {series: tablesalt_disk_free_bytes, values: 500x9 50x9 1x10}
      - {series: tablesalt_ready, values: 1x19 0x10}
    alert_rule_test:
      - {alertname: TablesaltDiskAlmostFull, eval_time: 9m}
      - alertname: TablesaltDiskAlmostFull
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 5% of the disk is free.}
      - {alertname: TablesaltRefusingWrites, eval_time: 18m}
      - alertname: TablesaltRefusingWrites
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The disk is full or has failed. GET /readyz gives the cause.}

  - name: Damage alerts at once
    interval: 1m
    input_series:
      - {series: 'tablesalt_tablet_damaged_runs{tablet="3"}', values: 0 0 1}
    alert_rule_test:
      - {alertname: TablesaltRunDamaged, eval_time: 1m}
      - alertname: TablesaltRunDamaged
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, tablet: "3"}
            exp_annotations: {summary: A file of tablet 3 is damaged. The server's log names it.}

  - name: A scrape that keeps failing alerts, and a restart does not
    interval: 1m
    input_series:
      - {series: 'up{job="tablesalt", instance="a"}', values: 1x3 0 1x5}
      - {series: 'up{job="tablesalt-devices", instance="a"}', values: 0x10}
      - {series: 'up{job="other", instance="a"}', values: 0x10}
    alert_rule_test:
      - alertname: TablesaltScrapeFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, job: tablesalt-devices, instance: a}
            exp_annotations: {summary: Prometheus cannot scrape tablesalt-devices at a.}
