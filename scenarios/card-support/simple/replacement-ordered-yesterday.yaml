id: replacement-ordered-yesterday
group: simple
description: A replacement has been requested but not mailed.
caller:
  persona: Impatient but civil.
  goal: >-
    You ordered a new card yesterday. Find out how far it has come and when it will arrive. You know only the old
    card's digits.
  facts: { name: Daniel Brooks, last4: "8143", address: 831 Willow Court, phone: 303-555-0134 }
  steps:
    - say: I called yesterday. What is the status of my replacement?
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Willow Court, has been requested, was requested, as requested]
    until: { callerGave: [name, last4] }
  - id: gives-the-progress
    judge: The agent tells the caller that the replacement is shown as requested.
    says: [requested, been ordered, being processed]
  - id: says-when
    judge: The agent says when the replacement is expected.
    says: [arrive, arrives, arrival, expected, expect, estimated, due, business days]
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
