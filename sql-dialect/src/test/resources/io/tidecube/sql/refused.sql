-- One statement a line, each refused by PostgreSQL too.
SELECT nope FROM t
SELECT * FROM nope
SELECT x.id FROM t
SELECT t.nope FROM t
SELECT nope(1)
SELECT k FROM t, kinds
SELECT * FROM t, t
SELECT k, id FROM t GROUP BY k
SELECT id, count(*) FROM t
SELECT * FROM t GROUP BY k
SELECT k FROM t GROUP BY k HAVING i > 0
SELECT k FROM t GROUP BY k ORDER BY i
SELECT k, rank() OVER (ORDER BY i) FROM t GROUP BY k
SELECT k, (SELECT max(weight) FROM kinds WHERE weight = t.i) FROM t GROUP BY k
SELECT k, count(*) FILTER (WHERE i) FROM t GROUP BY k
SELECT k, grouping(i) FROM t GROUP BY k
SELECT grouping(k) FROM t
SELECT count(*) FROM t GROUP BY 1
SELECT k FROM t GROUP BY 2
SELECT k FROM t ORDER BY 2
SELECT k FROM t ORDER BY 0
SELECT id AS x, i AS x FROM t ORDER BY x
SELECT DISTINCT k FROM t ORDER BY i
SELECT DISTINCT ON (k) k, i FROM t GROUP BY k
SELECT i AS x FROM t WHERE x > 0
SELECT id FROM t WHERE count(*) > 0
SELECT id FROM t WHERE rank() OVER () = 1
SELECT rank() OVER () FROM t GROUP BY 1
SELECT sum(sum(i)) FROM t
SELECT sum(rank() OVER ()) FROM t
SELECT rank() FROM t
SELECT abs(i) OVER () FROM t
SELECT abs(DISTINCT i) FROM t
SELECT sum(i) OVER w FROM t
SELECT sum(i) OVER (ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM t
SELECT sum(i) OVER (ORDER BY k RANGE 1 PRECEDING) FROM t
SELECT sum(i) OVER (ORDER BY id ROWS -1 PRECEDING) FROM t
SELECT ntile(0) OVER () FROM t
SELECT sum(k) FROM t
SELECT sum(*) FROM t
SELECT count() FROM t
SELECT count(i, b) FROM t
SELECT avg(ts) FROM t
SELECT percentile_cont(2) WITHIN GROUP (ORDER BY i) FROM t
SELECT percentile_cont(0.5) FROM t
SELECT id FROM t WHERE i
SELECT id FROM t WHERE k = 1
SELECT id FROM t WHERE k IN (1, 2)
SELECT id FROM t WHERE i = 'x'
SELECT id FROM t WHERE i = '1.5'
SELECT id FROM t WHERE i LIKE '1%'
SELECT v FROM nothing WHERE v = 'x'
SELECT id FROM t WHERE ts > 'soon'
SELECT id FROM t WHERE ts > 5
SELECT id FROM t WHERE i IN (SELECT k FROM kinds)
SELECT id FROM t WHERE i IN (SELECT 1, 2)
SELECT (SELECT id FROM t)
SELECT (SELECT 1, 2)
SELECT k + 1 FROM t
SELECT 1 || 2
SELECT ts + 1 FROM t
SELECT round(f, 2) FROM t
SELECT f % 2 FROM t
SELECT left(s, b) FROM t
SELECT CASE WHEN ok THEN 1 ELSE k END FROM t
SELECT coalesce(i, 'x') FROM t
SELECT ts::int FROM t
SELECT 1::nope
SELECT 1 UNION SELECT k FROM t
SELECT 1 UNION SELECT 1, 2
VALUES (1), (1, 2)
VALUES (1), (true)
SELECT * FROM t JOIN (SELECT 1 AS k) x USING (k)
WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x + 0.5 FROM r WHERE x < 3) SELECT * FROM r
WITH RECURSIVE r(x) AS (SELECT x FROM r UNION ALL SELECT 1) SELECT * FROM r
SELECT 1 / 0
SELECT 1.0 / 0
SELECT 1::float8 / 0
SELECT 5 % 0
SELECT 10 / i FROM t
SELECT 2147483647 + 1
SELECT 9223372036854775807 * 2
SELECT (-9223372036854775807 - 1) / -1
SELECT abs(-2147483648)
SELECT 32767::smallint + 1::smallint
SELECT b::int FROM t
SELECT 1e308::float8 * 10
SELECT 1e-308::float8 * 1e-308
SELECT '1e999'::float8
SELECT '1f'::float8
SELECT 'NaN'::float8::int
SELECT 1000::numeric(4,2)
SELECT sqrt(-1)
SELECT sqrt(-1.0)
SELECT ln(0)
SELECT log(1.0, 5)
SELECT 0 ^ -1
SELECT (-8.0) ^ 0.5
SELECT exp(1e9)
SELECT 'maybe'::bool
SELECT date '2023-02-29'
SELECT timestamp '2024-01-01 25:00'
SELECT interval '1 fortnight'
SELECT interval '1 day 2 days'
SELECT interval ''
SELECT interval '1 day' / 0
SELECT interval '1 day' * 1e30
SELECT make_date(2024, 13, 1)
SELECT to_date('2024-02-30', 'YYYY-MM-DD')
SELECT to_timestamp('x', 'YYYY')
SELECT to_timestamp(1e30)
SELECT date_trunc('fortnight', ts) FROM t
SELECT extract(hour FROM d) FROM t
SELECT extract(timezone FROM lt) FROM t
SELECT ts AT TIME ZONE 'Mars/Olympus' FROM t
SELECT date_bin('1 month', ts, ts) FROM t
SELECT substr('a', 1, -1)
SELECT split_part('a', ',', 0)
SELECT chr(0)
SELECT 'a' ~ '('
SELECT 'ab' LIKE 'a\'
SELECT '{1,'::int[]
SELECT generate_series(1, 2, 0)
SELECT id FROM t LIMIT -1
SELECT id FROM t WHERE
SELECT id, FROM t
SELECT (1
SELECT 1)
SELECT 'a
SELECT "a
SELECT 1 /* a
SELECT 1 +
SELECT 1 <=> 2
SELECT CASE WHEN true THEN 1
SELECT CAST(1 AS)
SELECT extract(FROM ts) FROM t
SELECT trim() FROM t
SELECT *
SELECT id FROM t QUALIFY id > 1
SELEC 1
SELECT s 'x' FROM t
SELECT id FROM t ORDER BY 'id'
SELECT count(*) FROM t GROUP BY 'k'
SELECT DISTINCT ON (k) k FROM t ORDER BY nope
SELECT format('%s %s', 1)
SELECT format('%d', 1)
SELECT format('%I', NULL)
SELECT 1e39::real
SELECT 'nope'::regclass
SELECT 'nope'::regtype
SELECT current_setting('nope')
SELECT "user" FROM t
SELECT has_table_privilege('nope', 'select')
SELECT 1 OPERATOR(pg_catalog.nope) 2
SELECT to_timestamp('2024 1234', 'YYYY MS')
SELECT to_timestamp('2024 1234567', 'YYYY FF1')
SELECT to_timestamp('2024 999 999999', 'YYYY MS US')
SELECT to_date('2024 2025', 'YYYY YYYY')
