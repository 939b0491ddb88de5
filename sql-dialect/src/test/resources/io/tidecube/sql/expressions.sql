-- One select list a line, computed for every row of t.
i + 1, i - b, i * n, i / 2, b % 7, -i, +n, f / 3, n / 7, 1 / 3.0, 10000 / 3.0, 0 / 5.0, 0.00001 / 3, i::smallint + 1::smallint
2 + 3 * 4 - -1, 2 ^ 3 ^ 2, -2 ^ 2, 2 * 3 ^ 2, 7 & 3 | 8, 5 # 1, i<-1, 1 - 2 - 3, 8 / 2 * 2, 1 + 7 % 4, - i::text::int
'a' || 1 + 2, 1 || 'a', s || k || n, 'x' || ok, 'd' || d, s || NULL, 'a' || 'b' = 'ab', 'a' || 'b' LIKE 'a' || '%'
i = 1 IS NULL, NOT i = 1, ok IS TRUE, ok IS NOT FALSE, ok IS UNKNOWN, ok IS NOT UNKNOWN, i ISNULL, i NOTNULL, i != 2, ok IS FALSE, ok IS NOT TRUE
i IS DISTINCT FROM 1, n IS NOT DISTINCT FROM NULL, i + 1 IS NULL, ok AND NULL, ok OR NULL, ok < true, ok = 't'
i BETWEEN -2 AND 3, i NOT BETWEEN 1 AND b, i BETWEEN SYMMETRIC 3 AND -2, s BETWEEN 'a' AND 'z' AND ok, n BETWEEN '1' AND 1e4
i IN (1, 2, 3), i NOT IN (1, NULL), k IN ('a', s), i IN (1.0, 2.5), i IN ('1'), d IN ('2024-03-10', '2024-11-03'), f IN (2.5, 0), NULL IN (1)
(k, i) = ('a', 1), (k, i) <> ('a', 1), (k, i) < ('b', 0), (k, i, id) >= ('b', 0, 9), (k, ok) IN (('a', true), ('b', false)), ROW(k, i) IS DISTINCT FROM ROW('a', NULL)
i = ANY (ARRAY[1, 2]), i <> ALL ('{1,2,NULL}'), i > ALL (ARRAY[0.5, id]), k = ANY ('{a,"b"}'), i = ANY (NULL), i < ANY ('{}'::int[])
s LIKE ANY (ARRAY['H%', 'a%']), s NOT ILIKE ALL (ARRAY['h%', 'A%']), s ~ ANY (ARRAY['^a', 'x$'])
CASE WHEN i > 0 THEN 'pos' WHEN i < 0 THEN 'negative' END, CASE k WHEN 'a' THEN 1 WHEN 'b' THEN 2.5 ELSE i END, CASE WHEN ok THEN f ELSE 0 END::int
CASE WHEN i = 0 THEN 0 ELSE 10 / i END, CASE WHEN false THEN 1 / 0 ELSE 1 END, coalesce(1, 1 / 0), CASE WHEN ok THEN NULL END
coalesce(i, b), coalesce(s, 'none'), coalesce(NULL, n, 0), coalesce(d, ts), nullif(i, 0), nullif(i, 1.0), nullif(k, 'a'), nullif(i, b), greatest(i, n, NULL), least(s, k), greatest(1, '2')
abs(i), abs(n), abs(f), sign(i), sign(n), floor(i), floor(n), ceil(n), ceiling(f), round(i), round(n), round(f), round(n, 1), round(n, -2), round(i, 2), trunc(n), trunc(n, 5), trunc(f)
mod(i, 3), mod(n, 0.7), div(n, 3), -7 % 3, 7.5 % -2, sqrt(id), sqrt(abs(n)), sqrt(2.0), sqrt(1e-10), sqrt(123456789012345.0), cbrt(f), pi()
power(i, 2), power(n, 2), power(2, 0.5), power(1.5, -3), power(abs(n), 0.3), pow(f, 2), 0.0 ^ 0, 10.0 ^ 30, (-2.0) ^ 3, 0.1 ^ 20, 1.0001 ^ 10000
exp(i), exp(i::numeric), exp(100.5), exp(0.0), ln(id), ln(id::numeric), ln(1.00001), ln(1e100), log(id), log(id * 1.0), log(2, id), log10(1000.0), log(0.5, 8.0)
sin(f), cos(i), atan2(i, 2), degrees(f), radians(id), width_bucket(n, 0, 10000, 7), width_bucket(f, 5, 0, 4), width_bucket(i, -5, 5, 3)
n::int, f::int, 2.5::int, 2.5::float8::int, f::numeric, n::float8, i::text, n::text, f::text, ok::text, ok::int, i::bool, n::numeric(12,1), n::decimal(10), s::varchar(3), CAST(i AS double precision), CAST(b AS character varying)
' 12 '::int, '1e3'::numeric, '-.5'::float8, 'NaN'::float8, '-inf'::float, 'yes'::bool, 'OFF'::boolean, int '7', text 'a', numeric '1.10', '1'::pg_catalog.int8, pg_catalog.abs(-1)
1e15::float8::text, 1e14::float8::text, 0.0001::float8::text, 0.00001234::float8::text, (1 / 3::float8)::text, 2e22::float8::text, 5e-324::float8::text, (-0.0::float8)::text, (0.1::float8 + 0.2)::text, (1 / 3::float8)::numeric
'NaN'::float8 > 1e308, 'NaN'::float8 = 'NaN', -0.0::float8 = 0, 9007199254740993 = 9007199254740992::float8, 1.0 = 1.00
length(s), char_length(k), octet_length(s), lower(s), upper(s), initcap(s), reverse(s), ascii(s), chr(id + 64), md5(s), to_hex(i), to_hex(b), quote_ident(s), quote_ident('select')
substring(s, 2, 3), substring(s FROM 2), substring(s FROM i FOR 4), substring(s FOR 2), substr(s, i), left(s, i), right(s, i), position('b' IN s), strpos(s, 'x'), starts_with(s, 'a'), overlay(s PLACING 'XY' FROM 2 FOR 1), overlay(s PLACING k FROM 3)
trim(s), trim(BOTH 'ac' FROM s), trim(LEADING FROM s), trim(TRAILING 'c' FROM s), trim('a' FROM s), trim(s, 'a'), ltrim(s), rtrim(s, 'dl'), lpad(s, 8), rpad(s, i, 'xy'), lpad(s, 9, '')
replace(s, 'b', '--'), replace(s, '', 'x'), translate(s, 'abl', 'X'), repeat(k, i), split_part(s, ',', 2), split_part(s, ',', -1), split_part(s, '', 1), concat(s, i, NULL, ok, d, n), concat_ws('-', k, i, s), concat_ws(NULL, 1)
'it''s', E'a\tb\\\'\x41\u00e9\101', $$a'b$$, $x$ $$ $x$, '\n', 'a -- b', '/* c */', '😀' > '～', ''
s LIKE 'a%', s LIKE '_x', s LIKE '%\%\_%', s NOT LIKE '%b%c', s ILIKE 'hello%', s LIKE '50!%%' ESCAPE '!', s LIKE '', s LIKE '%%', s ~~ '%c', s !~~* 'H%', s LIKE k || '%', s NOT ILIKE '%L_O%'
s SIMILAR TO '(a|H)%', s NOT SIMILAR TO '[0-9]+', s SIMILAR TO '(abc){2}', s SIMILAR TO 'a.%', s SIMILAR TO '%\%%'
s ~ '^[a-c,]+$', s ~* 'WORLD', s !~ '\d', s !~* 'A', s ~ '\yWorld', s ~ '[[:upper:]]', substring(s FROM '[a-z]+'), substring(s FROM 'a(.)'), substring(s, 'a|abc')
regexp_replace(s, '[aeiou]', '*'), regexp_replace(s, '(a)(b)?', '\2\1\&$1', 'g'), regexp_replace(s, 'L', '', 'gi'), regexp_replace(s, 'a.*?c', '-'), regexp_replace(k, '', '-', 'g'), regexp_match(s, '(\w)(,)?'), regexp_split_to_array(s, ',+'), regexp_split_to_array(k, '')
ARRAY[i, 1], ARRAY[i, n], ARRAY['a', s], ARRAY[s, NULL, 'null']::text, (ARRAY[1, 2, 3])[i], ARRAY[]::int[], '{1, 2}'::int[], '{ a b , "c,d", NULL}'::text[], ARRAY['2024-01-01']::date[]
cardinality(ARRAY[1, i]), array_length(string_to_array(s, ','), 1), array_to_string(ARRAY[i, id], '+'), array_to_string(ARRAY[s], ',', '?'), array_position(ARRAY['a', 'b', NULL], k), ARRAY[1] || i, ARRAY[k] || ARRAY[s], ARRAY[1, 2] @> ARRAY[i], ARRAY[k] && ARRAY['a'], ARRAY[i, 1] < ARRAY[0]
to_char(n, '999,999.99'), to_char(n, 'FM999999.00'), to_char(i, '000'), to_char(n, 'S99999D9'), to_char(f, 'FM9990.99'), to_char(b, 'FM9,999,999,999'), to_char(n, '99'), to_char(i, '9MI'), to_char(n, 'FM99990.0%'), to_char(i, '$99')
to_char(0, 'FM9.99'), to_char(0.5, '9.99'), to_char(0, '9.99'), to_char(-0.001, '0.9'), to_char(5, 'FM9.9'), to_char(12, '99S'), to_char(1234.5, '9.9')
interval '1 hour', interval '300.000s', interval '1.5 days', interval '1.5 months', interval '1.5 years', interval '2 weeks ago', interval '1 day 02:03:04.5', interval '-1 02:00', interval '1-6', interval '90', interval '1d12h', interval '@ 3 mins', interval '500ms', interval '1 hour -30 min', interval '25:00'
interval 'P1Y2M3DT4H5M6.5S', interval 'PT1M', interval 'P2W', interval '5' minute, interval '1' year, interval '1.5' day, interval '1 2:03:04' day to second, '1 day'::interval, CAST('2 h' AS interval), (i || ' days')::interval
(interval '1 year 2 mons -3 days 04:05:06')::text, (interval '-1 day +1 hour')::text, (interval '0')::text, (interval '-1.25 s')::text, (interval '1 mon' * i)::text, (interval '100 hours')::text, (-interval '1 mon 1 day')::text
interval '1 mon' = interval '30 days', interval '1 day' > '23 hours', interval '5 minutes' * floor(n / 5), 2 * interval '1 day', interval '1 mon' / 7, interval '1 day' * f, justify_days(interval '65 days'), justify_hours(interval '1 day -50 hours'), make_interval(0, 1, 0, i)
extract(epoch FROM interval '1 year 1 mon 1 day 1 s'), extract(hour FROM interval '100 hours'), extract(month FROM interval '14 mons'), extract(second FROM interval '1:02:03.5'), date_part('day', interval '3 days'), date_trunc('hour', interval '1 day 02:30'), to_char(interval '26:03:04', 'HH24:MI:SS')
date '2024-1-5', date '20240105', date '01/05/2024', date 'Jan 5, 2024', date '5 January 2024', date '2024/01/05', date '2024-01-05 23:00+09', timestamp '2024-01-05T10:00:00.1234567', timestamp '2024-01-05 24:00', timestamp '2024-01-05 3:04 pm', timestamp 'epoch', date '0099-01-01'::text
time '10:30', lt::time, time '23:00' + interval '2 hours', time '10:00' - time '09:30:01', d + time '01:02', extract(hour FROM time '10:30'), lt::time::text, lt::time BETWEEN '01:00' AND '09:00', make_time(1, 2, 3.5)
d + i, i + d, d - 1, d - date '2024-01-01', d - '2024-01-01', d + interval '1 month', d::text, make_date(2024, 2, id % 28 + 1), make_timestamp(2024, 1, 2, 3, 4, 5.5), extract(epoch FROM d), extract(julian FROM d), date_part('hour', d), extract(week FROM d)
i::real, n::real, (i::real / 3::real)::text, i::real + 1, i::real * n, -(n::real), abs(n::real), n::real::numeric, n::real::float8, n::real = n, n::real::int, coalesce(n::real, 1), sqrt(abs(i::real)), avg(i::real) OVER (), max(n::real) OVER (), real '1e10'::text, '1.2345678e-5'::float4::text, 1234567::real::text
format('%s|%5s|%-5s|%L|%I|%%', i, k, k, s, coalesce(k, 'A b')), format('%2$s %1$s %s', ok, d), format('plain'), format(NULL, 1), quote_literal(s), quote_nullable(s), quote_literal('a\b''c')
s::char(2)::text, 'a  '::character(3) = 'a', 'abc'::char::text, 'abc'::"char"::text, k::name::text, pg_size_pretty(b), pg_size_pretty(id * 5000::bigint)
ts::timestamptz(0), lt::timestamp(2), current_timestamp(0) = now()::timestamptz(0), localtimestamp(3) = localtimestamp::timestamp(3)
k OPERATOR(pg_catalog.~) '^a' COLLATE pg_catalog.default, 2 OPERATOR(pg_catalog.*) id + 1, k OPERATOR(pg_catalog.||) '_' OPERATOR(pg_catalog.||) id, id OPERATOR(pg_catalog.=) ANY (ARRAY[1, 2]), array_remove(ARRAY[1, id, NULL], 1)
json_build_object('k', k, 'i', i, 'ok', ok, 'q"', 'a\b')::text, pg_typeof(n)::text, pg_typeof(ts)::text
0.1::real IN (0.1), 0.1::real IN (0.1, 2), 0.1::real = ANY (ARRAY[0.1]), 0.1::real IN (SELECT 0.1), '5e-324'::float8::text, '1e-45'::real::text, (id / 7::float8)::text, (id::real / 7::real)::text
interval '1:30' minute to second, interval '-1:30.5' minute to second, interval '1:02:03' minute to second, interval '1:30' hour to second
timestamp '1999-01-01 00:00:00.5'::timestamp(0), timestamptz '1999-01-01 00:00:00.25'::timestamptz(1), timestamp '1999-01-01'::timestamp(6), timestamp '2001-01-01 00:00:00.5'::timestamp(0), time '10:00:00.5'::time(0)
make_timestamp(2024, 12, 31, 23, 59, 60), make_timestamptz(2024, 12, 31, 23, 59, 60), make_time(22, 59, 60), to_date('2024-10-Wed', 'IYYY-IW-Dy'), to_date('Wed 2024-03-06', 'Dy YYYY-MM-DD')
array_to_string(ARRAY[1, NULL, 2], ',', NULL), array_to_string(ARRAY[i, 2], k, s), array_to_string(NULL::int[], ',')
'%' SIMILAR TO '[[:alpha:]%]', 'a_' SIMILAR TO '[[:alpha:]_]+', '.' SIMILAR TO '[[:digit:]_]', '_' SIMILAR TO '[]_]', '_' SIMILAR TO '[^]_]', 'ab' SIMILAR TO '[[:alpha:]]_'
substring('abab' from 'a|ab|\??'), substring('abc' from '(?:a|ab)[*?]?'), substring('abb' from 'a[b]+?'), 'ab' ~ 'a\Bb', 'a\b' ~ 'a\Bb'
nullif(d, ts), nullif(lt, ts), nullif(1.1::real, 0), nullif(1.1::real, 1.1), ntile(id + 2) OVER (ORDER BY id)
chr(11) ~ '\s', chr(11) ~ '\S', chr(11) ~ '[\s]', chr(11) ~ '[^\s]', chr(11) ~ '[\S]', 'a' ~ '[^\S]', chr(11) ~ '[[:digit:]\s]', ']' ~ '[]\s]', '[ ' ~ '^[\[]\s$', '[ ' ~ '^[a[]\s$', chr(11) SIMILAR TO '\s', regexp_replace(s, '\s+|\S$', '_', 'g')
to_date('123', 'YY'), to_date('519', 'YY'), to_date('520', 'YY'), to_date('099', 'YY'), to_date('0024', 'YY'), to_date('1234', 'YY'), to_date('2024 2024', 'YYYY YYYY'), to_date('20240305', 'YYYYTMMMDD')
