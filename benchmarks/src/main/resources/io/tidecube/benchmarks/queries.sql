-- Headline figures
SELECT COUNT(*), SUM(revenue), SUM(quantity), AVG(load_ms) FROM shop;
-- Traffic and takings by day
SELECT DATE_TRUNC('day', ts), COUNT(*), SUM(revenue) FROM shop GROUP BY 1 ORDER BY 1;
-- Two days by hour and referrer
SELECT DATE_TRUNC('hour', ts), referrer, COUNT(*) FROM shop
WHERE ts >= TIMESTAMP '2024-06-14 00:00:00' AND ts < TIMESTAMP '2024-06-16 00:00:00' GROUP BY 1, 2 ORDER BY 1, 2;
-- A campaign that starts and ends in the middle of a day
SELECT category, device, SUM(revenue) FROM shop
WHERE action = 'purchase' AND ts >= TIMESTAMP '2024-04-09 14:00:00' AND ts < TIMESTAMP '2024-06-04 06:00:00'
GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 25;
-- Everyone who ever came
SELECT COUNT(DISTINCT user_id) FROM shop;
-- Users by day
SELECT DATE_TRUNC('day', ts), COUNT(DISTINCT user_id) FROM shop GROUP BY 1 ORDER BY 1;
-- Users by country in May
SELECT country, COUNT(DISTINCT user_id) FROM shop
WHERE ts >= TIMESTAMP '2024-05-01 00:00:00' AND ts < TIMESTAMP '2024-06-01 00:00:00' GROUP BY 1 ORDER BY 1;
-- Buyers on phones in German-speaking countries
SELECT category, COUNT(DISTINCT user_id) FROM shop
WHERE action = 'purchase' AND device = 'phone' AND country IN ('DE', 'AT', 'CH') GROUP BY 1 ORDER BY 1;
-- Top products
SELECT product, SUM(revenue) FROM shop GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 LIMIT 50;
-- Top products of one market in one fortnight
SELECT product, SUM(revenue) FROM shop
WHERE country = 'US' AND ts >= TIMESTAMP '2024-05-06 00:00:00' AND ts < TIMESTAMP '2024-05-20 00:00:00'
GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 LIMIT 20;
-- Slow pages by device (approximate)
SELECT device, APPROX_PERCENTILE(load_ms, 0.9) FROM shop GROUP BY 1 ORDER BY 1;
-- From browsing to buying, by referrer
SELECT referrer, COUNT(DISTINCT user_id) FILTER (WHERE action = 'browse'), COUNT(DISTINCT user_id) FILTER (WHERE action = 'purchase')
FROM shop GROUP BY 1 ORDER BY 1;
