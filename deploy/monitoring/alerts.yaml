# Scrape every server as the job "tidecube". Each one reports every cube, hence the max by (cube).
# docs/operations.md says what to do about each alert.
groups:
  - name: tidecube
    rules:
      - alert: TidecubeDown
        expr: up{job="tidecube"} == 0 or absent(up{job="tidecube"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A server does not answer, or cannot reach its catalog. {{ $labels.instance }}"}

      - alert: TidecubeCubeFailed
        expr: max by (cube) (tidecube_ingestion_state{state="failed"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Cube {{ $labels.cube }} has stopped. Run: tidecube status {{ $labels.cube }}"}

      # A cube that is fed by files alone always waits, and has never been running.
      - alert: TidecubeCubeWaiting
        expr: >
          max by (cube) (tidecube_ingestion_state{state="waiting"}) == 1
          and on (cube) max by (cube) (max_over_time(tidecube_ingestion_state{state="running"}[1d])) == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Cube {{ $labels.cube }} was running, and now waits. Run: tidecube status {{ $labels.cube }}"}

      - alert: TidecubeStale
        expr: >
          max by (cube) (tidecube_ingestion_lag_seconds) > 60
          unless on (cube) max by (cube) (tidecube_ingestion_state{state=~"paused|failed"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Cube {{ $labels.cube }} is over a minute behind its topic."}

      - alert: TidecubeLagGrowing
        expr: >
          max by (cube) (tidecube_ingestion_lag_records) > 1e6
          and on (cube) max by (cube) (deriv(tidecube_ingestion_lag_records[15m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Cube {{ $labels.cube }} is over a million records behind, and is not catching up."}

      - alert: TidecubeRejects
        expr: >
          max by (cube) (rate(tidecube_ingestion_records_total{outcome="rejected"}[10m]))
          / sum by (cube) (max by (cube, outcome) (rate(tidecube_ingestion_records_total[10m]))) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Cube {{ $labels.cube }} rejects over 1% of its records. Run: tidecube rejects {{ $labels.cube }}"}

      - alert: TidecubeManySegments
        expr: max by (cube) (tidecube_segments{level="live"}) > 300
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Cube {{ $labels.cube }} has over 300 live segments, which slows its queries."}

      - alert: TidecubeCompactionBacklog
        expr: max by (cube) (tidecube_compaction_backlog_bytes) > 1e9
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "Cube {{ $labels.cube }} has had over 1 GB waiting for compaction for an hour."}

      - alert: TidecubeCompactionFailing
        expr: sum by (cube) (increase(tidecube_compaction_seconds_count{outcome="failed"}[10m])) > 2
        labels: {severity: warning}
        annotations: {summary: "Compactions of cube {{ $labels.cube }} keep failing. Run: tidecube verify {{ $labels.cube }}"}

      - alert: TidecubeSlowQueries
        expr: histogram_quantile(0.95, sum by (instance, le) (rate(tidecube_query_seconds_bucket{outcome!="failed"}[10m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of the queries on {{ $labels.instance }} take more than a second."}

      - alert: TidecubeDamagedData
        expr: sum by (instance) (increase(tidecube_query_faults_total{code="corrupt_data"}[15m])) > 0
        labels: {severity: critical}
        annotations: {summary: "A query on {{ $labels.instance }} met a damaged or missing file. Run: tidecube verify"}

      - alert: TidecubeQueryFaults
        expr: sum by (instance) (rate(tidecube_query_faults_total{code=~"unavailable|internal"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Queries on {{ $labels.instance }} keep failing through no mistake of their own."}
