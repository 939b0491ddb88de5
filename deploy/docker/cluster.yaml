# The cluster of compose.yaml.
catalog:
  url: jdbc:postgresql://postgres:5432/tidecube
  user: tidecube
  password: ${env:CATALOG_PASSWORD}
files:
  url: s3://tidecube/store
  endpoint: http://s3:8333
  region: us-east-1
  access_key: tidecube
  secret_key: ${env:S3_SECRET_KEY}
kafka:
  brokers: kafka:19092
flink:
  rest: http://jobmanager:8081
  parallelism: 2
