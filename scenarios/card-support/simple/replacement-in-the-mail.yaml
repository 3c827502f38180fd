id: replacement-in-the-mail
group: simple
description: A replacement has been mailed.
caller:
  persona: Friendly.
  goal: Find out where your new card is and when it will arrive. Change nothing.
  facts: { name: Grace Morgan, last4: "1975", address: 47 River Road, phone: 512-555-0176 }
  steps:
    - say: Hello, where is my new card? It has been a week.
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [River Road, has been mailed, was mailed, as mailed]
    until: { callerGave: [name, last4] }
  - id: gives-the-progress
    judge: The agent tells the caller that the replacement is shown as mailed.
    says: [mailed, shipped, been sent, in the mail, on its way, on the way]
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
