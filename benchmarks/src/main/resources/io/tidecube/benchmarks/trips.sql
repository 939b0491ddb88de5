-- Totals
SELECT COUNT(*), SUM(fare), SUM(tip), MAX(wait_s) FROM trips;
-- A daily series
SELECT DATE_TRUNC('day', ts), COUNT(*), SUM(fare) FROM trips GROUP BY 1 ORDER BY 1;
-- One day by minute
SELECT ts, COUNT(*), AVG(distance_m) FROM trips WHERE ts >= TIMESTAMP '2025-06-10' AND ts < TIMESTAMP '2025-06-11' GROUP BY 1 ORDER BY 1;
-- Two dimensions, filtered by a third
SELECT country, product, SUM(fare), AVG(tip) FROM trips WHERE status = 'status-0' GROUP BY 1, 2 ORDER BY 1, 2;
-- Six filters
SELECT city, COUNT(*) FROM trips WHERE platform IN ('platform-0', 'platform-1') AND NOT surge AND passengers > 1 AND weather <> 'weather-0' AND rating >= 3 AND language = 'language-0' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20;
-- Hour of day by weekday
SELECT EXTRACT(isodow FROM ts), EXTRACT(hour FROM ts), COUNT(*), SUM(fare) FROM trips WHERE vehicle = 'vehicle-1' GROUP BY 1, 2 ORDER BY 1, 2;
-- The leaders of very many groups
SELECT city, zone, fleet, SUM(fare) FROM trips GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 LIMIT 10;
-- A roll-up
SELECT tier, channel, payment, SUM(fare) FROM trips GROUP BY ROLLUP (tier, channel, payment) ORDER BY 1, 2, 3;
-- CASE and LIKE
SELECT CASE WHEN campaign LIKE '%1' THEN 'one' WHEN campaign IS NULL THEN 'none' ELSE 'other' END, SUM(CASE WHEN pooled THEN fare END), COUNT(*) FROM trips WHERE app_version > 'app_version-1' GROUP BY 1 ORDER BY 1;
-- A window over weeks
SELECT DATE_TRUNC('week', ts), tier, SUM(SUM(fare)) OVER (PARTITION BY tier ORDER BY DATE_TRUNC('week', ts)) FROM trips GROUP BY 1, 2 ORDER BY 1, 2;
-- A distinct count of a dimension
SELECT country, COUNT(DISTINCT fleet) FROM trips GROUP BY 1 ORDER BY 1;
-- Distinct riders by day and platform
SELECT DATE_TRUNC('day', ts), platform, COUNT(DISTINCT rider_id) FROM trips GROUP BY 1, 2 ORDER BY 1, 2;
-- Both distinct counts by city
SELECT city, COUNT(DISTINCT rider_id), COUNT(DISTINCT trip_id) FROM trips GROUP BY 1 ORDER BY 1;
-- A percentile
SELECT weather, surge, APPROX_PERCENTILE(wait_s, 0.9) FROM trips GROUP BY 1, 2 ORDER BY 1, 2;
-- The top drivers of a country
SELECT driver_id, SUM(fare) FROM trips WHERE country = 'country-1' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50;
-- One driver by week
SELECT DATE_TRUNC('week', ts), SUM(fare) FROM trips WHERE driver_id = 'driver-77' GROUP BY 1 ORDER BY 1;
-- Retention (INTERSECT_COUNT)
SELECT platform, INTERSECT_COUNT(rider_id, CAST(ts AS DATE), ARRAY[DATE '2025-06-02']), INTERSECT_COUNT(rider_id, CAST(ts AS DATE), ARRAY[DATE '2025-06-02', DATE '2025-06-09']) FROM trips GROUP BY 1 ORDER BY 1;
-- DuckDB
SELECT platform, COUNT(*), COUNT(*) FILTER (WHERE days = 2) FROM (SELECT platform, COUNT(DISTINCT CAST(ts AS DATE)) AS days FROM trips WHERE CAST(ts AS DATE) IN (DATE '2025-06-02', DATE '2025-06-09') GROUP BY platform, rider_id HAVING MIN(ts) < DATE '2025-06-03') GROUP BY 1 ORDER BY 1;
-- A funnel (INTERSECT_COUNT)
SELECT INTERSECT_COUNT(rider_id, product, ARRAY['product-1', 'product-2']) FROM trips;
-- DuckDB
SELECT COUNT(*) FROM (SELECT rider_id FROM trips WHERE product = 'product-1' INTERSECT SELECT rider_id FROM trips WHERE product = 'product-2');
-- A lookup join
SELECT c.region, COUNT(*), SUM(t.fare) FROM trips t JOIN cities c ON t.city = c.city WHERE c.population > 100000 GROUP BY 1 ORDER BY 1;
-- A lookup join with a distinct count
SELECT c.region, t.tier, COUNT(DISTINCT t.rider_id) FROM trips t LEFT JOIN cities c ON t.city = c.city GROUP BY 1, 2 ORDER BY 1, 2;
-- Pushdown: a filter on a measure
SELECT product, COUNT(*), SUM(tip) FROM trips WHERE fare > 50 GROUP BY 1 ORDER BY 1;
-- Pushdown: a histogram
SELECT wait_s - wait_s % 60, COUNT(*), MIN(fare) FROM trips GROUP BY 1 ORDER BY 1;
-- Pushdown: arithmetic on each event
SELECT country, SUM(fare * passengers + tip) FROM trips GROUP BY 1 ORDER BY 1;
-- Pushdown: one rider's trips
SELECT ts, trip_id, city, fare FROM trips WHERE rider_id = 'rider-4242' ORDER BY 1, 2;
-- Pushdown: the longest trips
SELECT trip_id, distance_m FROM trips ORDER BY 2 DESC, 1 LIMIT 10;
-- Pushdown: the most frequent riders
SELECT rider_id, COUNT(*) FROM trips GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;
