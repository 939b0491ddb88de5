-- The smallest view for each of the twelve queries. Users are counted by a 64-bit hash.
CREATE TABLE shop (
  ts DateTime64(3, 'UTC'), user_id String, country LowCardinality(String), device LowCardinality(String),
  referrer LowCardinality(String), action LowCardinality(String), category LowCardinality(String),
  product String, quantity UInt8, revenue Nullable(Decimal(12, 2)), load_ms UInt32) ENGINE = Null;

CREATE MATERIALIZED VIEW traffic ENGINE = AggregatingMergeTree ORDER BY (hour, referrer) AS
SELECT toStartOfHour(ts) AS hour, referrer, sumSimpleState(toUInt64(1)) AS events, sumSimpleState(ifNull(revenue, 0)) AS takings,
  sumSimpleState(toUInt64(quantity)) AS units, sumSimpleState(toUInt64(load_ms)) AS waiting
FROM shop GROUP BY ALL;

CREATE MATERIALIZED VIEW purchases ENGINE = AggregatingMergeTree ORDER BY (hour, category, device) AS
SELECT toStartOfHour(ts) AS hour, category, device, sumSimpleState(ifNull(revenue, 0)) AS takings
FROM shop WHERE action = 'purchase' GROUP BY ALL;

CREATE MATERIALIZED VIEW daily_users ENGINE = AggregatingMergeTree ORDER BY (day) AS
SELECT toDate(ts) AS day, uniqExactState(cityHash64(user_id)) AS users
FROM shop GROUP BY ALL;

CREATE MATERIALIZED VIEW monthly_users ENGINE = AggregatingMergeTree ORDER BY (month, country) AS
SELECT toStartOfMonth(ts) AS month, country, uniqExactState(cityHash64(user_id)) AS users
FROM shop GROUP BY ALL;

CREATE MATERIALIZED VIEW buyers ENGINE = AggregatingMergeTree ORDER BY (device, country, category) SETTINGS index_granularity = 64 AS
SELECT device, country, category, uniqExactState(cityHash64(user_id)) AS users
FROM shop WHERE action = 'purchase' GROUP BY ALL;

CREATE MATERIALIZED VIEW funnel ENGINE = AggregatingMergeTree ORDER BY (action, referrer) AS
SELECT action, referrer, uniqExactState(cityHash64(user_id)) AS users
FROM shop WHERE action IN ('browse', 'purchase') GROUP BY ALL;

CREATE MATERIALIZED VIEW page_loads ENGINE = AggregatingMergeTree ORDER BY (device) AS
SELECT device, quantileTimingState(0.9)(load_ms) AS loads
FROM shop GROUP BY ALL;

CREATE MATERIALIZED VIEW sales ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (country, day, product) AS
SELECT country, toDate(ts) AS day, product, sumSimpleState(assumeNotNull(revenue)) AS takings
FROM shop WHERE revenue IS NOT NULL GROUP BY ALL;

SELECT sum(events), sum(takings), sum(units), sum(waiting) / sum(events) FROM traffic;
SELECT toStartOfDay(hour), sum(events), nullIf(sum(takings), 0) FROM traffic GROUP BY 1 ORDER BY 1;
SELECT hour, referrer, sum(events) FROM traffic WHERE hour >= '2024-06-14 00:00:00' AND hour < '2024-06-16 00:00:00' GROUP BY 1, 2 ORDER BY 1, 2;
SELECT category, device, sum(takings) FROM purchases WHERE hour >= '2024-04-09 14:00:00' AND hour < '2024-06-04 06:00:00' GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 25;
SELECT uniqExactMerge(users) FROM monthly_users;
SELECT toStartOfDay(day), uniqExactMerge(users) FROM daily_users GROUP BY 1 ORDER BY 1;
SELECT country, uniqExactMerge(users) FROM monthly_users WHERE month = '2024-05-01' GROUP BY 1 ORDER BY 1;
SELECT category, uniqExactMerge(users) FROM buyers WHERE device = 'phone' AND country IN ('DE', 'AT', 'CH') GROUP BY 1 ORDER BY 1;
SELECT product, sum(takings) FROM sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50;
SELECT product, sum(takings) FROM sales WHERE country = 'US' AND day >= '2024-05-06' AND day < '2024-05-20' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20;
SELECT device, quantileTimingMerge(0.9)(loads) FROM page_loads GROUP BY 1 ORDER BY 1;
SELECT referrer, uniqExactMergeIf(users, action = 'browse'), uniqExactMergeIf(users, action = 'purchase') FROM funnel WHERE action IN ('browse', 'purchase') GROUP BY 1 ORDER BY 1;
