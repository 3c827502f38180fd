# dialbench with drachtio, PostgreSQL, Prometheus, Grafana and the reference agent. See docs/deployment.md.
name: dialbench

x-dialbench: &dialbench
  build: .
  init: true
  volumes:
    - models:/cache

x-after-models: &after-models
  models:
    condition: service_completed_successfully

services:
  models:
    <<: *dialbench
    command: models

  dialbench:
    <<: *dialbench
    command: >-
      serve --agent /config/riley.yaml
      --http-host 0.0.0.0 --http-port 8080 --public-url ${DIALBENCH_PUBLIC_URL:-http://dialbench:8080}
      --drachtio drachtio:9022 --sip-host 172.29.0.10 --rtp-ports 20000-20099
      ${DIALBENCH_PUBLIC_ADDRESS:+--public-address ${DIALBENCH_PUBLIC_ADDRESS}}
    environment:
      DIALBENCH_API_TOKEN: ${DIALBENCH_API_TOKEN:?see docs/deployment.md for the .env file}
      DIALBENCH_WEBHOOK_TOKEN: ${DIALBENCH_WEBHOOK_TOKEN:-}
      DIALBENCH_DRACHTIO_SECRET: &drachtio-secret ${DIALBENCH_DRACHTIO_SECRET:?see docs/deployment.md for the .env file}
      DIALBENCH_DATABASE_URL: postgres://dialbench:${POSTGRES_PASSWORD}@postgres/dialbench
    configs:
      - source: riley
        target: /config/riley.yaml
    networks:
      default:
        ipv4_address: 172.29.0.10
    ports:
      - 127.0.0.1:8080:8080
      # SDP names these ports, so they must be the same outside as inside.
      - ${DIALBENCH_PHONE_BIND:-127.0.0.1}:20000-20099:20000-20099/udp
    depends_on:
      <<: *after-models
      postgres:
        condition: service_healthy
      drachtio:
        condition: service_started
      agent:
        condition: service_healthy
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 1m
    # Time for the longest call to end.
    stop_grace_period: 6m
    restart: unless-stopped

  agent:
    <<: *dialbench
    command: agent --sip-host 172.29.0.12 --sip-port 5060 --rtp-ports 21000-21099 --tools-url http://dialbench:8080
    networks:
      default:
        ipv4_address: 172.29.0.12
    depends_on: *after-models
    healthcheck:
      test: [CMD, node, -e, "net.connect(5060, '172.29.0.12', process.exit)"]
      interval: 10s
      start_period: 2m
    restart: unless-stopped

  drachtio:
    image: drachtio/drachtio-server:0.9.11
    command: >-
      drachtio --contact "sip:172.29.0.11:5060;transport=udp,tcp"
      ${DIALBENCH_PUBLIC_ADDRESS:+--external-ip ${DIALBENCH_PUBLIC_ADDRESS}}
    environment:
      DRACHTIO_ADMIN_ADDRESS: 172.29.0.11
      DRACHTIO_SECRET: *drachtio-secret
    networks:
      default:
        ipv4_address: 172.29.0.11
    ports:
      - ${DIALBENCH_PHONE_BIND:-127.0.0.1}:5060:5060/udp
      - ${DIALBENCH_PHONE_BIND:-127.0.0.1}:5060:5060/tcp
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: dialbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/deployment.md for the .env file}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, dialbench]
      interval: 5s
      retries: 12
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./grafana/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./grafana/rules.yml:/etc/prometheus/rules.yml:ro
      - prometheus:/prometheus
    # A load run from the host's command line is scraped at this name.
    extra_hosts:
      - host.docker.internal:host-gateway
    ports:
      - 127.0.0.1:9090:9090
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?see docs/deployment.md for the .env file}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/var/lib/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      - prometheus
    restart: unless-stopped

configs:
  riley:
    content: |
      name: riley
      target: sip:riley@172.29.0.12:5060

# SIP and SDP carry addresses, not names, so the three phones have fixed ones.
networks:
  default:
    ipam:
      config:
        - subnet: 172.29.0.0/24
          ip_range: 172.29.0.128/25

volumes:
  models:
  postgres:
  prometheus:
  grafana:
