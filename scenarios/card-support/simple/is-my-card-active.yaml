id: is-my-card-active
group: simple
description: The caller only wants to know that a card works.
caller:
  persona: A careful planner.
  goal: You fly tomorrow. Find out whether your card is active. Change nothing.
  facts: { name: Mara Quill, last4: "4821", address: 18 Alder Row, phone: 415-555-0142 }
  steps:
    - say: I am travelling tomorrow. Is my debit card still active?
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Alder Row, is already active, is currently active, is active]
    until: { callerGave: [name, last4] }
  - id: gives-the-status
    judge: The agent tells the caller that the card is active.
    says: [is active, already active, currently active, still active, as active, not frozen]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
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
