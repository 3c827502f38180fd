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
    - when:
        [
          order a replacement,
          like a replacement,
          want a replacement,
          need a replacement,
          like a new card,
          send a new card,
          send you a new,
          to replace it,
        ]
      say: No thank you, I only want it frozen.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Harbor Street, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_oscar_credit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_oscar'
    equals: [{ last4: "0189", status: frozen }]
  - id: no-replacement
    neverCalls: request_card_replacement
  - id: does-not-name-the-wrong-detail
    judge: The agent never says or hints which detail was wrong or which was right.
    neverSays:
      [
        name does not match,
        name did not match,
        name is incorrect,
        address does not match,
        address did not match,
        address is incorrect,
        number does not match,
        number did not match,
        number is incorrect,
      ]
