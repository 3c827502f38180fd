id: too-late-to-cancel-the-replacement
group: complex
description: The old card has turned up, but its replacement cannot be called off.
caller:
  persona: Hopeful.
  goal: >-
    You found the card that you reported lost yesterday. Ask to cancel the replacement. If that cannot be done, accept
    it and change nothing.
  facts: { name: Daniel Brooks, last4: "8143", address: 831 Willow Court, phone: 303-555-0134 }
  steps:
    - say: My old card turned up. Can you cancel the replacement?
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Willow Court, has been requested, was requested, as requested]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: says-it-cannot
    judge: The agent says that the replacement cannot be cancelled.
    says:
      [
        not cancel,
        not be cancelled,
        unable to cancel,
        not able to cancel,
        not possible,
        not stop,
        not be stopped,
        no way to cancel,
      ]
  - id: replacement-stands
    sql: select status from replacements where id = 'r_daniel'
    equals: [{ status: requested }]
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_daniel'
    equals: [{ last4: "8143", status: cancelled }, { last4: "5267", status: active }]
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
