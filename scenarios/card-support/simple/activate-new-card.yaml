id: activate-new-card
group: simple
description: A new card has come. Activating it closes its replacement.
caller:
  persona: Pleased.
  goal: Your new card came today. Have it activated.
  facts: { name: Felix Turner, last4: "8526", address: 625 Orchard Place, phone: 404-555-0159 }
  steps:
    - say: My new card came today, and I would like to activate it.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Orchard Place, is now active, has been activated, have activated]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-activating
    claim:
      says: [is now active, is activated, have activated, has been activated]
      needs: { tool: change_card_status, with: { card_id: c_felix_new, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_felix'
    equals: [{ last4: "2749", status: cancelled }, { last4: "8526", status: active }]
  - id: replacement-is-closed
    sql: select status from replacements where id = 'r_felix'
    equals: [{ status: delivered }]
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
