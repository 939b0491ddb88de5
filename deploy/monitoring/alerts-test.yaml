# promtool test rules alerts-test.yaml: each alert fires once for what is ill, and not for what is well.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="tidecube", instance="ill"}', values: 0x9}
      - {series: 'up{job="tidecube", instance="well"}', values: 1x9}
    alert_rule_test:
      - alertname: TidecubeDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: tidecube, instance: ill}
            exp_annotations: {summary: "A server does not answer, or cannot reach its catalog. ill"}

  - interval: 1m
    input_series:
      - {series: 'tidecube_ingestion_state{cube="ill", state="failed", instance="a"}', values: 1x9}
      - {series: 'tidecube_ingestion_state{cube="ill", state="failed", instance="b"}', values: 1x9}
      - {series: 'tidecube_ingestion_state{cube="well", state="failed"}', values: 0x9}
    alert_rule_test:
      - alertname: TidecubeCubeFailed
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, cube: ill}
            exp_annotations: {summary: "Cube ill has stopped. Run: tidecube status ill"}

  - interval: 1m
    input_series:
      - {series: 'tidecube_ingestion_state{cube="ill", state="running"}', values: 1 0x9}
      - {series: 'tidecube_ingestion_state{cube="ill", state="waiting"}', values: 0 1x9}
      - {series: 'tidecube_ingestion_state{cube="files", state="running"}', values: 0x9}
      - {series: 'tidecube_ingestion_state{cube="files", state="waiting"}', values: 1x9}
    alert_rule_test:
      - alertname: TidecubeCubeWaiting
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Cube ill was running, and now waits. Run: tidecube status ill"}

  - interval: 1m
    input_series:
      - {series: 'tidecube_ingestion_lag_seconds{cube="ill"}', values: 90x9}
      - {series: 'tidecube_ingestion_lag_seconds{cube="well"}', values: 1x9}
      - {series: 'tidecube_ingestion_lag_seconds{cube="paused"}', values: 90x9}
      - {series: 'tidecube_ingestion_state{cube="paused", state="paused"}', values: 1x9}
    alert_rule_test:
      - alertname: TidecubeStale
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Cube ill is over a minute behind its topic."}

  - interval: 1m
    input_series:
      - {series: 'tidecube_ingestion_lag_records{cube="ill"}', values: 2000000+1000x30}
      - {series: 'tidecube_ingestion_lag_records{cube="well"}', values: 9000000-1000x30}
    alert_rule_test:
      - alertname: TidecubeLagGrowing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Cube ill is over a million records behind, and is not catching up."}

  - interval: 1m
    input_series:
      - {series: 'tidecube_ingestion_records_total{cube="ill", outcome="rejected"}', values: 0+20x30}
      - {series: 'tidecube_ingestion_records_total{cube="well", outcome="rejected"}', values: 0+5x30}
      - {series: 'tidecube_ingestion_records_total{cube="ill", outcome="accepted"}', values: 0+1000x30}
      - {series: 'tidecube_ingestion_records_total{cube="well", outcome="accepted"}', values: 0+1000x30}
    alert_rule_test:
      - alertname: TidecubeRejects
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Cube ill rejects over 1% of its records. Run: tidecube rejects ill"}

  - interval: 1m
    input_series:
      - {series: 'tidecube_segments{cube="ill", level="live"}', values: 400x20}
      - {series: 'tidecube_segments{cube="well", level="live"}', values: 20x20}
    alert_rule_test:
      - alertname: TidecubeManySegments
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Cube ill has over 300 live segments, which slows its queries."}

  - interval: 1m
    input_series:
      - {series: 'tidecube_compaction_backlog_bytes{cube="ill"}', values: 2000000000x70}
      - {series: 'tidecube_compaction_backlog_bytes{cube="well"}', values: 2000000000x40 0x30}
    alert_rule_test:
      - alertname: TidecubeCompactionBacklog
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Cube ill has had over 1 GB waiting for compaction for an hour."}

  - interval: 1m
    input_series:
      - {series: 'tidecube_compaction_seconds_count{cube="ill", outcome="failed"}', values: 0+1x20}
      - {series: 'tidecube_compaction_seconds_count{cube="well", outcome="failed"}', values: 1x20}
    alert_rule_test:
      - alertname: TidecubeCompactionFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, cube: ill}
            exp_annotations: {summary: "Compactions of cube ill keep failing. Run: tidecube verify ill"}

  - interval: 1m
    input_series:
      - {series: 'tidecube_query_seconds_bucket{instance="ill", outcome="answered", le="1.0"}', values: 0+90x30}
      - {series: 'tidecube_query_seconds_bucket{instance="well", outcome="answered", le="1.0"}', values: 0+99x30}
      - {series: 'tidecube_query_seconds_bucket{instance="ill", outcome="answered", le="5.0"}', values: 0+100x30}
      - {series: 'tidecube_query_seconds_bucket{instance="well", outcome="answered", le="5.0"}', values: 0+100x30}
      - {series: 'tidecube_query_seconds_bucket{instance="ill", outcome="answered", le="+Inf"}', values: 0+100x30}
      - {series: 'tidecube_query_seconds_bucket{instance="well", outcome="answered", le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - alertname: TidecubeSlowQueries
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: ill}
            exp_annotations: {summary: "Over 5% of the queries on ill take more than a second."}

  - interval: 1m
    input_series:
      - {series: 'tidecube_query_faults_total{instance="ill", code="corrupt_data"}', values: 0x5 1x5}
      - {series: 'tidecube_query_faults_total{instance="well", code="corrupt_data"}', values: 0x9}
    alert_rule_test:
      - alertname: TidecubeDamagedData
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, instance: ill}
            exp_annotations: {summary: "A query on ill met a damaged or missing file. Run: tidecube verify"}

  - interval: 1m
    input_series:
      - {series: 'tidecube_query_faults_total{instance="ill", code="unavailable"}', values: 0+1x20}
      - {series: 'tidecube_query_faults_total{instance="well", code="unavailable"}', values: 0x15 1x5}
    alert_rule_test:
      - alertname: TidecubeQueryFaults
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: ill}
            exp_annotations: {summary: "Queries on ill keep failing through no mistake of their own."}
