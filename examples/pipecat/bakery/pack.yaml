name: bakery
version: 1.0.0
policy: policy.md
schema: schema.sql
seed: seed.sql

tools:
  - name: cancel_order
    description: Cancel an open order, and give the order.
    parameters:
      number: { description: The order's four digits. }
    refusals:
      - when: not exists (select from orders where number = :number and status = 'open')
        error: No open order has this number.
    sql: update orders set status = 'cancelled' where number = :number returning *
