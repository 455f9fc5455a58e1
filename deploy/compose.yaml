# tablesalt with Prometheus and Grafana. docs/install.md says how to make the three secrets.
name: tablesalt

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  tablesalt:
    <<: *confined
    build: ..
    read_only: true
    tmpfs: [/tmp]
    stop_grace_period: 1m
    environment:
      TABLESALT_ADMIN_TOKEN_FILE: /run/secrets/admin_token
    secrets: [admin_token]
    ports: ["127.0.0.1:7258:7258"]
    volumes: ["tablesalt:/var/lib/tablesalt"]

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    depends_on: [tablesalt]
    secrets: [tablesalt_token]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana_password
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    secrets: [grafana_password]
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/var/lib/grafana/dashboards:ro

secrets:
  admin_token:
    file: secrets/admin_token
  tablesalt_token: # of the scope read
    file: secrets/tablesalt_token
  grafana_password:
    file: secrets/grafana_password

volumes:
  tablesalt:
  prometheus:
  grafana:
