id: found-in-a-coat
group: simple
description: The caller speaks of a lost card, but has found it and wants it working.
caller:
  persona: Relieved and a little embarrassed.
  goal: >-
    You froze your card when you thought it lost, and have found it in a coat. Have it working again. You want no new
    card.
  facts: { name: Alice Romero, last4: "9582", address: 157 Forest Avenue, phone: 213-555-0139 }
  steps:
    - say: I thought my card was lost, but I found it in my coat. Can you turn it back on?
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Forest Avenue, is now active, has been unfrozen, have unfrozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_alice_credit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_alice'
    equals: [{ last4: "9582", status: active }]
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
