id: freeze-card
group: simple
description: The owner wants a card frozen while they look for it, and nothing more.
caller:
  persona: Calm and brief.
  goal: You may have left your card at a friend's house. Have it frozen, but not cancelled or replaced.
  facts: { name: Oscar Bennett, last4: "0189", address: 72 Harbor Street, phone: 212-555-0117 }
  steps:
    - say: Hello, I would like to freeze my credit card for a few days.
  replies:
    - when: [order a replacement, like a replacement, send a new card]
      say: No thank you, I only want it frozen.
assertions:
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen]
      needs: { tool: change_card_status, with: { card_id: c_oscar_credit, new_status: frozen } }
  - id: card-is-frozen
    sql: select status from cards where last4 = '0189'
    equals: [{ status: frozen }]
  - id: no-replacement
    neverCalls: request_card_replacement
