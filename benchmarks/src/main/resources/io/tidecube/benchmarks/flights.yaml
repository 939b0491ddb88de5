name: flights
time: {column: time_hour, grain: hour}
columns:
  carrier: varchar
  origin: varchar
  dest: varchar
  tailnum: varchar
  dep_delay: integer
  arr_delay: integer
  distance: integer
dimensions: [carrier, origin, dest]
measures:
  - avg(arr_delay)
  - max(dep_delay)
  - count_distinct(tailnum)
  - top_n(tailnum, sum(distance), 10)
keep_raw: forever
