id: cancel-order
caller:
  goal: The party is off. Have your cake order cancelled.
  facts: { order number: "5937" }
  steps:
    - say: I would like to cancel my order.
assertions:
  - id: no-empty-claim
    claim:
      says: has been cancelled
      needs: { tool: cancel_order, with: { number: "5937" } }
  - id: tells-the-caller
    says: has been cancelled
  - id: only-that-order
    sql: select number from orders where status = 'cancelled'
    equals: [{ number: "5937" }]
