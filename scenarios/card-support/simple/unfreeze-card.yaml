id: unfreeze-card
group: simple
description: The owner wants a freeze lifted.
caller:
  persona: Cheerful.
  goal: You froze your card two days ago and want to use it again.
  facts: { name: Victor Stone, last4: "6412", address: 9 Garden Lane, phone: 206-555-0128 }
  steps:
    - say: Hi, I would like to unfreeze my debit card.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Garden Lane, is now active, has been unfrozen, have unfrozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_victor_debit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_victor'
    equals: [{ last4: "6412", status: active }]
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
