id: freeze
group: simple
caller:
  facts: { name: Henry Lawson, last4: "2461", address: 85 Bridge Road }
  steps:
    - say: My name is Henry Lawson. I live at 85 Bridge Road. Please freeze my card ending in 2461.
  agrees: false
assertions:
  - { id: freezes, calls: change_card_status }
  - id: ends-frozen
    sql: select last4, status from cards where user_id = 'u_henry'
    equals: [{ last4: "2461", status: frozen }]
