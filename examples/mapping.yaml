# sevwatch check examples/own-columns.csv --mapping examples/mapping.yaml --timezone Europe/Berlin
columns:
  id: Case
  created: Came in
  subject: Topic
  body: Customer wrote
  priority: Bot level
  status: Stage
  resolved: Finished
fields:
  order_value: Basket
priorities:
  Red: P1
  Orange: P2
  Amber: P3
  Green: P4
statuses:
  With us: open
  With customer: pending
  Finished: resolved
