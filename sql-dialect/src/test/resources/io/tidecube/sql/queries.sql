-- One query a line. Rows are compared in order where the line ends with an ORDER BY.
SELECT * FROM t
SELECT 1, 'a', NULL, 1.50, 3000000000, 1e3, 99999999999999999999, -2147483648;
select T.ID, public.t.k, "s" AS "Mixed Case", i x, b AS from FROM PUBLIC.T /* a /* nested */ comment */ -- trailing
SELECT time, date, value, count, year, month, action, position, language, system, method, rows, first, filter, interval, partition, range, words.user FROM words
SELECT sum(value) AS value, count(count), max(time) AS time FROM words WHERE date > 0 AND rows BETWEEN 1 AND 99 GROUP BY year, month ORDER BY time
SELECT count(*), count(k), count(DISTINCT k), sum(i), sum(b), sum(n), sum(f), avg(i), avg(b), avg(n), avg(f) FROM t
SELECT min(s), max(s), min(ts), max(d), min(n), max(f), min(lt), bool_and(ok), bool_or(ok), every(i > -10) FROM t
SELECT count(*), sum(v), avg(v), max(k), string_agg(k, ','), array_agg(v), stddev(v) FROM nothing
SELECT k, count(*) FROM nothing GROUP BY k
SELECT k, count(*) FROM nothing GROUP BY ROLLUP (k)
SELECT k, stddev(i), stddev_pop(n), variance(b), var_pop(i), var_samp(f), stddev_samp(f) FROM t GROUP BY k
SELECT id, stddev(i), var_pop(i), var_pop(f) FROM t GROUP BY id
SELECT k, sum(DISTINCT i), avg(DISTINCT n), count(DISTINCT (i, ok)), sum(i::smallint) FROM t GROUP BY 1
SELECT k, count(*) FILTER (WHERE ok), sum(i) FILTER (WHERE n > 100), count(DISTINCT s) FILTER (WHERE i < 0) FROM t GROUP BY k
SELECT k, string_agg(s, '|' ORDER BY id DESC), array_agg(i ORDER BY n NULLS FIRST, id), string_agg(DISTINCT s, ',' ORDER BY s DESC), array_agg(DISTINCT i) FROM t GROUP BY k
SELECT string_agg(s, '|' ORDER BY id) FILTER (WHERE ok), string_agg(s, '|' ORDER BY id DESC) FILTER (WHERE ok) FROM t
SELECT k, percentile_cont(0.37) WITHIN GROUP (ORDER BY n), percentile_disc(0.5) WITHIN GROUP (ORDER BY s), percentile_disc(0.2) WITHIN GROUP (ORDER BY i DESC), mode() WITHIN GROUP (ORDER BY i) FROM t GROUP BY k
SELECT percentile_cont(ARRAY[0, 0.5, 1]) WITHIN GROUP (ORDER BY i), percentile_disc(ARRAY[0.1, NULL]) WITHIN GROUP (ORDER BY d), percentile_cont(0.3) WITHIN GROUP (ORDER BY ts - lt) FILTER (WHERE ok) FROM t
SELECT sum(ts - d), avg(ts - d), max(ts - d) FROM t
SELECT sum(CASE WHEN k = 'a' THEN n ELSE 0 END), sum(CASE WHEN k = 'b' THEN 1 END), 100.0 * count(i) / count(*) FROM t
SELECT sum(CASE WHEN k = 'b' THEN 1 END), sum(CASE WHEN k = 'B' THEN 1 END), sum(1.0), sum(1.00), sum(1) FROM t
SELECT k = 'b', k = 'B', count(*) FROM t GROUP BY 1, 2
SELECT k, ok, count(*), grouping(k), grouping(ok, k) FROM t GROUP BY CUBE (k, ok)
SELECT k, ok, sum(i) FROM t GROUP BY GROUPING SETS ((k), (k, ok), ()) HAVING grouping(k) = 0 OR sum(i) <> 0
SELECT k, ok, i, count(*) FROM t GROUP BY k, ROLLUP (ok, i)
SELECT k, count(*) FROM t GROUP BY GROUPING SETS (k, k, (), (), ())
SELECT k, ok, count(*) FROM t GROUP BY ROLLUP ((k, ok))
SELECT upper(k) AS u, coalesce(upper(k), 'all'), count(*) FROM t GROUP BY ROLLUP (u)
SELECT upper(k), 'x', count(*) FROM t GROUP BY ROLLUP (1, 2)
SELECT k, grouping(k), count(*) FROM t GROUP BY k ORDER BY grouping(k), k
SELECT count(*) FROM t GROUP BY ()
SELECT k, ok FROM t GROUP BY (k, ok)
SELECT i / 3 AS i, count(*) FROM t GROUP BY i
SELECT i / 3 AS third, count(*) FROM t GROUP BY third ORDER BY third
SELECT i / 3 + 1, count(*) FROM t GROUP BY t.i / 3
SELECT 5 AS five, 'x' AS x, count(*) FROM t GROUP BY five, 2 ORDER BY five
SELECT k, sum(i) AS i FROM t GROUP BY k HAVING sum(i) > -100 ORDER BY sum(i), k
SELECT k, count(*) FROM t GROUP BY k ORDER BY count DESC, k
SELECT k FROM t GROUP BY k ORDER BY max(n) DESC, k
SELECT 1 FROM t HAVING count(*) > 1
SELECT 1 FROM t HAVING true
SELECT k, id FROM t FULL JOIN (SELECT k FROM kinds WHERE k = 'b') a USING (k) FULL JOIN (SELECT k FROM kinds WHERE k = 'z') b USING (k)
SELECT * FROM (SELECT k FROM nothing) a FULL JOIN kinds USING (k) FULL JOIN (SELECT 'z'::text AS k, 1 AS one) c USING (k)
SELECT id, c FROM t, LATERAL (SELECT count(*) + i AS c FROM kinds) x
SELECT s IS DISTINCT FROM upper(k), substring(s FROM length(k)) FROM t JOIN pg_catalog.generate_series(1, 2) ON true
SELECT n::numeric(10,0) * 1.0, count(*) FROM t GROUP BY 1
SELECT count(DISTINCT x) FROM (VALUES (1.0), (1.00), (2)) v(x)
SELECT -id AS id FROM t ORDER BY id
SELECT -id AS id FROM t ORDER BY id + 0
SELECT *, -id AS x FROM t ORDER BY x
SELECT * FROM t ORDER BY 3 DESC, 1
SELECT s FROM t ORDER BY s
SELECT *, 'x' AS c, 2 AS two FROM t ORDER BY c, two, id
SELECT DISTINCT ON (k) 'x' AS c, k FROM t ORDER BY k, c
SELECT DISTINCT ON (k) 2 AS c, k FROM t ORDER BY k, c
SELECT k, (SELECT count(*) FROM kinds WHERE kinds.k = t.k) AS c FROM t GROUP BY k ORDER BY c, k
SELECT id, (SELECT max(weight) FROM kinds WHERE weight < i) AS w FROM t ORDER BY w, id
SELECT (SELECT 1), (SELECT 2) AS two, id FROM t ORDER BY two, (SELECT -id)
SELECT (SELECT max(weight) FROM kinds WHERE weight < i) AS w, count(*) FROM t GROUP BY w
SELECT * FROM (SELECT k, i FROM t) x GROUP BY 1, 2
SELECT x.*, count(*) FROM (SELECT k, i FROM t) x GROUP BY k, i ORDER BY 3, 2, 1
SELECT * FROM (SELECT * FROM t JOIN kinds ON t.k = kinds.k) x
SELECT count(t.id), count(kinds.label) FROM t LEFT JOIN kinds ON false
SELECT count(*) FROM t WHERE id = ALL (ARRAY[1]) OR id = ANY (ARRAY[(SELECT 2), 3]) OR id IN ((SELECT 4), 5)
SELECT sum(i) OVER (PARTITION BY k ORDER BY count(*), i) FROM t GROUP BY k, i
SELECT k, count(*) FILTER (WHERE i > 0) OVER (), string_agg(k, '' ORDER BY k) FROM t GROUP BY k, i
SELECT i AS "count", count(*) FROM t GROUP BY 1 ORDER BY 1
SELECT "k" AS "K", s AS k FROM t ORDER BY 1, 2
SELECT s, id FROM t ORDER BY s COLLATE "C" DESC NULLS LAST, 2
SELECT id FROM t ORDER BY n NULLS FIRST, f DESC, id LIMIT 7 OFFSET 2
SELECT id FROM t ORDER BY id OFFSET 55 LIMIT 20
SELECT id FROM t ORDER BY id OFFSET 3 ROWS FETCH FIRST 2 ROWS ONLY
SELECT id FROM t ORDER BY id DESC FETCH FIRST ROW ONLY
SELECT id FROM t ORDER BY id LIMIT ALL
SELECT id FROM t ORDER BY id LIMIT NULL OFFSET 100
SELECT id FROM t ORDER BY id LIMIT 9223372036854775807
SELECT id FROM t LIMIT 0
SELECT * FROM (SELECT id FROM t ORDER BY n DESC, id LIMIT 5) x ORDER BY id
(SELECT id FROM t) ORDER BY 1 DESC LIMIT 2
SELECT array_agg(id) FROM (SELECT id FROM t ORDER BY n, id) x
SELECT DISTINCT k, ok FROM t
SELECT DISTINCT k, k, upper(k) FROM t ORDER BY upper(k) DESC, 1
SELECT DISTINCT count(*) FROM t GROUP BY i ORDER BY 1
SELECT DISTINCT * FROM kinds
SELECT DISTINCT ON (k) k, id, n FROM t ORDER BY k, n DESC, id
SELECT DISTINCT ON (1, ok) upper(k) AS u, id FROM t ORDER BY u, ok, 2 DESC LIMIT 4
SELECT DISTINCT ON (k) * FROM t ORDER BY k DESC, id
SELECT DISTINCT ON (k) k, i, count(*) FROM t GROUP BY k, i ORDER BY k, count(*) DESC, i
SELECT * FROM (SELECT count(i), count(b), 1, 2 FROM t) x
SELECT * FROM t JOIN kinds ON t.k = kinds.k
SELECT * FROM t JOIN kinds USING (k)
SELECT k, id, label FROM t FULL JOIN kinds USING (k)
SELECT * FROM t NATURAL RIGHT JOIN kinds
SELECT k, count(*) FROM t LEFT JOIN kinds USING (k) GROUP BY k ORDER BY k
SELECT k, count(*) FROM t FULL JOIN kinds USING (k) WHERE k <> 'a' GROUP BY 1 ORDER BY 1
SELECT * FROM (SELECT id AS x FROM t) a JOIN (SELECT 2::numeric AS x) b USING (x)
SELECT id, y.* FROM t x LEFT JOIN kinds y ON x.k = y.k AND y.weight > 1 AND x.ok
SELECT id, label FROM t RIGHT OUTER JOIN kinds ON t.k = kinds.k AND i > 5 AND weight < 2
SELECT id, label FROM t FULL JOIN kinds ON t.k = kinds.k AND i > weight
SELECT id, label FROM t LEFT JOIN kinds ON i > weight WHERE label IS NULL
SELECT id, label FROM t JOIN kinds ON t.k IS NOT DISTINCT FROM kinds.k
SELECT id, label FROM t JOIN kinds ON weight = i * 1.0 OR label = s
SELECT a.id, b.id, c.label FROM t a, t b, kinds c WHERE a.id = b.i AND b.k = c.k AND a.ok
SELECT count(*) FROM t CROSS JOIN kinds
SELECT id, v FROM t LEFT JOIN nothing ON true
SELECT id, one FROM t LEFT JOIN (SELECT k, 1 AS one FROM kinds) x ON x.k = t.k WHERE one IS NULL
SELECT count(one), count(*) FROM t LEFT JOIN (SELECT k, 1 AS one FROM kinds) x ON x.k = t.k
SELECT a.id, c.label FROM t a LEFT JOIN (kinds b JOIN kinds c ON b.k = c.k) ON a.k = b.k
SELECT id, label FROM t JOIN kinds ON t.k = kinds.k AND i = (SELECT max(i) FROM t u WHERE u.k = kinds.k AND u.ok = t.ok)
SELECT id, x.* FROM t, LATERAL (SELECT label FROM kinds WHERE kinds.k = t.k ORDER BY label LIMIT 1) x
SELECT id, x.* FROM t LEFT JOIN LATERAL (SELECT label, weight + i AS w FROM kinds WHERE kinds.k = t.k) x ON w > 0
SELECT a.id, b.label, x.c FROM t a JOIN kinds b ON a.k = b.k CROSS JOIN LATERAL (SELECT count(*) AS c FROM t WHERE t.i < b.weight AND t.id < a.id) x
SELECT id, y FROM t, LATERAL (SELECT i + 1 AS x) p, LATERAL (SELECT x * id AS y) q
SELECT id, c FROM t, LATERAL (SELECT (SELECT count(*) FROM kinds WHERE weight < t.i) AS c) x
SELECT id, x FROM t, LATERAL (VALUES (i), (id)) v(x)
SELECT id, (SELECT max(weight) FROM kinds), (SELECT min(label) FROM kinds WHERE kinds.k = t.k) FROM t
SELECT id FROM t WHERE i > (SELECT avg(i) FROM t u WHERE u.k = t.k)
SELECT id FROM t WHERE EXISTS (SELECT 1 FROM kinds WHERE kinds.k = t.k AND weight < i)
SELECT id, NOT EXISTS (SELECT * FROM kinds WHERE weight = i), EXISTS (SELECT FROM_ FROM (SELECT 1 AS from_) x) FROM t
SELECT id, i IN (SELECT weight FROM kinds), i NOT IN (SELECT weight FROM kinds WHERE weight > 0), i IN (SELECT v FROM nothing), n IN (SELECT id FROM t) FROM t
SELECT id, (k, i) IN (SELECT k, weight FROM kinds), (k, i) NOT IN (SELECT k, weight FROM kinds WHERE label <> s) FROM t
SELECT id, i > ALL (SELECT weight FROM kinds WHERE k < 'c'), i <= ANY (SELECT weight FROM kinds), i = SOME (SELECT 1.0), i <> ALL (SELECT v FROM nothing) FROM t
SELECT id FROM t WHERE k IN (SELECT k FROM kinds UNION SELECT 'c')
SELECT k, (SELECT count(*) FROM kinds WHERE kinds.k = t.k), count(*) FROM t GROUP BY k HAVING count(*) > (SELECT count(*) FROM kinds WHERE kinds.k = t.k)
SELECT k, 100.0 * count(*) / (SELECT count(*) FROM t), sum((SELECT max(weight) FROM kinds WHERE weight < i)) FROM t GROUP BY k
SELECT (SELECT min(label) FROM kinds WHERE kinds.k = t.k) AS l, count(*) FROM t GROUP BY 1 ORDER BY 1
SELECT id, (SELECT (SELECT count(*) FROM t v WHERE v.i < t.i AND v.k = u.k) FROM kinds u WHERE label = 'first') FROM t
SELECT id, (SELECT count(*) + t.i FROM kinds HAVING count(*) > t.i) FROM t
SELECT id, (SELECT sum(weight + i) FROM kinds) FROM t
SELECT id, (SELECT max(x) FROM (SELECT weight + t.i AS x FROM kinds) y) FROM t
SELECT id, (SELECT count(*) FROM kinds GROUP BY t.i) FROM t
SELECT id FROM t ORDER BY (SELECT min(label) FROM kinds WHERE kinds.k = t.k), id
SELECT id, ARRAY(SELECT label FROM kinds WHERE kinds.k = t.k ORDER BY 1), coalesce((SELECT v FROM nothing), 0) FROM t
SELECT CASE WHEN id < 0 THEN (SELECT id FROM t) END FROM t
SELECT (WITH x AS (SELECT t.i AS y) SELECT a.y + (SELECT y FROM x) FROM x a) FROM t
WITH x AS (SELECT k, count(*) AS c FROM t GROUP BY 1) SELECT a.k, b.k, a.c - b.c FROM x a JOIN x b ON a.c > b.c
WITH x(p, q) AS MATERIALIZED (SELECT k, i FROM t), y AS (SELECT p, sum(q) FROM x GROUP BY p) SELECT * FROM y WHERE sum > (SELECT min(q) FROM x) ORDER BY p LIMIT 3
WITH t AS (SELECT k FROM kinds UNION SELECT k FROM t) SELECT * FROM t
SELECT * FROM (WITH x AS (SELECT 1 AS a) SELECT * FROM x UNION ALL SELECT a + 1 FROM x) y
WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM r WHERE x < 20) SELECT sum(x), count(*) FROM r
WITH RECURSIVE r AS (SELECT 1 AS x, 'a'::text AS p UNION SELECT (x * 3) % 7, p FROM r), q AS (SELECT 2 AS y) SELECT * FROM r, q
WITH RECURSIVE r(x) AS (VALUES (60) UNION SELECT abs(i) + 1 FROM t JOIN r ON id = x) SELECT a.x, b.x FROM r a, r b
SELECT k FROM t UNION SELECT k FROM kinds ORDER BY k DESC
SELECT i FROM t UNION ALL SELECT n FROM t UNION ALL SELECT NULL
SELECT d FROM t UNION SELECT '2020-01-01' UNION SELECT ts FROM t
SELECT 'a' UNION SELECT 'bcd' ORDER BY 1
SELECT i FROM t INTERSECT SELECT weight FROM kinds
SELECT k FROM t INTERSECT ALL SELECT k FROM kinds
SELECT k FROM t EXCEPT SELECT k FROM kinds
SELECT k FROM t EXCEPT ALL SELECT k FROM kinds
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3
(SELECT id FROM t ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM t ORDER BY id DESC LIMIT 2) ORDER BY id LIMIT 3
VALUES (1, 'a'), (2.5, 'bcd'), (NULL, NULL) ORDER BY column1 DESC
SELECT * FROM (VALUES (1), (2)) AS v
SELECT * FROM (VALUES (1, date '2020-01-01'), (2, '2021-01-01')) v(a, b) JOIN t ON id = a
SELECT * FROM generate_series(1, 5)
SELECT g, x FROM generate_series(10, 1, -4) g, generate_series(0.5, 2) AS h(x)
SELECT * FROM generate_series(timestamp '2024-01-31', '2024-05-01', '1 month') m
SELECT day::date, count(id) FROM generate_series(date '2024-03-08', date '2024-03-12', interval '1 day') AS day LEFT JOIN t ON t.d = day GROUP BY 1 ORDER BY 1
SELECT id, part FROM t, unnest(string_to_array(s, ',')) AS part
SELECT id, g FROM t LEFT JOIN LATERAL generate_series(1, i) g ON g % 2 = 0
SELECT * FROM unnest(ARRAY['a', NULL, 'c']) WITH ORDINALITY
SELECT id, x, o FROM t, unnest(string_to_array(s, ',')) WITH ORDINALITY AS u(x, o)
SELECT id, generate_series(1, i) * 2, unnest(ARRAY[1, 2]) FROM t
SELECT regexp_split_to_table('a b  c', '\s+')
SELECT id, row_number() OVER (ORDER BY id DESC), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM t WINDOW w AS (PARTITION BY k ORDER BY i DESC)
SELECT id, ntile(7) OVER (ORDER BY id), ntile(100) OVER (PARTITION BY k ORDER BY id), rank() OVER () FROM t
SELECT id, lag(i) OVER w, lead(s, 2) OVER w, lag(i, 3, 0) OVER w, lead(n, -1, 7) OVER w, lag(d, 1, '2000-01-01') OVER w FROM t WINDOW w AS (PARTITION BY ok ORDER BY id)
SELECT id, first_value(i) OVER w, last_value(i) OVER w, nth_value(i, 3) OVER w FROM t WINDOW p AS (PARTITION BY k), w AS (p ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)
SELECT id, sum(i) OVER (), avg(n) OVER (PARTITION BY k), count(*) OVER (ORDER BY i), max(s) OVER (ORDER BY i DESC NULLS LAST), sum(b) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) FROM t
SELECT id, sum(i) OVER (ORDER BY id ROWS 2 PRECEDING), sum(i) OVER (ORDER BY id ROWS 3 PRECEDING), count(i) OVER (ORDER BY id ROWS BETWEEN 3 FOLLOWING AND 5 FOLLOWING), min(i) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), sum(i) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 3 PRECEDING) FROM t
SELECT id, sum(id) OVER (ORDER BY i RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING), sum(id) OVER (ORDER BY n DESC RANGE 1000.5 PRECEDING), sum(id) OVER (ORDER BY f NULLS FIRST RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) FROM t
SELECT id, count(*) OVER (ORDER BY ts RANGE BETWEEN INTERVAL '1 hour' PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY d RANGE '6 days' PRECEDING) FROM t
SELECT id, sum(id) OVER (ORDER BY i GROUPS BETWEEN 1 PRECEDING AND 2 FOLLOWING), sum(id) OVER (ORDER BY i GROUPS CURRENT ROW) FROM t
SELECT id, sum(id) OVER (ORDER BY i RANGE UNBOUNDED PRECEDING EXCLUDE CURRENT ROW), sum(id) OVER (ORDER BY i GROUPS 1 PRECEDING EXCLUDE GROUP), sum(id) OVER (ORDER BY i RANGE CURRENT ROW EXCLUDE TIES) FROM t
SELECT id, count(*) FILTER (WHERE ok) OVER (ORDER BY id), string_agg(k, '') OVER (ORDER BY id ROWS 2 PRECEDING), array_agg(i) OVER (PARTITION BY k ORDER BY id) FROM t
SELECT k, sum(i), sum(sum(i)) OVER (ORDER BY k), rank() OVER (ORDER BY count(*) DESC), sum(n) / sum(sum(n)) OVER () FROM t GROUP BY k
SELECT sum(count(*)) OVER () FROM t
SELECT id FROM t ORDER BY row_number() OVER (PARTITION BY k ORDER BY id), id
SELECT DISTINCT k, count(*) OVER (PARTITION BY k) FROM t
SELECT * FROM (SELECT id, rank() OVER (PARTITION BY k ORDER BY n DESC) r FROM t) x WHERE r <= 2
SELECT 1 WHERE false
SELECT id FROM t WHERE EXISTS (SELECT 1 WHERE i > 0)
SELECT count(*), 'a' WHERE 1 IS DISTINCT FROM 2 GROUP BY 2 HAVING true UNION SELECT 5, 'b' HAVING false ORDER BY 1
SELECT (SELECT count(*) FILTER (WHERE true)), sum(1) OVER w WINDOW w AS ()
SELECT id, x FROM t, LATERAL (SELECT i AS x WHERE ok) y
SELECT id FROM t WHERE NULL
SELECT id FROM t WHERE 'true' AND NOT (k = 'a' OR i > 0) AND NOT k NOT IN ('b', 'c')
SELECT id FROM t WHERE i <> 0 AND 10 / i > 1
SELECT id FROM t WHERE i = NULL OR NOT (i = i)
SELECT *, count(*) FROM (SELECT k FROM t) a JOIN kinds USING (k) GROUP BY 1, 2, 3
SELECT operator, into_, delete FROM (SELECT 1 AS delete, 2 AS operator, 3 AS into_) x WHERE operator IN (2)
SELECT a.label, b.label, c.label FROM kinds a, kinds b RIGHT JOIN kinds c ON b.weight = c.weight + 1
SELECT a.label, b.label, c.label FROM kinds a, kinds b FULL JOIN kinds c ON b.weight = c.weight + 1 WHERE a.weight > 1
SELECT count(*), count(a.k), count(c.k) FROM words, kinds a, kinds b JOIN kinds c ON b.k = c.k RIGHT JOIN kinds d ON d.weight = c.weight LEFT JOIN kinds e ON e.k = d.k, kinds f
SELECT count(*) FROM kinds a CROSS JOIN kinds b RIGHT JOIN kinds c ON false
SELECT count(*) FROM nothing a, kinds b RIGHT JOIN kinds c ON b.k = c.k
SELECT a.label, b.label, c.label FROM kinds a, kinds b JOIN kinds c USING (k)
SELECT * FROM (SELECT 1 AS one) a, kinds b LEFT JOIN (SELECT 'a' AS k, 2 AS two) c USING (k)
SELECT k, one FROM (SELECT 1 AS one) a, kinds b FULL JOIN (SELECT 'y' AS k) c USING (k)
SELECT count(*) FROM (SELECT 1 AS weight) a, (SELECT 'a' AS k) b NATURAL JOIN kinds c
SELECT a.n, b.weight, c.label FROM generate_series(1, 3) a(n), LATERAL (SELECT a.n + 1 AS weight) b JOIN kinds c USING (weight)
SELECT a.n, c.label FROM generate_series(1, 3) a(n), generate_series(1, a.n) b(weight) LEFT JOIN kinds c USING (weight)
SELECT DISTINCT ON (k) k, count(*) OVER (), (SELECT max(n) FROM generate_series(1, 2) n) FROM kinds
