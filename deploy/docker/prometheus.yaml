global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: tidecube
    basic_auth: {username: prometheus, password_file: /run/secrets/prometheus_password}
    static_configs:
      - targets: ["control:7070", "query:7070"]
