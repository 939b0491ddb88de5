# A whole cluster on one machine, to try it. See docs/deployment.md.
name: tidecube

x-store-secrets: &store-secrets
  CATALOG_PASSWORD: ${CATALOG_PASSWORD:?Put it in .env}
  S3_SECRET_KEY: ${S3_SECRET_KEY:?Put it in .env}

x-tidecube: &tidecube
  build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
  environment: *store-secrets
  volumes: [./cluster.yaml:/etc/tidecube/cluster.yaml:ro]
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    users: {condition: service_completed_successfully}
    bucket: {condition: service_completed_successfully}

x-flink: &flink
  image: flink:2.2.1-java17
  restart: unless-stopped

x-flink-properties: &flink-properties
  FLINK_PROPERTIES: |
    jobmanager.rpc.address: jobmanager
    taskmanager.numberOfTaskSlots: 4
    taskmanager.memory.process.size: 3g
    taskmanager.memory.managed.size: 16m
    taskmanager.memory.jvm-metaspace.size: 512m
    heartbeat.interval: 2s
    heartbeat.timeout: 20s

services:
  control:
    <<: *tidecube
    command: [serve, --config, /etc/tidecube/cluster.yaml, --roles, control, --bind, 0.0.0.0]
    ports: ["127.0.0.1:7071:7070"]

  query:
    <<: *tidecube
    command: [serve, --config, /etc/tidecube/cluster.yaml, --roles, query, --bind, 0.0.0.0]
    ports: ["127.0.0.1:7070:7070", "127.0.0.1:5433:5433"]

  users:
    <<: *tidecube
    entrypoint: [add-users, /etc/tidecube/cluster.yaml]
    environment:
      <<: *store-secrets
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?Put it in .env}
      PROMETHEUS_PASSWORD: ${PROMETHEUS_PASSWORD:?Put it in .env}
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  jobmanager:
    <<: *flink
    command: [jobmanager]
    environment: *flink-properties

  taskmanager:
    <<: *flink
    command: [taskmanager]
    environment:
      <<: [*flink-properties, *store-secrets]
    deploy: {replicas: 2}

  kafka:
    image: apache/kafka:4.2.2
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    volumes: [kafka:/var/lib/kafka/data]
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tidecube
      POSTGRES_PASSWORD: ${CATALOG_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tidecube]
      interval: 2s
      retries: 30
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.18
    command: [server, -s3, -dir=/data, -ip=s3, -ip.bind=0.0.0.0, -master.telemetry=false, -master.volumeSizeLimitMB=1024, -volume.max=0]
    environment:
      AWS_ACCESS_KEY_ID: tidecube
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY}
    volumes: [s3:/data]
    restart: unless-stopped

  bucket:
    image: chrislusf/seaweedfs:4.18
    entrypoint:
      - sh
      - -c
      - until printf 's3.bucket.create -name tidecube\ns3.bucket.list\n' | weed shell -master=s3:9333 | grep 'tidecube.*size'; do sleep 1; done
    depends_on: [s3]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    secrets: [prometheus_password]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${ADMIN_PASSWORD}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    configs:
      - {source: grafana_source, target: /etc/grafana/provisioning/datasources/prometheus.yaml}
      - {source: grafana_dashboards, target: /etc/grafana/provisioning/dashboards/tidecube.yaml}
    volumes: [../monitoring/dashboard.json:/etc/tidecube/dashboard.json:ro]
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

configs:
  grafana_source:
    content: |
      apiVersion: 1
      datasources: [{name: Prometheus, type: prometheus, url: "http://prometheus:9090", isDefault: true}]
  grafana_dashboards:
    content: |
      apiVersion: 1
      providers: [{name: Tidecube, type: file, options: {path: /etc/tidecube}}]

secrets:
  prometheus_password: {environment: PROMETHEUS_PASSWORD}

volumes:
  kafka:
  postgres:
  prometheus:
  s3:
