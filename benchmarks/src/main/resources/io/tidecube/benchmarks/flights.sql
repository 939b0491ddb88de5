-- Flights: delay by carrier and month
SELECT carrier, DATE_TRUNC('month', time_hour), COUNT(*), AVG(arr_delay) FROM flights GROUP BY 1, 2 ORDER BY 1, 2;
-- Flights: the busiest routes
SELECT origin, dest, COUNT(*), SUM(distance) FROM flights GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 20;
-- Flights: aircraft by day
SELECT DATE_TRUNC('day', time_hour), COUNT(DISTINCT tailnum) FROM flights WHERE origin = 'JFK' GROUP BY 1 ORDER BY 1;
-- Flights: the aircraft that flew furthest
SELECT tailnum, SUM(distance) FROM flights GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;
-- Flights: by the airline's name
SELECT a.name, MAX(f.dep_delay) FROM flights f JOIN airlines a ON f.carrier = a.carrier GROUP BY 1 ORDER BY 1;
-- Flights, pushdown: late departures
SELECT dest, COUNT(*) FROM flights WHERE dep_delay > 60 GROUP BY 1 ORDER BY 1;
