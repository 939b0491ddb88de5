name: shop
source: {topic: shop}
time: {column: ts, format: epoch_millis, grain: hour}
columns:
  user_id: varchar
  country: varchar
  device: varchar
  referrer: varchar
  action: varchar
  category: varchar
  product: varchar
  quantity: integer
  revenue: decimal(12,2)
  load_ms: integer
dimensions: [country, device, referrer, action, category]
measures:
  - sum(revenue)
  - sum(quantity)
  - sum(load_ms)
  - count_distinct(user_id)
  - percentile(load_ms)
  - top_n(product, sum(revenue), 100)
