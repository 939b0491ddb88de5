-- One hourly view with every dimension and measure, and the sales of each product.
CREATE TABLE shop (
  ts DateTime64(3, 'UTC'), user_id String, country LowCardinality(String), device LowCardinality(String),
  referrer LowCardinality(String), action LowCardinality(String), category LowCardinality(String),
  product String, quantity UInt8, revenue Nullable(Decimal(12, 2)), load_ms UInt32) ENGINE = Null;

CREATE MATERIALIZED VIEW hourly ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(hour)
ORDER BY (toDate(hour), action, country, device, referrer, category, hour) AS
SELECT toStartOfHour(ts) AS hour, action, country, device, referrer, category,
  sumSimpleState(toUInt64(1)) AS events, sumSimpleState(ifNull(revenue, 0)) AS takings,
  sumSimpleState(toUInt64(quantity)) AS units, sumSimpleState(toUInt64(load_ms)) AS waiting,
  uniqExactState(user_id) AS users, quantileTimingState(0.9)(load_ms) AS loads
FROM shop GROUP BY ALL;

CREATE MATERIALIZED VIEW sales ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (country, day, product) AS
SELECT country, toDate(ts) AS day, product, sumSimpleState(assumeNotNull(revenue)) AS takings
FROM shop WHERE revenue IS NOT NULL GROUP BY ALL;

SELECT sum(events), sum(takings), sum(units), sum(waiting) / sum(events) FROM hourly;
SELECT toStartOfDay(hour), sum(events), nullIf(sum(takings), 0) FROM hourly GROUP BY 1 ORDER BY 1;
SELECT hour, referrer, sum(events) FROM hourly WHERE hour >= '2024-06-14 00:00:00' AND hour < '2024-06-16 00:00:00' GROUP BY 1, 2 ORDER BY 1, 2;
SELECT category, device, sum(takings) FROM hourly WHERE action = 'purchase' AND hour >= '2024-04-09 14:00:00' AND hour < '2024-06-04 06:00:00' GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 25;
SELECT uniqExactMerge(users) FROM hourly;
SELECT toStartOfDay(hour), uniqExactMerge(users) FROM hourly GROUP BY 1 ORDER BY 1;
SELECT country, uniqExactMerge(users) FROM hourly WHERE hour >= '2024-05-01 00:00:00' AND hour < '2024-06-01 00:00:00' GROUP BY 1 ORDER BY 1;
SELECT category, uniqExactMerge(users) FROM hourly WHERE action = 'purchase' AND device = 'phone' AND country IN ('DE', 'AT', 'CH') GROUP BY 1 ORDER BY 1;
SELECT product, sum(takings) FROM sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50;
SELECT product, sum(takings) FROM sales WHERE country = 'US' AND day >= '2024-05-06' AND day < '2024-05-20' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20;
SELECT device, quantileTimingMerge(0.9)(loads) FROM hourly GROUP BY 1 ORDER BY 1;
SELECT referrer, uniqExactMergeIf(users, action = 'browse'), uniqExactMergeIf(users, action = 'purchase') FROM hourly WHERE action IN ('browse', 'purchase') GROUP BY 1 ORDER BY 1;
