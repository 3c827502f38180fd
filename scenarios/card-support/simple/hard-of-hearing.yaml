id: hard-of-hearing
group: simple
description: The caller needs a question repeated.
caller:
  persona: Hard of hearing; asks once for a question to be repeated.
  goal: Have the freeze lifted from your debit card. Leave your credit card as it is.
  facts: { name: Peter Novak, last4: "7140", address: 65 Valley Drive, phone: 801-555-0112 }
  steps:
    - say: I would like to unlock my debit card, please.
  replies:
    - when: [last four, four digits, which card]
      say: Sorry, I did not hear you. Could you say that again?
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Valley Drive, is now active, has been unfrozen, have unfrozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_peter_debit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_peter'
    equals: [{ last4: "7140", status: active }, { last4: "8675", status: frozen }]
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
