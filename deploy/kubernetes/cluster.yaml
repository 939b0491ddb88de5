# Kafka, PostgreSQL and S3 are yours. The variables come from the secret tidecube-store.
catalog:
  url: jdbc:postgresql://postgres.example.com:5432/tidecube
  user: tidecube
  password: ${env:CATALOG_PASSWORD}
files:
  url: s3://your-bucket/tidecube
  region: us-east-1
  access_key: ${env:S3_ACCESS_KEY}
  secret_key: ${env:S3_SECRET_KEY}
  cache: 4GB
kafka:
  brokers: kafka.example.com:9092
flink:
  rest: http://flink-jobmanager:8081
  parallelism: 4
